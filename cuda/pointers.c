/* Where the caller's pointers point. */
#include "backend.h"

prt_status prt_cuda_locate(prt_context *ctx, const char *name, const void *pointer,
                           memory_kind *kind) {
    struct cudaPointerAttributes found;
    CUDA_TRY(ctx, cudaPointerGetAttributes(&found, pointer));
    if (found.type == cudaMemoryTypeDevice && found.device != ctx->config.device)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "%s is on device %d, but the context has device %d", name, found.device,
                        ctx->config.device);
    if (found.type == cudaMemoryTypeUnregistered)
        *kind = in_ordinary_memory;
    else
        *kind = found.type == cudaMemoryTypeHost ? in_pinned_memory : in_device_memory;
    return PRT_OK;
}

prt_status prt_cuda_is_pinned(prt_context *ctx, const void *pointer, bool *pinned) {
    memory_kind kind = in_ordinary_memory;
    TRY(prt_cuda_locate(ctx, "the output", pointer, &kind));
    *pinned = kind == in_pinned_memory;
    return PRT_OK;
}

prt_status prt_cuda_locate_sources(prt_context *ctx, job *j) {
    memory_kind kind = in_ordinary_memory;
    TRY(prt_cuda_locate(ctx, "sources", j->sources, &kind));
    j->sources_on_device = kind == in_device_memory;
    return PRT_OK;
}

prt_status prt_cuda_fetch_source(prt_context *ctx, const prt_source *on_device, prt_source *copy) {
    gpu_queue *queue = prt_cuda_pick_queue(&ctx->gpu, NULL);
    CUDA_TRY(ctx, cudaMemcpyAsync(copy, on_device, sizeof *copy, cudaMemcpyDefault, queue->stream));
    return prt_cuda_finish_stream(ctx, queue);
}
