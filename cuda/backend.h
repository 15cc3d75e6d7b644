/* What the host-side files of the CUDA back end share. Except where noted, they expect the
 * context's device to be current; backend.c sees to that. */
#ifndef PRT_CUDA_BACKEND_H
#define PRT_CUDA_BACKEND_H

#include "core/context.h"
#include "core/message.h"
#include "kernels.h"

#include <cuda_runtime_api.h>

/* PRT_OK, or PRT_ERROR_CUDA with a message. */
prt_status prt_cuda_check(prt_context *ctx, cudaError_t error, const char *call);
#define CUDA_TRY(ctx, call) TRY(prt_cuda_check(ctx, call, #call))

/* The body of an entry point: makes the device current for one call, and returns its status. */
#define RETURN_ON_DEVICE(call)                                                                     \
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;                                 \
    TRY(prt_cuda_enter(ctx, &mode));                                                               \
    return prt_cuda_leave(ctx, mode, call)
prt_status prt_cuda_enter(prt_context *ctx, enum cudaStreamCaptureMode *callers_mode);
prt_status prt_cuda_leave(prt_context *ctx, enum cudaStreamCaptureMode callers_mode,
                          prt_status status);

/* device.c */
int prt_cuda_count(prt_message *why);
prt_status prt_cuda_take_device(prt_context *ctx); /* needs no current device, like the next */
void prt_cuda_release_device(prt_context *ctx);
prt_status prt_cuda_open(prt_context *ctx);
prt_status prt_cuda_start(prt_context *ctx, const prt_config *config);
prt_status prt_cuda_close(prt_context *ctx);

/* queues.c */
gpu_queue *prt_cuda_pick_queue(gpu_state *g, bool *idle);
gpu_queue *prt_cuda_queue_for_graphs(gpu_state *g);
prt_status prt_cuda_mark_pending(prt_context *ctx, gpu_queue *queue, cudaStream_t stream);
prt_status prt_cuda_finish_stream(prt_context *ctx, gpu_queue *queue);
prt_status prt_cuda_collect(prt_context *ctx, gpu_queue *queue, bool wait);
prt_status prt_cuda_wait_event(prt_context *ctx, cudaEvent_t event);
bool prt_cuda_is_quiet(const gpu_state *g); /* makes no CUDA call */
prt_status prt_cuda_synchronize(prt_context *ctx);

/* launch.c. `output` starts at the tile's first row and bin. */
prt_status prt_cuda_tabulate(prt_context *ctx);
/* Readies a new stream, with a kernel and arguments that do nothing. */
prt_status prt_cuda_run_lap(prt_context *ctx, const void *kernel, void *arguments,
                            cudaStream_t stream);
/* Copies into pinned memory what the GPU is about to read. */
void prt_cuda_stage(const prt_context *ctx, void *pinned, const void *given, size_t bytes);
/* Prepares the next run of sources, from `row` on, and sets its length in `to->count`. `to` gives
 * the run's own `prepared` and `statuses`. `copies` is where to copy the batch's sources first, or
 * NULL. `ahead` tells if the caller goes on to the next run without waiting for this one. */
prt_status prt_cuda_prepare_run(prt_context *ctx, const job *j, size_t row, prt_source *copies,
                                bool ahead, prepare_arguments *to, cudaStream_t stream);
prt_status prt_cuda_prepare(prt_context *ctx, const job *j, prepare_arguments run,
                            cudaStream_t stream);
prt_status prt_cuda_store_single(prt_context *ctx, const job *j, const prt_prepared *on_host,
                                 tile t, const prt_output *output, cudaStream_t stream);
prt_status prt_cuda_store_batch(prt_context *ctx, const job *j, const prt_prepared *on_device,
                                tile t, const prt_output *output, cudaStream_t stream);

/* to_host.c */
prt_status prt_cuda_run_single(prt_context *ctx, const job *j, const prt_prepared *prepared,
                               gpu_queue **started);
prt_status prt_cuda_run_batch(prt_context *ctx, job *j, gpu_queue **started);

/* to_device.c */
prt_status prt_cuda_enqueue(prt_context *ctx, const job *j, const device_request *request);

/* pointers.c */
typedef enum { in_ordinary_memory, in_pinned_memory, in_device_memory } memory_kind;
prt_status prt_cuda_locate(prt_context *ctx, const char *name, const void *pointer,
                           memory_kind *kind);
prt_status prt_cuda_is_pinned(prt_context *ctx, const void *pointer, bool *pinned);
prt_status prt_cuda_locate_sources(prt_context *ctx, job *j);
prt_status prt_cuda_fetch_source(prt_context *ctx, const prt_source *on_device, prt_source *copy);

#endif
