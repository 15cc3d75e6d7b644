/* The sink that sums inner products. A warp takes one chunk of one point, a group at a time. */
#include "../warp.cuh"
#include "kernels.h"

#include <phenomrt/device.cuh>

using namespace prt_private;

#include "analysis/likelihood/terms.h"

static_assert((int)group_nodes == warp_lanes, "a warp takes one group of nodes");

/* What a warp reads at every node. */
struct warp_memory {
    prt_prepared source;
    complex_real steps[PRT_MAX_DETECTORS];
    channel channels[PRT_MAX_DETECTORS];
};

PRT_INLINE complex_real from_lane_before(complex_real z) {
    return complex_of(__shfl_up_sync(whole_warp, z.re, 1), __shfl_up_sync(whole_warp, z.im, 1));
}

PRT_INLINE void set_up_warp(const likelihood_arguments &a, size_t point, const node_chunk &chunk,
                            warp_memory &own, spline_piece *splines) {
    unsigned lane = threadIdx.x % group_nodes, detectors = (unsigned)a.data.network.n_detectors;
    for (unsigned k = lane; k < sizeof(prt_prepared) / sizeof(double2); k += group_nodes)
        ((double2 *)&own.source)[k] = ((const double2 *)(a.prepared + point))[k];
    if (lane < detectors) {
        open_channel(&own.channels[lane], &a.data, &a.seen[point], &chunk, lane);
        own.steps[lane] = delay_factor(&own.channels[lane].response,
                                       group_nodes * a.data.rules.spacing.delta_f_hz);
    }
    if (splines && lane < 2 * detectors)
        fit_spline(calibration_of(&a.data, &a.batch, point), a.data.network.calibration_nodes, lane,
                   splines);
    __syncwarp();
}

/* The detectors' loops are unrolled so that their sums stay in registers. */
#define FOR_EACH_DETECTOR(d)                                                                       \
    PRT_UNROLL                                                                                     \
    for (unsigned d = 0; d < PRT_MAX_DETECTORS; d++)                                               \
        if (d < detectors)

PRT_INLINE void sum_nodes(prt_model model, unsigned detectors, const likelihood_arguments &a,
                          size_t point, const node_chunk &chunk, const warp_memory &own,
                          const spline_piece *splines, lane_sums *sums, bool with_phase) {
    const unsigned lane = threadIdx.x % group_nodes;
    const unsigned first = (unsigned)chunk.set->first, plane = (unsigned)chunk.set->count;
    double last_f = 0;
#pragma unroll 1
    for (unsigned i = (unsigned)chunk.begin + lane; i < (unsigned)chunk.end; i += group_nodes) {
        prt_bin b = prt_device_bin(a.data.tables, first + i);
        if (__all_sync(whole_warp, b.powers.f > own.source.last_hz))
            break;
        last_f = b.powers.f;
        polarisations both = strain_in_bin(model, own.source, b.powers, with_phase);
        complex_real terms = {0, 0};
        FOR_EACH_DETECTOR(d) {
            const channel *c = &own.channels[d];
            complex_real h = detected(&c->response, both);
            if (splines)
                h = calibrated(&a.data, splines, d, &b.powers.log, h);
            if (needs_delay(chunk.how))
                h = complex_product(h, delay_factor(&c->response, b.powers.f));
            terms = complex_sum(terms, add_node(&sums[d], chunk.how, c, plane, i, h, own.steps[d]));
            if (chunk.how == over_edges)
                add_coupling(&sums[d], c, plane, i, from_lane_before(h), h);
        }
        if (chunk.how == into_series) {
            double *to = a.series + point * 2 * a.data.series.plane + a.data.series.first_bin + i;
            to[0] = terms.re;
            to[a.data.series.plane] = terms.im;
        }
    }
    if (chunk.how == along_grid) {
        FOR_EACH_DETECTOR(d) { finish_grid(&sums[d], &own.channels[d], last_f); }
    }
}

/* What a kernel knows when it is compiled. With 0 detectors it knows nothing, and does any sum. */
struct sum_kind {
    unsigned detectors;
    summation how;
    bool calibrated;
};

/* Tells the compiler the chunk's kind of sum, where the kernel knows it. */
PRT_INLINE void sum_nodes_as(prt_model model, sum_kind kind, unsigned detectors,
                             const likelihood_arguments &a, size_t point, node_chunk chunk,
                             const warp_memory &own, const spline_piece *splines, lane_sums *sums) {
    if (kind.how == roq_linear && chunk.how == roq_quadratic) {
        chunk.how = roq_quadratic;
        sum_nodes(model, detectors, a, point, chunk, own, splines, sums, false);
    } else {
        chunk.how = kind.detectors ? kind.how : chunk.how;
        sum_nodes(model, detectors, a, point, chunk, own, splines, sums, true);
    }
}

PRT_INLINE void sum_chunk(prt_model model, sum_kind kind, const likelihood_arguments &a) {
    __shared__ warp_memory memory[sum_warps];
    extern __shared__ spline_piece all_splines[];
    const unsigned detectors =
        kind.detectors ? kind.detectors : (unsigned)a.data.network.n_detectors;
    const unsigned count = (unsigned)a.batch.count, task = blockIdx.x * sum_warps + own_warp();
    if (task >= count * a.data.chunks)
        return;
    const unsigned point = task % count, index = task / count;

    lane_sums sums[PRT_MAX_DETECTORS] = {};
    if (a.seen[point].status == PRT_OK) {
        node_chunk chunk = chunk_of(&a.data, &a.seen[point], index);
        spline_piece *splines = NULL;
        if (kind.detectors ? kind.calibrated : a.batch.calibration != NULL) {
            splines = all_splines + own_warp() * detectors * (a.data.network.calibration_nodes - 1);
            __builtin_assume(splines != NULL);
        }
        if (chunk.begin < chunk.end
            && a.data.tables.f_hz[chunk.set->first + chunk.begin] <= a.prepared[point].last_hz) {
            warp_memory &own = memory[own_warp()];
            set_up_warp(a, point, chunk, own, splines);
            sum_nodes_as(model, kind, detectors, a, point, chunk, own, splines, sums);
        }
    }
    FOR_EACH_DETECTOR(d) {
        prt_overlap total = {{warp_sum(sums[d].h_d.re), warp_sum(sums[d].h_d.im)},
                             warp_sum(sums[d].h_h)};
        if (own_lane() == 0)
            a.partial_sums[(index * detectors + d) * count + point] = total;
    }
}

/* As many blocks share a multiprocessor as can without spilling registers. */
template <prt_model model, unsigned detectors, summation how, bool calibrated,
          int blocks = (detectors > 0) && how == along_grid && !calibrated ? 6 : 5>
static __global__
__launch_bounds__(sum_threads, blocks) void sum(const __grid_constant__ likelihood_arguments a) {
    sum_chunk(model, {detectors, how, calibrated}, a);
}

#define KERNEL(id, ...)                                                                            \
    { id, {__VA_ARGS__}, sum<id, __VA_ARGS__> }
#define FOR_FEW(id, ...)                                                                           \
    KERNEL(id, 1, __VA_ARGS__), KERNEL(id, 2, __VA_ARGS__), KERNEL(id, 3, __VA_ARGS__)
#define KERNELS(id, ...)                                                                           \
    FOR_FEW(id, along_grid, false), FOR_FEW(id, along_grid, true), FOR_FEW(id, over_nodes, false), \
        FOR_FEW(id, over_edges, false), FOR_FEW(id, roq_linear, false),                            \
        KERNEL(id, 0, along_grid, false),

static const struct {
    prt_model model;
    sum_kind kind;
    void (*function)(likelihood_arguments);
} kernels[] = {PRT_MODELS(KERNELS)};

const void *prt_sum_kernel(prt_model model, summation how, size_t detectors, bool calibrated) {
    for (const auto &k : kernels) {
        bool suits =
            k.kind.detectors == detectors && k.kind.how == how && k.kind.calibrated == calibrated;
        if (k.model == model && (suits || k.kind.detectors == 0))
            return (const void *)k.function;
    }
    return NULL;
}

const void *prt_nth_sum_kernel(size_t index) {
    return index < sizeof kernels / sizeof *kernels ? (const void *)kernels[index].function : NULL;
}
