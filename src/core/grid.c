#include "band.h"
#include "context.h"
#include "message.h"

enum { tabulate_task_bins = 4096 };

static void tabulate_task(void *argument, size_t task) {
    const prt_context *ctx = argument;
    size_t begin = ctx->grid.fillable.begin + task * tabulate_task_bins;
    ctx->kernels->tabulate(&ctx->grid.tables, begin,
                           at_most(begin + tabulate_task_bins, ctx->grid.fillable.end));
}

prt_status prt_need_tables(prt_context *ctx, prt_backend side) {
    frequency_grid *g = &ctx->grid;
    if (side == PRT_BACKEND_CUDA) {
        ctx->gpu.tables.n = g->tables.n;
        if (g->device_tabulated < g->tables.n) {
            TRY(ctx->gpu_backend->tabulate(ctx));
            g->device_tabulated = g->tables.n;
        }
    } else if (g->fillable.begin < g->host_tabulated.begin
               || g->fillable.end > g->host_tabulated.end) {
        prt_pool_run(&ctx->pool, tabulate_task, ctx,
                     steps_of(g->fillable.end - g->fillable.begin, tabulate_task_bins));
        g->host_tabulated = g->fillable;
    }
    return PRT_OK;
}

void prt_clear_grid(prt_context *ctx) {
    frequency_grid *g = &ctx->grid;
    g->tables.n = g->uniform_bins = g->device_tabulated = 0;
    g->host_tabulated = (bin_range){0, 0};
}

/* The GPU may still be reading the old tables. */
static prt_status retire_grid(prt_context *ctx) {
    if (ctx->gpu_backend)
        TRY(ctx->gpu_backend->synchronize(ctx));
    prt_clear_grid(ctx);
    return PRT_OK;
}

static prt_status adopt_grid(prt_context *ctx, size_t n, grid_rules rules, bin_range fillable) {
    frequency_grid *g = &ctx->grid;
    g->tables.n = n;
    g->rules = rules;
    g->fillable = fillable;
    g->per_steepest_slope = rules.lowest_hz * sqrt(cbrt(rules.lowest_hz));
    if (!ctx->gpu_backend)
        return prt_need_tables(ctx, PRT_BACKEND_CPU);
    return ctx->config.backend == PRT_BACKEND_CUDA ? prt_need_tables(ctx, PRT_BACKEND_CUDA)
                                                   : PRT_OK;
}

static prt_status check_length(prt_context *ctx, size_t n) {
    if (n == 0)
        return prt_fail(&ctx->error, PRT_ERROR_FREQUENCY,
                        "the grid has no frequencies: it needs at least one");
    if (n > ctx->config.max_frequencies)
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "the grid has %zu frequencies: raise max_frequencies from %zu", n,
                        ctx->config.max_frequencies);
    return PRT_OK;
}

/* The slow search for what the fast check has found to be wrong. */
static prt_status name_bad_frequency(prt_message *why, const double *f_hz, size_t first, size_t n) {
    size_t i = first;
    while (i + 1 < n && is_frequency(f_hz[i]) && (i == first || f_hz[i] >= f_hz[i - 1]))
        i++;
    if (i > first && f_hz[i] >= 0 && f_hz[i] < f_hz[i - 1])
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "frequency %zu is %.16g, after %.16g: frequencies must ascend", i, f_hz[i],
                        f_hz[i - 1]);
    return prt_fail(why, PRT_ERROR_FREQUENCY, "frequency %zu is %.16g: " PRT_FREQUENCY_RULE, i,
                    f_hz[i]);
}

/* One thread that will need the tables anyway makes them while each piece is in its cache. */
static void copy_frequencies(prt_context *ctx, const double *f_hz, bin_range fillable) {
    enum { piece_bins = 512 };
    frequency_grid *g = &ctx->grid;
    bool at_once = !ctx->gpu_backend && ctx->config.n_threads == 1;
    size_t first_piece = at_once ? fillable.begin : fillable.end;
    memcpy(g->tables.f_hz, f_hz, first_piece * sizeof *f_hz);
    for (size_t at = first_piece; at < fillable.end; at += piece_bins) {
        size_t end = at_most(at + piece_bins, fillable.end);
        memcpy(g->tables.f_hz + at, f_hz + at, (end - at) * sizeof *f_hz);
        ctx->kernels->tabulate(&g->tables, at, end);
        g->host_tabulated = (bin_range){fillable.begin, end};
    }
}

prt_status prt_set_frequencies(prt_context *ctx, const double *f_hz, size_t n) {
    TRY(prt_enter(ctx));
    TRY(check_length(ctx, n));
    FAIL_IF_NULL(&ctx->error, f_hz);
    size_t first = 0;
    while (first < n && f_hz[first] == 0)
        first++;
    if (first < n
        && !(is_frequency(f_hz[first]) && is_frequency(f_hz[n - 1])
             && ctx->kernels->ascending(f_hz + first, n - first)))
        return name_bad_frequency(&ctx->error, f_hz, first, n);

    TRY(retire_grid(ctx));
    copy_frequencies(ctx, f_hz, (bin_range){first, n});
    return adopt_grid(ctx, n, (grid_rules){.lowest_hz = first < n ? f_hz[first] : 0},
                      (bin_range){first, n});
}

prt_status prt_check_uniform_grid(const prt_uniform_grid *grid, prt_message *why) {
    FAIL_IF_NULL(why, grid);
    if (!is_frequency(grid->delta_f_hz))
        return prt_fail(why, PRT_ERROR_FREQUENCY, "delta_f_hz is %.16g: " PRT_FREQUENCY_RULE,
                        grid->delta_f_hz);
    if (!is_frequency(grid->f_min_hz))
        return prt_fail(why, PRT_ERROR_FREQUENCY, "f_min_hz is %.16g: " PRT_FREQUENCY_RULE,
                        grid->f_min_hz);
    if (grid->f_max_hz != 0 && !(grid->f_max_hz > grid->f_min_hz && is_frequency(grid->f_max_hz)))
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "f_max_hz is %.16g: it must be above f_min_hz (%.16g) and at most 1e12 Hz, "
                        "or 0 for the cut-off",
                        grid->f_max_hz, grid->f_min_hz);
    return PRT_OK;
}

prt_status prt_set_uniform_grid(prt_context *ctx, const prt_uniform_grid *grid, size_t n) {
    TRY(prt_enter(ctx));
    TRY(prt_check_uniform_grid(grid, &ctx->error));
    TRY(check_length(ctx, n));
    double step = grid->delta_f_hz, first = first_uniform_bin(grid, 0);
    if ((double)(n - 1) * step > highest_frequency_hz)
        return prt_fail(&ctx->error, PRT_ERROR_FREQUENCY,
                        "the last frequency is %g: " PRT_FREQUENCY_RULE, (double)(n - 1) * step);

    /* A search changes the band from one template to the next, but not the tables. */
    if (ctx->grid.uniform_bins < n || ctx->grid.rules.spacing.delta_f_hz != step) {
        TRY(retire_grid(ctx));
        for (int64_t i = 0; i < (int64_t)n; i++)
            ctx->grid.tables.f_hz[i] = (double)i * step;
        ctx->grid.uniform_bins = n;
    }
    double end =
        grid->f_max_hz == 0 ? (double)n : fmin(floor(grid->f_max_hz / step) + 1, (double)n);
    return adopt_grid(ctx, n, (grid_rules){true, *grid, first * step},
                      (bin_range){(size_t)fmin(first, end), (size_t)end});
}

bin_range prt_band_bins(const frequency_grid *g, const prt_prepared *prepared) {
    bin_range band = g->fillable;
    /* The models' rules for the first bin differ by one at most. */
    if (band.begin < band.end && g->tables.f_hz[band.begin] < prepared->first_hz)
        band.begin++;
    band.end = first_above(g->tables.f_hz, band.begin, band.end, prepared->last_hz);
    return band;
}
