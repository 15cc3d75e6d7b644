/* The filter's kernels, for cudaLaunchKernel. All take the same argument. */
#ifndef PRT_CUDA_FILTER_KERNELS_H
#define PRT_CUDA_FILTER_KERNELS_H

#include <phenomrt/pipeline.h>

#include "analysis/filter/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The templates that share one transform. Each array has an entry or a row for each of them. */
typedef struct {
    unsigned count, columns;
    const prt_prepared *prepared;
    const complex_float *kept;
    prt_tables tables;
    unsigned first_bin, end_bin;
    const data_tile *tiles;
    twiddle_tables twiddles;
    peak_search search;

    complex_float *rows;
    double *tile_norms;
    float *scales;
    unsigned *tiles_done;      /* zero between uses, like `ranks` */
    unsigned long long *ranks; /* of each window */
    complex_float *series;

    double *norms; /* these two are in pinned memory */
    candidate *candidates;
} filter_group;

enum { filter_threads = 256 };

/* A block per tile along x, and per fold_templates templates along y. PRT_MODEL_COUNT gives the
 * kernel for kept templates. */
enum { fold_templates = filter_threads / (2 * tile_columns) };
const void *prt_fold_kernel(prt_model model);

/* A block per tile along x, and per template along y. */
const void *prt_rank_kernel(void);
const void *prt_series_kernel(void);

/* A thread per window of each template. */
const void *prt_candidates_kernel(void);

#ifdef __cplusplus
}
#endif

#endif
