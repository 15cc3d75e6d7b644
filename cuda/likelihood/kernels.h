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

/* A warp per chunk of each point. Warps that run together take the same chunk, so its weights stay
 * in the L1 cache. Dynamic shared memory holds each warp's splines. The common kinds of sum
 * have kernels of their own. The second function lists them all, and then gives NULL. */
enum { sum_warps = 4, sum_threads = sum_warps * group_nodes };
const void *prt_sum_kernel(prt_model model, summation how, size_t detectors, bool calibrated);
const void *prt_nth_sum_kernel(size_t index);

/* A block for each detector of each point. It adds their chunks up, into the first. */
enum { gather_threads = 32 };
const void *prt_gather_kernel(void);

/* A thread per point; or, to marginalise time, a block per point. */
enum { series_threads = 256 };
const void *prt_conclude_kernel(bool over_time);

#ifdef __cplusplus
}
#endif

#endif
