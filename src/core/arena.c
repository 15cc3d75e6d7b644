#include "arena.h"

#include "models.h"

/* Sources are prepared in runs of this many: enough to fill a GPU, and few enough that their
 * coefficients stay in its cache. */
static const size_t most_prepared = 32768;

/* More staging would be no faster, since the copy out of it is the slow step. */
static const size_t most_staging_bytes = (size_t)8 << 20;

static const size_t bin_bytes = 2 * sizeof(double);

static size_t table_entries(const prt_config *config) {
    return config->max_frequencies + widest_vector;
}

static size_t array_bytes(const prt_config *config, size_t rows) {
    return round_up(times(times(rows, config->max_frequencies), bin_bytes), 256);
}

static void lay_out_gpu(gpu_state *g, const prt_config *config, arena_block *host,
                        arena_block *device) {
    g->tables = take_tables(device, table_entries(config));
    g->model_tables = take(device, 1, sizeof(model_tables));
    g->buffer_bytes = array_bytes(config, config->device_rows);
    g->buffer = take(device, 2, g->buffer_bytes);

    g->staging_bytes =
        at_most(times(2, array_bytes(config, config->max_batch)), most_staging_bytes);
    g->staging = take(host, 1, g->staging_bytes);

    g->n_queues = stream_count(config) + 1;
    g->prepared_capacity = at_most(config->max_batch, most_prepared);
    g->queues = take(host, g->n_queues, sizeof(gpu_queue));
    for (size_t i = 0; i < g->n_queues; i++) {
        gpu_queue queue = {0};
        queue.sources = take(host, config->max_batch, sizeof(prt_source));
        queue.statuses = take(host, config->max_batch, sizeof(prt_status));
        queue.prepared = take(device, g->prepared_capacity, sizeof(prt_prepared));
        if (g->queues)
            g->queues[i] = queue;
    }
}

bool prt_lay_out(prt_context *ctx, void *host_block, void *device_block) {
    const prt_config *config = &ctx->config;
    arena_block host = {host_block, sizeof *ctx, false}, device = {device_block, 0, false};

    if (!ctx->model_tables) { /* the LALSuite adapter's stand-in has them ready */
        ctx->model_tables = ctx->tables_room = take(&host, 1, sizeof(model_tables));
        ctx->init_scratch = take(&host, model_scratch_doubles, sizeof(double));
    }
    if (config->backend == PRT_BACKEND_CUDA) /* the CPU computes no strain */
        ctx->grid.tables.f_hz = take(&host, table_entries(config), sizeof(double));
    else
        ctx->grid.tables = take_tables(&host, table_entries(config));
    ctx->submissions = take(&host, stream_count(config), sizeof(submission));
    ctx->buffer_bytes = array_bytes(config, config->buffer_rows);
    ctx->buffers = take(&host, 2 * stream_count(config), ctx->buffer_bytes);

    size_t workers = (size_t)config->n_threads - 1;
    ctx->pool.threads = take(&host, workers, sizeof(pthread_t));
    ctx->pool.stacks = take_aligned(&host, workers * ctx->pool.stack_bytes, PRT_ARENA_ALIGNMENT);
    if (ctx->gpu_backend)
        lay_out_gpu(&ctx->gpu, config, &host, &device);
    for (context_part *part = ctx->parts; part < ctx->parts + part_count; part++) {
        if (!part->component)
            continue;
        part->state = take(&host, 1, part->component->state_bytes);
        part->component->lay_out(part->state, part->limits, config, &host,
                                 ctx->gpu_backend ? &device : NULL);
    }

    ctx->size.host = round_up(host.used, PRT_ARENA_ALIGNMENT);
    ctx->size.device = round_up(device.used, PRT_ARENA_ALIGNMENT);
    return !host.overflowed && !device.overflowed;
}
