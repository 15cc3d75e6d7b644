/* Each form and each marginalisation against a slow, obvious sum over the stored strain. */
#include "harness.h"
#include "scene.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_sf_bessel.h>
#include <stdio.h>

enum { bins = 1153, most_bins = 4097 };
static const double complex two_pi_i = 2 * M_PI * (double complex)I;

static prt_context *context_for(const scene *s) {
    prt_likelihood_limits room = limits_for(s);
    prt_config config = suite_config();
    config.likelihood = &room;
    config.max_frequencies = s->first_bin + s->n;
    return open_context(config);
}

/* The second derivatives of a not-a-knot spline, from the whole system of equations. */
static void find_curvature(const double *y, double *c) {
    enum { n = spline_nodes };
    double matrix[n][n] = {{1, -2, 1}};
    c[0] = c[n - 1] = 0;
    for (int i = 1; i < n - 1; i++) {
        matrix[i][i - 1] = matrix[i][i + 1] = 1;
        matrix[i][i] = 4;
        c[i] = 6 * (y[i - 1] - 2 * y[i] + y[i + 1]);
    }
    memcpy(&matrix[n - 1][n - 3], matrix[0], 3 * sizeof(double));
    gsl_matrix_view m = gsl_matrix_view_array(&matrix[0][0], n, n);
    gsl_vector_view v = gsl_vector_view_array(c, n);
    assert_int_equal(gsl_linalg_HH_svx(&m.matrix, &v.vector), 0);
}

static double spline_at(const double *y, const double *c, double x) {
    int k = (int)fmin(fmax(floor(x), 0), spline_nodes - 2);
    double b = x - k, a = 1 - b;
    return a * y[k] + b * y[k + 1] + ((a * a * a - a) * c[k] + (b * b * b - b) * c[k + 1]) / 6;
}

static void calibrate(const scene *s, size_t d, const double *calibration, double complex *h) {
    const double *y = calibration + 2 * d * spline_nodes, *band = s->network.calibration_band_hz[d];
    double c[2][spline_nodes];
    find_curvature(y, c[0]);
    find_curvature(y + spline_nodes, c[1]);
    for (size_t i = 0; i < s->n; i++) {
        double x = (spline_nodes - 1) * log(s->f_hz[i] / band[0]) / log(band[1] / band[0]);
        double complex phase = spline_at(y + spline_nodes, c[1], x) * (double complex)I;
        h[i] *= (1 + spline_at(y, c[0], x)) * (2 + phase) / (2 - phase);
    }
}

/* One detector's strain at the scene's nodes. For ROQ the arrival time is left out of it. */
static double complex *detector_strain(prt_context *ctx, const scene *s, form how, prt_model model,
                                       const prt_point *p, size_t d, double *arrival_s) {
    double gmst = 0;
    prt_response r;
    prt_source source = p->source;
    assert_ok(NULL, prt_sidereal_time(s->network.start_gps_s, source.time_shift_s, &gmst, NULL));
    assert_ok(NULL, prt_detector_response(&s->network.detectors[d], p->ra, p->dec, p->psi, gmst, &r,
                                          NULL));
    *arrival_s = source.time_shift_s + r.delay_s;
    source.time_shift_s = how == roq ? 0 : *arrival_s;
    source.antenna_plus = r.plus;
    source.antenna_cross = r.cross;
    prt_grid_data grid = grid_data(s);
    assert_ok(ctx, how == on_grid ? prt_set_uniform_grid(ctx, &grid.grid, grid.n)
                                  : prt_set_frequencies(ctx, s->f_hz, s->n));
    double complex *h = scratch(grid.n, sizeof *h);
    assert_ok(ctx,
              prt_waveform_into(ctx, model, &source, &(prt_output){.h_plus = h, .detector = true}));
    return how == on_grid ? h + s->first_bin : h;
}

static double complex roq_weight(const scene *s, size_t d, size_t i, double arrival_s) {
    double row = (arrival_s - roq_first_time_s) / roq_time_step_s, b = row - floor(row), a = 1 - b;
    double complex v[5];
    for (size_t k = 0; k < 5; k++)
        v[k] = s->linear[d][((size_t)row + k - 2) * s->n + i];
    double complex left = (8 * (v[1] + v[3]) - 14 * v[2] - v[0] - v[4]) / 4;
    double complex right = v[2] - 2 * v[3] + v[4];
    return a * v[2] + b * v[3] + ((a * a * a - a) * left + (b * b * b - b) * right) / 6;
}

typedef struct {
    double complex h_d;
    double h_h;
} products;

static double complex h_d_of(const prt_overlap *o) {
    return o->h_d[0] + o->h_d[1] * (double complex)I;
}

static products binned_products(const scene *s, size_t d, const double complex *h) {
    products sum = {0, 0};
    for (size_t i = 0; i + 1 < s->n; i++) {
        double complex low = h[i] / s->fiducial[d][i], high = h[i + 1] / s->fiducial[d][i + 1];
        double complex r0 = (low + high) / 2, r1 = (high - low) / s->delta_f_hz;
        sum.h_d += s->a[0][d][i] * conj(r0) + s->a[1][d][i] * conj(r1);
        sum.h_h += creal(s->b[0][d][i] * r0 * conj(r0) + 2 * s->b[1][d][i] * r0 * conj(r1));
    }
    return sum;
}

static products products_of(const scene *s, form how, size_t d, const double complex *h,
                            double arrival_s) {
    if (how == binned)
        return binned_products(s, d, h);
    products sum = {0, 0};
    for (size_t i = 0; i < s->n; i++) {
        double complex weight = how == roq ? roq_weight(s, d, i, arrival_s) : s->linear[d][i];
        if (how == on_grid)
            weight = s->quadratic[d][i] * s->strain[d][s->first_bin + i];
        sum.h_d += conj(h[i]) * weight;
        sum.h_h += creal(conj(h[i]) * h[i]) * s->quadratic[d][i];
    }
    return sum;
}

static void check_point(prt_context *ctx, const scene *s, form how, prt_model model,
                        const prt_point *p, const double *calibration) {
    prt_overlap found[PRT_MAX_DETECTORS];
    double log_ratio = 0, expected = 0, size = 0;
    assert_ok(ctx, prt_log_likelihood(ctx, model, p, calibration, &log_ratio, found));
    for (size_t d = 0; d < s->network.n_detectors; d++) {
        double arrival_s = 0;
        double complex *h = detector_strain(ctx, s, how, model, p, d, &arrival_s);
        if (calibration)
            calibrate(s, d, calibration, h);
        products sum = products_of(s, how, d, h, arrival_s);
        assert_at_most(cabs(h_d_of(&found[d]) - sum.h_d), 1e-9 * sqrt(sum.h_h));
        assert_at_most(fabs(found[d].h_h / sum.h_h - 1), 1e-10);
        expected += creal(sum.h_d) - sum.h_h / 2;
        size += sum.h_h + sqrt(sum.h_h);
    }
    assert_at_most(fabs(log_ratio - expected), 1e-9 * size);
}

static void check_models(generator *g, form how, size_t detectors, size_t n_bins,
                         double delta_f_hz) {
    scene s = make_scene(g, detectors, n_bins, delta_f_hz);
    prt_context *ctx = context_for(&s);
    double *calibration = random_calibration(g, &s, 1);
    assert_ok(ctx, load_scene(ctx, &s, how));
    FOR_EACH_MODEL(model) {
        prt_point p = point_for(g, ordinary_source(g, model));
        check_point(ctx, &s, how, model, &p, NULL);
        check_point(ctx, &s, how, model, &p, calibration);
    }
    free(calibration);
    free_scene(&s);
}

TEST(every_form_and_model_agrees_with_the_direct_sum) {
    generator g = {1};
    for (form how = on_grid; how < form_count; how++)
        for (size_t detectors = 1; detectors <= PRT_MAX_DETECTORS; detectors++)
            check_models(&g, how, detectors, bins, 1);
}

/* The GPU adds this many chunks up in a kernel of its own. */
TEST(a_long_sum_agrees_with_the_direct_sum) {
    generator g = {1};
    check_models(&g, on_grid, 2, 40001, 1.0 / 128);
}

static double log_ratio_at(prt_context *ctx, const prt_marginalisation *m, const prt_point *p,
                           prt_overlap *overlaps) {
    double log_ratio = 0;
    assert_ok(ctx, prt_set_marginalisation(ctx, m));
    assert_ok(ctx, prt_log_likelihood(ctx, PRT_IMRPHENOMPV2, p, NULL, &log_ratio, overlaps));
    return log_ratio;
}

static double ratio_of(products sum, bool phase, double louder) {
    double x = louder * (phase ? cabs(sum.h_d) : creal(sum.h_d));
    return exp(x - louder * louder * sum.h_h / 2) * (phase ? gsl_sf_bessel_I0_scaled(x) : 1);
}

/* Both series for the Bessel function are crossed, as the data get louder. */
TEST(the_phase_integral_is_gsls_bessel_function) {
    generator g = {2};
    scene s = make_scene(&g, 1, 65, 1);
    prt_context *ctx = context_for(&s);
    assert_ok(ctx, load_scene(ctx, &s, on_grid));
    prt_point p = point_for(&g, default_source(PRT_IMRPHENOMPV2));
    for (int i = 0; i < 60; i++) {
        prt_overlap o;
        p.source.distance_mpc = 1e5 * pow(0.8, i);
        double found = log_ratio_at(ctx, &(prt_marginalisation){.phase = true}, &p, &o);
        double x = hypot(o.h_d[0], o.h_d[1]);
        assert_at_most(fabs(found - (x + log(gsl_sf_bessel_I0_scaled(x)) - o.h_h / 2)),
                       1e-14 * (1 + x + o.h_h));
    }
    free_scene(&s);
}

static const double distances[] = {500, 900, 1500, 2500, 4000}, weights[] = {1, 0, 3, 2, 4};

static double mean_ratio(products sum, const prt_marginalisation *m, double distance_mpc) {
    if (!m->distance_prior)
        return ratio_of(sum, m->phase, 1);
    double mean = 0;
    for (size_t i = 0; i < COUNT(distances); i++)
        mean += weights[i] / 10 * ratio_of(sum, m->phase, distance_mpc / distances[i]);
    return mean;
}

/* The network's products with the signal delayed by `delay_s`, and the last bin left out. */
static products delayed_products(const scene *s, double complex *const *h, double delay_s) {
    products sum = {0, 0};
    for (size_t i = 0; i < s->n; i++) {
        double complex turn = i + 1 < s->n ? cexp(two_pi_i * s->f_hz[i] * delay_s) : 0;
        for (size_t d = 0; d < s->network.n_detectors; d++) {
            sum.h_d += conj(h[d][i]) * turn * s->quadratic[d][i] * s->strain[d][s->first_bin + i];
            sum.h_h += creal(conj(h[d][i]) * h[d][i]) * s->quadratic[d][i];
        }
    }
    return sum;
}

static void check_marginalisations(size_t n, double delta_f_hz, double earliest, double latest) {
    generator g = {3};
    scene s = make_scene(&g, 2, n, delta_f_hz);
    prt_context *ctx = context_for(&s);
    assert_ok(ctx, load_scene(ctx, &s, on_grid));
    prt_point p = point_for(&g, default_source(PRT_IMRPHENOMPV2));
    p.source.distance_mpc = 2000;
    double arrival_s = 0, step_s = 1 / (delta_f_hz * (double)(n - 1)), expected[4] = {0};
    double complex *h[] = {detector_strain(ctx, &s, on_grid, PRT_IMRPHENOMPV2, &p, 0, &arrival_s),
                           detector_strain(ctx, &s, on_grid, PRT_IMRPHENOMPV2, &p, 1, &arrival_s)};
    const prt_distance_prior prior = {COUNT(distances), distances, weights};
    prt_marginalisation m[4];
    for (int i = 0; i < 4; i++)
        m[i] = (prt_marginalisation){i % 2, i / 2 ? &prior : NULL, NULL, true, {earliest, latest}};
    for (int k = -2 * most_bins; k < 2 * most_bins; k++) {
        double t = p.source.time_shift_s + k * step_s;
        if (t < earliest || t > latest)
            continue;
        products sum = delayed_products(&s, h, k * step_s);
        for (int i = 0; i < 4; i++)
            expected[i] += mean_ratio(sum, &m[i], 2000) * step_s / (latest - earliest);
    }
    for (int i = 0; i < 4; i++) {
        prt_overlap o[2];
        assert_at_most(fabs(log_ratio_at(ctx, &m[i], &p, NULL) - log(expected[i])), 1e-9);
        m[i].time = false;
        double found = log_ratio_at(ctx, &m[i], &p, o);
        products sum = {h_d_of(&o[0]) + h_d_of(&o[1]), o[0].h_h + o[1].h_h};
        assert_at_most(fabs(found - log(mean_ratio(sum, &m[i], 2000))), 1e-12);
    }
    free_scene(&s);
}

TEST(time_distance_and_phase_agree_with_direct_sums) {
    check_marginalisations(2049, 0.25, 1.9, 2.1);
    check_marginalisations(1153, 0.25, 0.3, 0.31); /* no power of two, and far from the point */
    check_marginalisations(257, 0.5, 0, 2);        /* every time */
    check_marginalisations(131073, 1.0 / 64, 1.995, 2.005); /* too long for the cache */
}

/* Coefficients that are a bilinear function of the knots' running means reproduce that function. */
TEST(a_distance_table_is_interpolated) {
    const double knots[2][10] = {{-50, -50, -50, -50, -1, 2, 70, 70, 70, 70},
                                 {0, 0, 0, 0, 30, 1000, 1000, 1000, 1000}};
    double coefficients[6][5];
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 5; j++)
            coefficients[i][j] = (1 + (knots[0][i + 1] + knots[0][i + 2] + knots[0][i + 3]) / 3)
                                 * (2 - (knots[1][j + 1] + knots[1][j + 2] + knots[1][j + 3]) / 3);
    prt_distance_table table = {1500, {10, 9}, {knots[0], knots[1]}, &coefficients[0][0]};
    const prt_marginalisation m = {.distance_table = &table};
    generator g = {4};
    scene s = make_scene(&g, 1, 257, 1);
    prt_context *ctx = context_for(&s);
    assert_ok(ctx, load_scene(ctx, &s, multiband));
    prt_point p;
    for (int i = 0; i < 20; i++) {
        prt_overlap o;
        p = point_for(&g, default_source(PRT_IMRPHENOMPV2));
        double found = log_ratio_at(ctx, &m, &p, &o), louder = p.source.distance_mpc / 1500;
        assert_at_most(fabs(found - (1 + louder * o.h_d[0]) * (2 - louder * louder * o.h_h)), 1e-9);
    }
    table.reference_mpc = 1;
    assert_true(log_ratio_at(ctx, &m, &p, NULL) == -INFINITY);
    free_scene(&s);
}

static void read_column_file(const char *folder, const char *detector, const char *kind,
                             double *values, size_t columns) {
    char path[4096], line[256];
    (void)snprintf(path, sizeof path, "%s/gw150914/%s-%s.dat", folder, detector, kind);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        size_t k = (size_t)lround(4 * strtod(rest, &rest));
        assert_true(k < most_bins);
        for (size_t column = 0; column < columns; column++)
            values[k * columns + column] = strtod(rest, &rest);
    }
    (void)fclose(file);
}

/* The values are those of bilby 2.8.2's GravitationalWaveTransient. */
TEST(gw150914_has_bilbys_likelihood) {
    const char *folder = getenv("PHENOMRT_TEST_DATA"), *const names[] = {"H1", "L1"};
    if (!folder)
        SKIP("PHENOMRT_TEST_DATA is not set");
    prt_network network = {.n_detectors = 2, .start_gps_s = 1126259460};
    prt_grid_data data = {.grid = {0.25, 20, 1024}, .n = most_bins};
    for (size_t d = 0; d < 2; d++) {
        double *strain = scratch(most_bins, sizeof(double complex));
        double *psd = scratch(most_bins, sizeof(double));
        assert_ok(NULL, prt_detector_from_name(names[d], &network.detectors[d], NULL));
        read_column_file(folder, names[d], "freqData", strain, 2);
        read_column_file(folder, names[d], "PSD", psd, 1);
        data.strain[d] = strain;
        data.psd[d] = psd;
    }
    prt_point p = {{.mass1_msun = 39,
                    .mass2_msun = 32,
                    .distance_mpc = 555,
                    .coa_phase = 2.87,
                    .f_ref_hz = 20,
                    .time_shift_s = 1126259462.4143 - network.start_gps_s},
                   2.24,
                   -1.22,
                   1};
    assert_ok(NULL,
              prt_set_spins(&p.source, &(prt_spin_angles){2.7, 2, 1.5, 1.9, 1, 0.3, 0.4}, NULL));

    prt_likelihood_limits room = prt_likelihood_limits_default();
    prt_config config = suite_config();
    config.likelihood = &room;
    prt_context *ctx = open_context(config);
    prt_overlap o[2];
    assert_ok(ctx, prt_load_grid(ctx, &network, &data));
    double log_ratio = log_ratio_at(ctx, &(prt_marginalisation){0}, &p, o);
    print_message("log ratio %.9f, optimal SNR squared %.9f and %.9f\n", log_ratio, o[0].h_h,
                  o[1].h_h);
    assert_at_most(fabs(log_ratio - 277.658960248), 1e-5);
    assert_at_most(fabs(o[0].h_h - 398.602155049), 1e-5);
    assert_at_most(fabs(o[1].h_h - 162.517821176), 1e-5);
}
