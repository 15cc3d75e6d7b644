/* The context that stands in for a NULL buffer. */
#ifndef PRT_LAL_STAND_IN_H
#define PRT_LAL_STAND_IN_H

#include "core/context.h"

/* Room on the caller's stack for some 300 frequencies. With so few, a block from a fragmented heap
 * would cost more than the waveform. */
typedef union {
    _Alignas(256) prt_context ctx;
    double numbers[2048];
} stand_in_room;

/* A context on the CPU for one waveform: `room->ctx` if it fits, and otherwise one that the caller
 * releases with free(). On failure it raises an XLAL error and returns NULL. */
prt_context *prt_lal_stand_in(size_t n_frequencies, stand_in_room *room);

#endif
