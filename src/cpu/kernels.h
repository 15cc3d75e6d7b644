/* The CPU's loops. The files of this folder are compiled once per instruction set. */
#ifndef PRT_CPU_KERNELS_H
#define PRT_CPU_KERNELS_H

#include "core/recipe.h"

struct own_angles;

/* The most lanes of any instruction set. Tables have this many readable entries past their end. */
enum { widest_vector = 8 };

/* An outline (see model/prepare.h) for one source. */
typedef struct {
    double cutoff_hz, end_hz, loudness;
} flat_outline;

/* Where one source's strain goes: element 0 of each row belongs to bin 0. */
typedef struct {
    void *plus, *cross;
    prt_precision precision;
    bool streaming; /* too large to stay in the cache, so not worth passing through it */
} strain_row;

typedef struct {
    size_t lanes;

    /* Whether each of n frequencies is at least the one before it; false if any is NaN. */
    bool (*ascending)(const double *f_hz, size_t n);

    /* Fills the tables from their frequencies, in whole vectors from `begin`. */
    void (*tabulate)(const prt_tables *tables, size_t begin, size_t end);

    /* Computes the coefficients of up to `lanes` admitted sources. */
    void (*prepare)(const recipe *r, const prt_source *admitted, size_t count,
                    const struct own_angles *own, prt_prepared *prepared, flat_outline *outlines);

    /* Stores the strain in bins that lie inside the source's band. */
    void (*store)(prt_model model, const prt_prepared *prepared, const prt_tables *tables,
                  size_t begin, size_t end, const strain_row *row);

    /* Like memcpy, but bypasses the cache. */
    void (*copy)(void *to, const void *from, size_t bytes);
} cpu_kernels;

/* Calls the one of NAME_portable, NAME_avx2 and NAME_avx512 that a resolved prt_isa names. */
#ifdef __x86_64__
#define PRT_FOR_ISA(isa, name)                                                                     \
    ((isa) == PRT_ISA_AVX512 ? name##_avx512()                                                     \
     : (isa) == PRT_ISA_AVX2 ? name##_avx2()                                                       \
                             : name##_portable())
#else
#define PRT_FOR_ISA(isa, name) name##_portable()
#endif

/* Functions, not objects, so that the library has no data symbols. */
const cpu_kernels *prt_kernels_portable(void);
const cpu_kernels *prt_kernels_avx2(void);
const cpu_kernels *prt_kernels_avx512(void);

#endif
