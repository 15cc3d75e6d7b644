/* Seeded checks of what must hold for any source. */
#include "harness.h"

enum { n = 96, draws = 30 };

static prt_source exchanged(prt_source s) {
    prt_source t = s;
    t.mass1_msun = s.mass2_msun, t.lambda1 = s.lambda2, t.quadrupole1 = s.quadrupole2;
    t.mass2_msun = s.mass1_msun, t.lambda2 = s.lambda1, t.quadrupole2 = s.quadrupole1;
    memcpy(t.spin1, s.spin2, sizeof t.spin1);
    memcpy(t.spin2, s.spin1, sizeof t.spin2);
    return t;
}

static prt_context *wide_band(double f_hz[n]) {
    log_grid(f_hz, n, 20, 3000);
    return context_on(f_hz, n);
}

static double difference(prt_context *ctx, prt_model model, const prt_source *a,
                         const prt_source *b) {
    return relative_error(strain_of_source(ctx, model, a), strain_of_source(ctx, model, b), 2 * n);
}

TEST(exchanging_the_bodies_changes_no_bit) {
    double f_hz[n];
    prt_context *ctx = wide_band(f_hz);
    generator g = {1};
    for (int i = 0; i < draws * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / draws);
        prt_source s = ordinary_source(&g, model);
        s.mass2_msun = i % 2 ? s.mass1_msun : s.mass2_msun;
        s.quadrupole1 = model_has_tides(model) && i % 3 ? 4 : 0;
        prt_source t = exchanged(s);
        assert_at_most(difference(ctx, model, &s, &t), 0);
    }
}

TEST(turning_the_frame_by_pi_changes_nothing) {
    double f_hz[n];
    prt_context *ctx = wide_band(f_hz);
    generator g = {2};
    for (int i = 0; i < draws * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / draws);
        prt_source s = ordinary_source(&g, model), t = s;
        for (int k = 0; k < 2; k++)
            t.spin1[k] = -s.spin1[k], t.spin2[k] = -s.spin2[k];
        t.coa_phase += M_PI;
        assert_at_most(difference(ctx, model, &s, &t), 1e-10);
    }
}

/* With masses k times larger, h(f / k) is k^2 times larger. */
TEST(the_strain_scales_with_mass_and_distance) {
    double f_hz[n], lower_hz[n];
    prt_context *ctx = wide_band(f_hz), *lower = open_context(suite_config());
    generator g = {3};
    for (int i = 0; i < draws * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / draws);
        double k = log_uniform(&g, 1e-5, 1e5);
        prt_source s = ordinary_source(&g, model), t = s;
        t.mass1_msun *= k, t.mass2_msun *= k, t.f_ref_hz /= k, t.distance_mpc *= k * k * 1e-6;
        for (size_t bin = 0; bin < n; bin++)
            lower_hz[bin] = f_hz[bin] / k;
        prt_output scaled = poisoned_output(1, n);
        scaled.scale = 1e-6;
        assert_ok(lower, prt_set_frequencies(lower, lower_hz, n));
        assert_ok(lower, prt_waveform_into(lower, model, &t, &scaled));
        assert_at_most(relative_error(scaled.h_plus, strain_of_source(ctx, model, &s), 2 * n),
                       1e-10);
    }
}

TEST(a_sub_grid_has_the_full_grids_bits) {
    double f_hz[n], some_hz[n];
    prt_context *ctx = wide_band(f_hz), *part = open_context(suite_config());
    generator g = {4};
    for (int i = 0; i < draws * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / draws);
        prt_source s = ordinary_source(&g, model);
        size_t chosen[n], count = 0;
        for (size_t bin = 0; bin < n; bin += 1 + random_bits(&g) % 9)
            some_hz[count] = f_hz[bin], chosen[count++] = bin;
        assert_ok(part, prt_set_frequencies(part, some_hz, count));
        const double complex *all = strain_of_source(ctx, model, &s),
                             *some = strain_of_source(part, model, &s);
        for (size_t k = 0; k < count; k++)
            assert_true(some[k] == all[chosen[k]] && some[count + k] == all[n + chosen[k]]);
    }
}

TEST(equal_and_nearly_equal_masses_are_finite_and_continuous) {
    double f_hz[n];
    prt_context *ctx = wide_band(f_hz);
    FOR_EACH_MODEL(model) {
        for (int i = 0; i < 300; i++) {
            prt_source equal = default_source(model);
            equal.mass1_msun = equal.mass2_msun = 1 + 99.0 * i / 299;
            prt_source apart = equal;
            apart.mass2_msun = nextafter(apart.mass2_msun, i % 2 ? 0 : 1e3);
            assert_at_most(difference(ctx, model, &apart, &equal), 1e-10);
        }
    }
}

TEST(tiny_in_plane_spin_is_continuous_with_none) {
    static const double sizes[] = {1e-300, 1e-100, 4e-17, 1e-15, 1e-14, 1e-10, 1e-8, 1e-7, 1e-4};
    double f_hz[n];
    prt_context *ctx = wide_band(f_hz);
    for (prt_model model = 0; model_precesses(model); model++) {
        for (size_t i = 0; i < COUNT(sizes) * 12; i++) {
            prt_source aligned = default_source(model);
            aligned.spin1[0] = aligned.spin1[1] = aligned.spin2[0] = aligned.spin2[1] = 0;
            aligned.spin1[2] =
                i % 2 ? 0.3 : -0.3; /* a tilt of pi leaves 4e-17 in LALSimulation's conversion */
            aligned.inclination = (double[]){0, 0.5, M_PI}[i % 3];
            prt_source tilted = aligned;
            tilted.spin1[0] = sizes[i / 12] * cos((double)i);
            tilted.spin1[1] = sizes[i / 12] * sin((double)i);
            assert_at_most(difference(ctx, model, &tilted, &aligned), 1e-10 + 10 * sizes[i / 12]);
        }
    }
}

TEST(looking_along_a_tilted_j_is_the_limit_of_looking_near_it) {
    double f_hz[n];
    prt_context *ctx = wide_band(f_hz);
    generator g = {5};
    for (int i = 0; i < 100; i++) {
        prt_source along = ordinary_source(&g, PRT_IMRPHENOMPV2);
        prt_phenomp_source own;
        double zeta = 0;
        /* Seen along L, theta_j is the tilt of J, and phic is minus its azimuth. */
        along.inclination = 0;
        assert_ok(NULL, prt_phenomp_from_source(PRT_IMRPHENOMPV2, &along, &own, &zeta, NULL));
        along.inclination = own.theta_j;
        along.coa_phase = M_PI / 2 + own.phic;
        assert_ok(NULL, prt_phenomp_from_source(PRT_IMRPHENOMPV2, &along, &own, &zeta, NULL));
        assert_at_most(own.theta_j, 1e-13);
        prt_source near = along;
        near.inclination += 1e-9;
        assert_at_most(difference(ctx, PRT_IMRPHENOMPV2, &along, &near), 1e-8);
    }
}

/* LALSimulation divides zero by zero where L + S passes through zero. */
TEST(the_opening_angle_is_zero_where_the_spin_cancels_the_orbit) {
    prt_source s = {.mass1_msun = 50,
                    .mass2_msun = 5,
                    .spin1 = {0, 0, -0.35},
                    .distance_mpc = 100,
                    .inclination = 1,
                    .f_ref_hz = 10};
    double eta = 250.0 / 3025, low = 0.1, high = 0.5, f_hz[401];
    for (int step = 0; step < 60; step++) {
        double v = (low + high) / 2,
               L = eta / v
                   * (1
                      + v * v
                            * (1.5 + eta / 6
                               + v * v * (27.0 / 8 - 19.0 / 8 * eta - eta * eta / 24)));
        *(L > 0.35 * 2500 / 3025 ? &low : &high) = v;
    }
    assert_true(high < 0.49);
    f_hz[0] = low * low * low / (M_PI * 55 * 4.925490947641267e-06) * (1 - 200 * 0x1p-53);
    for (size_t i = 1; i < COUNT(f_hz); i++)
        f_hz[i] = nextafter(f_hz[i - 1], 1e9);
    const double complex *h = strain_of_source(context_on(f_hz, COUNT(f_hz)), PRT_IMRPHENOMPV2, &s);
    for (size_t i = 1; i < COUNT(f_hz); i++)
        assert_at_most(cabs(h[i] / h[0] - 1), 1e-10);
}

TEST(arbitrary_bits_give_an_error_or_finite_strain) {
    assert_keeps_contract(suite_config(), try_arbitrary_waveform);
}

TEST(arbitrary_bits_give_an_error_or_a_likelihood) {
    prt_likelihood_limits room = arbitrary_likelihood_limits();
    prt_config config = suite_config();
    config.likelihood = &room;
    assert_keeps_contract(config, try_arbitrary_likelihood);
}
