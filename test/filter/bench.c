/* Times the filter over a bank, for 256 s at 2048 Hz from 20 Hz, with peaks over 5.5 in windows of
 * 1 s. test/bench/table times PyCBC and PyTorch on the same work.
 *
 * Usage: bench_filter [LOG2_SAMPLES [GPU_GROUP [STREAMS [THREADS]]]] */
#include "timing.h"

#include <phenomrt/filter.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { most_windows = 256, spare_templates = 64 };

typedef struct {
    prt_context *ctx;
    prt_model model;
    const prt_source *bank; /* NULL for the kept templates */
    size_t count;
    prt_peak_rule rule;
    prt_filter_output output;
    double complex *data;
    double *psd;
} search;

static void filter_bank(void *state, size_t index) {
    search *s = state;
    must_succeed(s->ctx, s->bank ? prt_filter(s->ctx, s->model, s->bank + index % spare_templates,
                                              s->count, &s->rule, &s->output)
                                 : prt_filter_kept(s->ctx, 0, s->count, &s->rule, &s->output));
}

static void load_data(void *state, size_t index) {
    search *s = state;
    (void)index;
    must_succeed(s->ctx, prt_filter_set_data(s->ctx, s->data, s->psd));
}

static void report(search *s, const char *model, const char *what) {
    printf("%-23s %-5s %9.2f us a template\n", model, what,
           1e6 * time_call(filter_bank, s) / (double)s->count);
}

static void time_model(search *s, prt_model model, workload w) {
    w.model = s->model = model;
    prt_source *bank = sources_for(&w, s->count + spare_templates);
    s->bank = bank;
    report(s, prt_model_name(model), w.name);
    must_succeed(s->ctx, prt_filter_keep(s->ctx, model, bank, s->count, 0, NULL));
    s->bank = NULL;
    free(bank);
}

static size_t option(int argc, char **argv, int index, size_t otherwise) {
    return index < argc ? strtoul(argv[index], NULL, 10) : otherwise;
}

static void time_backend(prt_backend backend, int argc, char **argv) {
    prt_config config = prt_config_default();
    config.backend = backend;
    prt_filter_limits limits = prt_filter_limits_default();
    size_t n = limits.n_samples = (size_t)1 << option(argc, argv, 1, 19), bins = n / 2 + 1;
    limits.gpu_group = option(argc, argv, 2, 0);
    config.n_streams = (int)option(argc, argv, 3, 1);
    config.n_threads = (int)option(argc, argv, 4, 1);
    limits.max_kept = config.backend == PRT_BACKEND_CUDA ? 1024 : 16 * (size_t)config.n_threads;
    config.max_frequencies = bins;
    config.buffer_rows = config.device_rows = 0;
    config.filter = &limits;

    search s = {
        .ctx = must_create(config),
        .count = limits.max_kept,
        .rule = {.threshold = 5.5, .window = n / most_windows > 2048 ? n / most_windows : 2048},
        .output.max_peaks = limits.max_kept * most_windows,
        .data = must_allocate(bins, sizeof *s.data),
        .psd = must_allocate(bins, sizeof *s.psd)};
    s.output.peaks = must_allocate(s.output.max_peaks, sizeof(prt_peak));
    generator g = {1};
    for (size_t k = 0; k < bins; k++) {
        s.psd[k] = 1e-46;
        s.data[k] = 1e-23 * sqrt((double)n / 4096) * cexp(I * uniform(&g, -M_PI, M_PI));
    }
    must_succeed(s.ctx,
                 prt_set_uniform_grid(s.ctx, &(prt_uniform_grid){2048 / (double)n, 20, 0}, bins));
    prt_info info;
    prt_get_info(s.ctx, &info);
    printf("Matched filter of %zu samples on %s\n", n,
           info.has_gpu ? info.gpu_name : prt_isa_name(info.isa));
    printf("%-29s %9.2f us\n", "loading a segment", 1e6 * time_call(load_data, &s));

    time_model(&s, PRT_IMRPHENOMD, black_holes);
    time_model(&s, PRT_IMRPHENOMPV2, black_holes);
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++)
        time_model(&s, model, neutron_stars);
    report(&s, "kept", "");
    s.rule = (prt_peak_rule){0};
    report(&s, "kept, no threshold", "");
    prt_destroy(s.ctx);
    free(s.output.peaks);
    free(s.data);
    free(s.psd);
}

int main(int argc, char **argv) {
    time_backend(PRT_BACKEND_CPU, argc, argv);
    if (prt_gpu_count(NULL) > 0)
        time_backend(PRT_BACKEND_CUDA, argc, argv);
    return 0;
}
