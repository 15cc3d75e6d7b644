/* What the likelihoods promise beside their values: repeatable bits, clear errors, no allocation.
 */
#include "scene.h"
#include "unused.h"

enum { count = 21, detectors = 2, values = 2 * detectors * spline_nodes };
static const prt_model model = PRT_IMRPHENOMPV2;

typedef struct {
    scene scene;
    prt_likelihood_limits room;
    prt_point points[count];
    double calibration[count * values];
} fixture;

typedef struct {
    double log_ratios[count];
    prt_overlap overlaps[count][detectors];
    prt_status statuses[count];
} results;

static fixture *open_fixture(size_t bins) {
    fixture *x = scratch(1, sizeof *x);
    generator g = {5};
    x->scene = make_scene(&g, detectors, bins, 0.25);
    x->room = limits_for(&x->scene);
    for (size_t i = 0; i < count; i++)
        x->points[i] = point_for(&g, ordinary_source(&g, model));
    for (size_t i = 0; i < COUNT(x->calibration); i++)
        x->calibration[i] = uniform(&g, -0.1, 0.1);
    return x;
}

static prt_context *context_with(const fixture *x, int threads, size_t max_batch) {
    prt_config config = suite_config();
    config.likelihood = &x->room;
    config.n_threads = threads;
    config.max_batch = max_batch;
    return open_context(config);
}

static prt_status evaluate_all(prt_context *ctx, const fixture *x, results *r) {
    return prt_log_likelihood_batch(ctx, model, x->points, count, x->calibration, r->log_ratios,
                                    r->overlaps[0], r->statuses);
}

static double log_ratio_of(prt_context *ctx, const prt_point *p) {
    double log_ratio = 0;
    assert_ok(ctx, prt_log_likelihood(ctx, model, p, NULL, &log_ratio, NULL));
    return log_ratio;
}

/* It comes first, so that no other test has touched a page for it. */
TEST(loads_and_calls_allocate_nothing) {
    REQUIRE_COUNTERS();
    fixture *x = open_fixture(3201);
    results *r = scratch(1, sizeof *r);
    memset(r, 1, sizeof *r);
    x->points[2].psi = NAN;
    const double distance_mpc = 400, weight = 1;
    const prt_distance_prior prior = {1, &distance_mpc, &weight};
    prt_context *ctx = context_with(x, 2, count);
    int unexpected = 0;
    holdings before = holdings_now();
    for (int variant = 0; variant <= form_count; variant++) {
        prt_marginalisation m = {true, &prior, NULL, variant == form_count, {1.9, 2.1}};
        unexpected += load_scene(ctx, &x->scene, (form)(variant % form_count)) != PRT_OK;
        unexpected += prt_set_marginalisation(ctx, &m) != PRT_OK;
        unexpected += evaluate_all(ctx, x, r) != PRT_SOME_FAILED;
        FOR_EACH_MODEL(each) {
            prt_point p = {.source = default_source(each)};
            p.source.time_shift_s = 2;
            unexpected += prt_log_likelihood(ctx, each, &p, NULL, r->log_ratios, NULL) != PRT_OK;
        }
    }
    assert_nothing_taken(before);
    assert_int_equal(unexpected, 0);
    free_scene(&x->scene);
}

TEST(no_result_depends_on_threads_or_neighbours) {
    fixture *x = open_fixture(3201);
    prt_context *one = context_with(x, 1, count), *three = context_with(x, 3, count);
    for (int variant = 0; variant <= form_count; variant++) {
        prt_marginalisation m = {.time = variant == form_count, .time_range_s = {1.99, 2.01}};
        results r[2] = {0};
        for (int i = 0; i < 2; i++) {
            prt_context *ctx = i ? three : one;
            assert_ok(ctx, load_scene(ctx, &x->scene, (form)(variant % form_count)));
            assert_ok(ctx, prt_set_marginalisation(ctx, &m));
            assert_ok(ctx, evaluate_all(ctx, x, &r[i]));
        }
        for (size_t i = 0; i < count; i += 5)
            assert_ok(three,
                      prt_log_likelihood(three, model, &x->points[i], x->calibration + i * values,
                                         &r[1].log_ratios[i], r[1].overlaps[i]));
        assert_memory_equal(&r[0], &r[1], sizeof *r);
    }
    free_scene(&x->scene);
}

/* A GPU takes this many in several runs. */
TEST(a_long_batch_keeps_its_order) {
    enum { many = 7000 };
    fixture *x = open_fixture(113);
    prt_context *ctx = context_with(x, 1, many);
    prt_point *points = scratch(many, sizeof *points);
    double *log_ratios = scratch(many, sizeof *log_ratios);
    for (size_t i = 0; i < many; i++)
        points[i] = x->points[i % count];
    points[many - 1].ra = points[5000].ra = NAN;
    assert_ok(ctx, load_scene(ctx, &x->scene, on_grid));
    assert_status(ctx,
                  prt_log_likelihood_batch(ctx, model, points, many, NULL, log_ratios, NULL, NULL),
                  PRT_SOME_FAILED);
    assert_mentions(prt_last_error(ctx), "point 5000: ra");
    for (size_t i = 0; i < many; i++)
        assert_true(log_ratios[i] == (isnan(points[i].ra) ? -INFINITY : log_ratios[i % count]));
    assert_true(log_ratios[3] == log_ratio_of(ctx, &points[3]));
    free_scene(&x->scene);
}

TEST(a_bad_point_gets_a_status_and_spoils_no_other) {
    fixture *good = open_fixture(257), *x = scratch(1, sizeof *x);
    *x = *good;
    x->points[1].source.mass1_msun = -1;
    x->points[3].dec = NAN;
    x->points[5].source.time_shift_s = 1126259462;
    x->points[7].source.distance_mpc = 1e-200;
    x->calibration[9 * values + 13] = INFINITY;
    x->points[11].source.mass1_msun = x->points[11].source.mass2_msun = 1e5;
    const char *const named[] = {"mass1", "dec", "GPS", "overflow", "calibration", "cut-off"};
    prt_context *ctx = context_with(x, 2, count);
    for (int variant = 0; variant <= form_count; variant++) {
        results expected = {0}, found = {0};
        assert_ok(ctx, load_scene(ctx, &x->scene, (form)(variant % form_count)));
        assert_ok(ctx, prt_set_marginalisation(
                           ctx, &(prt_marginalisation){
                                    true, NULL, NULL, variant == form_count, {1.9, 2}}));
        assert_ok(ctx, evaluate_all(ctx, good, &expected));
        assert_status(ctx, evaluate_all(ctx, x, &found), PRT_SOME_FAILED);
        assert_mentions(prt_last_error(ctx), "point 1: mass1_msun");
        for (size_t k = 0; k < COUNT(named); k++) {
            size_t i = 2 * k + 1;
            expected.statuses[i] = i == 11 ? PRT_ABOVE_CUTOFF : PRT_ERROR_PARAMETER;
            assert_status(ctx,
                          prt_log_likelihood(ctx, model, &x->points[i], x->calibration + i * values,
                                             &expected.log_ratios[i], NULL),
                          expected.statuses[i]);
            assert_mentions(prt_last_error(ctx), named[k]);
            assert_true(expected.log_ratios[i] == -INFINITY);
            memset(expected.overlaps[i], 0, sizeof expected.overlaps[i]);
        }
        assert_memory_equal(&found, &expected, sizeof found);
    }
    free_scene(&x->scene);
}

TEST(each_point_takes_the_roq_basis_that_serves_it) {
    fixture *x = open_fixture(257);
    const prt_network *network = &x->scene.network;
    prt_context *ctx = context_with(x, 1, 1);
    prt_roq_basis whole[2], linear[2], quadratic[2];
    prt_roq_data data = roq_data(&x->scene, whole);
    for (size_t i = 0; i < 2; i++) {
        linear[i] = whole[0];
        quadratic[i] = whole[1];
        linear[i].n = 50 + 40 * i;
        quadratic[i].n = 70 - 40 * i;
    }
    linear[0].chirp_mass_msun[1] = linear[1].chirp_mass_msun[0] = 10;
    quadratic[0].chirp_mass_msun[1] = quadratic[1].chirp_mass_msun[0] = 20;
    linear[1].chirp_mass_msun[1] = quadratic[1].chirp_mass_msun[1] = 30;
    prt_point p = x->points[0];
    for (size_t i = 0; i < 3; i++) {
        p.source.mass1_msun = p.source.mass2_msun = (10 + 10 * (double)i) * pow(2, 0.2);
        data = (prt_roq_data){1,
                              &linear[i > 0],
                              1,
                              &quadratic[i > 1],
                              data.n_times,
                              data.first_time_s,
                              data.time_step_s};
        assert_ok(ctx, prt_load_roq(ctx, network, &data));
        double alone = log_ratio_of(ctx, &p);
        data.linear = linear, data.quadratic = quadratic, data.n_linear = data.n_quadratic = 2;
        assert_ok(ctx, prt_load_roq(ctx, network, &data));
        assert_true(log_ratio_of(ctx, &p) == alone);
    }
    double log_ratio = 0;
    p.source.time_shift_s = 1.89;
    assert_refused(ctx, prt_log_likelihood(ctx, model, &p, NULL, &log_ratio, NULL), PRT_ERROR_LIMIT,
                   "arrival time");
    p.source.mass1_msun += 1;
    assert_refused(ctx, prt_log_likelihood(ctx, model, &p, NULL, &log_ratio, NULL),
                   PRT_ERROR_PARAMETER, "no ROQ basis");
    free_scene(&x->scene);
}

TEST(the_callers_sidereal_time_replaces_that_of_the_gps_time) {
    fixture *x = open_fixture(257);
    prt_network *network = &x->scene.network;
    prt_context *ctx = context_with(x, 1, 1);
    assert_ok(ctx, load_scene(ctx, &x->scene, on_grid));
    double expected = log_ratio_of(ctx, x->points);
    assert_ok(NULL, prt_sidereal_time(network->start_gps_s, 0, &network->gmst, NULL));
    network->use_gmst = true;
    network->gmst += 1;
    x->points->ra += 1;
    assert_ok(ctx, load_scene(ctx, &x->scene, on_grid));
    assert_at_most(fabs(log_ratio_of(ctx, x->points) / expected - 1), 1e-7);
    free_scene(&x->scene);
}

TEST(a_refused_load_names_the_cause_and_keeps_the_data) {
    fixture *x = open_fixture(257);
    scene *s = &x->scene;
    x->room.max_nodes = s->n;
    x->room.max_roq_weights = x->room.max_distance_values = x->room.max_time_bins = 0;
    prt_context *ctx = context_with(x, 1, 1);
    results r;
    assert_refused(ctx, evaluate_all(ctx, x, &r), PRT_ERROR_FREQUENCY, "no data");
    assert_ok(ctx, load_scene(ctx, s, on_grid));
    double before = log_ratio_of(ctx, x->points);

    assert_refused(ctx, evaluate_all(ctx, x, &r), PRT_ERROR_LIMIT, "max_batch");
    assert_refused(ctx, load_scene(ctx, s, binned), PRT_ERROR_LIMIT, "max_nodes");
    s->n /= 2;
    assert_refused(ctx, load_scene(ctx, s, roq), PRT_ERROR_LIMIT, "max_roq_weights");
    s->fiducial[1][4] = 0;
    assert_refused(ctx, load_scene(ctx, s, binned), PRT_ERROR_ARGUMENT,
                   "fiducial[4] of detector 1");
    s->linear[0][6] = NAN;
    assert_refused(ctx, load_scene(ctx, s, multiband), PRT_ERROR_ARGUMENT,
                   "linear[6] of detector 0");
    s->f_hz[3] = 10;
    assert_refused(ctx, load_scene(ctx, s, multiband), PRT_ERROR_FREQUENCY, "must ascend");
    s->psd[1][90] = 0;
    assert_refused(ctx, load_scene(ctx, s, on_grid), PRT_ERROR_ARGUMENT, "psd[90] of detector 1");
    s->strain[0][85] = NAN;
    assert_refused(ctx, load_scene(ctx, s, on_grid), PRT_ERROR_ARGUMENT,
                   "strain[85] of detector 0");
    s->network.detectors[1] = (prt_detector){0};
    assert_refused(ctx, load_scene(ctx, s, on_grid), PRT_ERROR_ARGUMENT, "detector 1 is zero");
    s->network.n_detectors = 3;
    assert_refused(ctx, load_scene(ctx, s, on_grid), PRT_ERROR_LIMIT, "max_detectors");
    const prt_distance_prior prior = {1, &before, &before};
    assert_refused(ctx,
                   prt_set_marginalisation(ctx, &(prt_marginalisation){.distance_prior = &prior}),
                   PRT_ERROR_LIMIT, "max_distance_values");
    assert_refused(ctx, prt_set_marginalisation(ctx, &(prt_marginalisation){.time = true}),
                   PRT_ERROR_ARGUMENT, "time_range_s");
    assert_true(log_ratio_of(ctx, x->points) == before);

    assert_ok(ctx, prt_set_marginalisation(
                       ctx, &(prt_marginalisation){.time = true, .time_range_s = {1, 2}}));
    assert_refused(ctx, prt_log_likelihood(ctx, model, x->points, NULL, &before, NULL),
                   PRT_ERROR_LIMIT, "max_time_bins");
    ctx = open_context(suite_config());
    assert_refused(ctx, load_scene(ctx, s, on_grid), PRT_ERROR_LIMIT, "no room for likelihoods");
    free_scene(s);
}
