/* Runs jobs on the CPU, shared among its threads. How a job is cut up never changes a result. */
#include "band.h"
#include "context.h"
#include "message.h"
#include "models.h"

/* Bins in one step: their tables stay in the L2 cache while a group of sources passes over them. */
enum { step_bins = 2048 };

/* An output larger than this would only evict the tables from the cache. Short rows are not
 * streamed, since their ends are partial cache lines. */
static const size_t streaming_bytes = (size_t)16 << 20;

void prt_prepare_sources(const prt_context *ctx, const recipe *r, const prt_source *sources,
                         size_t count, const own_angles *own, prt_prepared *prepared,
                         fault *faults) {
    prt_source admitted[widest_vector];
    flat_outline outlines[widest_vector];
    for (size_t i = 0; i < count; i++) {
        admitted[i] = sources[i];
        faults[i] = admit_source(&admitted[i], r);
    }
    /* A refused source goes through its lane too, and the result is ignored. */
    for (size_t i = 0, lanes = ctx->kernels->lanes; i < count; i += lanes)
        ctx->kernels->prepare(r, admitted + i, at_most(count - i, lanes), own, prepared + i,
                              outlines + i);
    for (size_t i = 0; i < count; i++) {
        outline o = {outlines[i].cutoff_hz, outlines[i].end_hz, outlines[i].loudness};
        if (faults[i].status == PRT_OK)
            faults[i] = set_band(&prepared[i], &o, r);
        else
            empty_band(&prepared[i]);
    }
}

void prt_explain_source(const prt_context *ctx, const recipe *r, const prt_source *source,
                        prt_message *reason) {
    prt_prepared prepared;
    fault f;
    *reason = (prt_message){"it lies within rounding of one of the model's limits"};
    prt_prepare_sources(ctx, r, source, 1, NULL, &prepared, &f);
    prt_report(reason, f, r->model, source);
}

void prt_store_bins(const prt_context *ctx, prt_model model, const prt_prepared *prepared,
                    bin_range band, const prt_output *row, bin_range bins, bool streaming) {
    size_t begin = at_most(at_least(band.begin, bins.begin), bins.end);
    size_t end = at_least(at_most(band.end, bins.end), begin);
    zero_bins(row, bins.begin, begin);
    if (begin < end)
        ctx->kernels->store(model, prepared, &ctx->grid.tables, begin, end,
                            &(strain_row){row->h_plus, row->h_cross, row->precision, streaming});
    zero_bins(row, end, bins.end);
}

typedef struct {
    const prt_context *ctx;
    const job *job;
    const prt_prepared *prepared; /* a single waveform's */
    bool streaming;
    size_t task_rows, task_bins, tasks_per_row;
    atomic_size_t first_failed;
} plan;

static void store_bins(const plan *p, const prt_prepared *prepared, bin_range band, size_t row,
                       bin_range bins) {
    prt_output out = output_from(&p->job->output, row, 0);
    prt_store_bins(p->ctx, p->job->recipe.model, prepared, band, &out, bins, p->streaming);
}

static bin_range bins_of_task(const plan *p, size_t task) {
    size_t begin = task % p->tasks_per_row * p->task_bins;
    return (bin_range){begin, at_most(begin + p->task_bins, p->ctx->grid.tables.n)};
}

static void single_task(void *argument, size_t task) {
    const plan *p = argument;
    store_bins(p, p->prepared, prt_band_bins(&p->ctx->grid, p->prepared), 0, bins_of_task(p, task));
}

static void record_statuses(plan *p, size_t row, size_t rows, const fault *faults) {
    for (size_t i = 0; i < rows; i++) {
        if (p->job->statuses)
            p->job->statuses[row + i] = faults[i].status;
        if (faults[i].status != PRT_OK)
            lower_to(&p->first_failed, row + i);
    }
}

static void run_group(plan *p, size_t row, size_t rows, bin_range bins) {
    prt_prepared prepared[widest_vector];
    fault faults[widest_vector];
    bin_range bands[widest_vector];
    prt_prepare_sources(p->ctx, &p->job->recipe, p->job->sources + row, rows, NULL, prepared,
                        faults);
    if (bins.begin == 0)
        record_statuses(p, row, rows, faults);
    for (size_t i = 0; i < rows; i++)
        bands[i] = prt_band_bins(&p->ctx->grid, &prepared[i]);
    for (size_t at = bins.begin; at < bins.end; at += step_bins)
        for (size_t i = 0; i < rows; i++)
            store_bins(p, &prepared[i], bands[i], row + i,
                       (bin_range){at, at_most(at + step_bins, bins.end)});
}

static void batch_task(void *argument, size_t task) {
    plan *p = argument;
    size_t first = task / p->tasks_per_row * p->task_rows,
           end = at_most(first + p->task_rows, p->job->count);
    for (size_t row = first; row < end; row += widest_vector)
        run_group(p, row, at_most(end - row, widest_vector), bins_of_task(p, task));
}

/* Aims at many tasks per thread, for balance, but at none too small to be worth handing over. */
static size_t run(prt_context *ctx, const job *j, const prt_prepared *prepared,
                  task_function *function) {
    size_t n = ctx->grid.tables.n, threads = (size_t)ctx->config.n_threads;
    size_t bytes = j->count * n * element_size(&j->output) * (j->output.h_cross ? 2 : 1);
    plan p = {ctx,      j, prepared, bytes > streaming_bytes && n >= step_bins / 2,
              j->count, n, 1,        j->count};
    if (threads == 1) {
        function(&p, 0);
        return p.first_failed;
    }
    size_t group = at_most(j->count, widest_vector), row_work = n + PRT_SETUP_WORK;
    size_t task_work = at_least(j->count * row_work / (32 * threads), group * step_bins / 2);
    p.task_rows = group * at_least(task_work / (group * row_work), 1);
    p.task_bins = at_most(steps_of(task_work / group, widest_vector) * widest_vector, n);
    p.tasks_per_row = steps_of(n, p.task_bins);
    prt_pool_run(&ctx->pool, function, &p, steps_of(j->count, p.task_rows) * p.tasks_per_row);
    return p.first_failed;
}

void prt_cpu_run_single(prt_context *ctx, const job *j, const prt_prepared *prepared) {
    run(ctx, j, prepared, single_task);
}

size_t prt_cpu_run_batch(prt_context *ctx, const job *j) { return run(ctx, j, NULL, batch_task); }
