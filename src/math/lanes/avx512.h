/* Eight lanes: AVX-512 F and DQ. See vector.h. */
#ifndef PRT_MATH_LANES_AVX512_H
#define PRT_MATH_LANES_AVX512_H

#include <immintrin.h>

#define PRT_LANES 8
#include "vector.h"

PRT_INLINE bool somewhere(mask m) { return _mm512_movepi64_mask((__m512i)m) != 0; }
PRT_INLINE real multiply_add(real a, real b, real c) { return _mm512_fmadd_pd(a, b, c); }
PRT_INLINE real square_root(real x) { return _mm512_sqrt_pd(x); }

PRT_INLINE real fraction(real x) {
    return _mm512_reduce_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

PRT_INLINE real times_sign(real x, real y) {
    enum { a_xor_b_and_c = 0x78 };
    return (real)_mm512_ternarylogic_epi64((__m512i)x, (__m512i)y, (__m512i)splat(-0.0),
                                           a_xor_b_and_c);
}

PRT_INLINE real scale_by_power_of_two(real x, real k) { return _mm512_scalef_pd(x, k); }

/* The hardware's 14-bit estimate with one fourth-order step. */
PRT_INLINE real inverse_root(real x) {
    real y = _mm512_rsqrt14_pd(x), e = 1 - x * y * y;
    return y + y * e * (0.5 + e * (0.375 + 0.3125 * e));
}

PRT_INLINE void interleave(real re, real im, real pairs[2]) {
    pairs[0] = _mm512_permutex2var_pd(re, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), im);
    pairs[1] = _mm512_permutex2var_pd(re, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), im);
}

PRT_INLINE void stream_real(double *to, real x) {
    if ((uintptr_t)to % sizeof x == 0) {
        _mm512_stream_pd(to, x);
        return;
    }
    _mm_stream_pd(to, _mm512_castpd512_pd128(x));
    _mm_stream_pd(to + 2, _mm512_extractf64x2_pd(x, 1));
    _mm_stream_pd(to + 4, _mm512_extractf64x2_pd(x, 2));
    _mm_stream_pd(to + 6, _mm512_extractf64x2_pd(x, 3));
}

PRT_INLINE void stream_fence(void) { _mm_sfence(); }

#endif
