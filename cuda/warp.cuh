/* A thread's place in its block, and sums in a fixed order. */
#ifndef PRT_CUDA_WARP_CUH
#define PRT_CUDA_WARP_CUH

enum { warp_lanes = 32 };
static const unsigned whole_warp = ~0U;

static __device__ __forceinline__ unsigned own_lane(void) { return threadIdx.x % warp_lanes; }
static __device__ __forceinline__ unsigned own_warp(void) { return threadIdx.x / warp_lanes; }

/* Every lane gets the same bits. */
static __device__ __forceinline__ double warp_sum(double x) {
#pragma unroll
    for (int apart = warp_lanes / 2; apart > 0; apart /= 2)
        x += __shfl_xor_sync(whole_warp, x, apart);
    return x;
}

#endif
