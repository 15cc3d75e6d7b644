#include "run.h"

#include "choice.h"
#include "message.h"
#include "models.h"

static prt_status use(prt_context *ctx, prt_backend side) {
    ctx->last_backend = side;
    return prt_need_tables(ctx, side);
}

static prt_status require_host_output(prt_context *ctx, const job *j) {
    uintptr_t block = (uintptr_t)ctx->gpu.block;
    if ((uintptr_t)j->output.h_plus - block >= ctx->size.device
        && (uintptr_t)j->output.h_cross - block >= ctx->size.device)
        return PRT_OK;
    return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                    "the output is the device buffer: that needs prt_waveform_device");
}

/* One source is always prepared on the CPU, which does it ten times sooner than a GPU thread. */
prt_status prt_run_single(prt_context *ctx, const job *j, const own_angles *own,
                          gpu_queue **queue) {
    TRY(require_host_output(ctx, j));
    prt_prepared prepared;
    fault f;
    prt_prepare_sources(ctx, &j->recipe, j->sources, 1, own, &prepared, &f);
    if (f.status != PRT_OK) {
        zero_bins(&j->output, 0, ctx->grid.tables.n);
        return prt_report(&ctx->error, f, j->recipe.model, j->sources);
    }
    TRY(use(ctx, prt_choose_for_single(ctx, j, &prepared)));
    if (ctx->last_backend == PRT_BACKEND_CUDA)
        return ctx->gpu_backend->run_single(ctx, j, &prepared, queue);
    prt_cpu_run_single(ctx, j, &prepared);
    return PRT_OK;
}

static prt_status explain_failure(prt_context *ctx, const job *j, size_t index) {
    if (index == j->count)
        return PRT_OK;
    prt_source source;
    if (j->sources_on_device)
        TRY(ctx->gpu_backend->fetch_source(ctx, j->sources + index, &source));
    else
        source = j->sources[index];
    prt_message reason;
    prt_explain_source(ctx, &j->recipe, &source, &reason);
    return prt_fail(&ctx->error, PRT_SOME_FAILED, "source %zu: %s", index, reason.text);
}

prt_status prt_conclude_gpu_batch(prt_context *ctx, const job *j) {
    if (j->statuses)
        memcpy(j->statuses, j->gpu_statuses, j->count * sizeof *j->statuses);
    size_t index = 0;
    while (index < j->count && j->gpu_statuses[index] == PRT_OK)
        index++;
    return explain_failure(ctx, j, index);
}

prt_status prt_run_batch(prt_context *ctx, job *j, gpu_queue **queue) {
    TRY(require_host_output(ctx, j));
    if (j->count == 0)
        return PRT_OK;
    if (ctx->gpu_backend)
        TRY(ctx->gpu_backend->locate_sources(ctx, j));
    TRY(use(ctx, prt_choose_for_batch(ctx, j)));
    if (ctx->last_backend == PRT_BACKEND_CPU)
        return explain_failure(ctx, j, prt_cpu_run_batch(ctx, j));
    TRY(ctx->gpu_backend->run_batch(ctx, j, queue));
    return queue && *queue ? PRT_OK : prt_conclude_gpu_batch(ctx, j);
}
