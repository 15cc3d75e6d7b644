/* The one routine that both measures and lays out the arena. */
#ifndef PRT_CORE_ARENA_H
#define PRT_CORE_ARENA_H

#include "context.h"

/* Points the fields of `ctx` into two blocks, by ctx->config and ctx->gpu_backend, and sets
 * ctx->size. The context itself takes the start of the host block. A NULL block is only measured.
 * Returns false if a size overflows. */
bool prt_lay_out(prt_context *ctx, void *host, void *device);

#endif
