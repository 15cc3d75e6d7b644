/* The calls that return before the GPU has finished. */
#include "message.h"
#include "run.h"

#include <inttypes.h>

static submission *find(prt_context *ctx, prt_ticket ticket) {
    for (size_t i = 0; i < stream_count(&ctx->config); i++)
        if (ctx->submissions[i].ticket == ticket)
            return &ctx->submissions[i];
    return NULL;
}

static bool concerns_a_source(prt_status status) {
    return status == PRT_ERROR_PARAMETER || status == PRT_ABOVE_CUTOFF || status == PRT_SOME_FAILED;
}

static prt_status submit(prt_context *ctx, const job *j, bool batch, prt_ticket *ticket) {
    FAIL_IF_NULL(&ctx->error, ticket);
    submission *s = find(ctx, 0);
    if (!s)
        return prt_fail(&ctx->error, PRT_BUSY,
                        "all %zu streams have uncollected jobs: collect one, or raise n_streams",
                        stream_count(&ctx->config));
    s->job = *j;
    s->queue = NULL;
    s->status =
        batch ? prt_run_batch(ctx, &s->job, &s->queue) : prt_run_single(ctx, j, NULL, &s->queue);
    if (concerns_a_source(s->status))
        s->why = ctx->error;
    else if (s->status != PRT_OK)
        return s->status;
    *ticket = s->ticket = ++ctx->last_ticket;
    return PRT_OK;
}

prt_status prt_submit(prt_context *ctx, prt_model model, const prt_source *source,
                      const prt_output *output, prt_ticket *ticket) {
    job j;
    TRY(prt_begin_job(ctx, &j, model, source, 1, output));
    return submit(ctx, &j, false, ticket);
}

prt_status prt_submit_batch(prt_context *ctx, prt_model model, const prt_source *sources,
                            size_t count, const prt_output *output, prt_status *statuses,
                            prt_ticket *ticket) {
    job j;
    TRY(prt_begin_job(ctx, &j, model, sources, count, output));
    j.statuses = statuses;
    return submit(ctx, &j, true, ticket);
}

static prt_status collect(prt_context *ctx, prt_ticket ticket, bool wait) {
    TRY(prt_enter(ctx));
    submission *s = ticket ? find(ctx, ticket) : NULL;
    if (!s)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "ticket %" PRIu64 " was never issued, or has been collected", ticket);
    prt_status status = s->status;
    if (s->queue) {
        status = ctx->gpu_backend->collect(ctx, s->queue, wait);
        if (status == PRT_BUSY)
            return status;
        if (status == PRT_OK && s->job.gpu_statuses)
            status = prt_conclude_gpu_batch(ctx, &s->job);
    } else if (status != PRT_OK) {
        ctx->error = s->why;
    }
    s->ticket = 0;
    return status;
}

prt_status prt_poll(prt_context *ctx, prt_ticket ticket) { return collect(ctx, ticket, false); }

prt_status prt_wait(prt_context *ctx, prt_ticket ticket) { return collect(ctx, ticket, true); }

prt_status prt_synchronize(prt_context *ctx) {
    TRY(prt_enter(ctx));
    return ctx->gpu_backend ? ctx->gpu_backend->synchronize(ctx) : PRT_OK;
}

static prt_status enqueue(prt_context *ctx, const job *j, const device_request *request) {
    TRY(prt_require_gpu(ctx));
    ctx->last_backend = PRT_BACKEND_CUDA;
    TRY(prt_need_tables(ctx, PRT_BACKEND_CUDA));
    return j->count > 0 ? ctx->gpu_backend->enqueue(ctx, j, request) : PRT_OK;
}

prt_status prt_waveform_device(prt_context *ctx, prt_model model, const prt_source *sources,
                               size_t count, const prt_output *output, prt_status *statuses,
                               void *stream) {
    job j;
    TRY(prt_begin_job(ctx, &j, model, sources, count, output));
    return enqueue(ctx, &j, &(device_request){.statuses = statuses, .stream = stream});
}

prt_status prt_prepare_device(prt_context *ctx, prt_model model, const prt_source *sources,
                              size_t count, prt_prepared *prepared, prt_tables *tables,
                              prt_status *statuses, void *stream) {
    job j;
    TRY(prt_begin_job_without_output(ctx, &j, model, sources, count));
    FAIL_IF_NULL(&ctx->error, prepared);
    FAIL_IF_NULL(&ctx->error, tables);
    TRY(enqueue(ctx, &j, &(device_request){prepared, statuses, stream}));
    *tables = ctx->gpu.tables;
    return PRT_OK;
}
