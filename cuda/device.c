/* Taking and releasing the device, its memory, pinned memory, streams and events. */
#include "backend.h"
#include "model/ringdown.h"
#include "os.h"

#include <dlfcn.h>
#include <stdio.h>

int prt_cuda_count(prt_message *why) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess)
        return count;
    (void)cudaGetLastError();
    const char *cause = cudaGetErrorString(error);
    if (error == cudaErrorInsufficientDriver)
        cause = "there is no NVIDIA driver, or it is too old for this CUDA version";
    else if (error == cudaErrorInitializationError)
        cause = "CUDA could not start (was this process forked after its parent had used CUDA?)";
    prt_fail(why, PRT_ERROR_UNAVAILABLE, "no GPU can be used: %s", cause);
    return 0;
}

/* Linking the driver would keep a program from starting on a machine without one. */
static void find_in_driver(const gpu_state *g, const char *name, void *function) {
    void *address = dlsym(g->driver, name);
    memcpy(function, &address, sizeof address);
}

prt_status prt_cuda_take_device(prt_context *ctx) {
    gpu_state *g = &ctx->gpu;
    int (*retain)(void **, int) = NULL;
    g->process = prt_os_process_id();
    g->driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!g->driver)
        return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE, "no GPU can be used: %s", dlerror());
    find_in_driver(g, "cuDevicePrimaryCtxRetain", &retain);
    find_in_driver(g, "cuCtxPushCurrent_v2", &g->push_context);
    find_in_driver(g, "cuCtxPopCurrent_v2", &g->pop_context);
    int error = retain(&g->cuda_context, ctx->config.device);
    if (error) {
        g->cuda_context = NULL;
        return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE, "device %d cannot be used: %s",
                        ctx->config.device, cudaGetErrorString((cudaError_t)error));
    }
    return PRT_OK;
}

void prt_cuda_release_device(prt_context *ctx) {
    gpu_state *g = &ctx->gpu;
    if (g->cuda_context) {
        int (*release)(int) = NULL;
        find_in_driver(g, "cuDevicePrimaryCtxRelease_v2", &release);
        release(ctx->config.device);
    }
    if (g->driver)
        dlclose(g->driver);
}

/* CUDA loads a kernel, into device memory, when it is first used or asked about. */
static prt_status load_kernels(prt_context *ctx) {
    struct cudaFuncAttributes attributes;
    cudaError_t error = cudaFuncGetAttributes(&attributes, prt_tabulate_kernel());
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction) {
        (void)cudaGetLastError();
        return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE,
                        "this build has no code for the %s: add it to CMAKE_CUDA_ARCHITECTURES",
                        ctx->gpu.name);
    }
    TRY(prt_cuda_check(ctx, error, "cudaFuncGetAttributes"));
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++) {
        CUDA_TRY(ctx, cudaFuncGetAttributes(&attributes, prt_prepare_kernel(model)));
        CUDA_TRY(ctx, cudaFuncGetAttributes(&attributes, prt_single_kernel(model)));
        CUDA_TRY(ctx, cudaFuncGetAttributes(&attributes, prt_batch_kernel(model)));
    }
    return PRT_OK;
}

prt_status prt_cuda_open(prt_context *ctx) {
    gpu_state *g = &ctx->gpu;
    struct cudaDeviceProp properties;
    CUDA_TRY(ctx, cudaGetDeviceProperties(&properties, ctx->config.device));
    (void)snprintf(g->name, sizeof g->name, "%.63s", properties.name);
    g->multiprocessors = properties.multiProcessorCount;
    if (!properties.canUseHostPointerForRegisteredMem)
        return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE,
                        "the %s cannot address host memory here", g->name);
    TRY(load_kernels(ctx));

    memory_kind kind = in_device_memory;
    if (g->block) {
        TRY(prt_cuda_locate(ctx, "the device block", g->block, &kind));
    } else {
        CUDA_TRY(ctx, cudaMalloc(&g->block, ctx->size.device));
        g->owns_block = true;
    }
    if (kind != in_device_memory)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "the device block is not in device memory");
    return PRT_OK;
}

/* Memory that is pinned already stays its owner's to unpin. */
static prt_status pin(prt_context *ctx, prt_region region) {
    memory_kind first = in_ordinary_memory, last = in_ordinary_memory;
    TRY(prt_cuda_locate(ctx, "a registered region", region.start, &first));
    TRY(prt_cuda_locate(ctx, "a registered region", (char *)region.start + region.bytes - 1,
                        &last));
    if (first == in_device_memory)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "the region at %p is in device memory: it must be in host memory",
                        region.start);
    bool ours = first != in_pinned_memory || last != in_pinned_memory;
    if (ours)
        CUDA_TRY(ctx, cudaHostRegister(region.start, region.bytes, cudaHostRegisterMapped));
    ctx->gpu.pinned[ctx->gpu.n_pinned++] = (pinned_region){region, ours};
    return PRT_OK;
}

prt_status prt_cuda_start(prt_context *ctx, const prt_config *config) {
    gpu_state *g = &ctx->gpu;
    TRY(pin(ctx, (prt_region){ctx, ctx->size.host}));
    for (size_t i = 0; i < config->n_registered; i++)
        TRY(pin(ctx, config->registered[i]));

    const unsigned flags = cudaEventDisableTiming;
    for (size_t i = 0; i < g->n_queues; i++) {
        CUDA_TRY(ctx, cudaStreamCreateWithFlags(&g->queues[i].stream, cudaStreamNonBlocking));
        CUDA_TRY(ctx, cudaEventCreateWithFlags(&g->queues[i].done, flags));
    }
    for (size_t i = 0; i < ring_slots; i++)
        CUDA_TRY(ctx, cudaEventCreateWithFlags(&g->slot_filled[i], flags));
    CUDA_TRY(ctx, cudaEventCreateWithFlags(&g->last_captured, flags));

    /* The first use of a stream or an event takes memory and time, so it happens here. */
    cudaStream_t first = g->queues[0].stream;
    CUDA_TRY(ctx, cudaMemsetAsync(g->block, 0, ctx->size.device, first));
    CUDA_TRY(ctx, cudaMemcpyAsync(g->model_tables, ctx->model_tables, sizeof(model_tables),
                                  cudaMemcpyHostToDevice, first));
    for (size_t i = 0; i < ring_slots; i++)
        CUDA_TRY(ctx, cudaEventRecord(g->slot_filled[i], first));
    for (size_t i = 0; i < g->n_queues; i++) {
        TRY(prt_cuda_run_lap(ctx, prt_tabulate_kernel(), &(tabulate_arguments){0},
                             g->queues[i].stream));
        TRY(prt_cuda_mark_pending(ctx, &g->queues[i], g->queues[i].stream));
    }
    return prt_cuda_synchronize(ctx);
}

/* Releases whatever was taken, even after an error that has left the device unusable. */
prt_status prt_cuda_close(prt_context *ctx) {
    gpu_state *g = &ctx->gpu;
    for (size_t i = 0; g->queues && i < g->n_queues; i++) {
        if (g->queues[i].done) {
            (void)cudaEventSynchronize(g->queues[i].done);
            (void)cudaEventDestroy(g->queues[i].done);
        }
        if (g->queues[i].stream) {
            (void)cudaStreamSynchronize(g->queues[i].stream);
            (void)cudaStreamDestroy(g->queues[i].stream);
        }
    }
    for (size_t i = 0; i < ring_slots; i++)
        if (g->slot_filled[i])
            (void)cudaEventDestroy(g->slot_filled[i]);
    if (g->last_captured)
        (void)cudaEventDestroy(g->last_captured);
    for (size_t i = 0; i < g->n_pinned; i++)
        if (g->pinned[i].ours_to_unpin)
            (void)cudaHostUnregister(g->pinned[i].region.start);
    if (g->owns_block)
        (void)cudaFree(g->block);
    return PRT_OK;
}
