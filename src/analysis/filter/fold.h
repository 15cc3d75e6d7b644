/* From a column of a template's bins to a column of each row's spectrum; see layout.h. Every loop
 * is unrolled, so that the indices and roots of unity are constants. */
#ifndef PRT_FILTER_FOLD_H
#define PRT_FILTER_FOLD_H

#include "single.h"

#include <assert.h>

#ifdef __CUDACC__
#define PRT_UNROLL_COLUMN PRT_UNROLL
#else
#define PRT_UNROLL_COLUMN _Pragma("GCC unroll 32")
#endif

static_assert(spectrum_rows == 32, "the roots and the reversal are for 32 rows");

/* z exp(2 pi i step / 64), for a step from 0 to 31. */
PRT_INLINE complex_single turned(complex_single z, int step) {
    const float cosine[16] = {1.0F,         0.995184727F, 0.980785280F, 0.956940336F,
                              0.923879533F, 0.881921264F, 0.831469612F, 0.773010453F,
                              0.707106781F, 0.634393284F, 0.555570233F, 0.471396737F,
                              0.382683432F, 0.290284677F, 0.195090322F, 0.0980171403F};
    if (step >= 16)
        z = single_of(-z.im, z.re);
    if (step % 16 == 0)
        return z;
    complex_float root = {cosine[step % 16], cosine[16 - step % 16]};
    return single_product(z, in_all_lanes(root));
}

PRT_INLINE int bits_reversed(int row) {
    return (row & 1) << 4 | (row & 2) << 2 | (row & 4) | (row & 8) >> 2 | (row & 16) >> 4;
}

/* Multiplies the data in one column of a tile by the conjugate of the template, whose rows are
 * `pitch` apart, and orders the products for fold(). Returns the column's share of the norm. */
PRT_INLINE single correlate(const complex_float *strain, size_t pitch, const data_tile *segment,
                            size_t place, complex_single *products) {
    single norm = {0};
    PRT_UNROLL_COLUMN
    for (int row = 0; row < spectrum_rows; row++) {
        complex_single h = load_complex(strain + (size_t)row * pitch);
        products[bits_reversed(row)] =
            single_product(single_of(h.re, -h.im), load_complex(&segment->data[row][place]));
        norm += (h.re * h.re + h.im * h.im) * load_single(&segment->weight[row][place]);
    }
    return norm;
}

/* `stages` steps of a transform by decimation in time, on the elements of `x` that are `apart`
 * apart from `first`. With `odd` = 1 the outputs lie halfway between the usual frequencies. */
PRT_INLINE void butterflies(complex_single *x, int first, int apart, int stages, int odd) {
    const int pairs = 1 << (stages - 1);
    PRT_UNROLL
    for (int stage = 0; stage < stages; stage++) {
        PRT_UNROLL
        for (int i = 0; i < pairs; i++) {
            int span = apart << stage, at = first + apart * (2 * i - i % (1 << stage));
            complex_single a = x[at], b = turned(x[at + span], (2 * (at % span) + odd) * 16 / span);
            x[at] = single_of(a.re + b.re, a.im + b.im);
            x[at + span] = single_of(a.re - b.re, a.im - b.im);
        }
    }
}

/* Writes the column in the even rows, or with `odd` = 1 in the odd ones, and overwrites `x`. Row r
 * takes the sum of x[l] exp(2 pi i l r / series_rows). Each pass works on as few elements at a time
 * as the CPU's registers hold. */
PRT_INLINE void fold(complex_single *x, int odd, const twiddle_tables twiddles, size_t tile_index,
                     size_t place, complex_float *column, size_t pitch) {
    PRT_UNROLL
    for (int first = 0; first < spectrum_rows; first += 8)
        butterflies(x, first, 1, 3, odd);
    PRT_UNROLL
    for (int first = 0; first < 8; first++) {
        butterflies(x, first, 8, 2, odd);
        PRT_UNROLL
        for (int i = first; i < spectrum_rows; i += 8) {
            size_t row = 2 * (size_t)i + (size_t)odd;
            complex_single twiddle = single_product(in_all_lanes(twiddles.of_tile[tile_index][row]),
                                                    load_complex(&twiddles.of_place[row][place]));
            store_complex(column + row * pitch, single_product(x[i], twiddle));
        }
    }
}

#endif
