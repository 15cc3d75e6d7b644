/* Two lanes and no intrinsics: NEON on Arm, SSE2 on x86. See vector.h. */
#ifndef PRT_MATH_LANES_PORTABLE_H
#define PRT_MATH_LANES_PORTABLE_H

#define PRT_LANES 2
#include "vector.h"

PRT_INLINE bool somewhere(mask m) { return (m[0] | m[1]) != 0; }
PRT_INLINE real square_root(real x) { return (real){sqrt(x[0]), sqrt(x[1])}; }
PRT_INLINE real inverse_root(real x) { return 1 / square_root(x); }

PRT_INLINE real multiply_add(real a, real b, real c) {
#if defined(__ARM_FEATURE_FMA) || defined(__FMA__)
    return (real){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#else
    return a * b + c;
#endif
}

/* Adding 2^52 rounds away the fraction; from there up, doubles have none. */
PRT_INLINE real fraction(real x) {
    real large = from_bits((to_bits(x) & (UINT64_C(1) << 63)) | to_bits(splat(0x1p52)));
    return blend((x < 0x1p52) & (x > -0x1p52), x - ((x + large) - large), splat(0));
}

PRT_INLINE void interleave(real re, real im, real pairs[2]) {
    pairs[0] = (real){re[0], im[0]};
    pairs[1] = (real){re[1], im[1]};
}

PRT_INLINE void stream_real(double *to, real x) { store_real(to, x); }
PRT_INLINE void stream_fence(void) {}

#endif
