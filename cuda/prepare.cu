/* The per-source work of a batch. */
#include "core/band.h"
#include "kernels.h"

enum {
    source_words = sizeof(prt_source) / sizeof(double),
    prepared_words = sizeof(prt_prepared) / sizeof(double),
    band_words = offsetof(prt_prepared, coefficients) / sizeof(double)
};

/* Structs go in and out through shared memory, so that global memory, which may be across the bus,
 * is read and written in whole lines. An odd row length avoids bank conflicts. */
typedef double exchange[prepare_threads][prepared_words + 1];

PRT_INLINE unsigned sources_in_block(const prepare_arguments &a) {
    return (unsigned)min(a.count - (size_t)blockIdx.x * prepare_threads, (size_t)prepare_threads);
}

PRT_INLINE prt_source read_source(const prepare_arguments &a, exchange &shared) {
    const double *from = (const double *)(a.sources + (size_t)blockIdx.x * prepare_threads);
    unsigned words = sources_in_block(a) * source_words;
    double word[source_words];
    PRT_UNROLL
    for (unsigned k = 0; k < source_words; k++)
        word[k] = from[min(k * prepare_threads + threadIdx.x, words - 1)];
    PRT_UNROLL
    for (unsigned k = 0; k < source_words; k++) {
        unsigned at = k * prepare_threads + threadIdx.x;
        shared[at / source_words][at % source_words] = word[k];
    }
    __syncwarp();
    prt_source source;
    const double *row = shared[min(threadIdx.x, sources_in_block(a) - 1)];
    PRT_UNROLL
    for (unsigned k = 0; k < source_words; k++)
        word[k] = row[k];
    memcpy(&source, word, sizeof source);
    __syncwarp();
    return source;
}

PRT_INLINE void write_prepared(const prepare_arguments &a, const exchange &shared, unsigned words) {
    __syncwarp();
    double *to = (double *)(a.prepared + (size_t)blockIdx.x * prepare_threads);
    for (unsigned row = 0; row < sources_in_block(a); row++)
        for (unsigned k = threadIdx.x; k < prepared_words; k += prepare_threads)
            to[row * prepared_words + k] = k < words ? shared[row][k] : 0;
}

PRT_INLINE void conclude(const prepare_arguments &a, prt_status admitted, const outline &o,
                         double *row) {
    prt_prepared band;
    empty_band(&band);
    prt_status status = admitted == PRT_OK ? set_band(&band, &o, &a.common).status : admitted;
    row[0] = band.first_hz;
    row[1] = band.last_hz;
    if (a.statuses && threadIdx.x < sources_in_block(a))
        a.statuses[(size_t)blockIdx.x * prepare_threads + threadIdx.x] = status;
}

#define DEFINE(id, F, ...)                                                                         \
    static __global__ __launch_bounds__(prepare_threads) void prepare_##F(                         \
        const __grid_constant__ prepare_arguments a) {                                             \
        __shared__ exchange shared;                                                                \
        prt_source source = read_source(a, shared);                                                \
        prt_status admitted = admit_source(&source, &a.common).status;                             \
        source_lanes lanes;                                                                        \
        memcpy(&lanes, &source, sizeof lanes);                                                     \
        double *row = shared[threadIdx.x];                                                         \
        outline o =                                                                                \
            F##_set_up((F *)(row + band_words), &lanes, NULL, a.common.scale, a.common.tables);    \
        conclude(a, admitted, o, row);                                                             \
        write_prepared(a, shared, band_words + sizeof(F) / sizeof(double));                        \
    }
PRT_MODELS(DEFINE)

const void *prt_prepare_kernel(prt_model model) {
#define CASE(id, F, ...)                                                                           \
    if (model == id)                                                                               \
        return (const void *)prepare_##F;
    PRT_MODELS(CASE)
    return NULL;
}
