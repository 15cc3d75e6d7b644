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
    real q;   /* f^(-1/12) */
} bin;

PRT_INLINE bin bin_from_tables(real f, real w, real log_f, real q) {
    bin b = {f, f * (w * w), w, log_f, q};
    return b;
}

PRT_INLINE real q_from_log(real log_f) { return exponential(log_f * (-1.0 / 12)); }

/* w is raised to the fifth power in phases of a million radians, so its last bit matters. */
PRT_INLINE real w_from_q(real f, real q) { return refine_inverse_cube_root(f, square(square(q))); }

PRT_INLINE bin bin_at(real f) {
    real log_f = logarithm(f), q = q_from_log(log_f);
    return bin_from_tables(f, w_from_q(f, q), log_f, q);
}

/* f^(-7/6), the slope of every inspiral's amplitude. */
PRT_INLINE real inspiral_slope(bin b) { return cube(b.w) * square(b.q); }

/* f^(3/4) */
PRT_INLINE real three_quarters_power(bin b) { return b.f * cube(b.q); }

#endif
