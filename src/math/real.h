/* The number type of the physics. A `real` is PRT_LANES doubles that are computed together: a
 * vector register in the CPU loops, and a plain double in a GPU thread or in ordinary host code.
 * Arithmetic and comparisons use C's operators; a comparison gives a `mask`.
 *
 * A lane never influences another, so a result does not depend on what shares its register. Nor
 * may it depend on which copy of an unrolled loop computes it: where a sum of products leaves the
 * compiler a choice of which to fuse, per-bin code says which with multiply_add().
 *
 * Each file under lanes/ supplies the types and these operations:
 *   somewhere(m)         whether the mask holds in some lane
 *   blend(m, a, b)       a where the mask holds, otherwise b
 *   square_root(x), inverse_root(x), quotient(a, b)    to 2 ulp; the last two for normal numbers
 *   multiply_add(a, b, c)    a b + c, fused where the hardware can
 *   fraction(x)          x less the nearest integer, exactly
 *   gather(table, i)     table[i] in each lane
 *   to_bits, from_bits   the same 64 bits as an integer, and back
 */
#ifndef PRT_MATH_REAL_H
#define PRT_MATH_REAL_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define PRT_INLINE static __device__ __forceinline__
#define PRT_UNROLL _Pragma("unroll")
/* A literal double costs the GPU two instructions, and one in constant memory costs none. */
#define PRT_TABLE static __constant__ double
#else
#define PRT_INLINE static inline __attribute__((always_inline))
#define PRT_UNROLL _Pragma("GCC unroll 16")
#define PRT_TABLE static const double
#endif

#if defined(PRT_LANES_AVX512)
#include "lanes/avx512.h"
#elif defined(PRT_LANES_AVX2)
#include "lanes/avx2.h"
#elif defined(PRT_LANES_PORTABLE)
#include "lanes/portable.h"
#else
#include "lanes/single.h"
#endif

/* Takes numbers or reals. Subtracting zero changes no value and puts a number in every lane. */
#define PRT_IF(condition, then, otherwise) blend(condition, (then)-splat(0), (otherwise)-splat(0))

static const uint64_t sign_bit = UINT64_C(1) << 63;

/* Adding this rounds a small number to an integer, which is then the low bits of the sum. */
static const double integer_shift = 0x1.8p52;

#ifndef PRT_LANES_AVX512 /* which has an instruction for each */
/* x if y is positive, and -x if it is negative. */
PRT_INLINE real times_sign(real x, real y) {
    return from_bits(to_bits(x) ^ (to_bits(y) & sign_bit));
}

/* x 2^k, for x near 1 and an integer k up to 1000. */
PRT_INLINE real scale_by_power_of_two(real x, real k) {
    return PRT_IF(k < -1000, 0, from_bits(to_bits(x) + (to_bits(k + integer_shift) << 52)));
}
#endif

PRT_INLINE real square(real x) { return x * x; }
PRT_INLINE real cube(real x) { return x * x * x; }
PRT_INLINE real absolute(real x) { return from_bits(to_bits(x) & ~sign_bit); }
PRT_INLINE real smaller(real a, real b) { return blend(a < b, a, b); }
PRT_INLINE real larger(real a, real b) { return blend(a > b, a, b); }

/* Gives `low` for NaN. */
PRT_INLINE real clamp(real x, double low, double high) {
    return smaller(larger(x, splat(low)), splat(high));
}

typedef struct {
    real re, im;
} complex_real;

PRT_INLINE complex_real complex_of(real re, real im) {
    complex_real z = {re, im};
    return z;
}

PRT_INLINE complex_real complex_product(complex_real a, complex_real b) {
    return complex_of(multiply_add(a.re, b.re, -(a.im * b.im)),
                      multiply_add(a.re, b.im, a.im * b.re));
}

#endif
