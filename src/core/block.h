/* A block of the arena while it is carved up, or only measured. */
#ifndef PRT_CORE_BLOCK_H
#define PRT_CORE_BLOCK_H

#include "sizes.h"

#include <phenomrt/pipeline.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *base; /* NULL when measuring; everything taken is then NULL too */
    size_t used;
    bool overflowed;
} arena_block;

/* Saturates, so that take() notices an overflow. */
static inline size_t times(size_t a, size_t b) {
    size_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

static inline size_t round_up(size_t bytes, size_t alignment) {
    return times(steps_of(bytes, alignment), alignment);
}

static inline void *take_aligned(arena_block *from, size_t bytes, size_t alignment) {
    size_t start = round_up(from->used, alignment);
    from->overflowed |=
        __builtin_add_overflow(start, bytes, &from->used) || from->used > PTRDIFF_MAX;
    return from->base ? from->base + start : NULL;
}

/* 256 bytes suit both cache lines and the GPU's transactions. */
static inline void *take(arena_block *from, size_t count, size_t size) {
    return take_aligned(from, times(count, size), 256);
}

static inline prt_tables take_tables(arena_block *from, size_t entries) {
    prt_tables tables = {0};
    tables.f_hz = take(from, entries, sizeof(double));
    tables.inverse_cbrt = take(from, entries, sizeof(double));
    tables.log = take(from, entries, sizeof(double));
    tables.inverse_root4 = take(from, entries, sizeof(double));
    return tables;
}

#endif
