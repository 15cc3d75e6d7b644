/* The sink that correlates the strain with the data, and folds it for the transform. A block first
 * gathers a tile of several templates, which share the loads of the tables and the data. */
#include <phenomrt/device.cuh>

#include "../warp.cuh"
#include "analysis/filter/fold.h"
#include "kernels.h"

static_assert((int)tile_columns == warp_lanes, "a warp takes one row of a tile");

struct shared_tile {
    data_tile segment;
    complex_float strain[fold_templates][spectrum_rows][tile_columns];
};

enum { warps = filter_threads / tile_columns };

PRT_INLINE unsigned first_template(void) { return blockIdx.y * fold_templates; }

PRT_INLINE unsigned templates_in_block(const filter_group &g) {
    return min(g.count - first_template(), (unsigned)fold_templates);
}

PRT_INLINE unsigned own_bin(const filter_group &g, unsigned row) {
    return row * g.columns + blockIdx.x * tile_columns + own_lane();
}

PRT_INLINE bool in_band(const filter_group &g, unsigned bin) {
    return bin >= g.first_bin && bin < g.end_bin;
}

PRT_INLINE void copy_words(void *to, const void *from, unsigned bytes) {
    for (unsigned k = threadIdx.x; k < bytes / sizeof(float4); k += filter_threads)
        ((float4 *)to)[k] = ((const float4 *)from)[k];
}

/* Whether this warp is the last of the template's to do so. */
PRT_INLINE bool hand_in_norm(const filter_group &g, unsigned index, double norm) {
    unsigned earlier = 0;
    if (own_lane() == 0) {
        g.tile_norms[index * gridDim.x + blockIdx.x] = norm;
        __threadfence();
        earlier = atomicInc(&g.tiles_done[index], gridDim.x - 1);
    }
    return __shfl_sync(whole_warp, earlier, 0) == gridDim.x - 1;
}

PRT_INLINE void add_norms(const filter_group &g, unsigned index) {
    __threadfence();
    double norm = 0;
#pragma unroll 8
    for (unsigned tile = own_lane(); tile < gridDim.x; tile += tile_columns)
        norm += __ldcg(&g.tile_norms[index * gridDim.x + tile]);
    norm = warp_sum(norm);
    if (own_lane() == 0) {
        g.norms[index] = norm;
        g.scales[index] = snr_scale(norm);
    }
}

PRT_INLINE void fold_tile(const filter_group &g, const shared_tile &shared) {
    __syncthreads();
    unsigned own = own_warp() / 2, index = first_template() + own;
    if (index >= g.count)
        return;
    complex_float *column = g.rows + (size_t)index * series_rows * g.columns + own_bin(g, 0);
    const complex_float *strain = &shared.strain[own][0][own_lane()];
    complex_single x[spectrum_rows];
    if (own_warp() % 2 == 1) {
        correlate(strain, tile_columns, &shared.segment, own_lane(), x);
        fold(x, 1, g.twiddles, blockIdx.x, own_lane(), column, g.columns);
        return;
    }
    double norm = warp_sum(correlate(strain, tile_columns, &shared.segment, own_lane(), x));
    bool last = hand_in_norm(g, index, norm);
    fold(x, 0, g.twiddles, blockIdx.x, own_lane(), column, g.columns);
    if (last)
        add_norms(g, index);
}

PRT_INLINE prt_bin load_row(const filter_group &g, unsigned row) {
    return prt_device_bin(g.tables, min(own_bin(g, row), g.end_bin - 1));
}

PRT_INLINE void make_and_fold(prt_model model, const filter_group &g) {
    __shared__ __align__(16) shared_tile shared;
    __shared__ prt_prepared sources[fold_templates];
    unsigned count = templates_in_block(g);
    prt_bin next = load_row(g, own_warp());
    copy_words(sources, g.prepared + first_template(), count * sizeof(prt_prepared));
    copy_words(&shared.segment, g.tiles + blockIdx.x, sizeof(data_tile));
    __syncthreads();
#pragma unroll 1
    for (unsigned row = own_warp(); row < spectrum_rows; row += warps) {
        prt_bin bin = next;
        next = load_row(g, row + warps);
        bool wanted = in_band(g, own_bin(g, row));
#pragma unroll 1
        for (unsigned i = 0; i < count; i++) {
            double2 h = wanted ? prt_device_strain(model, sources[i], bin).plus : double2{};
            shared.strain[i][row][own_lane()] = {(float)h.x, (float)h.y};
        }
    }
    fold_tile(g, shared);
}

/* A third block on each multiprocessor gains more than the few registers that it spills. */
#define BOUNDS __launch_bounds__(filter_threads, 3)

static __global__ BOUNDS void fold_kept(const __grid_constant__ filter_group g) {
    __shared__ __align__(16) shared_tile shared;
    PRT_UNROLL
    for (unsigned i = 0; i < fold_templates; i++) {
        const float2 *strain =
            (const float2 *)g.kept + (size_t)(first_template() + i) * spectrum_rows * g.columns;
        PRT_UNROLL
        for (unsigned step = 0; step < spectrum_rows; step += warps) {
            unsigned row = step + own_warp(), bin = own_bin(g, row);
            float2 h =
                i < templates_in_block(g) && in_band(g, bin) ? __ldcs(strain + bin) : float2{};
            shared.strain[i][row][own_lane()] = {h.x, h.y};
        }
    }
    copy_words(&shared.segment, g.tiles + blockIdx.x, sizeof(data_tile));
    fold_tile(g, shared);
}

#define DEFINE(id, F, ...)                                                                         \
    static __global__ BOUNDS void fold_##F(const __grid_constant__ filter_group g) {               \
        make_and_fold(id, g);                                                                      \
    }
PRT_MODELS(DEFINE)

const void *prt_fold_kernel(prt_model model) {
#define ENTRY(id, F, ...) model == id ? (const void *)fold_##F:
    return PRT_MODELS(ENTRY)(const void *) fold_kept;
}
