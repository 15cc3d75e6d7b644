/* The filter's series, norms and peaks, against a slow filter and against PyCBC. */
#include "scene.h"

#include <stdio.h>

/* For the worst of all samples. The rounding of a transform in floats is a tenth of it. */
static const double series_bound = 3e-6, sigma_bound = 3e-7;

static void check_output(const scene *s, prt_model model, const prt_source *templates, size_t count,
                         const prt_filter_output *output) {
    for (size_t i = 0; i < count; i++) {
        double sigma = 0;
        assert_at_most(series_error(s, output, i, slow_series(s, model, &templates[i], &sigma)),
                       series_bound);
        assert_at_most(fabs(output->sigma[i] / sigma - 1), sigma_bound);
        assert_int_equal(output->statuses[i], PRT_OK);
    }
}

static void check_made(const scene *s, prt_model model, const prt_source *templates, size_t count) {
    prt_filter_output output = full_output(s, count);
    assert_ok(s->ctx, prt_filter(s->ctx, model, templates, count, NULL, &output));
    assert_int_equal(output.n_peaks, 0);
    check_output(s, model, templates, count, &output);
}

TEST(every_model_gives_the_slow_filters_series) {
    scene s = plain_scene(8192);
    FOR_EACH_MODEL(model)
    check_made(&s, model, draw_templates(model, 5), 5);
}

TEST(every_length_gives_the_slow_filters_series) {
    size_t longest = suite_is_cuda() && !getenv("PHENOMRT_SERIALISED") ? 1 << 22 : 1 << 19;
    for (size_t n = PRT_FILTER_MIN_SAMPLES; n <= longest; n *= 2) {
        scene s = plain_scene(n);
        check_made(&s, PRT_IMRPHENOMD, draw_templates(PRT_IMRPHENOMD, 1), 1);
    }
}

TEST(only_the_band_is_read) {
    scene s = plain_scene(4096);
    s.grid = (prt_uniform_grid){0.5, 30.4, 300.7};
    s.n_bins = 700;
    for (size_t k = 0; k < s.n_bins; k++) {
        if (k < 60 || k >= 601)
            s.data[k] = s.psd[k] = NAN;
        if (k >= 115 && k < 125)
            s.data[k] = NAN, s.psd[k] = INFINITY;
    }
    load_scene(&s);
    const prt_model models[] = {PRT_IMRPHENOMD, PRT_TAYLORF2};
    for (size_t i = 0; i < COUNT(models); i++)
        check_made(&s, models[i], draw_templates(models[i], 2), 2);
}

TEST(no_scale_of_data_or_distance_leaves_the_range_of_floats) {
    scene s = plain_scene(4096);
    prt_source *templates = draw_templates(PRT_IMRPHENOMD, 3);
    templates[0].distance_mpc = 1e-21;
    templates[1].distance_mpc = 1e9;
    templates[2].mass1_msun = templates[2].mass2_msun = 1e-3;
    const double factors[] = {1, 5.9e20, 1e-80};
    for (size_t i = 0; i < COUNT(factors); i++) {
        for (size_t k = 0; k < s.n_bins; k++)
            s.data[k] *= factors[i], s.psd[k] *= factors[i] * factors[i];
        load_scene(&s);
        check_made(&s, PRT_IMRPHENOMD, templates, 3);
    }
}

TEST(a_signal_is_found_with_its_time_phase_and_snr) {
    scene s = plain_scene(8192);
    prt_source signal = default_source(PRT_IMRPHENOMPV2), template = signal;
    signal.time_shift_s = 2.5;
    const double complex *h = strain_of_source(s.ctx, PRT_IMRPHENOMPV2, &signal);
    for (size_t k = 0; k < s.n_bins; k++)
        s.data[k] = h[k] * cexp(0.7 * I);
    load_scene(&s);
    prt_filter_output out = full_output(&s, 1);
    assert_ok(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMPV2, &template, 1, &(prt_peak_rule){0}, &out));
    assert_int_equal(out.n_peaks, 1);
    assert_int_equal(out.peaks[0].sample, 5120);
    assert_true(out.peaks[0].time_s == 2.5);
    assert_at_most(fabs(out.peaks[0].snr / out.sigma[0] - 1), 1e-6);
    assert_at_most(fabs(out.peaks[0].phase - 0.7), 1e-6);
}

static size_t loudest_in(const float complex *series, size_t begin, size_t end) {
    size_t best = begin;
    for (size_t j = begin; j < end; j++)
        best = cabs(series[j]) > cabs(series[best]) ? j : best;
    return best;
}

/* Returns the first peak after the template's own. */
static const prt_peak *check_peaks(const float complex *series, prt_peak_rule rule, size_t index,
                                   const prt_peak *peak) {
    for (size_t at = rule.begin; at < rule.end; at += rule.window) {
        size_t from = at > rule.begin ? at - rule.window : at, to = at + 2 * rule.window;
        size_t best = loudest_in(series, from, to < rule.end ? to : rule.end);
        if (best < at || best >= at + rule.window || cabs(series[best]) <= rule.threshold)
            continue;
        assert_int_equal(peak->index, index);
        assert_int_equal(peak->sample, best);
        assert_at_most(cabs(peak->snr * cexp(I * peak->phase) - series[best]), 1e-12);
        peak++;
    }
    return peak;
}

TEST(peaks_follow_the_rule) {
    enum { count = 6, n = 8192 };
    scene s = plain_scene(n);
    const prt_source *templates = draw_templates(PRT_IMRPHENOMD, count);
    const prt_peak_rule rules[] = {{0, 0, n, n},       {2.5, 0, n, 512},    {0, 77, 8001, 100},
                                   {1, 4000, 5000, 1}, {1.5, 3, 3000, 3},   {0, n - 1, n, 5},
                                   {2, 1, n, 3000},    {0, 1000, 1003, 64}, {0, 0, n, 8}};
    for (size_t i = 0; i < COUNT(rules); i++) {
        prt_filter_output out = full_output(&s, count);
        assert_ok(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, templates, count, &rules[i], &out));
        const prt_peak *peak = out.peaks;
        for (size_t row = 0; row < count; row++)
            peak = check_peaks((float complex *)out.series + row * n, rules[i], row, peak);
        assert_int_equal(out.n_peaks, peak - out.peaks);
        assert_true(out.n_peaks > 0);
    }
    prt_filter_output out = full_output(&s, count);
    assert_ok(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, templates, count,
                                &(prt_peak_rule){.threshold = INFINITY}, &out));
    assert_int_equal(out.n_peaks, 0);
}

/* The CPU cuts the rows of a long series into parts. */
TEST(peaks_follow_the_rule_in_a_long_series) {
    const prt_peak_rule rule = {1, 77, 250001, 1000};
    scene s = plain_scene(1 << 18);
    prt_filter_output out = full_output(&s, 1);
    assert_ok(s.ctx,
              prt_filter(s.ctx, PRT_IMRPHENOMD, draw_templates(PRT_IMRPHENOMD, 1), 1, &rule, &out));
    assert_int_equal(out.n_peaks, check_peaks(out.series, rule, 0, out.peaks) - out.peaks);
    assert_true(out.n_peaks > 50);
}

TEST(kept_templates_serve_new_data_and_a_new_psd) {
    scene s = plain_scene(8192);
    const prt_source *aligned = draw_templates(PRT_IMRPHENOMD, 5),
                     *tidal = draw_templates(PRT_IMRPHENOMPV2_NRTIDAL, 3);
    for (size_t k = 2000; k < s.n_bins; k++)
        s.psd[k] = INFINITY;
    load_scene(&s);
    assert_ok(s.ctx, prt_filter_keep(s.ctx, PRT_IMRPHENOMD, aligned, 5, 3, NULL));
    assert_ok(s.ctx, prt_filter_keep(s.ctx, PRT_IMRPHENOMPV2_NRTIDAL, tidal, 3, 0, NULL));
    for (int segment = 0; segment < 2; segment++) {
        prt_filter_output out = full_output(&s, 5);
        assert_ok(s.ctx, prt_filter_kept(s.ctx, 3, 5, NULL, &out));
        check_output(&s, PRT_IMRPHENOMD, aligned, 5, &out);
        assert_ok(s.ctx, prt_filter_kept(s.ctx, 0, 3, NULL, &out));
        check_output(&s, PRT_IMRPHENOMPV2_NRTIDAL, tidal, 3, &out);
        for (size_t k = 0; k < s.n_bins; k++)
            s.data[k] *= cexp(I * (double)k), s.psd[k] = 1e-46;
        load_scene(&s);
    }
}

TEST(bits_depend_on_no_neighbour_thread_or_stream) {
    const size_t count = getenv("PHENOMRT_SERIALISED") ? 20 : 600;
    const prt_peak_rule rule = {.threshold = 1, .window = 200};
    prt_filter_limits limits = limits_for(2048);
    limits.max_kept = count;
    limits.gpu_group = count / 11 + 1; /* more rounds than there are lines, and a short last one */
    prt_config busy = suite_config();
    busy.n_threads = busy.n_streams = 3;
    scene one = open_scene(limits, suite_config()), many = open_scene(limits, busy);
    const prt_source *templates = draw_templates(PRT_IMRPHENOMPV2, count);
    prt_filter_output all = full_output(&many, count), kept = full_output(&many, count),
                      alone = full_output(&one, 1);
    assert_ok(many.ctx, prt_filter(many.ctx, PRT_IMRPHENOMPV2, templates, count, &rule, &all));
    assert_ok(many.ctx, prt_filter_keep(many.ctx, PRT_IMRPHENOMPV2, templates, count, 0, NULL));
    assert_ok(many.ctx, prt_filter_kept(many.ctx, 0, count, &rule, &kept));
    for (size_t i = 0; i < count; i++) {
        assert_ok(one.ctx, prt_filter(one.ctx, PRT_IMRPHENOMPV2, &templates[i], 1, &rule, &alone));
        assert_same_results(&one, &all, i, &alone, 0);
        assert_ok(one.ctx, prt_filter_keep(one.ctx, PRT_IMRPHENOMPV2, &templates[i], 1, 5, NULL));
        assert_ok(one.ctx, prt_filter_kept(one.ctx, 5, 1, &rule, &alone));
        assert_same_results(&one, &kept, i, &alone, 0);
    }
}

TEST(a_long_bank_can_have_the_most_windows) {
    enum { count = 300, n = 2048 };
    const prt_peak_rule rule = {1.5, 0, n, 2};
    prt_filter_limits limits = limits_for(n);
    limits.gpu_group = count;
    prt_config config = suite_config();
    config.n_threads = 10; /* whose round is longer than the bank, like that group */
    scene s = open_scene(limits, config);
    prt_filter_output out = full_output(&s, count);
    assert_ok(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, draw_templates(PRT_IMRPHENOMD, count), count,
                                &rule, &out));
    const prt_peak *peak = out.peaks;
    for (size_t row = 0; row < count; row++)
        peak = check_peaks((float complex *)out.series + row * n, rule, row, peak);
    assert_int_equal(out.n_peaks, peak - out.peaks);
    assert_true(out.n_peaks > count);
}

TEST(arbitrary_bits_give_an_error_or_finite_snr) {
    prt_filter_limits limits = arbitrary_filter_limits();
    prt_config config = suite_config();
    config.filter = &limits;
    assert_keeps_contract(config, try_arbitrary_filter);
}
