/* An optional part of a context, such as the likelihoods or the matched filter. Its public limits
 * begin with a pointer to one of these, which only its own default function sets, so a program
 * that never asks for the part does not link it. */
#ifndef PRT_CORE_COMPONENT_H
#define PRT_CORE_COMPONENT_H

#include "block.h"

#include <phenomrt/context.h>

typedef struct prt_component {
    /* Of its state, which starts zeroed in the host arena. */
    size_t state_bytes;
    prt_status (*check)(const void *limits, const prt_config *config, prt_message *why);
    /* `state` is NULL when the arena is only measured, and `device` when there is no GPU. The
     * limits are the caller's, so the state keeps a copy of what it needs. */
    void (*lay_out)(void *state, const void *limits, const prt_config *config, arena_block *host,
                    arena_block *device);
    /* Runs when the rest of the context works; it may use the grid. Warms up every path. */
    prt_status (*start)(prt_context *ctx, void *state);
    /* Also runs after a failed start, or none, and in a forked child. */
    void (*stop)(prt_context *ctx, void *state);
} prt_component;

enum { likelihood_part, filter_part, part_count };

typedef struct {
    const prt_component *component; /* NULL if the part was not asked for */
    const void *limits;             /* during init only */
    void *state;
} context_part;

#endif
