/* cuFFT, loaded at init. Linking it would make every program that has the filter map hundreds of
 * megabytes, and fail to start on a machine without them. */
#ifndef PRT_CUDA_FILTER_TRANSFORM_H
#define PRT_CUDA_FILTER_TRANSFORM_H

#include "../backend.h"

#include <cufft.h>

#define CUFFT_CALLS(X)                                                                             \
    X(cufftCreate)                                                                                 \
    X(cufftSetAutoAllocation)                                                                      \
    X(cufftMakePlan1d) X(cufftSetWorkArea) X(cufftSetStream) X(cufftExecC2C) X(cufftDestroy)

typedef struct {
    void *handle;
#define MEMBER(name) __typeof__(name) *(name);
    CUFFT_CALLS(MEMBER)
#undef MEMBER
} cufft_library;

/* A batch of inverse transforms, in place. */
typedef struct {
    bool created;
    cufftHandle plan;
} transform;

/* Returns PRT_ERROR_UNAVAILABLE if there is no cuFFT. */
prt_status prt_cufft_load(prt_context *ctx, cufft_library *library);
void prt_cufft_unload(const cufft_library *library);

/* Drop the plan even after a failure. */
prt_status prt_cufft_plan(prt_context *ctx, const cufft_library *library, transform *t,
                          size_t length, size_t count, prt_region work_area, cudaStream_t stream);
void prt_cufft_drop(const cufft_library *library, const transform *t);

prt_status prt_cufft_run(prt_context *ctx, const cufft_library *library, const transform *t,
                         void *rows);

#endif
