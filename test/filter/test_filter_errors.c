/* What the filter refuses, and what a refusal leaves. */
#include "scene.h"

static const prt_source plain = {.mass1_msun = 30, .mass2_msun = 20, .distance_mpc = 100};
static const prt_peak_rule loudest = {0};

static prt_status filter_one(const scene *s, const prt_peak_rule *rule, prt_filter_output *output) {
    return prt_filter(s->ctx, PRT_IMRPHENOMD, &plain, 1, rule, output);
}

static void refuse_limits(prt_filter_limits limits, const char *part) {
    prt_message why;
    prt_context *ctx = NULL;
    prt_config config = suite_config();
    config.filter = &limits;
    config.why = &why;
    assert_int_equal(prt_create(&config, &ctx), PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, part);
}

TEST(bad_limits_are_named) {
    const size_t lengths[] = {0, 1024, 6000, 2 * (size_t)PRT_FILTER_MAX_SAMPLES};
    for (size_t i = 0; i < COUNT(lengths); i++)
        refuse_limits(limits_for(lengths[i]), "n_samples");
    prt_filter_limits limits[] = {limits_for(2048), limits_for(2048), limits_for(2048)};
    limits[0].max_windows = 0;
    limits[1].max_kept = SIZE_MAX;
    limits[2].gpu_group = 1025;
    refuse_limits(limits[0], "max_windows");
    refuse_limits(limits[1], "max_kept");
    refuse_limits(limits[2], "gpu_group");
    refuse_limits((prt_filter_limits){.n_samples = 2048}, "prt_filter_limits_default");
}

TEST(calls_out_of_order_say_what_is_missing) {
    prt_filter_output out = {0};
    prt_context *bare = open_context(suite_config());
    assert_refused(bare, prt_filter_kept(bare, 0, 0, NULL, &out), PRT_ERROR_LIMIT, "no room");
    assert_int_equal(prt_filter_kept(NULL, 0, 0, NULL, &out), PRT_ERROR_ARGUMENT);

    prt_filter_limits limits = limits_for(2048);
    prt_config config = suite_config();
    config.filter = &limits;
    scene s = {.ctx = open_context(config), .grid = {20, 20, 0}};
    assert_refused(s.ctx, filter_one(&s, NULL, &out), PRT_ERROR_FREQUENCY, "uniform");
    assert_ok(s.ctx, prt_set_frequencies(s.ctx, (double[]){20, 21}, 2));
    assert_refused(s.ctx, filter_one(&s, NULL, &out), PRT_ERROR_FREQUENCY, "uniform");
    assert_ok(s.ctx, prt_set_uniform_grid(s.ctx, &s.grid, 2));
    assert_refused(s.ctx, filter_one(&s, NULL, &out), PRT_ERROR_ARGUMENT, "prt_filter_set_data");
    assert_refused(s.ctx, prt_filter_kept(s.ctx, 0, 1, NULL, &out), PRT_ERROR_ARGUMENT, "slot 0");
    assert_ok(s.ctx, prt_set_uniform_grid(s.ctx, &s.grid, 1026));
    assert_refused(s.ctx, filter_one(&s, NULL, &out), PRT_ERROR_LIMIT, "raise n_samples");
}

TEST(data_and_kept_templates_belong_to_their_grid) {
    scene s = plain_scene(2048), other = s;
    prt_filter_output out = {0};
    assert_ok(s.ctx, prt_filter_keep(s.ctx, PRT_IMRPHENOMD, &plain, 1, 0, NULL));
    other.grid.f_min_hz = 25;
    assert_ok(s.ctx, prt_set_uniform_grid(s.ctx, &other.grid, s.n_bins));
    assert_refused(s.ctx, filter_one(&s, NULL, &out), PRT_ERROR_FREQUENCY, "another grid");
    load_scene(&other);
    assert_refused(s.ctx, prt_filter_kept(s.ctx, 0, 1, NULL, &out), PRT_ERROR_ARGUMENT, "slot 0");
    load_scene(&s);
    assert_ok(s.ctx, prt_filter_kept(s.ctx, 0, 1, NULL, &out));
}

TEST(bad_data_are_named_and_the_old_ones_stay) {
    scene s = plain_scene(2048);
    prt_filter_output before = full_output(&s, 1), after = full_output(&s, 1);
    assert_ok(s.ctx, filter_one(&s, &loudest, &before));
    const struct {
        double data, psd;
        const char *part;
    } cases[] = {{0, 0, "PSD is 0 in bin 100"},   {0, -1, "PSD is -1"},
                 {0, NAN, "PSD is nan"},          {NAN, 1, "bin 100, at 100 Hz"},
                 {INFINITY, 1, "must be finite"}, {1, 1e-46, "same units"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        s.data[100] = cases[i].data, s.psd[100] = cases[i].psd;
        assert_refused(s.ctx, prt_filter_set_data(s.ctx, s.data, s.psd), PRT_ERROR_ARGUMENT,
                       cases[i].part);
    }
    for (size_t k = 0; k < s.n_bins; k++)
        s.psd[k] = INFINITY;
    assert_refused(s.ctx, prt_filter_set_data(s.ctx, s.data, s.psd), PRT_ERROR_FREQUENCY, "no bin");
    assert_refused(s.ctx, prt_filter_set_data(s.ctx, NULL, s.psd), PRT_ERROR_ARGUMENT, "data");
    assert_refused(s.ctx, prt_filter_set_data(s.ctx, s.data, NULL), PRT_ERROR_ARGUMENT, "psd");
    assert_ok(s.ctx, filter_one(&s, &loudest, &after));
    assert_same_results(&s, &before, 0, &after, 0);
}

TEST(bad_requests_are_named) {
    scene s = plain_scene(2048);
    prt_filter_output out = {0};
    const prt_peak_rule rules[] = {
        {.threshold = NAN}, {.threshold = -1}, {.begin = 2048}, {.end = 2049}, {0, 5, 5, 0}};
    for (size_t i = 0; i < COUNT(rules); i++)
        assert_refused(s.ctx, filter_one(&s, &rules[i], &out), PRT_ERROR_ARGUMENT,
                       i < 2 ? "threshold" : "begin");
    assert_refused(s.ctx, filter_one(&s, &(prt_peak_rule){.window = 1}, &out), PRT_ERROR_LIMIT,
                   "max_windows");
    assert_refused(s.ctx, filter_one(&s, NULL, NULL), PRT_ERROR_ARGUMENT, "output");
    assert_refused(s.ctx, filter_one(&s, NULL, &(prt_filter_output){.series = (char *)s.data + 1}),
                   PRT_ERROR_ARGUMENT, "aligned");
    assert_refused(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, NULL, 1, NULL, &out),
                   PRT_ERROR_ARGUMENT, "NULL");
    assert_refused(s.ctx, prt_filter(s.ctx, PRT_MODEL_COUNT, &plain, 1, NULL, &out),
                   PRT_ERROR_ARGUMENT, "model");
    assert_refused(s.ctx, prt_filter_keep(s.ctx, PRT_IMRPHENOMD, &plain, 1, 8, NULL),
                   PRT_ERROR_LIMIT, "max_kept");
    assert_refused(s.ctx, prt_filter_kept(s.ctx, 1, SIZE_MAX, NULL, &out), PRT_ERROR_LIMIT,
                   "max_kept");
    assert_ok(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, NULL, 0, &loudest, &out));
    assert_int_equal(out.n_peaks, 0);
}

TEST(too_little_room_for_peaks_is_an_error_that_counts_them) {
    scene s = plain_scene(2048);
    const prt_peak_rule rule = {.window = 64};
    prt_filter_output roomy = full_output(&s, 1), tight = full_output(&s, 1);
    tight.max_peaks = 2;
    assert_ok(s.ctx, filter_one(&s, &rule, &roomy));
    assert_refused(s.ctx, filter_one(&s, &rule, &tight), PRT_ERROR_LIMIT, "max_peaks");
    assert_int_equal(tight.n_peaks, roomy.n_peaks);
    assert_memory_equal(tight.peaks, roomy.peaks, 2 * sizeof(prt_peak));
    assert_int_equal(tight.peaks[2].sample, SIZE_MAX);
}

static void check_failures(const scene *s, const prt_filter_output *out,
                           const prt_filter_output *good, const prt_status *expected) {
    assert_memory_equal(out->statuses, expected, 7 * sizeof *expected);
    assert_int_equal(out->n_peaks, 2);
    for (size_t i = 0; i < 7; i++) {
        if (expected[i] == PRT_OK) {
            assert_same_results(s, out, i, good, 0);
            continue;
        }
        assert_true(out->sigma[i] == 0);
        for (size_t j = 0; j < s->n_samples; j++)
            assert_true(((float complex *)out->series)[i * s->n_samples + j] == 0);
    }
}

TEST(a_bad_template_spoils_no_other) {
    prt_filter_limits limits = limits_for(2048);
    limits.gpu_group = 2; /* so that the failures are in several rounds */
    scene s = open_scene(limits, suite_config());
    for (size_t k = 0; k < 50; k++)
        s.psd[k] = INFINITY;
    load_scene(&s);
    prt_source bank[7] = {plain, plain, plain, plain, plain, plain, plain};
    bank[1].distance_mpc = 1e12;
    bank[2].mass1_msun = NAN;
    bank[3].mass1_msun = 1e4;      /* ends below the grid's first frequency */
    bank[4].mass1_msun = 1e3;      /* ends below the first bin with a weight */
    bank[5].distance_mpc = 1e-320; /* has an infinite sigma */
    const prt_status expected[7] = {PRT_OK,
                                    PRT_ERROR_PARAMETER,
                                    PRT_ERROR_PARAMETER,
                                    PRT_ABOVE_CUTOFF,
                                    PRT_ABOVE_CUTOFF,
                                    PRT_ERROR_PARAMETER,
                                    PRT_OK};
    prt_filter_output good = full_output(&s, 1), out = full_output(&s, 7);
    assert_ok(s.ctx, filter_one(&s, &loudest, &good));
    assert_refused(s.ctx, prt_filter(s.ctx, PRT_IMRPHENOMD, bank, 7, &loudest, &out),
                   PRT_SOME_FAILED, "template 1: distance_mpc is 1");
    check_failures(&s, &out, &good, expected);

    out = full_output(&s, 7);
    assert_refused(s.ctx, prt_filter_keep(s.ctx, PRT_IMRPHENOMD, bank, 7, 1, out.statuses),
                   PRT_SOME_FAILED, "template 1: distance_mpc is 1");
    assert_memory_equal(out.statuses, expected, 4 * sizeof *expected);
    assert_ok(s.ctx, prt_filter_kept(s.ctx, 1, 1, &loudest, &good));
    assert_refused(s.ctx, prt_filter_kept(s.ctx, 1, 7, &loudest, &out), PRT_SOME_FAILED,
                   "template 1");
    check_failures(&s, &out, &good, expected);
}
