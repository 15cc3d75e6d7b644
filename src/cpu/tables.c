/* The work on a new grid. */
#include "loops.h"

bool PER_ISA(ascending)(const double *f_hz, size_t n) {
    mask ordered = in_every_lane();
    size_t i = 0;
    for (; i + PRT_LANES < n; i += PRT_LANES) {
        prefetch_at(f_hz, i * sizeof *f_hz + 32 * (size_t)line_bytes);
        ordered &= load_real(f_hz + i) <= load_real(f_hz + i + 1);
    }
    for (; i + 1 < n; i++)
        ordered &= splat(f_hz[i]) <= f_hz[i + 1];
    return !somewhere(~ordered);
}

void PER_ISA(tabulate)(const prt_tables *tables, size_t begin, size_t end) {
    const prt_tables t = *tables;
    for (size_t start = begin; start < end; start += block_bins) {
        size_t stop = start + block_bins < end ? start + block_bins : end;
        for (size_t i = start; i < stop; i += PRT_LANES) {
            prefetch_bin(&t, i);
            store_real(t.log + i, logarithm(load_real(t.f_hz + i)));
        }
        for (size_t i = start; i < stop; i += PRT_LANES)
            store_real(t.inverse_root4 + i, inverse_twelfth_root(load_real(t.log + i)));
        for (size_t i = start; i < stop; i += PRT_LANES) {
            bin b = bin_from_root(load_real(t.f_hz + i), load_real(t.log + i),
                                  load_real(t.inverse_root4 + i));
            store_real(t.inverse_cbrt + i, b.w);
            store_real(t.inverse_root4 + i, b.q);
        }
    }
}
