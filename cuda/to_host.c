/* Strain into host memory. Kernels write across the bus themselves, which is quicker than a kernel
 * and then a copy: straight into a pinned destination, and otherwise into the staging area, from
 * which the CPU copies one tile while the GPU makes the next. */
#include "backend.h"

/* Rows of strain that the GPU is ready to compute. */
typedef struct {
    const job *job;
    const prt_prepared *prepared;
    bool on_host; /* there is one source, and `prepared` is in host memory */
    cudaStream_t stream;
    prt_output output; /* of row 0 and bin 0 */
    tile whole;
} delivery;

static prt_status launch_tile(prt_context *ctx, const delivery *d, tile t, const prt_output *to) {
    return (d->on_host ? prt_cuda_store_single : prt_cuda_store_batch)(ctx, d->job, d->prepared, t,
                                                                       to, d->stream);
}

typedef struct {
    size_t rows, bins; /* of a full tile */
    size_t across, count;
    size_t slots, slot_bytes;
} tiling;

/* Below the smallest tile, another launch costs more than the overlap gains. */
static tiling tiling_of(const prt_context *ctx, const delivery *d) {
    const size_t smallest = (size_t)512 << 10, staging = ctx->gpu.staging_bytes;
    size_t bin_bytes = element_size(&d->output) * (d->output.h_cross ? 2 : 1);
    size_t total = d->whole.rows * d->whole.bins * bin_bytes;
    tiling g = {.slots = ctx->config.n_streams > 0
                             ? at_most(at_least(at_most(total, staging) / smallest, 1), ring_slots)
                             : 1};
    g.slot_bytes = staging / g.slots / 256 * 256;
    size_t tile_bins = at_most(g.slot_bytes / bin_bytes,
                               steps_of(d->whole.rows * d->whole.bins, g.slots * 16) * 16);
    g.bins = at_most(d->whole.bins, tile_bins);
    g.rows = at_most(tile_bins / g.bins, d->whole.rows);
    g.across = steps_of(d->whole.bins, g.bins);
    g.count = g.across * steps_of(d->whole.rows, g.rows);
    return g;
}

static tile tile_at(const tiling *g, tile whole, size_t index) {
    size_t row = index / g->across * g->rows, bin = index % g->across * g->bins;
    return (tile){row, at_most(whole.rows - row, g->rows), whole.bin + bin,
                  at_most(whole.bins - bin, g->bins)};
}

static prt_output slot_for(const prt_context *ctx, const delivery *d, const tiling *g,
                           size_t index) {
    prt_output slot = d->output;
    slot.stride = tile_at(g, d->whole, index).bins;
    slot.h_plus = ctx->gpu.staging + index % g->slots * g->slot_bytes;
    slot.h_cross = slot.h_cross ? (char *)slot.h_plus + g->slot_bytes / 2 : NULL;
    return slot;
}

/* A result that outgrows the L2 cache is copied past it, in pieces long enough to be worth a fence.
 */
static void copy_rows(const prt_context *ctx, const delivery *d, tile t, void *to,
                      const void *from) {
    const size_t cache_bytes = (size_t)1 << 20, element = element_size(&d->output);
    size_t run = d->output.stride == t.bins ? t.rows : 1, bytes = run * t.bins * element;
    bool streaming = d->whole.rows * d->whole.bins * element > cache_bytes && bytes >= 16384;
    for (size_t row = 0; row < t.rows; row += run) {
        char *row_to = (char *)to + row * d->output.stride * element;
        const char *row_from = (const char *)from + row * t.bins * element;
        if (streaming)
            ctx->kernels->copy(row_to, row_from, bytes);
        else
            memcpy(row_to, row_from, bytes);
    }
}

static prt_status deliver_staged(prt_context *ctx, const delivery *d, gpu_queue *queue) {
    tiling g = tiling_of(ctx, d);
    for (size_t launched = 0, copied = 0; copied < g.count; copied++) {
        for (; launched < at_most(copied + g.slots, g.count); launched++) {
            prt_output slot = slot_for(ctx, d, &g, launched);
            TRY(launch_tile(ctx, d, tile_at(&g, d->whole, launched), &slot));
            if (g.slots > 1)
                CUDA_TRY(ctx, cudaEventRecord(ctx->gpu.slot_filled[launched % g.slots], d->stream));
        }
        TRY(g.slots > 1 ? prt_cuda_wait_event(ctx, ctx->gpu.slot_filled[copied % g.slots])
                        : prt_cuda_finish_stream(ctx, queue));
        tile t = tile_at(&g, d->whole, copied);
        prt_output from = slot_for(ctx, d, &g, copied), to = output_from(&d->output, t.row, t.bin);
        copy_rows(ctx, d, t, to.h_plus, from.h_plus);
        if (to.h_cross)
            copy_rows(ctx, d, t, to.h_cross, from.h_cross);
    }
    return PRT_OK;
}

static prt_status deliver(prt_context *ctx, const delivery *d, gpu_queue *queue) {
    return d->job->pinned ? launch_tile(ctx, d, d->whole, &d->output)
                          : deliver_staged(ctx, d, queue);
}

/* Waits for a pinned job, or holds its queue for the caller to collect. */
static prt_status finish(prt_context *ctx, const job *j, gpu_queue *queue, gpu_queue **started) {
    if (!j->pinned)
        return PRT_OK;
    if (!started)
        return prt_cuda_finish_stream(ctx, queue);
    TRY(prt_cuda_mark_pending(ctx, queue, queue->stream));
    queue->held = true;
    *started = queue;
    return PRT_OK;
}

/* Takes a queue's memory and its `done` event, after whatever still uses them. */
static prt_status claim_queue(prt_context *ctx, const job *j, bool may_wait, gpu_queue **claimed) {
    bool idle = false;
    gpu_queue *queue = *claimed = prt_cuda_pick_queue(&ctx->gpu, &idle);
    if (!idle && !may_wait && j->pinned)
        return prt_fail(&ctx->error, PRT_BUSY,
                        "calls on the caller's streams still use every free queue: call "
                        "prt_synchronize, or raise n_streams");
    if (!idle)
        TRY(prt_cuda_wait_event(ctx, queue->done));
    if (queue->captured)
        CUDA_TRY(ctx, cudaStreamWaitEvent(queue->stream, queue->done, 0));
    return PRT_OK;
}

prt_status prt_cuda_run_single(prt_context *ctx, const job *j, const prt_prepared *prepared,
                               gpu_queue **started) {
    size_t n = ctx->grid.tables.n;
    gpu_queue *queue = NULL;
    if (started)
        TRY(claim_queue(ctx, j, false, &queue));
    else /* only its stream is needed */
        queue = prt_cuda_pick_queue(&ctx->gpu, NULL);
    delivery d = {j, prepared, true, queue->stream, j->output, {0, 1, 0, n}};
    if (!j->pinned) { /* the CPU writes zeros sooner than it copies them */
        bin_range band = prt_band_bins(&ctx->grid, prepared);
        zero_bins(&j->output, 0, band.begin);
        zero_bins(&j->output, band.end, n);
        d.whole = (tile){0, 1, band.begin, band.end - band.begin};
    }
    if (d.whole.bins > 0)
        TRY(deliver(ctx, &d, queue));
    return finish(ctx, j, queue, started);
}

prt_status prt_cuda_run_batch(prt_context *ctx, job *j, gpu_queue **started) {
    gpu_queue *queue = NULL;
    TRY(claim_queue(ctx, j, !started, &queue));
    j->gpu_statuses = queue->statuses;
    for (size_t row = 0, rows = 0; row < j->count; row += rows) {
        prepare_arguments run = {.prepared = queue->prepared, .statuses = queue->statuses + row};
        TRY(prt_cuda_prepare_run(ctx, j, row, j->sources_on_device ? NULL : queue->sources,
                                 j->pinned, &run, queue->stream));
        rows = run.count;
        delivery d = {j,
                      queue->prepared,
                      false,
                      queue->stream,
                      output_from(&j->output, row, 0),
                      {0, rows, 0, ctx->grid.tables.n}};
        TRY(deliver(ctx, &d, queue));
    }
    if (!j->sources_on_device)
        j->sources = queue->sources; /* the caller's may be gone when the job is collected */
    return finish(ctx, j, queue, started);
}
