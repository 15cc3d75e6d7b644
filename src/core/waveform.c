/* The calls that return finished strain. */
#include "message.h"
#include "models.h"
#include "run.h"

prt_status prt_waveform(prt_context *ctx, prt_model model, const prt_source *source, void *h_plus,
                        void *h_cross) {
    return prt_waveform_into(ctx, model, source,
                             &(prt_output){.h_plus = h_plus, .h_cross = h_cross});
}

prt_status prt_waveform_into(prt_context *ctx, prt_model model, const prt_source *source,
                             const prt_output *output) {
    job j;
    TRY(prt_begin_job(ctx, &j, model, source, 1, output));
    return prt_run_single(ctx, &j, NULL, NULL);
}

prt_status prt_phenomp_waveform(prt_context *ctx, prt_model model, const prt_phenomp_source *source,
                                const prt_output *output) {
    job j;
    prt_source restated = {0};
    own_angles own;
    TRY(prt_begin_job(ctx, &j, model, &restated, 1, output));
    prt_status status = prt_restate_phenomp(model, source, &restated, &own, &ctx->error);
    if (status == PRT_ERROR_PARAMETER)
        zero_bins(&j.output, 0, ctx->grid.tables.n);
    return status == PRT_OK ? prt_run_single(ctx, &j, &own, NULL) : status;
}

prt_status prt_waveform_batch(prt_context *ctx, prt_model model, const prt_source *sources,
                              size_t count, const prt_output *output, prt_status *statuses) {
    job j;
    TRY(prt_begin_job(ctx, &j, model, sources, count, output));
    j.statuses = statuses;
    return prt_run_batch(ctx, &j, NULL);
}
