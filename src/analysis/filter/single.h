/* A `single` is the floats that fill a `real`'s register, or one float in a GPU thread. */
#ifndef PRT_FILTER_SINGLE_H
#define PRT_FILTER_SINGLE_H

#include "layout.h"

#ifdef __CUDACC__

typedef float single;
typedef complex_float complex_single;

PRT_INLINE complex_single load_complex(const complex_float *from) { return *from; }
PRT_INLINE void store_complex(complex_float *to, complex_single z) { *to = z; }
PRT_INLINE single load_single(const float *from) { return *from; }
PRT_INLINE complex_single in_all_lanes(complex_float z) { return z; }

#else

enum { single_lanes = 2 * PRT_LANES };
typedef float single __attribute__((vector_size(sizeof(real))));
typedef struct {
    single re, im;
} complex_single;

/* Parting complex numbers, and joining them, is quick within each 16 bytes. That leaves the lanes
 * in pairs from alternate halves of the numbers, and IN_PAIRS puts real numbers in that order. */
#if defined(PRT_LANES_AVX512)
#define PARTS(a, b)                                                                                \
    { _mm512_shuffle_ps(a, b, 0x88), _mm512_shuffle_ps(a, b, 0xdd) }
#define JOINED(re, im)                                                                             \
    { _mm512_unpacklo_ps(re, im), _mm512_unpackhi_ps(re, im) }
#define IN_PAIRS(x) _mm512_permutexvar_pd(_mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7), x)
#elif defined(PRT_LANES_AVX2)
#define PARTS(a, b)                                                                                \
    { _mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd) }
#define JOINED(re, im)                                                                             \
    { _mm256_unpacklo_ps(re, im), _mm256_unpackhi_ps(re, im) }
#define IN_PAIRS(x) _mm256_permute4x64_pd(x, 0xd8)
#else
#define PARTS(a, b)                                                                                \
    {                                                                                              \
        {(a)[0], (a)[2], (b)[0], (b)[2]}, { (a)[1], (a)[3], (b)[1], (b)[3] }                       \
    }
#define JOINED(re, im)                                                                             \
    {                                                                                              \
        {(re)[0], (im)[0], (re)[1], (im)[1]}, { (re)[2], (im)[2], (re)[3], (im)[3] }               \
    }
#define IN_PAIRS(x) (x)
#endif

PRT_INLINE complex_single load_complex(const complex_float *from) {
    single first, second;
    memcpy(&first, from, sizeof first);
    memcpy(&second, from + PRT_LANES, sizeof second);
    return (complex_single)PARTS(first, second);
}

PRT_INLINE void store_complex(complex_float *to, complex_single z) {
    const single halves[2] = JOINED(z.re, z.im);
    memcpy(to, &halves[0], sizeof(single));
    memcpy(to + PRT_LANES, &halves[1], sizeof(single));
}

PRT_INLINE single load_single(const float *from) {
    real pairs;
    memcpy(&pairs, from, sizeof pairs);
    return (single)IN_PAIRS(pairs);
}

PRT_INLINE complex_single in_all_lanes(complex_float z) {
    return (complex_single){z.re - (single){0}, z.im - (single){0}};
}

#endif

PRT_INLINE complex_single single_of(single re, single im) {
    complex_single z = {re, im};
    return z;
}

PRT_INLINE complex_single single_product(complex_single a, complex_single b) {
    return single_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

#endif
