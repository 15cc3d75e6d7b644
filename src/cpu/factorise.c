/* The per-bin physics, with a bin in each lane. Requests to memory wait for one another, so a block
 * spreads them out: the tables are prefetched in the first pass and the output in the second. With
 * no output to prefetch, streaming stores may still be draining, and the tables take the second. */
#include "core/sizes.h"
#include "loops.h"

PRT_INLINE bin load_bin(const prt_tables *t, size_t i) {
    return bin_from_tables(load_real(t->f_hz + i), load_real(t->inverse_cbrt + i),
                           load_real(t->log + i), load_real(t->inverse_root4 + i));
}

PRT_INLINE prt_tables part_of(const prt_tables *t, size_t begin, size_t bins) {
    return (prt_tables){bins, t->f_hz + begin, t->inverse_cbrt + begin, t->log + begin,
                        t->inverse_root4 + begin};
}

/* Where a region ends among the bins, given that it holds the one at `first`. */
PRT_INLINE size_t end_of(frequency_region r, const prt_tables *t, size_t first) {
    double last_hz = from_bits(to_bits(r.end_hz) - 1)[0];
    return first_above(t->f_hz, first + 1, t->n, last_hz);
}

/* The carrier in the bins of one region, in whole vectors from `first`, which need not be aligned.
 * The next region overwrites what the last vector spills. */
#define DEFINE_CARRY(id, F, name, traits, ...)                                                     \
    PRT_INLINE void carry_##F(const F *c, int index, const prt_tables *t, size_t first,            \
                              size_t end, bool prefetch, factors *block, real *u) {                \
        if (index >= F##_regions)                                                                  \
            return;                                                                                \
        split_angle next = F##_head_start(c, load_bin(t, first));                                  \
        for (size_t i = first; i < end; i += PRT_LANES) {                                          \
            foresight known = {index, next};                                                       \
            if (i + PRT_LANES < end)                                                               \
                next = F##_head_start(c, load_bin(t, i + PRT_LANES));                              \
            if (prefetch)                                                                          \
                prefetch_bin(t, i);                                                                \
            bin b = load_bin(t, i);                                                                \
            carrier value = sloped(F##_carrier(c, b, known), b);                                   \
            store_real((double *)block->amplitude + i, value.amplitude);                           \
            store_real((double *)block->phase + i, value.phase);                                   \
            store_real((double *)u + i, b.u);                                                      \
        }                                                                                          \
    }
PRT_MODELS(DEFINE_CARRY)

/* The polarisations in the first `count` vectors. */
#define DEFINE_TURN(id, F, name, traits, ...)                                                      \
    PRT_INLINE void turn_##F(const F *c, const prt_tables *t, size_t count, const real *u,         \
                             const destination *output, polarisations *p) {                        \
        complex_real alpha[block_vectors];                                                         \
        cone beta[block_vectors];                                                                  \
        PRT_IN_PAIRS                                                                               \
        for (size_t i = 0; i < count; i++) {                                                       \
            if (output)                                                                            \
                prefetch_output(*output, i);                                                       \
            else                                                                                   \
                prefetch_bin(t, i *PRT_LANES);                                                     \
            bin b = load_bin(t, i * PRT_LANES);                                                    \
            b.u = u[i];                                                                            \
            orbit_angles angles = F##_angles(c, b);                                                \
            alpha[i] = phasor(angles.alpha);                                                       \
            beta[i] = angles.beta;                                                                 \
        }                                                                                          \
        PRT_IN_PAIRS                                                                               \
        for (size_t i = 0; i < count; i++)                                                         \
            p[i] = F##_polarisations(c, alpha[i], beta[i]);                                        \
    }
PRT_MODELS(DEFINE_TURN)

#define CASE(F, index)                                                                             \
    case index:                                                                                    \
        carry_##F(&c->F, index, &t, first, end, output || !varying, block, u);                     \
        break;
#define THREE_CASES(F, index) CASE(F, index) CASE(F, (index) + 1) CASE(F, (index) + 2)
#define NINE_CASES(F) THREE_CASES(F, 0) THREE_CASES(F, 3) THREE_CASES(F, 6)

#define DEFINE(id, F, name, traits, ...)                                                           \
    _Static_assert(F##_regions <= 9, "each region needs a case");                                  \
    static void factorise_##F(const coefficients *restrict c, const prt_tables *tables,            \
                              size_t begin, size_t bins, const destination *restrict output,       \
                              factors *restrict block) {                                           \
        const bool varying = (traits)&precessing;                                                  \
        const prt_tables t = part_of(tables, begin, bins);                                         \
        const size_t vectors = steps_of(bins, PRT_LANES);                                          \
        real u[block_vectors + 1];                                                                 \
        /* The regions may leave spare lanes unset. */                                             \
        u[vectors - 1] = block->amplitude[vectors - 1] = block->phase[vectors - 1] = splat(0);     \
        for (size_t first = 0, end = 0; first < bins; first = end) {                               \
            frequency_region r = F##_region(&c->F, splat(t.f_hz[first]));                          \
            end = end_of(r, &t, first);                                                            \
            switch (r.index) { NINE_CASES(F) }                                                     \
        }                                                                                          \
        turn_##F(&c->F, &t, varying ? vectors : 1, u, output, block->polarisations);               \
        block->polarisations_step = varying;                                                       \
    }
PRT_MODELS(DEFINE)

void PER_ISA(factorise)(prt_model model, const coefficients *c, const prt_tables *tables,
                        size_t begin, size_t bins, const destination *output, factors *block) {
    static void (*const models[])(const coefficients *, const prt_tables *, size_t, size_t,
                                  const destination *, factors *) = {
#define ROW(id, F, ...) [id] = factorise_##F,
        PRT_MODELS(ROW)};
    models[model](c, tables, begin, bins, output, block);
}
