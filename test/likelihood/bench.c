/* Likelihoods a second for three detectors, singly on the CPU and in batches on the GPU:
 *
 *     bench_likelihood [BACKEND [BATCH [THREADS]]]
 *
 * Every node lies below the sources' cut-off, so none is skipped. */
#include "scene.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const workload *sources;
    size_t nodes;
    double delta_f_hz;
    form how;
    bool calibrated, over_time;
} trial;

typedef struct {
    prt_context *ctx;
    prt_model model;
    const prt_point *points;
    const double *calibration;
    size_t batch, batches, values;
    double *log_ratios;
} likelihood_call;

static void call(void *state, size_t index) {
    const likelihood_call *c = state;
    size_t first = index % c->batches * c->batch;
    must_succeed(
        c->ctx, prt_log_likelihood_batch(c->ctx, c->model, c->points + first, c->batch,
                                         c->calibration ? c->calibration + first * c->values : NULL,
                                         c->log_ratios, NULL, NULL));
}

static void run(const trial *t, prt_config config) {
    generator g = {1};
    size_t bins = t->nodes + (size_t)(20 / t->delta_f_hz) + t->over_time;
    scene s = make_scene(&g, 3, bins, t->delta_f_hz);
    prt_likelihood_limits room = limits_for(&s);
    config.likelihood = &room;
    size_t batch = config.max_batch, batches = 2 + 256 / batch, count = batch * batches;
    prt_source *sources = sources_for(t->sources, count);
    prt_point *points = must_allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = point_for(&g, sources[i]);
    double *calibration = t->calibrated ? random_calibration(&g, &s, count) : NULL;
    likelihood_call c = {must_create(config),
                         t->sources->model,
                         points,
                         calibration,
                         batch,
                         batches,
                         (size_t)6 * spline_nodes,
                         must_allocate(batch, sizeof(double))};
    prt_marginalisation m = {t->calibrated, NULL, NULL, t->over_time, {1.9, 2.1}};
    must_succeed(c.ctx, load_scene(c.ctx, &s, t->how));
    must_succeed(c.ctx, prt_set_marginalisation(c.ctx, &m));

    double seconds = time_call(call, &c) / (double)batch;
    printf("%-10s %-14s %-26s %6zu %10.4f %12.3g %10.2f\n", form_names[t->how], t->sources->name,
           t->name, t->nodes, 1e6 * seconds, 1 / seconds, 1e-9 * (double)t->nodes / seconds);
    prt_destroy(c.ctx);
    free(c.log_ratios);
    free(calibration);
    free(points);
    free(sources);
    free_scene(&s);
}

static void table(const char *backend, size_t batch, int threads) {
    const trial trials[] = {
        {"", &black_holes, 4096, 0.125, on_grid, false, false},
        {"", &neutron_stars, 4096, 0.25, on_grid, false, false},
        {"calibration, phase", &black_holes, 4096, 0.125, on_grid, true, false},
        {"calibration, phase, time", &black_holes, 3936, 0.125, on_grid, true, true},
        {"", &black_holes, 4096, 0.125, multiband, false, false},
        {"", &black_holes, 124, 4, binned, false, false},
        {"", &black_holes, 256, 2, roq, false, false}};
    if (why_unavailable(backend)) {
        printf("\nSkipping %s: %s\n", backend, why_unavailable(backend));
        return;
    }
    prt_config config = config_for(backend);
    config.buffer_rows = config.device_rows = 0;
    config.max_batch = batch;
    config.n_threads = threads;
    printf("\n%s, batches of %zu, %d threads\n%-10s %-14s %-26s %6s %10s %12s %10s\n", backend,
           config.max_batch, config.n_threads, "form", "sources", "options", "nodes", "us each",
           "per second", "1e9 nodes/s");
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++)
        run(&trials[i], config);
}

int main(int argc, char **argv) {
    for (int i = 0; i < backend_count; i++) {
        const char *backend = backend_names[i];
        if (argc > 1 && strcmp(argv[1], backend) != 0)
            continue;
        size_t usual = strcmp(backend, "cuda") == 0 ? 65536 : 1;
        size_t batch = argc > 2 ? strtoul(argv[2], NULL, 10) : usual;
        table(backend, batch > 0 ? batch : usual, argc > 3 ? (int)strtol(argv[3], NULL, 10) : 1);
    }
    return EXIT_SUCCESS;
}
