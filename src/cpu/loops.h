/* What the files of one instruction set share. The build defines PRT_ISA as that set's name. */
#ifndef PRT_CPU_LOOPS_H
#define PRT_CPU_LOOPS_H

#include "kernels.h"
#include "model/prepare.h"
#include "model/strain.h"

#define PRT_JOIN(name, isa) prt_##name##_##isa
#define PRT_EXPAND_AND_JOIN(name, isa) PRT_JOIN(name, isa)
#define PER_ISA(name) PRT_EXPAND_AND_JOIN(name, PRT_ISA)

/* One source's coefficients in every lane, or a different source's in each. */
typedef union {
#define MEMBER(id, F, ...) F F;
    PRT_MODELS(MEMBER)
#undef MEMBER
    real flat[sizeof(((prt_prepared *)0)->coefficients) / sizeof(double)];
} coefficients;

_Static_assert(sizeof(coefficients) == sizeof(((coefficients *)0)->flat), "enlarge prt_prepared");

/* The physics runs in short passes over a block that stays in the L1 cache. One long loop would
 * fill the processor's window with a single chain of dependent operations. */
enum { block_bins = 128, block_vectors = block_bins / PRT_LANES };

/* The factors of the strain in a block, which every sink starts from; see model/strain.h. */
typedef struct {
    real amplitude[block_vectors + 1], phase[block_vectors + 1]; /* of the sloped carrier */
    polarisations polarisations[block_vectors];
    size_t polarisations_step; /* 0 if the first serves the whole block, and otherwise 1 */
} factors;

/* Two turns of a short loop together give the compiler chains of operations to interleave. */
#define PRT_IN_PAIRS _Pragma("GCC unroll 2")

PRT_INLINE complex_real wave_in(const factors *block, size_t vector) {
    return wave_of((carrier){block->amplitude[vector], block->phase[vector]});
}

enum { line_bytes = 64 };

/* The address may be past the end of the array: a prefetch never faults. */
PRT_INLINE void prefetch_at(const void *array, size_t offset) {
    __builtin_prefetch(
        (const void *)((uintptr_t)array + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

/* Asks for a later block's entries, a few in each turn of a loop, so that they arrive meanwhile. */
PRT_INLINE void prefetch_bin(const prt_tables *t, size_t present) {
    size_t ahead = (present + block_bins) * sizeof(double);
    prefetch_at(t->f_hz, ahead);
    prefetch_at(t->inverse_cbrt, ahead);
    prefetch_at(t->log, ahead);
    prefetch_at(t->inverse_root4, ahead);
}

/* Where a block's strain is about to be written through the cache. */
typedef struct {
    const char *plus, *cross;
    size_t element_bytes;
} destination;

PRT_INLINE void prefetch_output(destination d, size_t vector) {
    for (size_t at = 0; at < 2 * sizeof(real); at += line_bytes) {
        prefetch_at(d.plus, vector * PRT_LANES * d.element_bytes + at);
        prefetch_at(d.cross, vector * PRT_LANES * d.element_bytes + at);
    }
}

/* Puts a prepared source in every lane. */
void PER_ISA(spread)(prt_model model, const prt_prepared *prepared, coefficients *c);

/* Evaluates up to block_bins bins from `begin`, rounded up to whole vectors. If the
 * polarisations vary, it prefetches `output`, which may be NULL. */
void PER_ISA(factorise)(prt_model model, const coefficients *c, const prt_tables *tables,
                        size_t begin, size_t bins, const destination *output, factors *block);

void PER_ISA(prepare)(const recipe *r, const prt_source *admitted, size_t count,
                      const own_angles *own, prt_prepared *prepared, flat_outline *outlines);
void PER_ISA(store)(prt_model model, const prt_prepared *prepared, const prt_tables *tables,
                    size_t begin, size_t end, const strain_row *row);
void PER_ISA(copy)(void *to, const void *from, size_t bytes);
bool PER_ISA(ascending)(const double *f_hz, size_t n);
void PER_ISA(tabulate)(const prt_tables *tables, size_t begin, size_t end);

#endif
