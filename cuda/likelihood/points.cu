/* The per-point work before and after the sums. */
#include "../warp.cuh"
#include "analysis/likelihood/marginal.h"
#include "analysis/likelihood/project.h"
#include "analysis/likelihood/series.h"
#include "kernels.h"

PRT_INLINE size_t own_point(void) { return (size_t)blockIdx.x * point_threads + threadIdx.x; }

static __global__ __launch_bounds__(point_threads) void project_points(
    const __grid_constant__ likelihood_arguments a) {
    size_t i = own_point();
    if (i < a.batch.count)
        a.seen[i].status = project(&a.data, &a.batch.points[i],
                                   calibration_of(&a.data, &a.batch, i), &a.sources[i], &a.seen[i])
                               .status;
}

static_assert((int)gather_threads == warp_lanes, "a block is one warp");

static __global__ __launch_bounds__(gather_threads) void gather_chunks(
    const __grid_constant__ likelihood_arguments a) {
    prt_overlap sum = {};
#pragma unroll 8
    for (size_t chunk = threadIdx.x; chunk < a.data.chunks; chunk += gather_threads)
        add_overlap(&sum, &a.partial_sums[chunk * gridDim.x + blockIdx.x]);
    sum = {{warp_sum(sum.h_d[0]), warp_sum(sum.h_d[1])}, warp_sum(sum.h_h)};
    if (threadIdx.x == 0 && a.batch.count > 0)
        a.partial_sums[blockIdx.x] = sum;
}

PRT_INLINE prt_status status_so_far(const likelihood_arguments &a, size_t i) {
    return a.source_statuses[i] != PRT_OK ? a.source_statuses[i] : a.seen[i].status;
}

PRT_INLINE prt_overlap add_chunks(const likelihood_arguments &a, size_t i, prt_overlap *overlaps) {
    size_t detectors = a.data.network.n_detectors;
    for (size_t d = 0; d < detectors; d++) {
        prt_overlap sum = {};
        for (size_t chunk = 0; chunk < a.data.chunks; chunk++)
            add_overlap(&sum, &a.partial_sums[(chunk * detectors + d) * a.batch.count + i]);
        overlaps[d] = sum;
    }
    return network_overlap(&a.data, overlaps);
}

PRT_INLINE void conclude(const likelihood_arguments &a, size_t i, const prt_overlap &total,
                         double log_ratio, const prt_overlap *overlaps) {
    prt_status status = status_so_far(a, i);
    if (status == PRT_OK)
        status = admit_result(&total, log_ratio).status;
    publish(&a.batch, i, a.data.network.n_detectors, status, log_ratio, overlaps);
}

static __global__ __launch_bounds__(point_threads) void conclude_points(
    const __grid_constant__ likelihood_arguments a) {
    size_t i = own_point();
    if (i >= a.batch.count)
        return;
    prt_overlap overlaps[PRT_MAX_DETECTORS], total = add_chunks(a, i, overlaps);
    conclude(a, i, total,
             log_ratio_of(&a.data.marginal, complex_of(total.h_d[0], total.h_d[1]), total.h_h,
                          a.seen[i].distance_mpc),
             overlaps);
}

PRT_INLINE void transform(double *series, const series_shape &s) {
    unsigned columns = (unsigned)s.columns;
    for (unsigned half = (unsigned)s.rows / 2; half > 0; half /= 2) {
        for (unsigned pair = threadIdx.x; pair < s.length / 2; pair += series_threads) {
            unsigned row = pair / columns, offset = row & (half - 1);
            butterfly(series, &s, pair + (row - offset) * columns, half, twiddle(offset, half));
        }
        __syncthreads();
    }
}

/* Thread 0 gets the block's total. */
PRT_INLINE exp_sum block_total(exp_sum own) {
    __shared__ exp_sum sums[series_threads];
    sums[threadIdx.x] = own;
    for (unsigned half = series_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] = exp_sum_of(sums[threadIdx.x], sums[threadIdx.x + half]);
    }
    return sums[threadIdx.x];
}

static __global__ __launch_bounds__(series_threads) void conclude_over_time(
    const __grid_constant__ likelihood_arguments a) {
    __shared__ prt_overlap overlaps[PRT_MAX_DETECTORS], total;
    size_t i = blockIdx.x;
    const series_shape &shape = a.data.series;
    if (threadIdx.x == 0)
        total = add_chunks(a, i, overlaps);
    __syncthreads();

    exp_sum own = empty_exp_sum();
    if (status_so_far(a, i) == PRT_OK) {
        double *series = a.series + i * 2 * shape.plane;
        transform(series, shape);
        sample_range samples = samples_in_prior(&a.data, a.seen[i].time_s);
        for (size_t k = threadIdx.x; k < samples.count; k += series_threads) {
            complex_real h_d = series_sample(series, &shape, (samples.first + k) % shape.length, 0);
            own = exp_sum_of(own, exp_of(log_ratio_of(&a.data.marginal, h_d, total.h_h,
                                                      a.seen[i].distance_mpc)));
        }
    }
    own = block_total(own);
    if (threadIdx.x == 0)
        conclude(a, i, total, log_ratio_over_time(&a.data, own), overlaps);
}

const void *prt_project_kernel(void) { return (const void *)project_points; }

const void *prt_gather_kernel(void) { return (const void *)gather_chunks; }

const void *prt_conclude_kernel(bool over_time) {
    return over_time ? (const void *)conclude_over_time : (const void *)conclude_points;
}
