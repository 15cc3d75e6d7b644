/* What the benchmarks share: workloads with new parameters on every call, and the timer. */
#ifndef PRT_BENCH_TIMING_H
#define PRT_BENCH_TIMING_H

#include "backends.h"
#include "sources.h"

typedef struct {
    const char *name;
    prt_model model;
    double mass1_msun, mass2_msun, f_min_hz, f_max_hz;
    bool logarithmic;
} workload;

extern const workload black_holes, neutron_stars;

/* Masses within 1% of the workload's, with random spins and orientations. The caller frees them. */
prt_source *sources_for(const workload *w, size_t count);
double *grid_for(const workload *w, size_t n);

/* A call to time. `index` counts the calls. */
typedef void timed_call(void *state, size_t index);

/* The median time of a call in seconds, over about 40 ms or at least three calls, after a first. */
double time_call(timed_call *call, void *state);

double now(void);

/* One of our calls into host memory, ready for time_call(). */
typedef struct {
    prt_context *ctx;
    prt_model model;
    const prt_source *sources;
    size_t n_sources;
    size_t batch;       /* 0 for a single waveform */
    const double *f_hz; /* if not NULL, set on every call */
    size_t n;
    prt_output output;
} our_call;
void call_ours(void *state, size_t index);

/* Two arrays of complex doubles in ordinary memory. The caller frees h_plus. */
prt_output ordinary_output(size_t bins);
prt_output buffer_output(prt_context *ctx, int index);

#endif
