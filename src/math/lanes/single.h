/* One lane: a GPU thread, or host code outside the vector loops. See ../real.h. */
#ifndef PRT_MATH_LANES_SINGLE_H
#define PRT_MATH_LANES_SINGLE_H

#define PRT_LANES 1
typedef double real;
typedef uint64_t bits;
typedef int mask;

PRT_INLINE real splat(double x) { return x; }
PRT_INLINE bool somewhere(mask m) { return m != 0; }
PRT_INLINE real blend(mask m, real a, real b) { return m ? a : b; }
PRT_INLINE real square_root(real x) { return sqrt(x); }
PRT_INLINE real fraction(real x) { return x - rint(x); }
PRT_INLINE real gather(const double *table, bits index) { return table[index]; }
PRT_INLINE real load_real(const double *from) { return *from; }
PRT_INLINE void store_real(double *to, real x) { *to = x; }

PRT_INLINE bits to_bits(real x) {
    bits b;
    memcpy(&b, &x, sizeof b);
    return b;
}

PRT_INLINE real from_bits(bits b) {
    real x;
    memcpy(&x, &b, sizeof x);
    return x;
}

#ifdef __CUDA_ARCH__
/* The hardware's 20-bit estimates with one third-order step. CUDA's own versions add a branch for
 * subnormal and infinite arguments, which the callers never pass. */
PRT_INLINE real inverse_root(real x) {
    real y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    real e = 1 - x * y * y;
    return y + y * e * (0.5 + 0.375 * e);
}

PRT_INLINE real quotient(real a, real b) {
    real y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(b));
    real e = 1 - b * y;
    return a * (y + y * (e + e * e));
}

PRT_INLINE real multiply_add(real a, real b, real c) { return fma(a, b, c); }
#else
PRT_INLINE real multiply_add(real a, real b, real c) { return a * b + c; }
PRT_INLINE real inverse_root(real x) { return 1 / sqrt(x); }
PRT_INLINE real quotient(real a, real b) { return a / b; }
#endif

#endif
