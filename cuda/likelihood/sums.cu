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
                          const spline_piece *splines, lane_sums *sums) {
    const unsigned lane = threadIdx.x % group_nodes;
    const unsigned first = (unsigned)chunk.set->first, plane = (unsigned)chunk.set->count;
    double last_f = 0;
#pragma unroll 1
    for (unsigned i = (unsigned)chunk.begin + lane; i < (unsigned)chunk.end; i += group_nodes) {
        prt_bin b = prt_device_bin(a.data.tables, first + i);
        if (__all_sync(whole_warp, b.powers.f > own.source.last_hz))
            break;
        last_f = b.powers.f;
        prt_strain strain = prt_device_strain(model, own.source, b);
        polarisations both = {{strain.plus.x, strain.plus.y}, {strain.cross.x, strain.cross.y}};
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

PRT_INLINE void sum_chunk(prt_model model, unsigned plain, const likelihood_arguments &a) {
    __shared__ warp_memory memory[sum_warps];
    extern __shared__ spline_piece all_splines[];
    const unsigned warp = threadIdx.x / group_nodes;
    const unsigned detectors = plain ? plain : (unsigned)a.data.network.n_detectors;
    const size_t point = (size_t)blockIdx.x * sum_warps + warp;
    if (point >= a.batch.count)
        return;

    lane_sums sums[PRT_MAX_DETECTORS] = {};
    if (a.seen[point].status == PRT_OK) {
        node_chunk chunk = chunk_of(&a.data, &a.seen[point], blockIdx.y);
        spline_piece *splines = NULL;
        if (plain)
            chunk.how = along_grid;
        else if (a.batch.calibration)
            splines = all_splines + warp * detectors * (a.data.network.calibration_nodes - 1);
        if (chunk.begin < chunk.end
            && a.data.tables.f_hz[chunk.set->first + chunk.begin] <= a.prepared[point].last_hz) {
            set_up_warp(a, point, chunk, memory[warp], splines);
            sum_nodes(model, detectors, a, point, chunk, memory[warp], splines, sums);
        }
    }
    FOR_EACH_DETECTOR(d) {
        prt_overlap total = {{warp_sum(sums[d].h_d.re), warp_sum(sums[d].h_d.im)},
                             warp_sum(sums[d].h_h)};
        if (threadIdx.x % group_nodes == 0)
            a.partial_sums[(blockIdx.y * detectors + d) * a.batch.count + point] = total;
    }
}

/* As many blocks share a multiprocessor as can without spilling registers. */
template <prt_model model, unsigned plain>
static __global__
__launch_bounds__(sum_threads,
                  plain ? 6 : 5) void sum(const __grid_constant__ likelihood_arguments a) {
    sum_chunk(model, plain, a);
}

const void *prt_sum_kernel(prt_model model, size_t plain_detectors) {
#define CASE(id, ...)                                                                              \
    if (model == id) {                                                                             \
        void (*const kernels[most_plain_detectors + 1])(likelihood_arguments) = {                  \
            sum<id, 0>, sum<id, 1>, sum<id, 2>, sum<id, 3>};                                       \
        return (const void *)kernels[plain_detectors];                                             \
    }
    PRT_MODELS(CASE)
    return NULL;
}
