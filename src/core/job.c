#include "context.h"
#include "message.h"
#include "models.h"

/* Memory that someone else pinned, another context perhaps, may have been unpinned since. */
static bool is_pinned(prt_context *ctx, const void *start, size_t bytes, size_t alignment) {
    if ((uintptr_t)start % alignment != 0)
        return false;
    for (const pinned_region *p = ctx->gpu.pinned; p < ctx->gpu.pinned + ctx->gpu.n_pinned; p++) {
        uintptr_t offset = (uintptr_t)start - (uintptr_t)p->region.start;
        if (offset >= p->region.bytes || bytes > p->region.bytes - offset)
            continue;
        bool pinned = p->ours_to_unpin;
        return pinned || (ctx->gpu_backend->is_pinned(ctx, start, &pinned) == PRT_OK && pinned);
    }
    return false;
}

/* An output that starts in one of the arena's buffers must end there. */
static bool overruns(const void *start, size_t bytes, const char *buffers, size_t arrays,
                     size_t array_bytes) {
    uintptr_t offset = (uintptr_t)start - (uintptr_t)buffers;
    return array_bytes > 0 && offset < arrays * array_bytes
           && bytes > array_bytes - offset % array_bytes;
}

static prt_status check_array(prt_context *ctx, const char *name, const void *start, size_t bytes,
                              size_t alignment) {
    if ((uintptr_t)start % alignment != 0)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "%s is %p: it must be aligned to %zu bytes", name, start, alignment);
    bool on_host =
        overruns(start, bytes, ctx->buffers, 2 * stream_count(&ctx->config), ctx->buffer_bytes);
    if (on_host || overruns(start, bytes, ctx->gpu.buffer, 2, ctx->gpu.buffer_bytes))
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "%s needs %zu bytes, more than the arena's buffer has: raise %s", name,
                        bytes, on_host ? "buffer_rows" : "device_rows");
    return PRT_OK;
}

static bool rows_overlap(const prt_output *o, size_t n, size_t bytes) {
    uintptr_t plus = (uintptr_t)o->h_plus, cross = (uintptr_t)o->h_cross;
    size_t apart = plus > cross ? plus - cross : cross - plus;
    if (apart >= bytes)
        return false;
    size_t row_bytes = n * element_size(o), stride_bytes = o->stride * element_size(o);
    return apart % stride_bytes < row_bytes || apart % stride_bytes > stride_bytes - row_bytes;
}

static prt_status check_options(prt_message *why, const prt_output *output, size_t n) {
    FAIL_IF_NULL(why, output->h_plus);
    if (output->precision != PRT_DOUBLE && output->precision != PRT_SINGLE)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "precision is %d: it must be a prt_precision",
                        (int)output->precision);
    if (!isfinite(output->scale))
        return prt_fail(why, PRT_ERROR_ARGUMENT, "scale is %g: it must be finite", output->scale);
    if (output->detector && output->h_cross)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "h_cross must be NULL for a detector's strain");
    if (output->stride != 0 && output->stride < n)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "stride is %zu: it must be at least the grid's %zu bins", output->stride,
                        n);
    return PRT_OK;
}

static prt_status adopt_output(prt_context *ctx, job *j, const prt_output *output) {
    size_t n = ctx->grid.tables.n, element = element_size(output), bytes = 0;
    TRY(check_options(&ctx->error, output, n));
    prt_output *o = &j->output;
    *o = *output;
    o->stride = o->stride ? o->stride : n;
    if (__builtin_mul_overflow(o->stride, j->count * element, &bytes) || bytes > PTRDIFF_MAX)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "stride is %zu: no memory has %zu such rows", o->stride, j->count);
    bytes -= j->count > 0 ? (o->stride - n) * element : 0;

    TRY(check_array(ctx, "h_plus", o->h_plus, bytes, element / 2));
    j->pinned = is_pinned(ctx, o->h_plus, bytes, element);
    if (o->h_cross) {
        TRY(check_array(ctx, "h_cross", o->h_cross, bytes, element / 2));
        if (rows_overlap(o, n, bytes))
            return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                            "h_plus and h_cross overlap: each row takes %zu bytes", n * element);
        j->pinned = j->pinned && is_pinned(ctx, o->h_cross, bytes, element);
    }
    return PRT_OK;
}

/* No model's amplitude comes within many powers of ten of 1e12 times its leading order. */
static double loudest(const prt_context *ctx, prt_precision precision) {
    return (precision == PRT_SINGLE ? FLT_MAX : 1e260) / 1e12 * ctx->grid.per_steepest_slope;
}

prt_status prt_begin_job_without_output(prt_context *ctx, job *j, prt_model model,
                                        const prt_source *sources, size_t count) {
    TRY(prt_enter(ctx));
    prt_message *why = &ctx->error;
    TRY(prt_check_model(model, why));
    if (ctx->grid.tables.n == 0)
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "there are no frequencies yet: call prt_set_frequencies");
    if (count > ctx->config.max_batch)
        return prt_fail(why, PRT_ERROR_LIMIT, "the batch has %zu sources: raise max_batch from %zu",
                        count, ctx->config.max_batch);
    if (count > 0 && !sources)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "the source is NULL");
    *j = (job){.sources = sources, .count = count};
    j->recipe = (recipe){.model = model,
                         .traits = prt_model_row(model)->traits,
                         .grid = ctx->grid.rules,
                         .scale = 1,
                         .loudest = loudest(ctx, PRT_DOUBLE),
                         .tables = ctx->model_tables};
    return PRT_OK;
}

prt_status prt_begin_job(prt_context *ctx, job *j, prt_model model, const prt_source *sources,
                         size_t count, const prt_output *output) {
    TRY(prt_begin_job_without_output(ctx, j, model, sources, count));
    FAIL_IF_NULL(&ctx->error, output);
    TRY(adopt_output(ctx, j, output));
    j->recipe.detector = output->detector;
    j->recipe.scale = output->scale != 0 ? output->scale : 1;
    j->recipe.loudest = loudest(ctx, output->precision);
    return PRT_OK;
}
