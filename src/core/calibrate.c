/* Measures where the GPU overtakes the CPU. */
#include "choice.h"
#include "message.h"
#include "os.h"

typedef struct {
    prt_context *ctx;
    prt_model model;
    bool batch;
    prt_output output;
    size_t capacity; /* of each of the output's arrays, in bins */
} trial;

/* Beyond this both sides' times are proportional to the work. */
static const size_t largest_trial = (size_t)1 << 20;

/* This source spends part of its band in each region of a model. The grid ends where it does. */
static const prt_source typical = {
    .mass1_msun = 17, .mass2_msun = 13, .distance_mpc = 400, .inclination = 0.5};
static const double band_start = 0.02; /* as a fraction of the end frequency */

/* The least of a few calls' times. */
static prt_status time_side(const trial *t, bool on_gpu, double *seconds) {
    t->ctx->thresholds[t->model] = prt_constant_thresholds(on_gpu ? 0 : SIZE_MAX);
    *seconds = 1e9;
    double began = prt_os_seconds();
    for (int call = 0; call < 3 || (call < 30 && prt_os_seconds() - began < 1e-3); call++) {
        double start = prt_os_seconds();
        TRY(t->batch ? prt_waveform_batch(t->ctx, t->model, &typical, 1, &t->output, NULL)
                     : prt_waveform_into(t->ctx, t->model, &typical, &t->output));
        double elapsed = prt_os_seconds() - start;
        *seconds = elapsed < *seconds ? elapsed : *seconds;
    }
    return PRT_OK;
}

/* How much longer the GPU takes than the CPU on n bins. */
static prt_status gpu_lag(const trial *t, size_t n, double *lag) {
    double cpu = 0, gpu = 0;
    double end_hz = 0;
    TRY(prt_end_frequency(t->model, &typical, &end_hz, &t->ctx->error));
    TRY(prt_set_uniform_grid(t->ctx,
                             &(prt_uniform_grid){end_hz / (double)n, band_start * end_hz, 0}, n));
    TRY(time_side(t, false, &cpu));
    TRY(time_side(t, true, &gpu));
    *lag = gpu - cpu;
    return PRT_OK;
}

/* Halves the size until the CPU wins, and interpolates. If the CPU wins at the largest size, the
 * line through the two largest is followed outwards. */
static prt_status find_crossing(const trial *t, size_t *threshold) {
    size_t n = at_most(at_most(t->capacity, t->ctx->config.max_frequencies), largest_trial);
    if (n < 256)
        return PRT_OK;
    double lag = 0, lag_at_half = 0;
    TRY(gpu_lag(t, n, &lag));
    TRY(gpu_lag(t, n / 2, &lag_at_half));
    while (lag_at_half < 0 && n >= 256) {
        n /= 2;
        lag = lag_at_half;
        TRY(gpu_lag(t, n / 2, &lag_at_half));
    }
    double crossing = 0.5 * (double)n * (1 + lag_at_half / (lag_at_half - lag));
    if (lag_at_half < 0)
        *threshold = 0;
    else if (lag < lag_at_half && crossing < (double)longest_grid)
        *threshold = (size_t)(crossing * (1 - band_start));
    else
        *threshold = SIZE_MAX;
    return PRT_OK;
}

static prt_status calibrate_model(prt_context *ctx, prt_model model, prt_region scratch,
                                  prt_thresholds *found) {
    const size_t bin_bytes = 2 * sizeof(double), scratch_bins = scratch.bytes / (2 * bin_bytes);
    trial pinned = {ctx,
                    model,
                    false,
                    {.h_plus = ctx->buffers, .h_cross = ctx->buffers + ctx->buffer_bytes},
                    ctx->buffer_bytes / bin_bytes};
    trial ordinary = {
        ctx,
        model,
        false,
        {.h_plus = scratch.start, .h_cross = (char *)scratch.start + scratch_bins * bin_bytes},
        scratch_bins};
    TRY(find_crossing(&pinned, &found->pinned));
    TRY(find_crossing(&ordinary, &found->ordinary));
    pinned.batch = ordinary.batch = true;
    TRY(find_crossing(&pinned, &found->batch_pinned));
    return find_crossing(&ordinary, &found->batch_ordinary);
}

prt_status prt_calibrate(prt_context *ctx, prt_region scratch) {
    TRY(prt_require_gpu(ctx));
    FAIL_IF_NULL(&ctx->error, scratch.start);
    if (ctx->config.backend != PRT_BACKEND_AUTO)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "only a context with PRT_BACKEND_AUTO has thresholds to calibrate");
    prt_status status = PRT_OK;
    for (prt_model model = 0; model < PRT_MODEL_COUNT && status == PRT_OK; model++) {
        prt_thresholds found = ctx->thresholds[model];
        status = calibrate_model(ctx, model, scratch, &found);
        ctx->thresholds[model] = found;
    }
    prt_clear_grid(ctx);
    return status;
}
