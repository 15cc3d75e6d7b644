/* The likelihood's loops on the CPU. loops.c is compiled once per instruction set. */
#ifndef PRT_LIKELIHOOD_LOOPS_H
#define PRT_LIKELIHOOD_LOOPS_H

#include "data.h"

/* A point that has been admitted and prepared. */
typedef struct {
    const likelihood_data *data;
    prt_model model;
    const prt_prepared *prepared;
    const projection *seen;
    const spline_piece *splines; /* NULL without calibration */
    double *series;              /* zeroed; for into_series */
} ready_point;

typedef struct {
    /* Gives each detector's sums over one chunk. */
    void (*sum)(const ready_point *point, size_t chunk, prt_overlap *overlaps);

    /* The two steps of series.h. */
    void (*transform)(double *x, const series_shape *shape);
    void (*sample)(const double *x, const series_shape *shape, size_t k, double h_d[2]);
} likelihood_loops;

const likelihood_loops *prt_likelihood_loops_portable(void);
const likelihood_loops *prt_likelihood_loops_avx2(void);
const likelihood_loops *prt_likelihood_loops_avx512(void);

#endif
