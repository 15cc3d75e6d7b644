#include "device_kernels.h"

#include <phenomrt/device.cuh>

static __global__ void hold(const volatile int *release) {
    for (int waited = 0; !*release && waited < 100000; waited++)
        __nanosleep(100000);
}

void hold_stream(const volatile int *release, cudaStream_t stream) {
    hold<<<1, 1, 0, stream>>>(release);
}

static __global__ void nothing() {}

void launch_nothing(cudaStream_t stream) { nothing<<<1, 1, 0, stream>>>(); }

static __global__ void crash() { __trap(); }

void crash_device(void) { crash<<<1, 1>>>(); }

static __global__ void evaluate(prt_model model, const prt_prepared *prepared, prt_tables tables,
                                double2 *strain) {
    for (size_t bin = threadIdx.x; bin < tables.n; bin += blockDim.x) {
        prt_strain h = prt_device_strain(model, prepared[blockIdx.x], prt_device_bin(tables, bin));
        strain[blockIdx.x * tables.n + bin] = h.plus;
        strain[(gridDim.x + blockIdx.x) * tables.n + bin] = h.cross;
    }
}

void evaluate_prepared(prt_model model, const prt_prepared *prepared, size_t count,
                       prt_tables tables, void *strain, cudaStream_t stream) {
    evaluate<<<(unsigned)count, 64, 0, stream>>>(model, prepared, tables, (double2 *)strain);
}
