/* Batches on the caller's stream. Nothing here waits for the device: a queue's memory is handed
 * from one use to the next by its `done` event, which a captured graph also waits on and records.
 */
#include "backend.h"

static prt_status require_on_device(prt_context *ctx, const char *name, const void *pointer,
                                    size_t alignment) {
    memory_kind kind = in_device_memory;
    if (pointer)
        TRY(prt_cuda_locate(ctx, name, pointer, &kind));
    if (kind == in_ordinary_memory)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "%s is in ordinary host memory: it must be in device or pinned memory",
                        name);
    if ((uintptr_t)pointer % alignment != 0)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "%s is %p: it must be aligned to %zu bytes", name, pointer, alignment);
    return PRT_OK;
}

static prt_status check_destinations(prt_context *ctx, const job *j,
                                     const device_request *request) {
    TRY(require_on_device(ctx, "h_plus", j->output.h_plus, element_size(&j->output)));
    TRY(require_on_device(ctx, "h_cross", j->output.h_cross, element_size(&j->output)));
    TRY(require_on_device(ctx, "prepared", request->prepared, _Alignof(prt_prepared)));
    return require_on_device(ctx, "statuses", request->statuses, _Alignof(prt_status));
}

static prt_status launch_all(prt_context *ctx, const job *j, const device_request *request,
                             gpu_queue *queue, bool copy_sources) {
    for (size_t row = 0, rows = 0; row < j->count; row += rows) {
        prepare_arguments run = {.prepared =
                                     request->prepared ? request->prepared + row : queue->prepared,
                                 .statuses = request->statuses ? request->statuses + row : NULL};
        TRY(prt_cuda_prepare_run(ctx, j, row, copy_sources ? queue->sources : NULL, true, &run,
                                 request->stream));
        rows = run.count;
        if (request->prepared)
            continue;
        prt_output output = output_from(&j->output, row, 0);
        TRY(prt_cuda_store_batch(ctx, j, run.prepared, (tile){0, rows, 0, ctx->grid.tables.n},
                                 &output, request->stream));
    }
    return PRT_OK;
}

static prt_status capture(prt_context *ctx, const job *j, const device_request *request,
                          unsigned long long id) {
    gpu_state *g = &ctx->gpu;
    gpu_queue *queue = prt_cuda_queue_for_graphs(g);
    if (queue->captured && g->last_capture == id)
        CUDA_TRY(ctx, cudaStreamWaitEvent(request->stream, g->last_captured, 0));
    else
        CUDA_TRY(ctx, cudaStreamWaitEvent(request->stream, queue->done, cudaEventWaitExternal));
    TRY(launch_all(ctx, j, request, queue, false));
    CUDA_TRY(ctx, cudaEventRecordWithFlags(queue->done, request->stream, cudaEventRecordExternal));
    CUDA_TRY(ctx, cudaEventRecord(g->last_captured, request->stream));
    queue->captured = true;
    g->last_capture = id;
    return PRT_OK;
}

prt_status prt_cuda_enqueue(prt_context *ctx, const job *j, const device_request *request) {
    TRY(check_destinations(ctx, j, request));
    bool capturing = false, idle = false;
    unsigned long long id = 0;
    TRY(prt_cuda_check(ctx, (cudaError_t)prt_capture_of(request->stream, &capturing, &id),
                       "cudaStreamGetCaptureInfo"));
    memory_kind kind = in_ordinary_memory;
    TRY(prt_cuda_locate(ctx, "sources", j->sources, &kind));
    bool copy_sources = kind == in_ordinary_memory;
    if (capturing && copy_sources)
        return prt_fail(
            &ctx->error, PRT_ERROR_ARGUMENT,
            "sources is in ordinary host memory: a graph needs it in device or pinned memory");
    if (capturing)
        return capture(ctx, j, request, id);

    gpu_queue *queue = prt_cuda_pick_queue(&ctx->gpu, &idle);
    if (copy_sources && !idle)
        return prt_fail(&ctx->error, PRT_BUSY,
                        "the GPU has not finished with the sources of earlier calls: call "
                        "prt_synchronize, or raise n_streams");
    if (!idle || queue->captured)
        CUDA_TRY(ctx, cudaStreamWaitEvent(request->stream, queue->done, 0));
    TRY(launch_all(ctx, j, request, queue, copy_sources));
    return prt_cuda_mark_pending(ctx, queue, request->stream);
}
