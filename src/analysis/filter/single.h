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

/* Exchanges the odd lanes of `re` with the even lanes of `im`. That parts two registers of complex
 * numbers into real and imaginary parts, with the two registers' numbers alternating, and also
 * undoes it. */
PRT_INLINE complex_single exchange_parts(complex_single z) {
    const uint64_t low = UINT32_MAX;
    bits a = (bits)z.re, b = (bits)z.im;
    return (complex_single){(single)((a & low) | b << 32), (single)(a >> 32 | (b & ~low))};
}

PRT_INLINE complex_single load_complex(const complex_float *from) {
    return exchange_parts((complex_single){(single)load_real((const double *)from),
                                           (single)load_real((const double *)from + PRT_LANES)});
}

PRT_INLINE void store_complex(complex_float *to, complex_single z) {
    z = exchange_parts(z);
    store_real((double *)to, (real)z.re);
    store_real((double *)to + PRT_LANES, (real)z.im);
}

/* In the same order of lanes as load_complex(). */
PRT_INLINE single load_single(const float *from) {
    single given = (single)load_real((const double *)from), x = given;
    PRT_UNROLL
    for (int lane = 0; lane < single_lanes; lane++)
        x[lane] = given[lane / 2 + lane % 2 * PRT_LANES];
    return x;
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
