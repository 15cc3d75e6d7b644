/* The shape of each launch. */
#include "backend.h"
#include "os.h"

static prt_status launch(prt_context *ctx, const void *kernel, dim3 blocks, size_t threads,
                         void *arguments, cudaStream_t stream) {
    CUDA_TRY(ctx, cudaLaunchKernel(kernel, blocks, (dim3){(unsigned)threads, 1, 1}, &arguments, 0,
                                   stream));
    return PRT_OK;
}

static dim3 blocks_over(size_t columns, size_t threads, size_t rows) {
    return (dim3){(unsigned)steps_of(columns, threads), (unsigned)rows, 1};
}

/* The driver faults in a stream's ring of about a thousand launch records as it first goes round.
 * Under a profiler or a sanitizer every launch is slow: nothing is punctual then, and a whole lap
 * would take minutes. */
prt_status prt_cuda_run_lap(prt_context *ctx, const void *kernel, void *arguments,
                            cudaStream_t stream) {
    const int launches_in_a_lap = 1200, most_slow_in_a_row = 8;
    const double slow_s = 1e-4;
    for (int i = 0, slow = 0; i < launches_in_a_lap && slow < most_slow_in_a_row; i++) {
        double start = prt_os_seconds();
        TRY(launch(ctx, kernel, (dim3){1, 1, 1}, 1, arguments, stream));
        slow = prt_os_seconds() - start > slow_s ? slow + 1 : 0;
    }
    return PRT_OK;
}

prt_status prt_cuda_tabulate(prt_context *ctx) {
    gpu_queue *queue = prt_cuda_pick_queue(&ctx->gpu, NULL);
    tabulate_arguments arguments = {ctx->grid.tables.f_hz, ctx->gpu.tables};
    TRY(launch(ctx, prt_tabulate_kernel(), blocks_over(arguments.tables.n, tabulate_threads, 1),
               tabulate_threads, &arguments, queue->stream));
    return prt_cuda_finish_stream(ctx, queue);
}

/* The GPU reads from memory far sooner than from the CPU's cache. */
void prt_cuda_stage(const prt_context *ctx, void *pinned, const void *given, size_t bytes) {
    const size_t worth_a_fence = 16384;
    if (bytes >= worth_a_fence)
        ctx->kernels->copy(pinned, given, bytes);
    else
        memcpy(pinned, given, bytes);
}

/* Sources that the CPU must copy go in growing runs, so that the GPU works during all but the first
 * copy. */
prt_status prt_cuda_prepare_run(prt_context *ctx, const job *j, size_t row, prt_source *copies,
                                bool ahead, prepare_arguments *to, cudaStream_t stream) {
    const size_t first_run = 1024;
    to->sources = j->sources + row;
    to->count = at_most(j->count - row, ctx->gpu.prepared_capacity);
    if (copies && ahead)
        to->count = at_most(to->count, first_run + 3 * row);
    if (copies) {
        prt_cuda_stage(ctx, copies + row, to->sources, to->count * sizeof *copies);
        to->sources = copies + row;
    }
    return prt_cuda_prepare(ctx, j, *to, stream);
}

prt_status prt_cuda_prepare(prt_context *ctx, const job *j, prepare_arguments run,
                            cudaStream_t stream) {
    run.common = j->recipe;
    run.common.tables = ctx->gpu.model_tables;
    return launch(ctx, prt_prepare_kernel(j->recipe.model),
                  blocks_over(run.count, prepare_threads, 1), prepare_threads, &run, stream);
}

prt_status prt_cuda_store_single(prt_context *ctx, const job *j, const prt_prepared *on_host,
                                 tile t, const prt_output *output, cudaStream_t stream) {
    const size_t threads = 128;
    single_arguments arguments = {*on_host, {ctx->gpu.tables, t.bin, t.bins, *output}};
    return launch(ctx, prt_single_kernel(j->recipe.model), blocks_over(t.bins, threads, 1), threads,
                  &arguments, stream);
}

/* See batch_arguments. Short rows, or few, would leave more threads idle than whole lines repay. */
static size_t period_for(tile t, const prt_output *output) {
    const size_t line_bins = 8;
    bool aligned =
        ((uintptr_t)output->h_plus / element_size(output) | output->stride) % line_bins == 0;
    return aligned || t.bins < 512 || t.rows < 16 * line_bins ? 1 : line_bins;
}

prt_status prt_cuda_store_batch(prt_context *ctx, const job *j, const prt_prepared *on_device,
                                tile t, const prt_output *output, cudaStream_t stream) {
    const size_t period = period_for(t, output), columns = t.bins + period - 1;
    /* Equal blocks of whole warps, so that a short row leaves no warp idle. */
    const size_t warp = 32, blocks_to_fill = 16 * (size_t)ctx->gpu.multiprocessors;
    size_t per_row = steps_of(columns, most_store_threads),
           threads = warp * steps_of(columns, per_row * warp);
    size_t rows_per_block = at_least(at_most(t.rows * per_row / blocks_to_fill,
                                             most_rows_per_block * threads / most_store_threads),
                                     1);
    batch_arguments arguments = {on_device + t.row,
                                 (unsigned)t.rows,
                                 (unsigned)rows_per_block,
                                 (unsigned)period,
                                 {ctx->gpu.tables, t.bin, t.bins, *output}};
    return launch(ctx, prt_batch_kernel(j->recipe.model),
                  blocks_over(columns, threads, period * steps_of(t.rows, period * rows_per_block)),
                  threads, &arguments, stream);
}
