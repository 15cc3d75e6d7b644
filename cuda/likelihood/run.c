/* Runs likelihoods on the GPU, in runs of points that take turns in the slots. */
#include "../backend.h"
#include "analysis/likelihood/state.h"
#include "kernels.h"

/* With the arguments `a`, on the stream of `slot`. */
#define LAUNCH(kernel, blocks, threads, shared_bytes)                                              \
    CUDA_TRY(ctx,                                                                                  \
             cudaLaunchKernel(kernel, ((dim3){(unsigned)(blocks), 1, 1}), ((dim3){threads, 1, 1}), \
                              &(void *){&a}, shared_bytes, slot->stream))

/* From this many chunks, a thread would take longer to add them than another kernel does. */
static const size_t many_chunks = 16;

/* The warm-up does not reach every kernel, and the first launch of each touches new pages. */
static prt_status try_kernels(prt_context *ctx, const likelihood_slot *slot) {
    likelihood_arguments a = {0};
    struct cudaFuncAttributes attributes;
    CUDA_TRY(ctx, cudaFuncGetAttributes(&attributes, prt_conclude_kernel(true)));
    for (size_t i = 0; prt_nth_sum_kernel(i); i++)
        LAUNCH(prt_nth_sum_kernel(i), 1, sum_threads, 0);
    LAUNCH(prt_gather_kernel(), 1, gather_threads, 0);
    return PRT_OK;
}

static prt_status open_slots(prt_context *ctx, likelihood_state *s) {
    for (likelihood_slot *slot = s->slots; slot < s->slots + likelihood_slots; slot++) {
        CUDA_TRY(ctx, cudaStreamCreateWithFlags(&slot->stream, cudaStreamNonBlocking));
        CUDA_TRY(ctx, cudaEventCreateWithFlags(&slot->done, cudaEventDisableTiming));
        CUDA_TRY(ctx, cudaMemsetAsync(slot->prepared, 0, sizeof *slot->prepared, slot->stream));
        CUDA_TRY(ctx, cudaMemcpyAsync(slot->points, slot->staged_points,
                                      s->slot_points * sizeof *slot->points, cudaMemcpyHostToDevice,
                                      slot->stream));
        if (slot == s->slots)
            TRY(try_kernels(ctx, slot));
        TRY(prt_cuda_run_lap(ctx, prt_project_kernel(), &(likelihood_arguments){0}, slot->stream));
        CUDA_TRY(ctx, cudaEventRecord(slot->done, slot->stream));
        TRY(prt_cuda_wait_event(ctx, slot->done));
    }
    return PRT_OK;
}

static prt_status close_slots(likelihood_state *s) {
    for (likelihood_slot *slot = s->slots; slot < s->slots + likelihood_slots; slot++) {
        if (slot->stream) {
            (void)cudaStreamSynchronize(slot->stream);
            (void)cudaStreamDestroy(slot->stream);
        }
        if (slot->done)
            (void)cudaEventDestroy(slot->done);
    }
    return PRT_OK;
}

static prt_status copy_and_wait(prt_context *ctx, void *device, const void *host, size_t bytes) {
    const likelihood_state *s = ctx->parts[likelihood_part].state;
    CUDA_TRY(ctx, cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, s->slots->stream));
    CUDA_TRY(ctx, cudaEventRecord(s->slots->done, s->slots->stream));
    return prt_cuda_wait_event(ctx, s->slots->done);
}

static prt_status stage(prt_context *ctx, const likelihood_slot *slot, void *device, void *pinned,
                        const void *given, size_t bytes) {
    prt_cuda_stage(ctx, pinned, given, bytes);
    CUDA_TRY(ctx, cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, slot->stream));
    return PRT_OK;
}

static likelihood_arguments arguments_for(const likelihood_job *j, const likelihood_slot *slot,
                                          const point_batch *run) {
    const likelihood_store *store = &j->state->device;
    likelihood_arguments a = {j->data,
                              {slot->points, run->calibration ? slot->calibration : NULL,
                               run->count, slot->log_ratios, run->overlaps ? slot->overlaps : NULL,
                               slot->statuses},
                              slot->sources,
                              slot->seen,
                              slot->prepared,
                              slot->source_statuses,
                              slot->partial_sums,
                              slot->series};
    a.data.tables = store->tables;
    a.data.weights = store->weights;
    a.data.sets = store->sets;
    a.data.marginal.values = store->distance_values;
    return a;
}

static prt_status start_run(prt_context *ctx, const likelihood_job *j, const likelihood_slot *slot,
                            const point_batch *run) {
    likelihood_arguments a = arguments_for(j, slot, run);
    size_t count = run->count, detectors = a.data.network.n_detectors;
    size_t spline_nodes = run->calibration ? a.data.network.calibration_nodes : 0;
    bool over_time = a.data.marginal.time;
    TRY(stage(ctx, slot, slot->points, slot->staged_points, run->points,
              count * sizeof(prt_point)));
    if (spline_nodes)
        TRY(stage(ctx, slot, slot->calibration, slot->staged_calibration, run->calibration,
                  count * calibration_values(&a.data) * sizeof(double)));
    if (over_time)
        CUDA_TRY(ctx,
                 cudaMemsetAsync(slot->series, 0, count * 2 * a.data.series.plane * sizeof(double),
                                 slot->stream));

    LAUNCH(prt_project_kernel(), steps_of(count, point_threads), point_threads, 0);
    TRY(prt_cuda_prepare(ctx, &(job){.recipe = j->recipe},
                         (prepare_arguments){.sources = slot->sources,
                                             .count = count,
                                             .prepared = slot->prepared,
                                             .statuses = slot->source_statuses},
                         slot->stream));
    size_t pieces = spline_nodes ? sum_warps * detectors * (spline_nodes - 1) : 0;
    LAUNCH(prt_sum_kernel(j->recipe.model, a.data.how, detectors, spline_nodes > 0),
           steps_of(count * a.data.chunks, sum_warps), sum_threads, pieces * sizeof(spline_piece));
    if (a.data.chunks >= many_chunks) {
        LAUNCH(prt_gather_kernel(), count * detectors, gather_threads, 0);
        a.data.chunks = 1;
    }
    if (over_time)
        LAUNCH(prt_conclude_kernel(true), count, series_threads, 0);
    else
        LAUNCH(prt_conclude_kernel(false), steps_of(count, point_threads), point_threads, 0);
    CUDA_TRY(ctx, cudaEventRecord(slot->done, slot->stream));
    return PRT_OK;
}

/* Hands over the results, and gives the index in the run of the first failure, or its count. */
static size_t hand_over(const likelihood_slot *slot, const point_batch *run, size_t detectors) {
    memcpy(run->log_ratios, slot->log_ratios, run->count * sizeof(double));
    if (run->overlaps)
        memcpy(run->overlaps, slot->overlaps, run->count * detectors * sizeof(prt_overlap));
    if (run->statuses)
        memcpy(run->statuses, slot->statuses, run->count * sizeof(prt_status));
    size_t i = 0;
    while (i < run->count && slot->statuses[i] == PRT_OK)
        i++;
    return i;
}

/* As many as a slot holds; but a large batch is cut finer, since nothing overlaps the first copy.
 */
static size_t points_per_run(const likelihood_job *j) {
    const likelihood_state *s = j->state;
    size_t most = at_most(s->slot_points, s->slot_chunks / j->data.chunks);
    if (j->data.marginal.time)
        most = at_most(most, s->slot_series);
    return at_most(most, at_least(j->batch.count / 8, 2048));
}

static prt_status run_all(prt_context *ctx, const likelihood_job *j, size_t *first_failed) {
    size_t count = j->batch.count, step = points_per_run(j), runs = steps_of(count, step);
    *first_failed = count;
    for (size_t r = 0; r < runs + likelihood_slots; r++) {
        const likelihood_slot *slot = &j->state->slots[r % likelihood_slots];
        if (r >= likelihood_slots) {
            size_t first = (r - likelihood_slots) * step;
            point_batch done = batch_from(j, first, at_most(count - first, step));
            TRY(prt_cuda_wait_event(ctx, slot->done));
            size_t failed = hand_over(slot, &done, j->data.network.n_detectors);
            if (failed < done.count)
                *first_failed = at_most(*first_failed, first + failed);
        }
        if (r < runs) {
            point_batch next = batch_from(j, r * step, at_most(count - r * step, step));
            TRY(start_run(ctx, j, slot, &next));
        }
    }
    return PRT_OK;
}

static prt_status start(prt_context *ctx, likelihood_state *s) {
    RETURN_ON_DEVICE(open_slots(ctx, s));
}

static prt_status stop(prt_context *ctx, likelihood_state *s) { RETURN_ON_DEVICE(close_slots(s)); }

static prt_status upload(prt_context *ctx, void *device, const void *host, size_t bytes) {
    RETURN_ON_DEVICE(copy_and_wait(ctx, device, host, bytes));
}

static prt_status run(prt_context *ctx, const likelihood_job *j, size_t *first_failed) {
    RETURN_ON_DEVICE(run_all(ctx, j, first_failed));
}

const likelihood_gpu *prt_likelihood_gpu(void) {
    static const likelihood_gpu gpu = {start, stop, upload, run};
    return &gpu;
}
