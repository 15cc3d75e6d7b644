/* Launches every kernel that shares memory, from one context and as few times as can be, since
 * racecheck takes a fifth of a second for each. The CPU gives the values to expect. */
#include "harness.h"
#include "likelihood/scene.h"

enum { count = 5, samples = PRT_FILTER_MIN_SAMPLES, bins = 65 };

typedef struct {
    prt_context *sides[2]; /* the GPU's and the CPU's */
    generator g;
    prt_model model;
    prt_source sources[count];
} rig;

static void compare_batches(const rig *r) {
    prt_output rows[2];
    for (int i = 0; i < 2; i++) {
        prt_context *ctx = r->sides[i];
        rows[i] = poisoned_output(count, bins);
        assert_ok(ctx, prt_waveform_batch(ctx, r->model, r->sources, count, &rows[i], NULL));
    }
    assert_at_most(relative_error(rows[0].h_plus, rows[1].h_plus, 2 * (size_t)count * bins), 1e-10);
}

static void compare_filters(const rig *r, bool kept) {
    const prt_peak_rule rule = {.window = 512};
    prt_peak peaks[2][2 * count];
    prt_filter_output out[2];
    for (int i = 0; i < 2; i++) {
        prt_context *ctx = r->sides[i];
        out[i] =
            (prt_filter_output){.peaks = peaks[i],
                                .max_peaks = COUNT(peaks[i]),
                                .series = scratch((size_t)count * samples, sizeof(float complex))};
        if (kept)
            assert_ok(ctx, prt_filter_keep(ctx, r->model, r->sources, count, 0, NULL));
        assert_ok(ctx, kept ? prt_filter_kept(ctx, 0, count, &rule, &out[i])
                            : prt_filter(ctx, r->model, r->sources, count, &rule, &out[i]));
    }
    assert_true(out[0].n_peaks >= count && out[1].n_peaks >= count);
    for (size_t j = 0; j < (size_t)count * samples; j++)
        assert_at_most(
            cabsf(((float complex *)out[0].series)[j] - ((float complex *)out[1].series)[j]), 1e-4);
}

static void compare_likelihoods(rig *r, const scene *s, bool calibrated, bool over_time) {
    const prt_marginalisation m = {.time = over_time, .time_range_s = {1.9, 2.1}};
    double *calibration = calibrated ? random_calibration(&r->g, s, count) : NULL;
    double log_ratios[2][count];
    prt_point points[count];
    for (size_t k = 0; k < count; k++)
        points[k] = point_for(&r->g, r->sources[k]);
    for (int i = 0; i < 2; i++) {
        prt_context *ctx = r->sides[i];
        assert_ok(ctx, load_scene(ctx, s, on_grid));
        assert_ok(ctx, prt_set_marginalisation(ctx, &m));
        assert_ok(ctx, prt_log_likelihood_batch(ctx, r->model, points, count, calibration,
                                                log_ratios[i], NULL, NULL));
    }
    free(calibration);
    for (size_t k = 0; k < count; k++)
        assert_at_most(fabs(log_ratios[0][k] - log_ratios[1][k]),
                       1e-9 * (1 + fabs(log_ratios[1][k])));
}

static prt_context *open_side(prt_backend backend, const scene *s) {
    prt_likelihood_limits likelihood = limits_for(s);
    prt_filter_limits filter = prt_filter_limits_default();
    filter.n_samples = samples;
    filter.max_kept = filter.gpu_group = count;
    prt_config config = suite_config();
    config.backend = backend;
    config.likelihood = &likelihood;
    config.filter = &filter;
    prt_context *ctx = open_context(config);
    assert_ok(ctx, prt_set_uniform_grid(ctx, &(prt_uniform_grid){s->delta_f_hz, 20, 0}, bins));
    assert_ok(ctx, prt_filter_set_data(ctx, s->strain[0], s->psd[0]));
    return ctx;
}

TEST(every_kernel_agrees_with_the_cpu) {
    rig r = {.g = {1}};
    scene s = make_scene(&r.g, 3, bins, 2);
    r.sides[0] = open_side(suite_config().backend, &s);
    r.sides[1] = open_side(PRT_BACKEND_CPU, &s);
    FOR_EACH_MODEL(model) {
        r.model = model;
        for (size_t k = 0; k < count; k++)
            r.sources[k] = ordinary_source(&r.g, model);
        compare_batches(&r);
        compare_filters(&r, false);
        for (s.network.n_detectors = 1; s.network.n_detectors <= 3; s.network.n_detectors++)
            compare_likelihoods(&r, &s, false, false);
        s.network.n_detectors = 3;
        compare_likelihoods(&r, &s, true, model == PRT_IMRPHENOMPV2);
    }
    compare_filters(&r, true);
    free_scene(&s);
}
