/* The filter on the GPU. Groups of templates take turns on a few of the context's streams, so that
 * one group's arithmetic overlaps another's memory traffic. Every transform is of a whole group,
 * however many of its templates are in use, so a template's bits do not depend on its company. */
#include "analysis/filter/state.h"
#include "kernels.h"
#include "transform.h"

enum { most_lines = 4 };

/* The samples in a group of the default size. */
static const size_t group_samples = (size_t)1 << 25;

/* One stream's memory and plan. */
typedef struct {
    filter_group group; /* `series` is also the transform's work area */
    prt_prepared *prepared;
    transform transform;
} line;

typedef struct gpu_filter {
    cufft_library cufft;
    size_t group_size, n_lines, busy_lines;
    twiddle_tables twiddles;
    data_tile *tiles;
    complex_float *kept;
    line lines[most_lines];
} gpu_filter;

static line take_line(arena_block *device, const prt_filter_limits *limits, size_t templates) {
    line l = {0};
    filter_group *g = &l.group;
    l.prepared = take(device, round_templates, sizeof *l.prepared);
    g->rows = take(device, templates * limits->n_samples, sizeof *g->rows);
    g->series = take(device, templates * limits->n_samples, sizeof *g->series);
    g->tile_norms = take(device, templates * tile_count(limits), sizeof *g->tile_norms);
    g->scales = take(device, templates, sizeof *g->scales);
    g->tiles_done = take(device, templates, sizeof *g->tiles_done);
    g->ranks = take(device, templates * limits->max_windows, sizeof *g->ranks);
    return l;
}

static void lay_out(filter_state *f, const prt_config *config, arena_block *host,
                    arena_block *device) {
    const prt_filter_limits *limits = &f->limits;
    gpu_filter gpu = {.group_size = limits->gpu_group,
                      .n_lines = at_most(stream_count(config) + 1, most_lines)};
    if (gpu.group_size == 0)
        gpu.group_size = at_most(at_least(group_samples / limits->n_samples, fold_templates),
                                 round_templates / 2);
    gpu.twiddles = take_twiddles(device, limits);
    gpu.tiles = take(device, tile_count(limits), sizeof *gpu.tiles);
    gpu.kept = take(device, limits->max_kept, limits->n_samples / 2 * sizeof *gpu.kept);
    for (size_t i = 0; i < gpu.n_lines; i++)
        gpu.lines[i] = take_line(device, limits, gpu.group_size);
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

static prt_status finish(prt_context *ctx, size_t lines) {
    for (size_t i = 0; i < lines; i++)
        TRY(prt_cuda_finish_stream(ctx, &ctx->gpu.queues[i]));
    return PRT_OK;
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
    TRY(copy(ctx, l->prepared, f->memories[0].prepared, round_templates * sizeof *l->prepared,
             index));
    TRY(prt_cufft_run(ctx, &gpu->cufft, &l->transform, g->rows));
    TRY(launch(ctx, prt_series_kernel(), 1, 1, g, index));
    complex_float unpinned;
    return copy(ctx, &unpinned, g->series, sizeof unpinned, index);
}

static prt_status start_on_device(prt_context *ctx, filter_state *f) {
    gpu_filter *gpu = f->gpu;
    TRY(prt_cufft_load(ctx, &gpu->cufft));
    TRY(copy(ctx, gpu->twiddles.of_tile, f->twiddles.of_tile,
             tile_count(&f->limits) * sizeof *f->twiddles.of_tile, 0));
    TRY(copy(ctx, gpu->twiddles.of_place, f->twiddles.of_place,
             series_rows * sizeof *f->twiddles.of_place, 0));
    for (size_t i = 0; i < gpu->n_lines; i++)
        TRY(start_line(ctx, f, i));
    return finish(ctx, gpu->n_lines);
}

static prt_status drop_plans(gpu_filter *gpu) {
    for (size_t i = 0; i < gpu->n_lines; i++)
        prt_cufft_drop(&gpu->cufft, &gpu->lines[i].transform);
    return PRT_OK;
}

static prt_status load_on_device(prt_context *ctx, filter_state *f) {
    TRY(copy(ctx, f->gpu->tiles, f->tiles, tile_count(&f->limits) * sizeof *f->tiles, 0));
    return finish(ctx, 1);
}

static prt_status send_templates(prt_context *ctx, const filter_state *f, const filter_round *round,
                                 size_t index) {
    return copy(ctx, f->gpu->lines[index].prepared, round->memory.prepared,
                round->count * sizeof(prt_prepared), index);
}

static complex_float *kept_strain(const filter_state *f, size_t slot) {
    return f->gpu->kept + slot * (f->limits.n_samples / 2);
}

static prt_status keep_on_device(prt_context *ctx, filter_state *f, const filter_round *round) {
    prt_output slots = {.h_plus = kept_strain(f, round->first_slot),
                        .precision = PRT_SINGLE,
                        .stride = f->limits.n_samples / 2};
    TRY(send_templates(ctx, f, round, 0));
    TRY(prt_cuda_store_batch(ctx, round->job, f->gpu->lines[0].prepared,
                             (tile){0, round->count, 0, at_most(ctx->grid.tables.n, slots.stride)},
                             &slots, stream_of(ctx, 0)));
    return finish(ctx, 1);
}

static prt_status run_group(prt_context *ctx, const filter_state *f, const filter_round *round,
                            size_t first, size_t index) {
    const line *l = &f->gpu->lines[index];
    size_t count = at_most(round->count - first, f->gpu->group_size), n = f->limits.n_samples,
           tiles = tile_count(&f->limits), windows = round->search.windows;
    filter_group g = l->group;
    g.count = (unsigned)count;
    g.prepared = l->prepared + first;
    g.kept = round->job ? NULL : kept_strain(f, round->first_slot + first);
    g.tables = ctx->gpu.tables;
    g.first_bin = (unsigned)f->band.begin;
    g.end_bin = (unsigned)f->band.end;
    g.search = round->search;
    g.norms = round->memory.norms + first;
    g.candidates = round->memory.candidates + first * windows;

    TRY(launch(ctx, prt_fold_kernel(round->job ? round->job->recipe.model : PRT_MODEL_COUNT), tiles,
               steps_of(count, fold_templates), &g, index));
    TRY(prt_cufft_run(ctx, &f->gpu->cufft, &l->transform, g.rows));
    if (windows > 0) {
        TRY(launch(ctx, prt_rank_kernel(), tiles, count, &g, index));
        TRY(launch(ctx, prt_candidates_kernel(), steps_of(windows, filter_threads), count, &g,
                   index));
    }
    if (!round->series)
        return PRT_OK;
    TRY(launch(ctx, prt_series_kernel(), tiles, count, &g, index));
    return copy(ctx, round->series + first * n, g.series, count * n * sizeof *g.series, index);
}

static prt_status run_on_device(prt_context *ctx, filter_state *f, const filter_round *round) {
    size_t size = f->gpu->group_size,
           lines = at_most(steps_of(round->count, size), f->gpu->n_lines);
    for (size_t i = 0; round->job && i < lines; i++)
        TRY(send_templates(ctx, f, round, i));
    for (size_t first = 0, i = 0; first < round->count; first += size) {
        TRY(run_group(ctx, f, round, first, i));
        i = i + 1 < lines ? i + 1 : 0;
    }
    f->gpu->busy_lines = lines;
    return PRT_OK;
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

static prt_status wait_for_round(prt_context *ctx, filter_state *f) {
    RETURN_ON_DEVICE(finish(ctx, f->gpu->busy_lines));
}

const filter_side *prt_filter_gpu_side(void) {
    static const filter_side side = {lay_out, start, stop, load_data, keep, run, wait_for_round};
    return &side;
}
