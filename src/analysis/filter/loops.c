#include "loops.h"

#include "cpu/loops.h"
#include "fold.h"

enum { line_columns = 64 / sizeof(complex_float) };

/* The processor cannot follow so many rows by itself. */
PRT_INLINE void prefetch_rows(const complex_float *column, size_t rows, size_t pitch) {
    for (size_t row = 0; row < rows; row++)
        for (size_t at = 0; at < single_lanes; at += line_columns)
            __builtin_prefetch(column + row * pitch + at, 0, 2);
}

static double fold_all(const complex_float *strain, const data_tile *tiles, twiddle_tables twiddles,
                       size_t columns, complex_float *rows) {
    size_t pitch = padded_pitch(columns);
    double norm = 0;
    for (size_t column = 0; column < columns; column += single_lanes) {
        size_t index = column / tile_columns, place = column % tile_columns;
        complex_single even[spectrum_rows], odd[spectrum_rows];
        prefetch_rows(strain + column + tile_columns, spectrum_rows, pitch);
        single share = correlate(strain + column, pitch, &tiles[index], place, even);
        memcpy(odd, even, sizeof odd);
        prefetch_rows(rows + column + tile_columns, series_rows / 2, 2 * pitch);
        fold(even, 0, twiddles, index, place, rows + column, pitch);
        prefetch_rows(rows + pitch + column + tile_columns, series_rows / 2, 2 * pitch);
        fold(odd, 1, twiddles, index, place, rows + column, pitch);
        for (int lane = 0; lane < single_lanes; lane++)
            norm += share[lane];
    }
    return norm;
}

static void split(const complex_float *row, part_twiddles *twiddles, size_t length,
                  complex_float *parts) {
    for (size_t column = 0; column < length; column += single_lanes) {
        complex_single x[row_parts];
        PRT_UNROLL
        for (int part = 0; part < row_parts; part++)
            x[bits_reversed(part) * row_parts / spectrum_rows] =
                load_complex(row + (size_t)part * length + column);
        butterflies(x, 0, 1, 3, 0);
        store_complex(parts + column, x[0]);
        PRT_UNROLL
        for (size_t part = 1; part < row_parts; part++) {
            complex_single twiddle =
                load_complex(&twiddles[column / tile_columns][part][column % tile_columns]);
            store_complex(parts + part * padded_pitch(length) + column,
                          single_product(x[part], twiddle));
        }
    }
}

static void track(const complex_float *restrict row, float scale, size_t columns,
                  float *restrict loudest) {
    for (size_t column = 0; column < columns; column++) {
        float power = power_of(scaled(row[column], scale));
        loudest[column] = power > loudest[column] ? power : loudest[column];
    }
}

const filter_loops *PER_ISA(filter_loops)(void) {
    static const filter_loops loops = {fold_all, split, track};
    return &loops;
}
