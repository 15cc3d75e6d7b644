/* Choosing a queue, and waiting for one. */
#include "backend.h"
#include "os.h"

/* Prefers a queue whose memory nothing is using, and then one that no graph uses. `idle`, which may
 * be NULL, tells if nothing but a graph can be using it. */
gpu_queue *prt_cuda_pick_queue(gpu_state *g, bool *idle) {
    gpu_queue *chosen = NULL;
    int least_use = 4;
    for (gpu_queue *queue = g->queues; queue < g->queues + g->n_queues && least_use > 0; queue++) {
        if (queue->held)
            continue;
        if (queue->pending && cudaEventQuery(queue->done) == cudaSuccess)
            queue->pending = false;
        int use = 2 * queue->pending + queue->captured;
        if (use < least_use)
            chosen = queue, least_use = use;
    }
    if (idle)
        *idle = least_use < 2;
    return chosen;
}

/* All graphs share one queue, which leaves the others free of them. */
gpu_queue *prt_cuda_queue_for_graphs(gpu_state *g) {
    for (gpu_queue *queue = g->queues; queue < g->queues + g->n_queues; queue++)
        if (queue->captured)
            return queue;
    return prt_cuda_pick_queue(g, NULL);
}

prt_status prt_cuda_mark_pending(prt_context *ctx, gpu_queue *queue, cudaStream_t stream) {
    CUDA_TRY(ctx, cudaEventRecord(queue->done, stream));
    queue->pending = true;
    return PRT_OK;
}

/* All waits poll. CUDA's own blocking wait allocates, and whether its other waits spin is a setting
 * of the whole process. */
static bool still_running(const prt_context *ctx, cudaError_t answer) {
    if (answer == cudaErrorNotReady && ctx->config.wait == PRT_WAIT_BLOCK)
        prt_os_nap();
    return answer == cudaErrorNotReady;
}

prt_status prt_cuda_wait_event(prt_context *ctx, cudaEvent_t event) {
    cudaError_t answer = cudaEventQuery(event);
    while (still_running(ctx, answer))
        answer = cudaEventQuery(event);
    return prt_cuda_check(ctx, answer, "work on the GPU");
}

/* Leaves `done` alone, since that may still follow work on the caller's stream. */
prt_status prt_cuda_finish_stream(prt_context *ctx, gpu_queue *queue) {
    cudaError_t answer = cudaStreamQuery(queue->stream);
    while (still_running(ctx, answer))
        answer = cudaStreamQuery(queue->stream);
    return prt_cuda_check(ctx, answer, "work on the GPU");
}

prt_status prt_cuda_collect(prt_context *ctx, gpu_queue *queue, bool wait) {
    if (!wait && cudaEventQuery(queue->done) == cudaErrorNotReady)
        return prt_fail(&ctx->error, PRT_BUSY, "the job is still running");
    queue->held = queue->pending = false;
    return prt_cuda_wait_event(ctx, queue->done);
}

bool prt_cuda_is_quiet(const gpu_state *g) {
    for (size_t i = 0; i < g->n_queues; i++)
        if (g->queues[i].pending || g->queues[i].captured)
            return false;
    return true;
}

prt_status prt_cuda_synchronize(prt_context *ctx) {
    for (size_t i = 0; i < ctx->gpu.n_queues; i++) {
        gpu_queue *queue = &ctx->gpu.queues[i];
        if (queue->pending || queue->captured)
            TRY(prt_cuda_wait_event(ctx, queue->done));
        queue->pending = false;
    }
    return PRT_OK;
}
