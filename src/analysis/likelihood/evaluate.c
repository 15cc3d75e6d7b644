/* The calls that evaluate points. */
#include "checks.h"
#include "core/models.h"
#include "state.h"

/* Shapes the series so that its rows are about as many as the samples wanted, and none is long. */
static prt_status plan_series(prt_message *why, const likelihood_state *s, likelihood_data *data) {
    if (s->grid_bins == 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "time is marginalised on the full grid only: call prt_load_grid");
    TRY(prt_check_room(why, s->grid_bins, "bins", "max_time_bins", s->room.max_time_bins));
    series_shape *shape = &data->series;
    shape->length = s->grid_bins - 1;
    if (shape->length % widest_vector != 0)
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "n is %zu: to marginalise time, n - 1 must be a multiple of 8",
                        s->grid_bins);
    double duration_s = 1 / data->rules.spacing.delta_f_hz;
    double range_s = data->marginal.time_range_s[1] - data->marginal.time_range_s[0];
    shape->step_s = duration_s / (double)shape->length;
    if (range_s < shape->step_s || range_s > duration_s)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "time_range_s spans %g s: it must span from one sample (%g s) to the "
                        "length of the data (%g s)",
                        range_s, shape->step_s, duration_s);
    shape->plane = series_plane(s->grid_bins);
    shape->rows = 1;
    shape->columns = shape->length;
    while (shape->columns % (2 * (size_t)widest_vector) == 0
           && ((double)shape->rows * shape->step_s < range_s || shape->columns > 512)) {
        shape->rows *= 2;
        shape->columns /= 2;
    }
    data->how = into_series;
    return PRT_OK;
}

static prt_status begin_job(prt_context *ctx, likelihood_job *j, prt_model model,
                            point_batch batch) {
    TRY(prt_enter_likelihood(ctx, &j->state));
    prt_message *why = &ctx->error;
    TRY(prt_check_model(model, why));
    j->data = j->state->data;
    if (j->data.n_sets == 0)
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "there are no data yet: call prt_load_grid or another load");
    TRY(prt_check_room(why, batch.count, "points", "max_batch", ctx->config.max_batch));
    if (batch.count > 0 && !(batch.points && batch.log_ratios))
        return prt_fail(why, PRT_ERROR_ARGUMENT, "the point or its log likelihood ratio is NULL");
    if (batch.calibration && j->data.network.calibration_nodes == 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "calibration must be NULL: the network has no calibration_nodes");
    j->batch = batch;
    j->recipe = (recipe){.model = model,
                         .traits = prt_model_row(model)->traits,
                         .grid = j->data.rules,
                         .scale = 1,
                         .loudest = DBL_MAX,
                         .tables = ctx->model_tables};
    return j->data.marginal.time ? plan_series(why, j->state, &j->data) : PRT_OK;
}

static bool suits_gpu(const prt_context *ctx, const likelihood_job *j) {
    size_t work = times(j->batch.count, j->state->nodes + PRT_SETUP_WORK);
    return ctx->gpu_backend
           && (ctx->config.backend == PRT_BACKEND_CUDA
               || work / (size_t)ctx->config.n_threads >= j->state->room.gpu_work);
}

/* The back ends keep only statuses, so the first point that failed is tried again for its message,
 * which goes to `reason`. */
static prt_status run(prt_context *ctx, const likelihood_job *j, size_t *failed,
                      prt_message *reason) {
    ctx->last_backend = suits_gpu(ctx, j) ? PRT_BACKEND_CUDA : PRT_BACKEND_CPU;
    if (ctx->last_backend == PRT_BACKEND_CUDA)
        TRY(prt_likelihood_gpu()->run(ctx, j, failed));
    else
        *failed = prt_cpu_likelihoods(ctx, j);
    if (*failed < j->batch.count) {
        prt_fail(reason, PRT_OK, "it lies within rounding of a limit");
        prt_report(reason, prt_cpu_likelihood_fault(ctx, j, *failed), j->recipe.model,
                   &j->batch.points[*failed].source);
    }
    return PRT_OK;
}

prt_status prt_log_likelihood(prt_context *ctx, prt_model model, const prt_point *point,
                              const double *calibration, double *log_ratio, prt_overlap *overlaps) {
    likelihood_job j;
    prt_status status = PRT_OK;
    size_t failed = 0;
    TRY(begin_job(ctx, &j, model,
                  (point_batch){point, calibration, 1, log_ratio, overlaps, &status}));
    TRY(run(ctx, &j, &failed, &ctx->error));
    return status;
}

prt_status prt_log_likelihood_batch(prt_context *ctx, prt_model model, const prt_point *points,
                                    size_t count, const double *calibration, double *log_ratios,
                                    prt_overlap *overlaps, prt_status *statuses) {
    likelihood_job j;
    prt_message reason;
    size_t failed = 0;
    TRY(begin_job(ctx, &j, model,
                  (point_batch){points, calibration, count, log_ratios, overlaps, statuses}));
    TRY(run(ctx, &j, &failed, &reason));
    if (failed == count)
        return PRT_OK;
    return prt_fail(&ctx->error, PRT_SOME_FAILED, "point %zu: %s", failed, reason.text);
}
