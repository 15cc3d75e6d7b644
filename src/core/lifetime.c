/* Creating and destroying a context: the only places that take or release resources. */
#include "arena.h"
#include "choice.h"
#include "config.h"
#include "message.h"
#include "models.h"
#include "os.h"

/* More than the deepest call takes, with AVX-512. */
enum { call_stack_bytes = 48 << 10, likelihood_stack_bytes = 72 << 10 };

/* Runs each path once, so that no later call is the first to load a kernel or bind a symbol. */
static prt_status warm_up(prt_context *ctx) {
    const double f_hz = 20;
    const prt_source source = {.mass1_msun = 2, .mass2_msun = 1, .distance_mpc = 1};
    double strain[2][2];
    const prt_output output = {.h_plus = strain[0], .h_cross = strain[1]};
    TRY(prt_set_uniform_grid(ctx, &(prt_uniform_grid){1, f_hz, 0}, 1));
    TRY(prt_set_frequencies(ctx, &f_hz, 1));
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++) {
        for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
            ctx->thresholds[model] = prt_constant_thresholds(on_gpu ? 0 : SIZE_MAX);
            TRY(prt_waveform_into(ctx, model, &source, &output));
            TRY(prt_waveform_batch(ctx, model, &source, 1, &output, NULL));
        }
        ctx->thresholds[model] = prt_default_thresholds(ctx, model);
    }
    prt_waveform_batch(ctx, PRT_IMRPHENOMPV2, &(prt_source){.mass1_msun = -1e-300}, 1, &output,
                       NULL);
    prt_source turned = source;
    turned.f_ref_hz = f_hz;
    for (int i = 0; i < 8; i++) /* the C library has other code and tables for other angles */
        TRY(prt_set_spins(&turned, &(prt_spin_angles){0.4 * i, i, 0.3 * i, 0.1 * i, i, 0.5, 0.5},
                          NULL));
    for (context_part *part = ctx->parts; part < ctx->parts + part_count; part++)
        if (part->component)
            TRY(part->component->start(ctx, part->state));
    prt_os_touch_code_and_stack(ctx->parts[likelihood_part].component ? likelihood_stack_bytes
                                                                      : call_stack_bytes);

    prt_clear_grid(ctx);
    ctx->error.text[0] = '\0';
    ctx->last_backend = PRT_BACKEND_AUTO;
    return PRT_OK;
}

static prt_status start(prt_context *ctx, const prt_config *config) {
    if (ctx->gpu_backend)
        TRY(ctx->gpu_backend->open(ctx));
    prt_lay_out(ctx, ctx, ctx->gpu.block);
    prt_build_model_tables(ctx->tables_room, ctx->init_scratch);
    if (ctx->gpu_backend)
        TRY(ctx->gpu_backend->start(ctx, config));

    if (config->lock_memory) {
        int error = prt_os_lock(ctx, ctx->size.host);
        if (error)
            return prt_fail(
                &ctx->error, PRT_ERROR_RESOURCE,
                "could not lock %zu bytes in memory (%s): raise the limit that `ulimit -l` shows",
                ctx->size.host, strerror(error));
        ctx->locked = true;
    }
    if (config->n_threads > 1) {
        int error = prt_pool_start(&ctx->pool, config->n_threads - 1, config->wait);
        if (error)
            return prt_fail(&ctx->error, PRT_ERROR_RESOURCE, "could not start %d threads (%s)",
                            config->n_threads - 1, strerror(error));
    }
    return warm_up(ctx);
}

static prt_status move_in(const prt_context *draft, const prt_config *config, void *host,
                          prt_context **result) {
    prt_context *ctx = memset(host, 0, draft->size.host); /* which also faults in every page */
    memcpy(ctx, draft, sizeof *ctx);
    prt_status status = start(ctx, config);
    if (status == PRT_OK) {
        *result = ctx;
    } else {
        prt_fail(config->why, status, "%s", ctx->error.text);
        prt_destroy(ctx);
    }
    return status;
}

static prt_status check_block(prt_message *why, const char *name, prt_region given, size_t bytes,
                              size_t alignment) {
    if (!given.start || (uintptr_t)given.start % alignment != 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "the %s block is at %p: it must be aligned to %zu bytes", name, given.start,
                        alignment);
    if (given.bytes < bytes)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "the %s block has %zu bytes: this configuration needs %zu", name,
                        given.bytes, bytes);
    return PRT_OK;
}

/* `host` is NULL for memory of the library's own. */
static prt_status settle(prt_context *draft, const prt_config *config, const prt_region *host,
                         prt_region device, prt_context **ctx) {
    if (draft->gpu_backend && device.start) {
        TRY(check_block(config->why, "device", device, draft->size.device, 256));
        draft->gpu.block = device.start;
    }
    if (host) {
        TRY(check_block(config->why, "host", *host, draft->size.host, PRT_ARENA_ALIGNMENT));
        return move_in(draft, config, host->start, ctx);
    }
    void *mapped = prt_os_map(draft->size.host);
    if (!mapped)
        return prt_fail(config->why, PRT_ERROR_RESOURCE,
                        "the system refused the arena's %zu bytes: lower max_frequencies, "
                        "max_batch, n_streams or buffer_rows",
                        draft->size.host);
    draft->owns_memory = true;
    return move_in(draft, config, mapped, ctx);
}

static prt_status create(const prt_config *config, const prt_region *host, prt_region device,
                         prt_context **ctx) {
    FAIL_IF_NULL(config ? config->why : NULL, ctx);
    *ctx = NULL;
    prt_context draft;
    TRY(prt_draft_context(config, true, &draft));
    prt_status status = settle(&draft, config, host, device, ctx);
    if (status != PRT_ERROR_UNAVAILABLE || config->backend != PRT_BACKEND_AUTO)
        return status;

    /* The GPU is too old for this build, or belongs to another process. */
    prt_config without_gpu = *config;
    without_gpu.backend = PRT_BACKEND_CPU;
    TRY(prt_draft_context(&without_gpu, true, &draft));
    return settle(&draft, &without_gpu, host, device, ctx);
}

prt_status prt_create(const prt_config *config, prt_context **ctx) {
    return create(config, NULL, (prt_region){NULL, 0}, ctx);
}

prt_status prt_init(const prt_config *config, prt_region host, prt_region device,
                    prt_context **ctx) {
    return create(config, &host, device, ctx);
}

void prt_destroy(prt_context *ctx) {
    if (!ctx)
        return;
    for (context_part *part = ctx->parts; part < ctx->parts + part_count; part++)
        if (part->state)
            part->component->stop(ctx, part->state);
    prt_pool_stop(&ctx->pool);
    if (ctx->gpu_backend)
        ctx->gpu_backend->close(ctx);
    if (ctx->locked)
        prt_os_unlock(ctx, ctx->size.host);
    if (ctx->owns_memory)
        prt_os_unmap(ctx, ctx->size.host);
}
