/* prt_create() would cost far more than a short waveform: it solves for the models' tables, and
 * touches pages and runs every model so that later calls are punctual. Here there is no later call.
 */
#include "stand_in.h"

#include "core/arena.h"
#include "core/config.h"
#include "core/models.h"
#include "os.h"

#include <lal/XLALError.h>

#include <stdlib.h>

static const union {
    double numbers[sizeof(model_tables) / sizeof(double)];
    model_tables tables;
} built = {{
#include "model_tables.inc"
}};

prt_context *prt_lal_stand_in(size_t n_frequencies, stand_in_room *room) {
    prt_message why = {""};
    prt_config config = prt_config_default();
    config.max_frequencies = n_frequencies;
    config.backend = PRT_BACKEND_CPU;
    config.buffer_rows = 0;
    config.why = &why;
    prt_context draft;
    XLAL_CHECK_NULL(prt_draft_context(&config, true, &draft) == PRT_OK, XLAL_EINVAL, "%s",
                    why.text);
    draft.model_tables = &built.tables;
    prt_lay_out(&draft, NULL, NULL);

    size_t bytes = draft.size.host;
    prt_context *ctx =
        bytes <= sizeof *room ? &room->ctx : aligned_alloc(_Alignof(stand_in_room), bytes);
    XLAL_CHECK_NULL(ctx, XLAL_ENOMEM);
    prt_os_expect_writes(ctx, bytes);
    memset(ctx, 0, bytes);
    *ctx = draft;
    prt_lay_out(ctx, ctx, NULL);
    return ctx;
}
