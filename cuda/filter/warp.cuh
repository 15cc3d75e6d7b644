/* A thread's place in its block, and sums in a fixed order. */
#ifndef PRT_CUDA_FILTER_WARP_CUH
#define PRT_CUDA_FILTER_WARP_CUH

#include "analysis/filter/layout.h"

static_assert(tile_columns == 32, "a warp takes one row of a tile");
static const unsigned whole_warp = ~0U;

PRT_INLINE unsigned own_lane(void) { return threadIdx.x % tile_columns; }
PRT_INLINE unsigned own_warp(void) { return threadIdx.x / tile_columns; }

/* Every lane gets the same bits. */
PRT_INLINE double warp_sum(double x) {
    PRT_UNROLL
    for (int apart = tile_columns / 2; apart > 0; apart /= 2)
        x += __shfl_xor_sync(whole_warp, x, apart);
    return x;
}

#endif
