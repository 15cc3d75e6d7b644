#include "timing.h"

#include <stdlib.h>
#include <time.h>

const workload black_holes = {"BBH", PRT_IMRPHENOMPV2, 36, 29, 20, 600, false};
const workload neutron_stars = {"BNS", PRT_IMRPHENOMPV2, 1.5, 1.3, 20, 1000, false};

prt_source *sources_for(const workload *w, size_t count) {
    generator g = {7};
    prt_source *sources = must_allocate(count, sizeof *sources);
    for (size_t i = 0; i < count; i++) {
        prt_source *s = &sources[i];
        *s = ordinary_source(&g, w->model);
        s->mass1_msun = w->mass1_msun * uniform(&g, 0.99, 1.01);
        s->mass2_msun = w->mass2_msun * uniform(&g, 0.99, 1.01);
        s->lambda1 /= 10; /* which keeps the taper above the band */
        s->lambda2 /= 10;
        s->f_ref_hz = 20;
    }
    return sources;
}

double *grid_for(const workload *w, size_t n) {
    double *f_hz = must_allocate(n, sizeof *f_hz);
    (w->logarithmic ? log_grid : linear_grid)(f_hz, n, w->f_min_hz, w->f_max_hz);
    return f_hz;
}

double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

double time_call(timed_call *call, void *state) {
    enum { most_samples = 41 };
    const double sample_s = 1e-3, total_s = 0.04;
    double samples[most_samples], start = now();
    call(state, 0);
    size_t repeats = 1 + (size_t)(sample_s / (now() - start)), index = 1, count = 0;
    for (double began = now(); count < 3 || (count < most_samples && now() - began < total_s);
         count++) {
        start = now();
        for (size_t i = 0; i < repeats; i++)
            call(state, index++);
        samples[count] = (now() - start) / (double)repeats;
    }
    return quantile(samples, count, 0.5);
}

void call_ours(void *state, size_t index) {
    const our_call *c = state;
    if (c->f_hz)
        must_succeed(c->ctx, prt_set_frequencies(c->ctx, c->f_hz, c->n));
    const prt_source *sources = c->sources + index % (c->n_sources - c->batch);
    must_succeed(
        c->ctx, c->batch ? prt_waveform_batch(c->ctx, c->model, sources, c->batch, &c->output, NULL)
                         : prt_waveform_into(c->ctx, c->model, sources, &c->output));
}

prt_output ordinary_output(size_t bins) {
    double complex *memory = must_allocate(2 * bins, sizeof *memory);
    return (prt_output){.h_plus = memory, .h_cross = memory + bins};
}

prt_output buffer_output(prt_context *ctx, int index) {
    prt_output output = {0};
    must_succeed(ctx, prt_host_buffer(ctx, index, &output.h_plus, &output.h_cross));
    return output;
}
