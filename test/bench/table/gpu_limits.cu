/* The least that a GPU can be asked to do, for limits.py. Each returns a cudaError_t. */
#include <cuda_runtime.h>

enum { chains = 8, steps = 4096, threads = 256 };

static __global__ void multiply_add(double factor, double *never) {
    double x[chains], sum = 0;
    for (int k = 0; k < chains; k++)
        x[k] = threadIdx.x + k;
#pragma unroll 16
    for (int step = 0; step < steps; step++)
        for (int k = 0; k < chains; k++)
            x[k] = fma(x[k], factor, 1.0);
    for (int k = 0; k < chains; k++)
        sum += x[k];
    if (sum < 0)
        *never = sum;
}

static __global__ void nothing() {}

static int finish() {
    cudaError_t launched = cudaGetLastError();
    return launched ? launched : cudaStreamSynchronize(NULL);
}

extern "C" int launch() {
    nothing<<<1, 1>>>();
    return finish();
}

extern "C" int compute(size_t operations) {
    multiply_add<<<(unsigned)(operations / (chains * steps * threads)), threads>>>(0.5, NULL);
    return finish();
}

/* The memory lasts as long as the process. */
extern "C" int allocate(void **device, void **host, size_t bytes) {
    cudaError_t error = cudaMalloc(device, bytes);
    return error ? error : cudaMallocHost(host, bytes);
}

extern "C" int store(void *device, size_t bytes) {
    cudaMemsetAsync(device, 1, bytes);
    return finish();
}

extern "C" int transfer(void *host, const void *device, size_t bytes) {
    cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost);
    return finish();
}
