/* The filter's loops on the CPU. loops.c is compiled once per instruction set. */
#ifndef PRT_FILTER_LOOPS_H
#define PRT_FILTER_LOOPS_H

#include "layout.h"

/* Rows a power of two apart would compete for the same few lines of the cache. */
static inline size_t padded_pitch(size_t columns) { return columns + 40; }

/* FFTW's estimated plans are slow once a row outgrows the L1 cache. Such a row is folded again,
 * into the spectra of its samples p, p + row_parts and so on, for each part p. */
enum { row_parts = 8, longest_whole_row = 2048 };

/* exp(2 pi i p j / M) for each part p, in tile_columns columns j. */
typedef complex_float part_twiddles[row_parts][tile_columns];

typedef struct {
    /* Folds a template into the spectra of the series' rows, and returns its norm. */
    double (*fold)(const complex_float *strain, const data_tile *tiles, twiddle_tables twiddles,
                   size_t columns, complex_float *rows);

    /* Folds a row of row_parts times `length` columns into its parts, which are padded. */
    void (*split)(const complex_float *row, part_twiddles *twiddles, size_t length,
                  complex_float *parts);

    /* Raises each column's entry in `loudest` to the power of the row's scaled sample. */
    void (*track)(const complex_float *row, float scale, size_t columns, float *loudest);
} filter_loops;

const filter_loops *prt_filter_loops_portable(void);
const filter_loops *prt_filter_loops_avx2(void);
const filter_loops *prt_filter_loops_avx512(void);

#endif
