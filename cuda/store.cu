/* The sink that stores the strain, in device memory or across the bus. */
#include "kernels.h"

#include <phenomrt/device.cuh>

/* A thread's place in the output. */
typedef struct {
    char *plus;
    ptrdiff_t to_cross, to_next_row; /* in bytes; the first is 0 if there is no h_cross */
    bool single;
} cursor;

PRT_INLINE cursor cursor_at(const prt_output &o, size_t row, size_t column) {
    size_t element = element_size(&o);
    cursor c = {(char *)o.h_plus + (row * o.stride + column) * element,
                o.h_cross ? (char *)o.h_cross - (char *)o.h_plus : 0,
                (ptrdiff_t)(o.stride * element), o.precision == PRT_SINGLE};
    return c;
}

PRT_INLINE void put_strain(const cursor &c, const prt_strain &h) {
    if (c.single) {
        __stcs((float2 *)c.plus, make_float2((float)h.plus.x, (float)h.plus.y));
        if (c.to_cross)
            __stcs((float2 *)(c.plus + c.to_cross),
                   make_float2((float)h.cross.x, (float)h.cross.y));
    } else {
        __stcs((double2 *)c.plus, h.plus);
        if (c.to_cross)
            __stcs((double2 *)(c.plus + c.to_cross), h.cross);
    }
}

PRT_INLINE size_t own_column(void) { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }

PRT_INLINE void store_single(prt_model model, const single_arguments &a) {
    size_t column = own_column();
    if (column < a.target.bins)
        put_strain(cursor_at(a.target.output, 0, column),
                   prt_device_strain(model, a.prepared,
                                     prt_device_bin(a.target.tables, a.target.first_bin + column)));
}

/* A thread keeps its bin in registers and passes over the block's sources in shared memory, so
 * nearly all the memory traffic is the output's. */
PRT_INLINE void store_batch(prt_model model, const batch_arguments &a) {
    __shared__ prt_prepared sources[most_rows_per_block];
    const unsigned words = sizeof(prt_prepared) / sizeof(double2), in_period = a.period - 1;
    unsigned first_row = (blockIdx.y & ~in_period) * a.rows_per_block + (blockIdx.y & in_period);
    if (first_row >= a.rows)
        return;
    unsigned rows = min(a.rows_per_block, (a.rows - first_row + in_period) / a.period);
    const prt_output &o = a.target.output;
    /* The columns before the first wrap round to huge ones. */
    size_t column = own_column()
                    - (((uintptr_t)o.h_plus / element_size(&o) + first_row * o.stride) & in_period);
    prt_bin b =
        prt_device_bin(a.target.tables, a.target.first_bin + min(column, a.target.bins - 1));
    for (unsigned k = threadIdx.x; k < rows * words; k += blockDim.x)
        ((double2 *)sources)[k] =
            ((const double2 *)(a.prepared + first_row + k / words * a.period))[k % words];
    __syncthreads();
    if (column >= a.target.bins)
        return;
    cursor c = cursor_at(o, first_row, column);
    const ptrdiff_t step = c.to_next_row * a.period;
#pragma unroll 1
    for (const prt_prepared *source = sources; source < sources + rows; source++, c.plus += step)
        put_strain(c, prt_device_strain(model, *source, b));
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
