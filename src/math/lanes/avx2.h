/* Four lanes: AVX2 with FMA. See vector.h. */
#ifndef PRT_MATH_LANES_AVX2_H
#define PRT_MATH_LANES_AVX2_H

#include <immintrin.h>

#define PRT_LANES 4
#include "vector.h"

PRT_INLINE bool somewhere(mask m) { return _mm256_movemask_pd((real)m) != 0; }
PRT_INLINE real multiply_add(real a, real b, real c) { return _mm256_fmadd_pd(a, b, c); }
PRT_INLINE real square_root(real x) { return _mm256_sqrt_pd(x); }
PRT_INLINE real inverse_root(real x) { return 1 / square_root(x); }

PRT_INLINE real fraction(real x) {
    return x - _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

PRT_INLINE void interleave(real re, real im, real pairs[2]) {
    real even = _mm256_unpacklo_pd(re, im), odd = _mm256_unpackhi_pd(re, im);
    pairs[0] = _mm256_insertf128_pd(even, _mm256_castpd256_pd128(odd), 1);
    pairs[1] = _mm256_permute2f128_pd(even, odd, 0x31);
}

PRT_INLINE void stream_real(double *to, real x) {
    if ((uintptr_t)to % sizeof x == 0) {
        _mm256_stream_pd(to, x);
        return;
    }
    _mm_stream_pd(to, _mm256_castpd256_pd128(x));
    _mm_stream_pd(to + 2, _mm256_extractf128_pd(x, 1));
}

PRT_INLINE void stream_fence(void) { _mm_sfence(); }

#endif
