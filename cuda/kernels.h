/* The kernels, for cudaLaunchKernel. Each takes one of these structs by value. */
#ifndef PRT_CUDA_KERNELS_H
#define PRT_CUDA_KERNELS_H

#include "core/recipe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether a stream is being captured into a graph, and into which. Returns a cudaError_t. */
struct CUstream_st;
int prt_capture_of(struct CUstream_st *stream, bool *capturing, unsigned long long *id);

/* A thread per bin. */
enum { tabulate_threads = 256 };
typedef struct {
    const double *f_hz;
    prt_tables tables;
} tabulate_arguments;
const void *prt_tabulate_kernel(void);

/* A thread per source. */
enum { prepare_threads = 32 };
typedef struct {
    recipe common;
    const prt_source *sources;
    size_t count;
    prt_prepared *prepared;
    prt_status *statuses; /* or NULL */
} prepare_arguments;
const void *prt_prepare_kernel(prt_model model);

/* Stores `bins` bins from `first_bin`, which goes to element 0 of each row of the output. */
typedef struct {
    prt_tables tables;
    size_t first_bin, bins;
    prt_output output;
} store_target;

/* A thread per bin. The source travels with the launch. */
enum { most_store_threads = 256 };
typedef struct {
    prt_prepared prepared;
    store_target target;
} single_arguments;
const void *prt_single_kernel(prt_model model);

/* A thread per bin along x, and rows_per_block sources for each block along y. Rows that do not
 * start on a cache line repeat their offsets with some period, a power of two: a block takes rows
 * that far apart, and moves its bins by less than as many, so that its warps' stores stay aligned.
 */
enum { most_rows_per_block = 16 };
typedef struct {
    const prt_prepared *prepared;
    unsigned rows, rows_per_block, period;
    store_target target;
} batch_arguments;
const void *prt_batch_kernel(prt_model model);

#ifdef __cplusplus
}
#endif

#endif
