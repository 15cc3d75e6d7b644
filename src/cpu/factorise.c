/* The per-bin physics, with a bin in each lane. */
#define PRT_ONE_SOURCE
#include "core/sizes.h"
#include "loops.h"

PRT_INLINE bin load_bin(const prt_tables *t, size_t first, size_t vector) {
    size_t i = first + vector * PRT_LANES;
    return bin_from_tables(load_real(t->f_hz + i), load_real(t->inverse_cbrt + i),
                           load_real(t->log + i), load_real(t->inverse_root12 + i));
}

/* Asks for a later block's entries, a few in each turn of the loop, so that they arrive meanwhile.
 */
PRT_INLINE void prefetch_bin(const prt_tables *t, size_t first, size_t vector) {
    size_t ahead = (first + vector * PRT_LANES + PF_DIST * block_bins) * sizeof(double);
    prefetch_at(t->f_hz, ahead);
    prefetch_at(t->inverse_cbrt, ahead);
    prefetch_at(t->log, ahead);
    prefetch_at(t->inverse_root12, ahead);
}

#define DEFINE(id, F, name, traits, ...)                                                           \
    static void factorise_##F(const coefficients *restrict c, const prt_tables *restrict tables,   \
                              size_t begin, size_t bins, factors *restrict block) {                \
        size_t vectors = steps_of(bins, PRT_LANES);                                                \
        const double *f_hz = tables->f_hz + begin;                                                 \
        for (size_t i = 0; i < vectors; i++) {                                                     \
            bin b = load_bin(tables, begin, i);                                                    \
            b.lowest = ordinal(f_hz[i * PRT_LANES]);                                               \
            b.highest = ordinal(f_hz[at_most((i + 1) * PRT_LANES, bins) - 1]);                     \
            if (PF_DIST)                                                                           \
                prefetch_bin(tables, begin, i);                                                    \
            block->carrier[i] = sloped(F##_carrier(&c->F, b), b);                                  \
        }                                                                                          \
        block->polarisations_step = ((traits)&precessing) ? 1 : 0;                                 \
        size_t distinct = ((traits)&precessing) ? vectors : 1;                                     \
        complex_real alpha[block_vectors], beta[block_vectors];                                    \
        for (size_t i = 0; i < distinct; i++) {                                                    \
            orbit_angles angles = F##_angles(&c->F, load_bin(tables, begin, i));                   \
            alpha[i] = phasor(angles.alpha);                                                       \
            beta[i] = angles.beta;                                                                 \
        }                                                                                          \
        for (size_t i = 0; i < distinct; i++)                                                      \
            block->polarisations[i] = F##_polarisations(&c->F, alpha[i], beta[i]);                 \
    }
PRT_MODELS(DEFINE)

void PER_ISA(factorise)(prt_model model, const coefficients *c, const prt_tables *tables,
                        size_t begin, size_t bins, factors *block) {
    static void (*const models[])(const coefficients *, const prt_tables *, size_t, size_t,
                                  factors *) = {
#define ROW(id, F, ...) [id] = factorise_##F,
        PRT_MODELS(ROW)};
    models[model](c, tables, begin, bins, block);
}
