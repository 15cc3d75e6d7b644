/* Runs likelihoods on the CPU. Threads share out the points, or the chunks of a few long ones. */
#include "marginal.h"
#include "project.h"
#include "series.h"
#include "state.h"

/* Keeps a large array off the stack while other deep calls run: init touches only so much of it. */
#define OWN_FRAME __attribute__((noinline))

typedef struct {
    prt_context *ctx;
    const likelihood_job *job;
    size_t group;        /* the points that are prepared together */
    bool sharing_chunks; /* if so, only the caller's thread takes points */
    atomic_size_t next, first_failed;
} plan;

typedef struct {
    const likelihood_state *state;
    const ready_point *point;
} shared_point;

static void chunk_task(void *argument, size_t chunk) {
    const shared_point *shared = argument;
    const likelihood_state *s = shared->state;
    s->loops->sum(shared->point, chunk, s->partial_sums + chunk * PRT_MAX_DETECTORS);
}

static void sum_chunks(const plan *p, const ready_point *point, prt_overlap *overlaps) {
    const likelihood_state *s = p->job->state;
    if (p->sharing_chunks)
        prt_pool_run(&p->ctx->pool, chunk_task, &(shared_point){s, point}, point->data->chunks);
    for (size_t chunk = 0; chunk < point->data->chunks; chunk++) {
        prt_overlap own[PRT_MAX_DETECTORS];
        const prt_overlap *part = own;
        if (p->sharing_chunks)
            part = s->partial_sums + chunk * PRT_MAX_DETECTORS;
        else
            s->loops->sum(point, chunk, own);
        for (size_t d = 0; d < point->data->network.n_detectors; d++)
            add_overlap(&overlaps[d], &part[d]);
    }
}

enum { samples_at_once = 256 };

/* Adds the loudest sample first, after which most of the others need not be evaluated. */
OWN_FRAME static exp_sum add_samples(exp_sum total, const likelihood_loops *loops,
                                     const ready_point *point, sample_range samples, double h_h) {
    const likelihood_data *data = point->data;
    complex_real h_d[samples_at_once];
    double ceiling[samples_at_once];
    size_t loudest = 0;
    for (size_t i = 0; i < samples.count; i++) {
        double z[2];
        loops->sample(point->series, &data->series, (samples.first + i) % data->series.length, z);
        h_d[i] = complex_of(z[0], z[1]);
        ceiling[i] = log_ratio_ceiling(&data->marginal, h_d[i], h_h);
        loudest = ceiling[i] > ceiling[loudest] ? i : loudest;
    }
    for (size_t step = 0; step < samples.count; step++) {
        size_t i = loudest + step - (loudest + step < samples.count ? 0 : samples.count);
        if (!(ceiling[i] < total.peak - negligible))
            total = exp_sum_of(total, exp_of(log_ratio_of(&data->marginal, h_d[i], h_h,
                                                          point->seen->distance_mpc)));
    }
    return total;
}

static double over_time(const likelihood_loops *loops, const ready_point *point, double h_h) {
    sample_range all = samples_in_prior(point->data, point->seen->time_s);
    exp_sum total = empty_exp_sum();
    loops->transform(point->series, &point->data->series);
    for (size_t i = 0; i < all.count; i += samples_at_once) {
        sample_range some = {all.first + i, at_most(all.count - i, samples_at_once)};
        total = add_samples(total, loops, point, some, h_h);
    }
    return log_ratio_over_time(point->data, total);
}

OWN_FRAME static fault evaluate(const plan *p, ready_point point, const double *calibration,
                                double *log_ratio, prt_overlap *overlaps) {
    const likelihood_data *data = point.data;
    spline_piece splines[PRT_MAX_DETECTORS * (PRT_MAX_CALIBRATION_NODES - 1)];
    for (size_t i = 0; calibration && i < 2 * data->network.n_detectors; i++)
        fit_spline(calibration, data->network.calibration_nodes, i, splines);
    point.splines = calibration ? splines : NULL;
    if (data->marginal.time)
        memset(point.series, 0, 2 * data->series.plane * sizeof(double));

    sum_chunks(p, &point, overlaps);
    prt_overlap total = network_overlap(data, overlaps);
    *log_ratio = data->marginal.time
                     ? over_time(p->job->state->loops, &point, total.h_h)
                     : log_ratio_of(&data->marginal, complex_of(total.h_d[0], total.h_d[1]),
                                    total.h_h, point.seen->distance_mpc);
    return admit_result(&total, *log_ratio);
}

/* Up to widest_vector points. */
static void run_group(const plan *p, const point_batch *group, size_t thread, fault *faults) {
    const likelihood_job *j = p->job;
    prt_source sources[widest_vector];
    projection seen[widest_vector];
    prt_prepared prepared[widest_vector];
    fault source_faults[widest_vector];
    const double *calibration[widest_vector];
    for (size_t i = 0; i < group->count; i++) {
        calibration[i] = calibration_of(&j->data, group, i);
        faults[i] = project(&j->data, &group->points[i], calibration[i], &sources[i], &seen[i]);
    }
    prt_prepare_sources(p->ctx, &j->recipe, sources, group->count, NULL, prepared, source_faults);

    double *own_series = j->state->series + thread * 2 * j->data.series.plane;
    for (size_t i = 0; i < group->count; i++) {
        prt_overlap overlaps[PRT_MAX_DETECTORS] = {{{0, 0}, 0}};
        double log_ratio = 0;
        ready_point point = {&j->data, j->recipe.model, &prepared[i], &seen[i], NULL, own_series};
        if (source_faults[i].status != PRT_OK)
            faults[i] = source_faults[i];
        if (faults[i].status == PRT_OK)
            faults[i] = evaluate(p, point, calibration[i], &log_ratio, overlaps);
        publish(group, i, j->data.network.n_detectors, faults[i].status, log_ratio, overlaps);
    }
}

/* There is one task for each thread, so its number picks memory that no other is using. */
static void take_points(void *argument, size_t task) {
    plan *p = argument;
    size_t count = p->job->batch.count, first = 0;
    while ((first = atomic_fetch_add(&p->next, p->group)) < count) {
        fault faults[widest_vector];
        point_batch group = batch_from(p->job, first, at_most(count - first, p->group));
        run_group(p, &group, task, faults);
        for (size_t i = 0; i < group.count; i++)
            if (faults[i].status != PRT_OK)
                lower_to(&p->first_failed, first + i);
    }
}

size_t prt_cpu_likelihoods(prt_context *ctx, const likelihood_job *j) {
    size_t threads = (size_t)ctx->config.n_threads, count = j->batch.count;
    size_t group = threads == 1 ? widest_vector : at_most(count / (4 * threads) + 1, widest_vector);
    plan p = {ctx, j, group, count < threads && j->data.chunks > 2 * count, 0, count};
    if (threads == 1 || count == 1 || p.sharing_chunks)
        take_points(&p, 0);
    else
        prt_pool_run(&ctx->pool, take_points, &p, threads);
    return p.first_failed;
}

fault prt_cpu_likelihood_fault(prt_context *ctx, const likelihood_job *j, size_t index) {
    double log_ratio = 0;
    point_batch one = batch_from(j, index, 1);
    one = (point_batch){one.points, one.calibration, 1, &log_ratio, NULL, NULL};
    fault f;
    run_group(&(plan){.ctx = ctx, .job = j}, &one, 0, &f);
    return f;
}
