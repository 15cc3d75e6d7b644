#include "transform.h"

#include <dlfcn.h>

#define QUOTED(text) #text
#define CUFFT_FILE(major) "libcufft.so." QUOTED(major)

static prt_status check(prt_context *ctx, cufftResult result, const char *call) {
    if (result == CUFFT_SUCCESS)
        return PRT_OK;
    return prt_fail(&ctx->error, result == CUFFT_ALLOC_FAILED ? PRT_ERROR_RESOURCE : PRT_ERROR_CUDA,
                    "%.*s failed with code %d", (int)strcspn(call, "("), call, (int)result);
}
#define CUFFT_TRY(call) TRY(check(ctx, library->call, #call))

static prt_status unavailable(prt_context *ctx) {
    return prt_fail(&ctx->error, PRT_ERROR_UNAVAILABLE,
                    "the filter needs cuFFT on a GPU: put its folder on LD_LIBRARY_PATH (%s)",
                    dlerror());
}

static prt_status find(prt_context *ctx, void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address ? PRT_OK : unavailable(ctx);
}

/* The toolkit that built this library is where linking would have looked. */
prt_status prt_cufft_load(prt_context *ctx, cufft_library *library) {
    const int flags = RTLD_NOW | RTLD_NODELETE;
    library->handle = dlopen(CUFFT_FILE(CUFFT_VER_MAJOR), flags);
    if (!library->handle)
        library->handle = dlopen(PRT_CUDA_LIBRARY_DIR "/" CUFFT_FILE(CUFFT_VER_MAJOR), flags);
    if (!library->handle)
        return unavailable(ctx);
#define FIND(name) TRY(find(ctx, library->handle, #name, (void *)&library->name));
    CUFFT_CALLS(FIND)
    return PRT_OK;
}

void prt_cufft_unload(const cufft_library *library) {
    if (library->handle)
        dlclose(library->handle);
}

prt_status prt_cufft_plan(prt_context *ctx, const cufft_library *library, transform *t,
                          size_t length, size_t count, prt_region work_area, cudaStream_t stream) {
    size_t needed = 0;
    CUFFT_TRY(cufftCreate(&t->plan));
    t->created = true;
    CUFFT_TRY(cufftSetAutoAllocation(t->plan, 0));
    CUFFT_TRY(cufftMakePlan1d(t->plan, (int)length, CUFFT_C2C, (int)count, &needed));
    if (needed > work_area.bytes)
        return prt_fail(&ctx->error, PRT_ERROR_RESOURCE,
                        "cuFFT wants a work area of %zu bytes, and the arena has %zu", needed,
                        work_area.bytes);
    CUFFT_TRY(cufftSetWorkArea(t->plan, work_area.start));
    CUFFT_TRY(cufftSetStream(t->plan, stream));
    return PRT_OK;
}

void prt_cufft_drop(const cufft_library *library, const transform *t) {
    if (t->created)
        (void)library->cufftDestroy(t->plan);
}

prt_status prt_cufft_run(prt_context *ctx, const cufft_library *library, const transform *t,
                         void *rows) {
    CUFFT_TRY(cufftExecC2C(t->plan, rows, rows, CUFFT_INVERSE));
    return PRT_OK;
}
