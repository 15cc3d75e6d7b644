/* A frequency with the powers of it that the models use. They are tabulated once per grid, and the
 * mass is folded into each source's coefficients, so no root or logarithm is left per bin. */
#ifndef PRT_MODEL_BIN_H
#define PRT_MODEL_BIN_H

#include "../math/elementary.h"

typedef struct {
    real f;   /* in Hz */
    real u;   /* f^(1/3) */
    real w;   /* f^(-1/3) */
    real log; /* ln f */
    real q;   /* f^(-1/4) */
#ifdef PRT_ONE_SOURCE
    int64_t lowest, highest; /* the bits of the lanes' extreme frequencies */
    real head_start;         /* see PRT_HEAD_START */
#endif
} bin;

PRT_INLINE bin bin_from_tables(real f, real w, real log_f, real q) {
    bin b;
    b.f = f, b.u = f * (w * w), b.w = w, b.log = log_f, b.q = q;
    return b;
}

PRT_INLINE real inverse_twelfth_root(real log_f) { return power_of_two(log_f * (-1 / (12 * ln2))); }

/* w is raised to the fifth power in phases of a million radians, so its last bit matters. */
PRT_INLINE bin bin_from_root(real f, real log_f, real root) {
    return bin_from_tables(f, refine_inverse_cube_root(f, square(square(root))), log_f, cube(root));
}

PRT_INLINE bin bin_at(real f) {
    real log_f = logarithm(f);
    return bin_from_root(f, log_f, inverse_twelfth_root(log_f));
}

#ifdef PRT_ONE_SOURCE
/* A model's F_head_start() is a slow step, such as a division, on which much else waits. The CPU's
 * loop takes it one turn early, and this stands for its result. */
#define PRT_HEAD_START(b, expression) ((b).head_start)

/* Every lane has the same joins. Positive doubles are in the order of their bits, so a region can
 * be chosen by the integer units while the vector units do physics. */
PRT_INLINE int64_t ordinal(double f) {
    int64_t bits_of_f;
    memcpy(&bits_of_f, &f, sizeof f);
    return bits_of_f;
}

PRT_INLINE bool reaches_below(bin b, real join_hz) { return b.lowest < ordinal(join_hz[0]); }
PRT_INLINE bool reaches(bin b, real join_hz) { return b.highest >= ordinal(join_hz[0]); }
#else
#define PRT_HEAD_START(b, expression) (expression)

PRT_INLINE bool reaches_below(bin b, real join_hz) { return somewhere(b.f < join_hz); }
PRT_INLINE bool reaches(bin b, real join_hz) { return somewhere(b.f >= join_hz); }
#endif

/* Sets `value` to the piece that holds at b.f: `early` below the first join, or else `late` from
 * the second on, or else `middle`. Only the pieces that are needed are evaluated. */
#define PRT_PIECEWISE(value, b, early, first_hz, middle, second_hz, late)                          \
    do {                                                                                           \
        (value) = splat(0);                                                                        \
        if (reaches(b, first_hz)) {                                                                \
            if (reaches(b, second_hz))                                                             \
                (value) = (late);                                                                  \
            if (reaches_below(b, second_hz))                                                       \
                (value) = join_pieces(b, (middle), second_hz, value);                              \
        }                                                                                          \
        if (reaches_below(b, first_hz))                                                            \
            (value) = join_pieces(b, (early), first_hz, value);                                    \
    } while (0)

PRT_INLINE real join_pieces(bin b, real below, real join_hz, real above) {
    return PRT_LANES > 1 && reaches(b, join_hz) ? blend(b.f < join_hz, below, above) : below;
}

/* f^(-7/6), the slope of every inspiral's amplitude. */
PRT_INLINE real inspiral_slope(bin b) { return square(b.w * b.q); }

#endif
