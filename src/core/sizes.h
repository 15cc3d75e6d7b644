/* Arithmetic on sizes and indices. */
#ifndef PRT_CORE_SIZES_H
#define PRT_CORE_SIZES_H

#include <stddef.h>

static inline size_t at_most(size_t value, size_t limit) { return value < limit ? value : limit; }
static inline size_t at_least(size_t value, size_t limit) { return value > limit ? value : limit; }

/* How many steps cover `total`. */
static inline size_t steps_of(size_t total, size_t step) {
    return total / step + (total % step != 0);
}

/* The first index of a range in which an ascending table is above `x`, or else the range's end. */
static inline size_t first_above(const double *table, size_t begin, size_t end, double x) {
    if (begin == end || table[end - 1] <= x)
        return end;
    for (size_t count = end - begin; count > 1; count -= count / 2)
        begin += table[begin + count / 2 - 1] <= x ? count / 2 : 0;
    return begin;
}

#endif
