/* The per-bin physics, with a bin in each lane. */
#define PRT_ONE_SOURCE
#include "core/sizes.h"
#include "loops.h"

PRT_INLINE bin load_bin(const prt_tables *t, size_t first, size_t vector) {
    size_t i = first + vector * PRT_LANES;
    return bin_from_tables(load_real(t->f_hz + i), load_real(t->inverse_cbrt + i),
                           load_real(t->log + i), load_real(t->inverse_root4 + i));
}

/* Also notes the range of the lanes that are in use. */
PRT_INLINE bin load_bin_with_range(const prt_tables *t, size_t first, size_t bins, size_t vector) {
    bin b = load_bin(t, first, vector);
    b.lowest = ordinal(t->f_hz[first + vector * PRT_LANES]);
    b.highest = ordinal(t->f_hz[first + at_most((vector + 1) * PRT_LANES, bins) - 1]);
    return b;
}

/* The same with the whole block's range, which does not change from turn to turn. */
PRT_INLINE bin load_bin_in_block(const prt_tables *t, size_t first, size_t bins, size_t vector) {
    bin b = load_bin(t, first, vector);
    b.lowest = ordinal(t->f_hz[first]);
    b.highest = ordinal(t->f_hz[first + bins - 1]);
    return b;
}

#define DEFINE(id, F, name, traits, ...)                                                           \
    static void factorise_##F(const coefficients *restrict c, const prt_tables *restrict tables,   \
                              size_t begin, size_t bins, factors *restrict block) {                \
        size_t vectors = steps_of(bins, PRT_LANES);                                                \
        real u[block_vectors];                                                                     \
        real head_start = F##_head_start(&c->F, load_bin_in_block(tables, begin, bins, 0));        \
        for (size_t i = 0; i < vectors; i++) {                                                     \
            bin b = load_bin_with_range(tables, begin, bins, i);                                   \
            b.head_start = head_start;                                                             \
            if (i + 1 < vectors)                                                                   \
                head_start = F##_head_start(&c->F, load_bin_in_block(tables, begin, bins, i + 1)); \
            prefetch_bin(tables, begin + i * PRT_LANES);                                           \
            block->carrier[i] = sloped(F##_carrier(&c->F, b), b);                                  \
            u[i] = b.u;                                                                            \
        }                                                                                          \
        block->polarisations_step = ((traits)&precessing) ? 1 : 0;                                 \
        size_t distinct = ((traits)&precessing) ? vectors : 1;                                     \
        complex_real alpha[block_vectors], beta[block_vectors];                                    \
        for (size_t i = 0; i < distinct; i++) {                                                    \
            bin b = load_bin(tables, begin, i);                                                    \
            b.u = u[i];                                                                            \
            orbit_angles angles = F##_angles(&c->F, b);                                            \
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
