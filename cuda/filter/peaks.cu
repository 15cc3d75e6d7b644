/* What follows the transform: each window's loudest sample, and the series in order of time. */
#include "../warp.cuh"
#include "kernels.h"

/* A thread takes this many consecutive samples, which lie in one column. */
enum { own_samples = series_rows * tile_columns / filter_threads };

PRT_INLINE const complex_float *sample_at(const filter_group &g, size_t index, unsigned sample) {
    return g.rows + (index * series_rows + sample % series_rows) * g.columns + sample / series_rows;
}

/* Returns the index of the first. */
PRT_INLINE unsigned load_own_samples(const filter_group &g, complex_float *snr) {
    unsigned first =
        (blockIdx.x * tile_columns + own_lane()) * series_rows + own_warp() * own_samples;
    PRT_UNROLL
    for (unsigned i = 0; i < own_samples; i++)
        snr[i] = sample_at(g, blockIdx.y, first)[i * g.columns];
    float scale = g.scales[blockIdx.y];
    PRT_UNROLL
    for (unsigned i = 0; i < own_samples; i++)
        snr[i] = scaled(snr[i], scale);
    return first;
}

/* A maximum of integers comes out the same in any order. */
PRT_INLINE void offer(const filter_group &g, unsigned window, unsigned long long rank) {
    if (rank != 0)
        atomicMax(&g.ranks[(size_t)blockIdx.y * g.search.windows + window], rank);
}

/* With a low threshold every thread has something to offer, and mostly for the same window. */
PRT_INLINE void offer_together(const filter_group &g, unsigned window, unsigned long long rank) {
    if (__all_sync(whole_warp, window == __shfl_sync(whole_warp, window, 0))) {
        for (int apart = tile_columns / 2; apart > 0; apart /= 2)
            rank = max(rank, __shfl_xor_sync(whole_warp, rank, apart));
        rank = own_lane() == 0 ? rank : 0;
    }
    offer(g, window, rank);
}

#define KERNEL(name)                                                                               \
    static __global__ __launch_bounds__(filter_threads) void name(                                 \
        const __grid_constant__ filter_group g)

KERNEL(rank_samples) {
    const peak_search &search = g.search;
    complex_float snr[own_samples];
    unsigned first = load_own_samples(g, snr);
    float loudest = 0;
    PRT_UNROLL
    for (unsigned i = 0; i < own_samples; i++)
        loudest = fmaxf(loudest, power_of(snr[i]));
    if (!__any_sync(whole_warp, loudest > search.least_power))
        return;

    unsigned window = (max(first, search.begin) - search.begin) / search.window;
    unsigned window_end = search.begin + (window + 1) * search.window;
    unsigned long long best = 0;
    PRT_UNROLL
    for (unsigned i = 0; i < own_samples; i++) {
        unsigned sample = first + i;
        if (sample == window_end) {
            offer(g, window, best);
            best = 0, window++, window_end += search.window;
        }
        if (sample >= search.begin && sample < search.end && power_of(snr[i]) > search.least_power)
            best = max(best, rank_of(power_of(snr[i]), sample));
    }
    offer_together(g, window, best);
}

KERNEL(order_series) {
    complex_float snr[own_samples];
    unsigned first = load_own_samples(g, snr);
    PRT_UNROLL
    for (unsigned i = 0; i < own_samples; i++)
        g.series[(size_t)blockIdx.y * series_rows * g.columns + first + i] = snr[i];
}

KERNEL(send_candidates) {
    size_t at = (size_t)blockIdx.x * filter_threads + threadIdx.x, index = at / g.search.windows;
    if (index >= g.count)
        return;
    candidate found = {g.ranks[at], {0, 0}};
    if (found.rank != 0) {
        found.snr = scaled(*sample_at(g, index, sample_of(found.rank)), g.scales[index]);
        g.ranks[at] = 0;
    }
    g.candidates[at] = found;
}

const void *prt_rank_kernel(void) { return (const void *)rank_samples; }
const void *prt_series_kernel(void) { return (const void *)order_series; }
const void *prt_candidates_kernel(void) { return (const void *)send_candidates; }
