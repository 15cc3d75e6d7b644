/* Arithmetic on sizes. */
#ifndef PRT_CORE_SIZES_H
#define PRT_CORE_SIZES_H

#include <stddef.h>

static inline size_t at_most(size_t value, size_t limit) { return value < limit ? value : limit; }
static inline size_t at_least(size_t value, size_t limit) { return value > limit ? value : limit; }

/* How many steps cover `total`. */
static inline size_t steps_of(size_t total, size_t step) {
    return total / step + (total % step != 0);
}

#endif
