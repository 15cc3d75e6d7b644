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
} bin;

PRT_INLINE bin bin_from_tables(real f, real w, real log_f, real q) {
    bin b = {f, f * (w * w), w, log_f, q};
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

/* f^(-7/6), the slope of every inspiral's amplitude. */
PRT_INLINE real inspiral_slope(bin b) { return square(b.w * b.q); }

#endif
