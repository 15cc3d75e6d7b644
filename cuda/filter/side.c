/* The filter on the GPU. A round is one group of templates, and a line one of the context's
 * streams, so that one group's arithmetic overlaps another's memory traffic. Every transform is of
 * a whole group, however many of its templates are in use, so a template's bits do not depend on
 * its company. */
#include "analysis/filter/state.h"
#include "kernels.h"
#include "transform.h"

/* Long series gain until a group has 2^25 samples. Short ones must repay five launches. */
static size_t default_group(size_t n_samples) {
    const size_t most_samples = (size_t)1 << 25, least_samples = (size_t)1 << 21;
    size_t long_group = at_most(at_least(most_samples / n_samples, fold_templates), 128);
    return at_least(long_group, least_samples / n_samples);
}

/* One stream's memory and plan. */
typedef struct {
    filter_group group;  /* `series` is also the transform's work area */
    prt_source *sources; /* pinned */
    prt_prepared *prepared;
    transform transform;
} line;

typedef struct gpu_filter {
    cufft_library cufft;
    size_t group_size;
    twiddle_tables twiddles;
    data_tile *tiles;
    complex_float *kept;
    line lines[most_lines];
} gpu_filter;

static line take_line(arena_block *host, arena_block *device, const prt_filter_limits *limits,
                      size_t templates) {
    line l = {0};
    filter_group *g = &l.group;
    l.sources = take(host, templates, sizeof *l.sources);
    g->prepared = l.prepared = take(device, templates, sizeof *l.prepared);
    g->rows = take(device, templates * limits->n_samples, sizeof *g->rows);
    g->series = take(device, templates * limits->n_samples, sizeof *g->series);
    g->tile_norms = take(device, templates * tile_count(limits), sizeof *g->tile_norms);
    g->scales = take(device, templates, sizeof *g->scales);
    g->tiles_done = take(device, templates, sizeof *g->tiles_done);
    g->ranks = take(device, window_room(limits, templates), sizeof *g->ranks);
    return l;
}

static void lay_out(filter_state *f, const prt_config *config, arena_block *host,
                    arena_block *device) {
    const prt_filter_limits *limits = &f->limits;
    gpu_filter gpu = {.group_size =
                          limits->gpu_group ? limits->gpu_group : default_group(limits->n_samples)};
    f->round_templates = at_least(f->round_templates, gpu.group_size);
    f->lines = at_most(stream_count(config) + 1, most_lines);
    gpu.twiddles = take_twiddles(device, limits);
    gpu.tiles = take(device, tile_count(limits), sizeof *gpu.tiles);
    gpu.kept = take(device, limits->max_kept, limits->n_samples / 2 * sizeof *gpu.kept);
    for (size_t i = 0; i < f->lines; i++)
        gpu.lines[i] = take_line(host, device, limits, gpu.group_size);
    f->gpu = take(host, 1, sizeof gpu);
    if (f->gpu)
        *f->gpu = gpu;
}

static cudaStream_t stream_of(const prt_context *ctx, size_t index) {
    return ctx->gpu.queues[index].stream;
}

static prt_status copy(prt_context *ctx, void *to, const void *from, size_t bytes, size_t index) {
    CUDA_TRY(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(ctx, index)));
    return PRT_OK;
}

static prt_status finish(prt_context *ctx, size_t index) {
    return prt_cuda_finish_stream(ctx, &ctx->gpu.queues[index]);
}

static prt_status launch(prt_context *ctx, const void *kernel, size_t x, size_t y, filter_group *g,
                         size_t index) {
    CUDA_TRY(ctx, cudaLaunchKernel(kernel, (dim3){(unsigned)x, (unsigned)y, 1},
                                   (dim3){filter_threads, 1, 1}, (void *[]){g}, 0,
                                   stream_of(ctx, index)));
    return PRT_OK;
}

/* Also runs what the warm-up, with its one template and no series, does not reach. */
static prt_status start_line(prt_context *ctx, filter_state *f, size_t index) {
    gpu_filter *gpu = f->gpu;
    line *l = &gpu->lines[index];
    filter_group *g = &l->group;
    g->columns = (unsigned)column_count(&f->limits);
    g->tiles = gpu->tiles;
    g->twiddles = gpu->twiddles;
    prt_region work_area = {g->series, gpu->group_size * f->limits.n_samples * sizeof *g->series};
    TRY(prt_cufft_plan(ctx, &gpu->cufft, &l->transform, g->columns, gpu->group_size * series_rows,
                       work_area, stream_of(ctx, index)));
    TRY(prt_cufft_run(ctx, &gpu->cufft, &l->transform, g->rows));
    TRY(launch(ctx, prt_series_kernel(), 1, 1, g, index));
    complex_float unpinned;
    TRY(copy(ctx, &unpinned, g->series, sizeof unpinned, index));
    return finish(ctx, index);
}

static prt_status start_on_device(prt_context *ctx, filter_state *f) {
    gpu_filter *gpu = f->gpu;
    TRY(prt_cufft_load(ctx, &gpu->cufft));
    TRY(copy(ctx, gpu->twiddles.of_tile, f->twiddles.of_tile,
             tile_count(&f->limits) * sizeof *f->twiddles.of_tile, 0));
    TRY(copy(ctx, gpu->twiddles.of_place, f->twiddles.of_place,
             series_rows * sizeof *f->twiddles.of_place, 0));
    for (size_t i = 0; i < f->lines; i++)
        TRY(start_line(ctx, f, i));
    f->round_templates = gpu->group_size;
    return PRT_OK;
}

static prt_status drop_plans(gpu_filter *gpu) {
    for (size_t i = 0; i < most_lines; i++)
        prt_cufft_drop(&gpu->cufft, &gpu->lines[i].transform);
    return PRT_OK;
}

static prt_status load_on_device(prt_context *ctx, filter_state *f) {
    TRY(copy(ctx, f->gpu->tiles, f->tiles, tile_count(&f->limits) * sizeof *f->tiles, 0));
    return finish(ctx, 0);
}

static prt_status prepare(prt_context *ctx, const filter_state *f, const filter_round *round) {
    const line *l = &f->gpu->lines[round->line];
    prt_cuda_stage(ctx, l->sources, round->job->sources + round->first,
                   round->count * sizeof *l->sources);
    return prt_cuda_prepare(ctx, round->job,
                            (prepare_arguments){.sources = l->sources,
                                                .count = round->count,
                                                .prepared = l->prepared,
                                                .statuses = round->memory.statuses},
                            stream_of(ctx, round->line));
}

static complex_float *kept_strain(const filter_state *f, size_t slot) {
    return f->gpu->kept + slot * (f->limits.n_samples / 2);
}

static prt_status keep_on_device(prt_context *ctx, filter_state *f, const filter_round *round) {
    prt_output slots = {.h_plus = kept_strain(f, round->first_slot),
                        .precision = PRT_SINGLE,
                        .stride = f->limits.n_samples / 2};
    TRY(prepare(ctx, f, round));
    return prt_cuda_store_batch(
        ctx, round->job, f->gpu->lines[round->line].prepared,
        (tile){0, round->count, 0, at_most(ctx->grid.tables.n, slots.stride)}, &slots,
        stream_of(ctx, round->line));
}

static prt_status run_on_device(prt_context *ctx, const filter_state *f,
                                const filter_round *round) {
    size_t index = round->line, count = round->count, tiles = tile_count(&f->limits),
           windows = round->search.windows;
    const line *l = &f->gpu->lines[index];
    filter_group g = l->group;
    g.count = (unsigned)count;
    g.kept = round->job ? NULL : kept_strain(f, round->first_slot);
    g.tables = ctx->gpu.tables;
    g.first_bin = (unsigned)f->band.begin;
    g.end_bin = (unsigned)f->band.end;
    g.search = round->search;
    g.norms = round->memory.norms;
    g.candidates = round->memory.candidates;

    if (round->job)
        TRY(prepare(ctx, f, round));
    TRY(launch(ctx, prt_fold_kernel(round->job ? round->job->recipe.model : PRT_MODEL_COUNT), tiles,
               steps_of(count, fold_templates), &g, index));
    TRY(prt_cufft_run(ctx, &f->gpu->cufft, &l->transform, g.rows));
    if (windows > 0) {
        TRY(launch(ctx, prt_rank_kernel(), tiles, count, &g, index));
        TRY(launch(ctx, prt_candidates_kernel(), steps_of(count * windows, filter_threads), 1, &g,
                   index));
    }
    if (!round->series)
        return PRT_OK;
    TRY(launch(ctx, prt_series_kernel(), tiles, count, &g, index));
    return copy(ctx, round->series, g.series, count * f->limits.n_samples * sizeof *g.series,
                index);
}

static prt_status start(prt_context *ctx, filter_state *f) {
    RETURN_ON_DEVICE(start_on_device(ctx, f));
}

static prt_status release(prt_context *ctx, filter_state *f) {
    RETURN_ON_DEVICE(drop_plans(f->gpu));
}

/* A forked child owns none of the parent's plans. */
static void stop(prt_context *ctx, filter_state *f) {
    if (f->gpu->cufft.handle && prt_enter(ctx) == PRT_OK)
        release(ctx, f);
    prt_cufft_unload(&f->gpu->cufft);
}

static prt_status load_data(prt_context *ctx, filter_state *f) {
    RETURN_ON_DEVICE(load_on_device(ctx, f));
}

static prt_status keep(prt_context *ctx, filter_state *f, const filter_round *round) {
    RETURN_ON_DEVICE(keep_on_device(ctx, f, round));
}

static prt_status run(prt_context *ctx, filter_state *f, const filter_round *round) {
    RETURN_ON_DEVICE(run_on_device(ctx, f, round));
}

static prt_status wait_for_line(prt_context *ctx, size_t index) {
    RETURN_ON_DEVICE(finish(ctx, index));
}

const filter_side *prt_filter_gpu_side(void) {
    static const filter_side side = {lay_out, start, stop, load_data, keep, run, wait_for_line};
    return &side;
}
