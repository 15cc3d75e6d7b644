/* Each step of init fails in turn, and the device fails in mid-call. The linker sends the library's
 * calls through the wrappers here. */
#include "harness.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

static int calls_until_fault = -1; /* never, if negative */
static const char *failed_step;
static long held; /* resources taken and not yet released */

static bool fails(const char *step) {
    if (calls_until_fault < 0 || calls_until_fault-- > 0)
        return false;
    failed_step = step;
    return true;
}

/* NOLINTBEGIN: the linker chooses these names. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* A step that can fail with `failure`, and adds `taken` to what is held if it does not. */
#define STEP(type, name, parameters, arguments, failure, taken)                                    \
    WRAP(type, name, parameters) {                                                                 \
        if (fails(#name))                                                                          \
            return failure;                                                                        \
        held += taken;                                                                             \
        return __real_##name arguments;                                                            \
    }

#define RELEASE(type, name, parameters, arguments)                                                 \
    WRAP(type, name, parameters) {                                                                 \
        held--;                                                                                    \
        return __real_##name arguments;                                                            \
    }

/* clang-format off */
STEP(void *, prt_os_map, (size_t bytes), (bytes), NULL, 1)
STEP(int, mlock, (const void *start, size_t bytes), (start, bytes), (errno = ENOMEM, -1), 1)
STEP(int, pthread_create, (pthread_t *t, const pthread_attr_t *a, void *(*f)(void *), void *x),
     (t, a, f, x), EAGAIN, 1)
RELEASE(int, munlock, (const void *start, size_t bytes), (start, bytes))
RELEASE(int, pthread_join, (pthread_t t, void **result), (t, result))

WRAP(void, prt_os_unmap, (void *start, size_t bytes)) {
    held--;
    __real_prt_os_unmap(start, bytes);
}

#ifdef WITH_CUDA
#include "device_kernels.h"

#define CUDA_STEP(name, parameters, arguments, taken)                                              \
    STEP(cudaError_t, name, parameters, arguments, cudaErrorMemoryAllocation, taken)
CUDA_STEP(cudaMalloc, (void **p, size_t bytes), (p, bytes), 1)
CUDA_STEP(cudaHostRegister, (void *p, size_t bytes, unsigned flags), (p, bytes, flags), 1)
CUDA_STEP(cudaStreamCreateWithFlags, (cudaStream_t *s, unsigned flags), (s, flags), 1)
CUDA_STEP(cudaEventCreateWithFlags, (cudaEvent_t *e, unsigned flags), (e, flags), 1)
static cudaError_t loading_error = cudaErrorMemoryAllocation;
STEP(cudaError_t, cudaFuncGetAttributes, (struct cudaFuncAttributes *a, const void *f), (a, f),
     loading_error, 0)
CUDA_STEP(cudaEventRecord, (cudaEvent_t e, cudaStream_t s), (e, s), 0)
RELEASE(cudaError_t, cudaFree, (void *p), (p))
RELEASE(cudaError_t, cudaHostUnregister, (void *p), (p))
RELEASE(cudaError_t, cudaStreamDestroy, (cudaStream_t s), (s))
RELEASE(cudaError_t, cudaEventDestroy, (cudaEvent_t e), (e))
#endif
/* clang-format on */
/* NOLINTEND */

TEST(each_step_of_init_can_fail_and_leaks_nothing) {
    prt_message why;
    const prt_region region = {scratch(1 << 16, 1), 1 << 16};
    prt_config config = suite_config();
    open_context(config); /* keeps the device's context alive, which is slow to make */
    config.max_frequencies = 64;
    config.n_threads = 3;
    config.lock_memory = true;
    config.registered = &region;
    config.n_registered = 1;
    config.why = &why;
    int step = 0;
    for (prt_status status = PRT_BUSY; status != PRT_OK; step++) {
        prt_context *ctx = NULL;
        long before = held;
        why.text[0] = '\0';
        failed_step = NULL;
        calls_until_fault = step;
        status = prt_create(&config, &ctx);
        calls_until_fault = -1;
        assert_status(NULL, status, failed_step ? PRT_ERROR_RESOURCE : PRT_OK);
        assert_true(failed_step ? !ctx && why.text[0] : ctx != NULL);
        prt_destroy(ctx);
        assert_int_equal(held, before);
    }
    assert_in_range(step, suite_is_cuda() ? 30 : 5, 200);
}

#ifdef WITH_CUDA
TEST(with_a_gpu_that_the_build_cannot_use_the_automatic_back_end_is_the_cpu) {
    if (!suite_is_cuda())
        SKIP("it is about the GPU");
    prt_context *ctx = NULL;
    prt_config config = suite_config();
    loading_error = cudaErrorNoKernelImageForDevice;
    calls_until_fault = 1;
    assert_status(NULL, prt_create(&config, &ctx), PRT_ERROR_UNAVAILABLE);
    calls_until_fault = 1;
    prt_info info;
    assert_ok(NULL, prt_get_info(open_context(prt_config_default()), &info));
    assert_false(info.has_gpu);
}

/* This one is last, since it leaves the device unusable. */
TEST(after_a_device_fault_calls_give_a_status_and_the_context_can_be_destroyed) {
    if (!suite_is_cuda())
        SKIP("it is about the GPU");
    const prt_source source = default_source(PRT_IMRPHENOMD);
    prt_context *ctx = context_on((double[]){20, 30}, 2);
    prt_output output = poisoned_output(1, 2);
    crash_device();
    assert_int_not_equal(cudaDeviceSynchronize(), cudaSuccess);
    assert_status(ctx, prt_waveform_into(ctx, PRT_IMRPHENOMD, &source, &output), PRT_ERROR_CUDA);
    assert_mentions(prt_last_error(ctx), "failed");
    assert_status(ctx, prt_waveform_batch(ctx, PRT_IMRPHENOMD, &source, 1, &output, NULL),
                  PRT_ERROR_CUDA);
    assert_status(ctx, prt_set_frequencies(ctx, (double[]){40}, 1), PRT_ERROR_CUDA);
}
#endif
