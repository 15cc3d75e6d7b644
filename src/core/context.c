/* What a caller can ask of a context. */
#include "context.h"

#include "message.h"
#include "os.h"

prt_status prt_enter(prt_context *ctx) {
    if (!ctx)
        return PRT_ERROR_ARGUMENT;
    if (ctx->gpu_backend && ctx->gpu.process != prt_os_process_id())
        return prt_fail(&ctx->error, PRT_ERROR_FORKED,
                        "this context holds a GPU, and CUDA does not survive a fork: use the CPU "
                        "back end, or start processes by spawning");
    return PRT_OK;
}

prt_status prt_require_gpu(prt_context *ctx) {
    TRY(prt_enter(ctx));
    if (!ctx->gpu_backend)
        return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE,
                        "this call needs a GPU, and the context has none");
    return PRT_OK;
}

const char *prt_last_error(const prt_context *ctx) {
    return ctx ? ctx->error.text
               : "the context is NULL: if creating it failed, prt_config::why has the reason";
}

prt_status prt_get_info(const prt_context *ctx, prt_info *info) {
    if (!ctx || !info)
        return PRT_ERROR_ARGUMENT;
    *info = (prt_info){.isa = ctx->config.isa,
                       .has_gpu = ctx->gpu_backend != NULL,
                       .arena = ctx->size,
                       .n_frequencies = ctx->grid.tables.n,
                       .last_backend = ctx->last_backend};
    memcpy(info->gpu_name, ctx->gpu.name, sizeof info->gpu_name);
    return PRT_OK;
}

static prt_status give_arrays(prt_context *ctx, char *start, size_t bytes, const char *limit,
                              void **h_plus, void **h_cross) {
    FAIL_IF_NULL(&ctx->error, h_plus);
    FAIL_IF_NULL(&ctx->error, h_cross);
    if (bytes == 0)
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "the arena has no such buffer: raise %s from 0", limit);
    *h_plus = start;
    *h_cross = start + bytes;
    return PRT_OK;
}

prt_status prt_host_buffer(prt_context *ctx, int index, void **h_plus, void **h_cross) {
    TRY(prt_enter(ctx));
    if (index < 0 || (size_t)index >= stream_count(&ctx->config))
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT, "there is no host buffer %d: n_streams is %d",
                        index, ctx->config.n_streams);
    return give_arrays(ctx, ctx->buffers + 2 * (size_t)index * ctx->buffer_bytes, ctx->buffer_bytes,
                       "buffer_rows", h_plus, h_cross);
}

prt_status prt_device_buffer(prt_context *ctx, void **h_plus, void **h_cross) {
    TRY(prt_require_gpu(ctx));
    return give_arrays(ctx, ctx->gpu.buffer, ctx->gpu.buffer_bytes, "device_rows", h_plus, h_cross);
}
