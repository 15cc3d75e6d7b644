#include "backends.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>
#endif

const char *const backend_names[backend_count] = {"portable", "avx2", "avx512", "cuda"};

static void stop(const char *reason) {
    (void)fprintf(stderr, "error: %s\n", reason);
    exit(EXIT_FAILURE);
}

prt_config config_for(const char *backend) {
    prt_config config = prt_config_default();
    config.backend = strcmp(backend, "cuda") == 0 ? PRT_BACKEND_CUDA : PRT_BACKEND_CPU;
    for (prt_isa isa = PRT_ISA_PORTABLE; prt_isa_name(isa); isa++)
        if (strcmp(backend, prt_isa_name(isa)) == 0)
            config.isa = isa;
    if (config.backend == PRT_BACKEND_CPU && config.isa == PRT_ISA_AUTO)
        stop("the back end must be portable, avx2, avx512 or cuda");
    return config;
}

const char *why_unavailable(const char *backend) {
    static prt_message why;
    prt_config config = config_for(backend);
    if (config.backend == PRT_BACKEND_CUDA)
        return prt_gpu_count(&why) > 0 ? NULL : why.text;
    return prt_isa_available(config.isa) ? NULL : "this processor lacks the instruction set";
}

size_t device_bytes_in_use(prt_config config) {
    size_t available = 0, total = 0;
#ifdef WITH_CUDA
    if (config.backend == PRT_BACKEND_CUDA && cudaMemGetInfo(&available, &total) != cudaSuccess)
        stop("cudaMemGetInfo failed");
#endif
    (void)config;
    return total - available;
}

prt_context *must_create(prt_config config) {
    prt_message why;
    prt_context *ctx = NULL;
    config.why = &why;
    if (prt_create(&config, &ctx) != PRT_OK)
        stop(why.text);
    return ctx;
}

void must_succeed(const prt_context *ctx, prt_status status) {
    if (status != PRT_OK)
        stop(prt_last_error(ctx));
}

void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        stop("out of memory");
    explicit_bzero(memory, count * size);
    return memory;
}
