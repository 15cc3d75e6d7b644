/* The filter's limits, its share of the arena, and its start. */
#include "core/message.h"
#include "math/elementary.h"
#include "state.h"

static prt_status check(const void *given, const prt_config *config, prt_message *why) {
    const prt_filter_limits *limits = given;
    size_t n = limits->n_samples;
    (void)config;
    if (n < PRT_FILTER_MIN_SAMPLES || n > PRT_FILTER_MAX_SAMPLES || (n & (n - 1)) != 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "n_samples is %zu: it must be a power of two from %d to %d", n,
                        PRT_FILTER_MIN_SAMPLES, PRT_FILTER_MAX_SAMPLES);
    if (limits->max_windows < 1 || limits->max_windows > n)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "max_windows is %zu: it must be from 1 to n_samples, %zu",
                        limits->max_windows, n);
    if (limits->max_kept > longest_grid / n)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "max_kept is %zu: it must be at most %zu",
                        limits->max_kept, longest_grid / n);
    if (limits->gpu_group > most_round_templates)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "gpu_group is %zu: it must be at most %d",
                        limits->gpu_group, most_round_templates);
    return PRT_OK;
}

static void lay_out(void *state, const void *limits, const prt_config *config, arena_block *host,
                    arena_block *device) {
    filter_state measured = {0}, *f = state ? state : &measured;
    f->limits = *(const prt_filter_limits *)limits;
    f->twiddles = take_twiddles(host, limits);
    f->tiles = take(host, tile_count(limits), sizeof *f->tiles);
    f->kept = take(host, f->limits.max_kept, sizeof *f->kept);
    f->round_templates = f->lines = 1;
    if (config->backend != PRT_BACKEND_CUDA)
        prt_filter_cpu_side()->lay_out(f, config, host, device);
    if (device)
        prt_filter_gpu_side()->lay_out(f, config, host, device);
    for (round_memory *m = f->memories; m <= f->memories + f->lines; m++) {
        m->statuses = take(host, f->round_templates, sizeof *m->statuses);
        m->norms = take(host, f->round_templates, sizeof *m->norms);
        m->candidates = take(host, window_room(limits, f->round_templates), sizeof *m->candidates);
    }
}

complex_float prt_root_of_unity(size_t power, size_t order) {
    complex_real z = phasor((double)power / (double)order);
    return (complex_float){(float)z.re, (float)z.im};
}

static void tabulate_twiddles(const filter_state *f) {
    size_t n = f->limits.n_samples;
    for (size_t row = 0; row < series_rows; row++) {
        for (size_t i = 0; i < tile_count(&f->limits); i++)
            f->twiddles.of_tile[i][row] = prt_root_of_unity(row * i * tile_columns, n);
        for (size_t place = 0; place < tile_columns; place++)
            f->twiddles.of_place[row][place] = prt_root_of_unity(row * place, n);
    }
}

static prt_status start_side(prt_context *ctx, filter_state *f, prt_backend backend) {
    f->backend = backend;
    f->side = backend == PRT_BACKEND_CUDA ? prt_filter_gpu_side() : prt_filter_cpu_side();
    return f->side->start(ctx, f);
}

/* Runs each path on the shortest grid that has a bin to filter. */
static prt_status warm_up(prt_context *ctx, filter_state *f) {
    if (ctx->config.max_frequencies < 2)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "max_frequencies is 1: the filter needs up to n_samples / 2 + 1");
    const double data[2][2] = {{0, 0}, {1, 0}}, psd[2] = {1, 1};
    const prt_source source = {.mass1_msun = 2, .mass2_msun = 1, .distance_mpc = 1};
    const prt_peak_rule rule = {0};
    prt_peak peak;
    prt_filter_output output = {.peaks = &peak, .max_peaks = 1};
    TRY(prt_set_uniform_grid(ctx, &(prt_uniform_grid){20, 20, 0}, 2));
    TRY(prt_filter_set_data(ctx, data, psd));
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++)
        TRY(prt_filter(ctx, model, &source, 1, &rule, &output));
    if (f->limits.max_kept > 0) {
        TRY(prt_filter_keep(ctx, PRT_IMRPHENOMD, &source, 1, 0, NULL));
        TRY(prt_filter_kept(ctx, 0, 1, &rule, &output));
        f->kept[0].grid.n = 0;
    }
    f->data_grid.n = 0;
    return PRT_OK;
}

static prt_status start(prt_context *ctx, void *state) {
    filter_state *f = state;
    tabulate_twiddles(f);
    prt_status status = f->gpu ? start_side(ctx, f, PRT_BACKEND_CUDA) : PRT_ERROR_UNAVAILABLE;
    if (status == PRT_ERROR_UNAVAILABLE && f->cpu)
        status = start_side(ctx, f, PRT_BACKEND_CPU);
    return status == PRT_OK ? warm_up(ctx, f) : status;
}

static void stop(prt_context *ctx, void *state) {
    filter_state *f = state;
    if (f->gpu)
        prt_filter_gpu_side()->stop(ctx, f);
    if (f->cpu)
        prt_filter_cpu_side()->stop(ctx, f);
}

prt_filter_limits prt_filter_limits_default(void) {
    static const prt_component component = {sizeof(filter_state), check, lay_out, start, stop};
    return (prt_filter_limits){.component = &component, .n_samples = 16384, .max_windows = 1024};
}
