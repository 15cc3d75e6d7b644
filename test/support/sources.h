/* Seeded random sources, grids, and the measure of accuracy. For tests and benchmarks. */
#ifndef PRT_TEST_SOURCES_H
#define PRT_TEST_SOURCES_H

#include <phenomrt/phenomrt.h>

#include <complex.h>

typedef struct {
    uint64_t state;
} generator;

uint64_t random_bits(generator *g);
double uniform(generator *g, double low, double high);
double log_uniform(generator *g, double low, double high);

bool model_precesses(prt_model model);
bool model_has_tides(prt_model model);

/* A family of sources, and where their grids start. */
typedef struct {
    const char *name;
    double lightest_total, heaviest_total, largest_ratio, f_min_hz;
} population;

/* Any orientation, and spins up to 0.99. With tides, a body under 3 solar masses gets a lambda. The
 * draw keeps to IMRPhenomP's narrower domain where that is the model. */
prt_source random_source(generator *g, prt_model model, const population *p);

/* A stellar-mass source that suits the model. */
prt_source ordinary_source(generator *g, prt_model model);

/* 36 + 29 solar masses, or 1.5 + 1.3 if the model is an NRTidal one, with generic spins. */
prt_source default_source(prt_model model);

void linear_grid(double *f_hz, size_t n, double low, double high);
void log_grid(double *f_hz, size_t n, double low, double high);

/* The L2 norm of the difference over that of `expected`. It is infinite if either holds a NaN. */
double relative_error(const double complex *found, const double complex *expected, size_t n);

/* Sorts the values, and returns the one below which that fraction lies. */
double quantile(double *values, size_t count, double fraction);

#endif
