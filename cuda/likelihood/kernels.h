/* The likelihood's kernels, in the order in which they run. Each takes this struct by value. */
#ifndef PRT_CUDA_LIKELIHOOD_KERNELS_H
#define PRT_CUDA_LIKELIHOOD_KERNELS_H

#include "analysis/likelihood/data.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    likelihood_data data;
    point_batch batch;
    prt_source *sources;
    projection *seen;
    const prt_prepared *prepared;
    const prt_status *source_statuses;
    prt_overlap *partial_sums; /* by chunk, then detector, then point */
    double *series;            /* one for each point, zeroed */
} likelihood_arguments;

/* A thread per point. The model's own kernel then prepares the sources. */
enum { point_threads = 64 };
const void *prt_project_kernel(void);

/* A warp per point along x, and a chunk for each block along y. Blocks that run together then read
 * the same weights, which stay in the L1 cache. Dynamic shared memory holds each warp's splines.
 * Sums along a grid with no calibration have a kernel for each small number of detectors, which
 * `plain_detectors` gives; 0 is the kernel for anything. */
enum { sum_warps = 4, sum_threads = sum_warps * group_nodes, most_plain_detectors = 3 };
const void *prt_sum_kernel(prt_model model, size_t plain_detectors);

/* A thread per point; or, to marginalise time, a block per point. */
enum { series_threads = 256 };
const void *prt_conclude_kernel(bool over_time);

#ifdef __cplusplus
}
#endif

#endif
