/* How the filter's transform is cut up, and what the CPU and the GPU both read and write.
 *
 * The N samples of a series are `series_rows` rows of M columns: row r holds the samples r,
 * r + series_rows and so on. Each row is the inverse transform, of length M, of a sum over the bins
 * that are M apart; fold.h makes those sums. So the FFT library sees only short transforms, which
 * stay in the cache and allocate nothing, and the upper half of the spectrum, which is zero, is
 * never stored. */
#ifndef PRT_FILTER_LAYOUT_H
#define PRT_FILTER_LAYOUT_H

#include "math/real.h"

#include <float.h>
#include <stddef.h>

enum {
    series_rows = 64,
    spectrum_rows = series_rows / 2, /* bin k is in row k / M and column k % M */
    tile_columns = 32
};

/* A GPU moves an aligned pair in one access; the caller's series need not be aligned so. */
#ifdef __CUDACC__
#define PRT_PAIR_ALIGNED alignas(8)
#else
#define PRT_PAIR_ALIGNED
#endif

typedef struct PRT_PAIR_ALIGNED {
    float re, im;
} complex_float;

/* The segment in tile_columns columns. The weight is the inverse PSD, over its largest value; the
 * data are weighted too, and scaled so that the norm is the only factor left. */
typedef struct {
    complex_float data[spectrum_rows][tile_columns];
    float weight[spectrum_rows][tile_columns];
} data_tile;

/* exp(2 pi i r j / N) for row r and column j is a factor for j's tile times one for its place. */
typedef struct {
    complex_float (*of_tile)[series_rows];
    complex_float (*of_place)[tile_columns];
} twiddle_tables;

/* A prt_peak_rule, checked. It has no windows if no peaks are wanted. */
typedef struct {
    float least_power;
    unsigned begin, end, window, windows;
} peak_search;

/* A window's loudest sample over the threshold. Its rank is 0 if there is none. */
typedef struct {
    unsigned long long rank;
    complex_float snr;
} candidate;

/* Orders samples by power and then by earliness, so that the order of comparison cannot matter. */
PRT_INLINE unsigned long long rank_of(float power, unsigned sample) {
    uint32_t word = 0;
    memcpy(&word, &power, sizeof word);
    return (unsigned long long)word << 32 | ~sample;
}

PRT_INLINE unsigned sample_of(unsigned long long rank) { return ~(unsigned)rank; }

/* A template's norm is the sum of its weighted squares. */
PRT_INLINE bool is_usable(double norm) { return norm > FLT_MIN / FLT_EPSILON && norm < FLT_MAX; }

/* The factor from a transform's output to the SNR, or 0 if the template is of no use. */
PRT_INLINE float snr_scale(double norm) { return is_usable(norm) ? (float)(1 / sqrt(norm)) : 0; }

PRT_INLINE complex_float scaled(complex_float z, float scale) {
    complex_float product = {z.re * scale, z.im * scale};
    return product;
}

PRT_INLINE float power_of(complex_float z) { return z.re * z.re + z.im * z.im; }

#endif
