/* What every vector width shares, in the vector extension of GCC and Clang. See ../real.h. */
#ifndef PRT_MATH_LANES_VECTOR_H
#define PRT_MATH_LANES_VECTOR_H

typedef double real __attribute__((vector_size(PRT_LANES * 8)));
typedef uint64_t bits __attribute__((vector_size(PRT_LANES * 8)));
typedef float real_single __attribute__((vector_size(PRT_LANES * 4)));
typedef __typeof__((real){0} < (real){0}) mask;

PRT_INLINE real splat(double x) { return x - (real){0}; }
PRT_INLINE bits to_bits(real x) { return (bits)x; }
PRT_INLINE real from_bits(bits b) { return (real)b; }
PRT_INLINE real blend(mask m, real a, real b) { return (real)((m & (mask)a) | (~m & (mask)b)); }
PRT_INLINE real quotient(real a, real b) { return a / b; }

PRT_INLINE real gather(const double *table, bits index) {
    real x = {0};
    for (int lane = 0; lane < PRT_LANES; lane++)
        x[lane] = table[index[lane]];
    return x;
}

PRT_INLINE real load_real(const double *from) {
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

PRT_INLINE void store_real(double *to, real x) { memcpy(to, &x, sizeof x); }

/* Each width adds, beside the operations in ../real.h:
 *   interleave(re, im, pairs)    the lanes as complex numbers, in two reals
 *   stream_real(to, x)           a store that bypasses the cache; `to` is 16-byte aligned
 *   stream_fence()               makes such stores visible to other threads
 */

#endif
