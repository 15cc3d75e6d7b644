/* Checking a segment of data and its PSD, and putting them in the filter's layout. */
#include "core/band.h"
#include "core/message.h"
#include "state.h"

/* No template's SNR can exceed that of the data with themselves; this keeps its square a float. */
static const double loudest_data = 1e15;

prt_status prt_filter_enter(prt_context *ctx, filter_state **f, filter_grid *grid) {
    TRY(prt_enter(ctx));
    *f = ctx->parts[filter_part].state;
    *grid = (filter_grid){ctx->grid.rules.spacing, ctx->grid.tables.n};
    if (!*f)
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "the context has no room for the filter: set filter in its configuration");
    if (grid->n == 0 || !ctx->grid.rules.uniform)
        return prt_fail(&ctx->error, PRT_ERROR_FREQUENCY,
                        "the filter needs a uniform grid: call prt_set_uniform_grid");
    if (grid->n > (*f)->limits.n_samples / 2 + 1)
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "the grid has %zu bins, and the filter takes n_samples / 2 + 1: raise "
                        "n_samples from %zu",
                        grid->n, (*f)->limits.n_samples);
    return PRT_OK;
}

bool prt_filter_same_grid(const filter_grid *a, const filter_grid *b) {
    return a->n == b->n && a->spacing.delta_f_hz == b->spacing.delta_f_hz
           && a->spacing.f_min_hz == b->spacing.f_min_hz
           && a->spacing.f_max_hz == b->spacing.f_max_hz;
}

static bin_range bins_in_use(const filter_state *f, const filter_grid *grid) {
    const prt_uniform_grid *g = &grid->spacing;
    double end = (double)at_most(grid->n, f->limits.n_samples / 2);
    if (g->f_max_hz != 0)
        end = fmin(end, floor(g->f_max_hz / g->delta_f_hz));
    return (bin_range){(size_t)fmin(first_uniform_bin(g, 0), end), (size_t)end};
}

typedef struct {
    const double *data, *psd;
    double delta_f_hz, least_psd;
    bin_range band;
} segment;

/* Also finds the least PSD, and narrows the band to the bins that have any weight. */
static prt_status check_segment(prt_message *why, segment *s) {
    bin_range given = s->band;
    double power = 0, least = INFINITY;
    for (size_t k = given.begin; k < given.end; k++) {
        double re = s->data[2 * k], im = s->data[2 * k + 1], psd = s->psd[k];
        if (!(psd >= DBL_MIN))
            return prt_fail(why, PRT_ERROR_ARGUMENT,
                            "the PSD is %g in bin %zu, at %g Hz: it must be above 0, or infinite "
                            "to leave the bin out",
                            psd, k, (double)k * s->delta_f_hz);
        if (isinf(psd))
            continue;
        if (!isfinite(re) || !isfinite(im))
            return prt_fail(why, PRT_ERROR_ARGUMENT,
                            "the data are %g%+gi in bin %zu, at %g Hz: they must be finite", re, im,
                            k, (double)k * s->delta_f_hz);
        s->band = (bin_range){isinf(least) ? k : s->band.begin, k + 1};
        least = smaller(least, psd);
        power += (re * re + im * im) / psd;
    }
    s->least_psd = least;
    if (isinf(least))
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "there is no bin to filter: none between f_min_hz and f_max_hz has a "
                        "finite PSD");
    double snr = sqrt(4 * s->delta_f_hz * power);
    if (!(snr <= loudest_data))
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "the data are %g times as loud as the PSD's noise: that must be at most "
                        "%g (are they in the same units?)",
                        snr, loudest_data);
    return PRT_OK;
}

static void fill_tile(const segment *s, size_t first_column, size_t columns, data_tile *to) {
    double scale = sqrt(4 * s->delta_f_hz) / sqrt(s->least_psd);
    memset(to, 0, sizeof *to);
    for (size_t row = 0; row < spectrum_rows; row++) {
        size_t first = row * columns + first_column,
               end = at_most(first + tile_columns, s->band.end);
        for (size_t k = at_least(first, s->band.begin); k < end; k++) {
            double weight = s->least_psd / s->psd[k];
            if (weight == 0)
                continue;
            to->weight[row][k - first] = (float)weight;
            to->data[row][k - first] =
                (complex_float){(float)(s->data[2 * k] * weight * scale),
                                (float)(s->data[2 * k + 1] * weight * scale)};
        }
    }
}

prt_status prt_filter_set_data(prt_context *ctx, const void *data, const double *psd) {
    filter_state *f = NULL;
    filter_grid grid;
    TRY(prt_filter_enter(ctx, &f, &grid));
    FAIL_IF_NULL(&ctx->error, data);
    FAIL_IF_NULL(&ctx->error, psd);
    segment s = {data, psd, grid.spacing.delta_f_hz, 0, bins_in_use(f, &grid)};
    TRY(check_segment(&ctx->error, &s));

    for (size_t i = 0; i < tile_count(&f->limits); i++)
        fill_tile(&s, i * tile_columns, column_count(&f->limits), &f->tiles[i]);
    f->data_grid = grid;
    f->band = s.band;
    f->least_psd = s.least_psd;
    return f->side->load_data ? f->side->load_data(ctx, f) : PRT_OK;
}
