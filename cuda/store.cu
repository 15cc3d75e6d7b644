/* The sink that stores the strain, in device memory or across the bus. */
#include "kernels.h"

#include <phenomrt/device.cuh>

PRT_INLINE void put(void *array, size_t at, double2 z, prt_precision precision) {
    if (precision == PRT_SINGLE)
        __stcs((float2 *)array + at, make_float2((float)z.x, (float)z.y));
    else
        __stcs((double2 *)array + at, z);
}

PRT_INLINE void put_strain(const prt_output &output, size_t at, const prt_strain &h) {
    put(output.h_plus, at, h.plus, output.precision);
    if (output.h_cross)
        put(output.h_cross, at, h.cross, output.precision);
}

PRT_INLINE size_t own_column(void) { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }

PRT_INLINE void store_single(prt_model model, const single_arguments &a) {
    size_t column = own_column();
    if (column < a.target.bins)
        put_strain(a.target.output, column,
                   prt_device_strain(model, a.prepared,
                                     prt_device_bin(a.target.tables, a.target.first_bin + column)));
}

/* A thread keeps its bin in registers and passes over the block's sources in shared memory, so
 * nearly all the memory traffic is the output's. */
PRT_INLINE void store_batch(prt_model model, const batch_arguments &a) {
    __shared__ prt_prepared sources[most_rows_per_block];
    unsigned first_row = blockIdx.y * a.rows_per_block,
             rows = min(a.rows_per_block, a.rows - first_row);
    size_t column = own_column();
    prt_bin b =
        prt_device_bin(a.target.tables, a.target.first_bin + min(column, a.target.bins - 1));
    for (unsigned k = threadIdx.x; k < rows * (sizeof(prt_prepared) / sizeof(double2));
         k += blockDim.x)
        ((double2 *)sources)[k] = ((const double2 *)(a.prepared + first_row))[k];
    __syncthreads();
    if (column >= a.target.bins)
        return;
    size_t at = first_row * a.target.output.stride + column;
#pragma unroll 1
    for (unsigned row = 0; row < rows; row++, at += a.target.output.stride)
        put_strain(a.target.output, at, prt_device_strain(model, sources[row], b));
}

#define DEFINE(id, F, ...)                                                                         \
    static __global__ __launch_bounds__(most_store_threads) void single_##F(                       \
        const __grid_constant__ single_arguments a) {                                              \
        store_single(id, a);                                                                       \
    }                                                                                              \
    static __global__ __launch_bounds__(most_store_threads) void batch_##F(                        \
        const __grid_constant__ batch_arguments a) {                                               \
        store_batch(id, a);                                                                        \
    }
PRT_MODELS(DEFINE)

static const void *store_kernel(prt_model model, bool batch) {
#define CASE(id, F, ...)                                                                           \
    if (model == id)                                                                               \
        return batch ? (const void *)batch_##F : (const void *)single_##F;
    PRT_MODELS(CASE)
    return NULL;
}

const void *prt_single_kernel(prt_model model) { return store_kernel(model, false); }
const void *prt_batch_kernel(prt_model model) { return store_kernel(model, true); }
