/* The back end's entry points. Each makes the context's device current and then puts back what the
 * caller had. cudaSetDevice could not: it would start a context on the caller's device. */
#include "backend.h"

prt_status prt_cuda_check(prt_context *ctx, cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return PRT_OK;
    (void)cudaGetLastError(); /* so that the program does not take the error for its own */
    prt_status status = error == cudaErrorMemoryAllocation ? PRT_ERROR_RESOURCE : PRT_ERROR_CUDA;
    return prt_fail(&ctx->error, status, "%.*s failed: %s", (int)strcspn(call, "("), call,
                    cudaGetErrorString(error));
}

/* While the caller captures a graph, CUDA would otherwise forbid waiting on our own streams. */
prt_status prt_cuda_enter(prt_context *ctx, enum cudaStreamCaptureMode *callers_mode) {
    int error = ctx->gpu.push_context(ctx->gpu.cuda_context);
    if (error)
        return prt_fail(&ctx->error, PRT_ERROR_CUDA, "cuCtxPushCurrent failed with code %d", error);
    *callers_mode = cudaStreamCaptureModeRelaxed;
    (void)cudaThreadExchangeStreamCaptureMode(callers_mode);
    return PRT_OK;
}

prt_status prt_cuda_leave(prt_context *ctx, enum cudaStreamCaptureMode callers_mode,
                          prt_status status) {
    void *ours = NULL;
    (void)cudaThreadExchangeStreamCaptureMode(&callers_mode);
    ctx->gpu.pop_context(&ours);
    return status;
}

static prt_status open_gpu(prt_context *ctx) {
    TRY(prt_cuda_take_device(ctx));
    RETURN_ON_DEVICE(prt_cuda_open(ctx));
}

static prt_status start(prt_context *ctx, const prt_config *config) {
    RETURN_ON_DEVICE(prt_cuda_start(ctx, config));
}

static prt_status release_resources(prt_context *ctx) { RETURN_ON_DEVICE(prt_cuda_close(ctx)); }

/* A forked child owns none of the parent's CUDA resources, and must not touch them. */
static void close_gpu(prt_context *ctx) {
    if (prt_enter(ctx) != PRT_OK)
        return;
    if (ctx->gpu.cuda_context)
        release_resources(ctx);
    prt_cuda_release_device(ctx);
}

static prt_status tabulate(prt_context *ctx) { RETURN_ON_DEVICE(prt_cuda_tabulate(ctx)); }

static prt_status synchronize(prt_context *ctx) {
    if (prt_cuda_is_quiet(&ctx->gpu))
        return PRT_OK;
    RETURN_ON_DEVICE(prt_cuda_synchronize(ctx));
}

static prt_status is_pinned(prt_context *ctx, const void *pointer, bool *pinned) {
    RETURN_ON_DEVICE(prt_cuda_is_pinned(ctx, pointer, pinned));
}

static prt_status locate_sources(prt_context *ctx, job *j) {
    RETURN_ON_DEVICE(prt_cuda_locate_sources(ctx, j));
}

static prt_status fetch_source(prt_context *ctx, const prt_source *on_device, prt_source *copy) {
    RETURN_ON_DEVICE(prt_cuda_fetch_source(ctx, on_device, copy));
}

static prt_status run_single(prt_context *ctx, const job *j, const prt_prepared *prepared,
                             gpu_queue **queue) {
    RETURN_ON_DEVICE(prt_cuda_run_single(ctx, j, prepared, queue));
}

static prt_status run_batch(prt_context *ctx, job *j, gpu_queue **queue) {
    RETURN_ON_DEVICE(prt_cuda_run_batch(ctx, j, queue));
}

static prt_status collect(prt_context *ctx, gpu_queue *queue, bool wait) {
    RETURN_ON_DEVICE(prt_cuda_collect(ctx, queue, wait));
}

static prt_status enqueue(prt_context *ctx, const job *j, const device_request *request) {
    RETURN_ON_DEVICE(prt_cuda_enqueue(ctx, j, request));
}

const gpu_backend *prt_gpu_backend(void) {
    static const gpu_backend backend = {
        prt_cuda_count, open_gpu,     start,      close_gpu, tabulate, synchronize, is_pinned,
        locate_sources, fetch_source, run_single, run_batch, collect,  enqueue};
    return &backend;
}
