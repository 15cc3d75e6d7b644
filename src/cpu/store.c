/* The sink that stores the strain. */
#include "core/sizes.h"
#include "loops.h"

typedef enum { as_double, as_double_streaming, as_single } format;

PRT_INLINE size_t element_bytes(format how) {
    return how == as_single ? 2 * sizeof(float) : 2 * sizeof(double);
}

PRT_INLINE destination destination_of(const char *plus, const char *cross, format how) {
    return (destination){plus, cross ? cross : plus, element_bytes(how)};
}

PRT_INLINE void put(char *to, complex_real z, format how) {
    real pairs[2];
    interleave(z.re, z.im, pairs);
    for (size_t i = 0; i < 2; i++) {
        if (how == as_single) {
            real_single narrow = __builtin_convertvector(pairs[i], real_single);
            memcpy(to + i * sizeof narrow, &narrow, sizeof narrow);
        } else if (how == as_double_streaming) {
            stream_real((double *)to + i * PRT_LANES, pairs[i]);
        } else {
            store_real((double *)to + i * PRT_LANES, pairs[i]);
        }
    }
}

PRT_INLINE void put_vectors(const factors *restrict block, size_t first, size_t count, char *plus,
                            char *cross, format how) {
    complex_real wave[block_vectors];
    bool prefetched = block->polarisations_step || how == as_double_streaming;
    PRT_IN_PAIRS
    for (size_t i = 0; i < count; i++) {
        wave[i] = wave_in(block, first + i);
        if (!prefetched)
            prefetch_output(destination_of(plus, cross, how), i);
    }
    const polarisations *p = block->polarisations + first * block->polarisations_step;
    for (size_t i = 0; i < count; i++, p += block->polarisations_step) {
        polarisations h = strain_of(wave[i], *p);
        put(plus + i * PRT_LANES * element_bytes(how), h.plus, how);
        if (cross)
            put(cross + i * PRT_LANES * element_bytes(how), h.cross, how);
    }
}

/* Two at a time, so that the stores drain while the next waves are computed. */
PRT_INLINE void stream_vectors(const factors *block, size_t first, size_t count, char *plus,
                               char *cross) {
    for (size_t i = 0; i < count; i += 2) {
        size_t offset = i * PRT_LANES * element_bytes(as_double_streaming);
        char *own_cross = cross ? cross + offset : NULL;
        if (i + 1 < count)
            put_vectors(block, first + i, 2, plus + offset, own_cross, as_double_streaming);
        else
            put_vectors(block, first + i, 1, plus + offset, own_cross, as_double_streaming);
    }
}

/* Not inlined, so that a row's last, partial vector runs through the same instructions. */
__attribute__((noinline)) static void put_as(const factors *block, size_t first, size_t count,
                                             char *plus, char *cross, format how) {
    if (how == as_single)
        put_vectors(block, first, count, plus, cross, as_single);
    else if (how == as_double_streaming)
        stream_vectors(block, first, count, plus, cross);
    else
        put_vectors(block, first, count, plus, cross, as_double);
}

static void put_block(const factors *block, size_t bins, char *plus, char *cross, format how) {
    size_t whole = bins / PRT_LANES, left = bins % PRT_LANES * element_bytes(how);
    put_as(block, 0, whole, plus, cross, how);
    if (left) {
        real last[2][2];
        size_t done = whole * PRT_LANES * element_bytes(how);
        put_as(block, whole, 1, (char *)last[0], (char *)last[1],
               how == as_single ? how : as_double);
        memcpy(plus + done, last[0], left);
        if (cross)
            memcpy(cross + done, last[1], left);
    }
}

static format format_of(const strain_row *row) {
    if (row->precision == PRT_SINGLE)
        return as_single;
    bool aligned = ((uintptr_t)row->plus | (uintptr_t)row->cross) % 16 == 0;
    return row->streaming && aligned ? as_double_streaming : as_double;
}

void PER_ISA(store)(prt_model model, const prt_prepared *prepared, const prt_tables *tables,
                    size_t begin, size_t end, const strain_row *row) {
    coefficients c;
    factors block;
    format how = format_of(row);
    /* More streaming stores would still be draining when the next block asks for its tables. */
    size_t most_bins = how == as_double_streaming ? 3 * block_bins / 4 : block_bins;
    PER_ISA(spread)(model, prepared, &c);
    for (size_t i = begin, bins = 0; i < end; i += bins) {
        size_t offset = i * element_bytes(how);
        char *plus = (char *)row->plus + offset,
             *cross = row->cross ? (char *)row->cross + offset : NULL;
        /* A short first block brings the others into line with the cache. */
        size_t past_line = (uintptr_t)plus % line_bytes / element_bytes(how);
        bins = at_most(end - i, most_bins - past_line);
        destination output = destination_of(plus, cross, how);
        PER_ISA(factorise)
        (model, &c, tables, i, bins, how == as_double_streaming ? NULL : &output, &block);
        put_block(&block, bins, plus, cross, how);
    }
    if (how == as_double_streaming)
        stream_fence();
}
