/* Batches into host memory: the CPU's threads, and the automatic back end against both others.
 * Usage: bench_batch [threads | auto]   (default: both) */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t n, batch;
} shape;

static our_call call_for(const workload *w, shape s, prt_config config) {
    config.max_frequencies = s.n;
    config.max_batch = s.batch ? s.batch : 1;
    our_call call = {must_create(config),
                     w->model,
                     sources_for(w, s.batch + 64),
                     s.batch + 64,
                     s.batch,
                     NULL,
                     s.n,
                     {0}};
    double *f_hz = grid_for(w, s.n);
    must_succeed(call.ctx, prt_set_frequencies(call.ctx, f_hz, s.n));
    free(f_hz);
    return call;
}

static double time_shape(const workload *w, shape s, prt_config config, const prt_output *output) {
    our_call call = call_for(w, s, config);
    call.output = output ? *output : buffer_output(call.ctx, 0);
    double seconds = time_call(call_ours, &call);
    prt_destroy(call.ctx);
    free((void *)call.sources);
    return seconds;
}

static void thread_table(const workload *w) {
    static const shape shapes[] = {
        {60, 100000}, {4096, 256}, {4096, 4096}, {1000000, 8}, {1000000, 0}};
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    printf("\n%s on the CPU. Bins x sources, ns a bin on one thread, then threads: speed-up\n",
           w->name);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        size_t bins = shapes[i].n * (shapes[i].batch ? shapes[i].batch : 1);
        prt_output output = ordinary_output(bins);
        prt_config config = prt_config_default();
        config.backend = PRT_BACKEND_CPU;
        double one = time_shape(w, shapes[i], config, &output);
        printf("%8zu x %-7zu %6.2f", shapes[i].n, bins / shapes[i].n, 1e9 * one / (double)bins);
        for (config.n_threads = 2; config.n_threads <= cores; config.n_threads *= 2)
            printf("   %d: %4.1fx", config.n_threads,
                   one / time_shape(w, shapes[i], config, &output));
        printf("\n");
        free(output.h_plus);
    }
}

/* One context serves all three timings, so that they differ only in the choice. */
static void choice_cell(our_call *call, prt_thresholds thresholds) {
    const prt_thresholds choices[] = {
        {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}, {0, 0, 0, 0}, thresholds};
    double seconds[3];
    for (int i = 0; i < 3; i++) {
        must_succeed(call->ctx, prt_set_thresholds(call->ctx, call->model, &choices[i]));
        seconds[i] = time_call(call_ours, call);
    }
    printf("   %8.1f %8.1f %5.2f", 1e6 * seconds[0], 1e6 * seconds[1],
           seconds[2] / (seconds[0] < seconds[1] ? seconds[0] : seconds[1]));
}

static void choice_table(const workload *w) {
    static const shape shapes[] = {{300, 0},   {2000, 0},  {3000, 0},   {5000, 0},
                                   {10000, 0}, {30000, 0}, {100000, 0}, {1000000, 0},
                                   {60, 64},   {1000, 16}, {60, 4096},  {4096, 256}};
    printf("\n%s, %s. Bins x sources; into pinned and then ordinary memory: CPU us, GPU us, "
           "automatic over the better\n",
           w->name, prt_model_name(w->model));
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        prt_config config = prt_config_default();
        config.buffer_rows = shapes[i].batch ? shapes[i].batch : 1;
        our_call call = call_for(w, shapes[i], config);
        prt_thresholds defaults;
        must_succeed(call.ctx, prt_get_thresholds(call.ctx, w->model, &defaults));
        printf("%8zu x %-5zu", call.n, config.buffer_rows);
        call.output = buffer_output(call.ctx, 0);
        choice_cell(&call, defaults);
        call.output = ordinary_output(call.n * config.buffer_rows);
        choice_cell(&call, defaults);
        printf("\n");
        free(call.output.h_plus);
        free((void *)call.sources);
        prt_destroy(call.ctx);
    }
}

static void calibration_table(void) {
    prt_config config = prt_config_default();
    config.max_frequencies = 1 << 20;
    prt_context *ctx = must_create(config);
    prt_output scratch = ordinary_output(config.max_frequencies);
    double start = now();
    must_succeed(ctx,
                 prt_calibrate(ctx, (prt_region){scratch.h_plus, 32 * config.max_frequencies}));
    printf("\nThresholds calibrated in %.1f s: pinned, ordinary, and the same for batches (-1: "
           "never)\n",
           now() - start);
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++) {
        prt_thresholds t;
        must_succeed(ctx, prt_get_thresholds(ctx, model, &t));
        printf("%-23s %8ld %8ld %8ld %8ld\n", prt_model_name(model), (long)t.pinned,
               (long)t.ordinary, (long)t.batch_pinned, (long)t.batch_ordinary);
    }
    free(scratch.h_plus);
    prt_destroy(ctx);
}

int main(int argc, char **argv) {
    if (argc == 1 || strcmp(argv[1], "threads") == 0)
        thread_table(&black_holes);
    if (argc > 1 && strcmp(argv[1], "auto") != 0)
        return EXIT_SUCCESS;
    if (why_unavailable("cuda")) {
        printf("\nSkipping the automatic back end: %s\n", why_unavailable("cuda"));
        return EXIT_SUCCESS;
    }
    choice_table(&black_holes);
    choice_table(&neutron_stars);
    choice_table(&(workload){"BNS", PRT_TAYLORF2, 1.5, 1.3, 20, 1000, false});
    calibration_table();
    return EXIT_SUCCESS;
}
