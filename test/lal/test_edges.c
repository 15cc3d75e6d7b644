/* LALSimulation itself, at the places where libraries disagree with it. */
#include "harness.h"
#include "oracle.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>

enum { n = 4017 };

static double error_from(prt_context *ctx, prt_model model, const prt_source *ours,
                         const prt_source *theirs) {
    double f_hz[n];
    double complex *expected = scratch(2 * n, sizeof *expected);
    linear_grid(f_hz, n, 20, 1024);
    assert_true(oracle_sequence(model, theirs, f_hz, n, expected));
    assert_ok(ctx, prt_set_frequencies(ctx, f_hz, n));
    return relative_error(strain_of_source(ctx, model, ours), expected, 2 * n);
}

#define assert_agrees(ctx, model, source)                                                          \
    assert_at_most(error_from(ctx, model, source, source), 1e-10)

static prt_source aligned_source(prt_model model) {
    prt_source s = default_source(model);
    s.spin1[0] = s.spin1[1] = s.spin2[0] = s.spin2[1] = 0;
    return s;
}

TEST(aligned_spins_have_the_references_sign_at_any_inclination) {
    static const double inclinations[] = {0, 0.5, M_PI / 2, M_PI, -0.5, 4};
    prt_context *ctx = open_context(suite_config());
    FOR_EACH_MODEL(model) {
        for (size_t i = 0; i < COUNT(inclinations); i++) {
            prt_source s = aligned_source(model);
            s.inclination = inclinations[i];
            s.f_ref_hz = i % 2 ? 20 : 0;
            assert_agrees(ctx, model, &s);
        }
    }
}

/* Below 1e-7 LALSimulation's constant phase is wrong, so its value at exactly zero stands in. */
TEST(tiny_in_plane_spins_and_a_tilt_of_pi) {
    prt_context *ctx = open_context(suite_config());
    const prt_source zero = aligned_source(PRT_IMRPHENOMPV2);
    prt_source s = zero;
    for (int i = 0; i < 5; i++) {
        double size = s.spin1[0] = (double[]){4e-17, 1e-10, 1e-7, 1e-4, 1e-2}[i];
        assert_at_most(error_from(ctx, PRT_IMRPHENOMPV2, &s, size < 1e-7 ? &zero : &s),
                       1e-10 + (size < 1e-7 ? size : 1e-14 / size));
    }
    prt_source flipped = zero;
    flipped.spin1[2] = -0.3;
    assert_ok(
        NULL,
        prt_set_spins(&s, &(prt_spin_angles){.theta_jn = 0.5, .tilt1 = M_PI, .a1 = 0.3, .a2 = 0.1},
                      NULL));
    assert_at_most(error_from(ctx, PRT_IMRPHENOMPV2, &s, &flipped), 1e-10);
}

TEST(the_models_own_oddities_are_reproduced) {
    static const prt_source odd[] = {
        {.mass1_msun = 40, .mass2_msun = 4, .spin1 = {0, 0, -0.47}},    /* J opposes L */
        {.mass1_msun = 40, .mass2_msun = 4, .spin1 = {0.01, 0, -0.35}}, /* L + S changes sign */
        {.mass1_msun = 40,
         .mass2_msun = 10,
         .spin1 = {0.5, 0, -0.828},
         .spin2 = {0, 0, -0.828}}, /* the final spin */
        {.mass1_msun = 40,
         .mass2_msun = 10,
         .spin1 = {0.5, 0, -0.827},
         .spin2 = {0, 0, -0.827}}, /* ... flips */
        {.mass1_msun = 30,
         .mass2_msun = 30,
         .spin1 = {0.4, 0.1, 0.2},
         .spin2 = {-0.4, -0.1, 0}},                                       /* they cancel in J */
        {.mass1_msun = 36, .mass2_msun = 29, .spin1 = {0.594, 0, 0.792}}, /* magnitude 0.99 */
        {.mass1_msun = 36, .mass2_msun = 29, .spin1 = {0, 0, 1}, .spin2 = {0, 0, 1}},
        {.mass1_msun = 36, .mass2_msun = 29, .spin1 = {0, 0, -1}, .spin2 = {0, 0, -1}}};
    prt_context *ctx = open_context(suite_config());
    for (size_t i = 0; i < 2 * COUNT(odd); i++) {
        prt_source s = odd[i / 2];
        s.distance_mpc = 400, s.inclination = i % 2 ? 0.5 : -0.5, s.coa_phase = 0.3,
        s.f_ref_hz = 20;
        assert_agrees(ctx, PRT_IMRPHENOMPV2, &s);
    }
    prt_source too_fast = default_source(PRT_IMRPHENOMPV2);
    memcpy(too_fast.spin1, (double[]){0.66, 0, 0.88}, sizeof too_fast.spin1);
    assert_status(ctx, prt_waveform(ctx, PRT_IMRPHENOMPV2, &too_fast, scratch(n, 16), NULL),
                  PRT_ERROR_PARAMETER);
}

TEST(lambdas_and_quadrupoles) {
    static const double values[][4] = {{0, 1100},          {0, 0},           {0.49, 0.51},
                                       {5000, 1e5},        {300, 600, 4, 0}, {300, 600, 0, 7},
                                       {300, 600, 0.5, 2}, {0, 0, 3, 3}};
    prt_context *ctx = open_context(suite_config());
    FOR_EACH_MODEL(model) {
        for (size_t i = 0; i < 2 * COUNT(values) && model_has_tides(model); i++) {
            prt_source s = default_source(model);
            s.mass1_msun = i % 2 ? 1.5 : 1.2, s.mass2_msun = 1.3;
            s.lambda1 = values[i / 2][0], s.lambda2 = values[i / 2][1];
            s.quadrupole1 = values[i / 2][2], s.quadrupole2 = values[i / 2][3];
            prt_source rounded = s;
            rounded.lambda1 -= s.lambda1 == 0 ? 1e-13 : 0;
            assert_at_most(error_from(ctx, model, &rounded, &s), 1e-10);
        }
    }
}

/* LALSimulation takes the square root of 1 - 4 eta, so its own rounding sets these bounds. */
TEST(equal_and_nearly_equal_masses) {
    prt_context *ctx = open_context(suite_config());
    generator g = {1};
    for (int i = 0; i < 20 * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / 20);
        prt_source s = ordinary_source(&g, model);
        s.mass2_msun = s.mass1_msun;
        assert_agrees(ctx, model, &s);
        s.mass2_msun *= 1 + log_uniform(&g, 1e-7, 1e-3);
        assert_at_most(error_from(ctx, model, &s, &s), model == PRT_IMRPHENOMD ? 1e-5 : 1e-6);
    }
}

TEST(uniform_grids_have_the_same_length_zeros_and_values) {
    prt_config config = suite_config();
    config.max_frequencies = (1 << 16) + 1;
    prt_context *ctx = open_context(config);
    generator g = {2};
    for (int i = 0; i < 40 * PRT_MODEL_COUNT; i++) {
        prt_model model = (prt_model)(i / 40);
        prt_source s = ordinary_source(&g, model);
        prt_uniform_grid grid = {i % 2 ? 1 : uniform(&g, 0.5, 2), i % 3 ? 20 : uniform(&g, 15, 30),
                                 (double[]){0, 512, uniform(&g, 100, 4000), 2048, 0}[i % 5]};
        s.f_ref_hz = i % 7 ? s.f_ref_hz : 0;
        size_t length = 0, expected_length = 0;
        double complex *expected = NULL;
        assert_true(oracle_uniform(model, &s, &grid, &expected, &expected_length));
        assert_non_null(expected);
        assert_ok(NULL, prt_uniform_length(model, &s, &grid, &length, NULL));
        assert_int_equal(length, expected_length);
        assert_ok(ctx, prt_set_uniform_grid(ctx, &grid, length));
        const double complex *found = strain_of_source(ctx, model, &s);
        assert_at_most(relative_error(found, expected, 2 * length), 1e-10);
        for (size_t k = 0; k < length; k++)
            assert_true((found[k] == 0) == (expected[k] == 0));
        free(expected);
    }
}

static double angle_between(double a, double b) { return fabs(remainder(a - b, 2 * M_PI)); }

TEST(spin_angles_convert_as_in_lalsimulation) {
    generator g = {3};
    for (int i = 0; i < 2000; i++) {
        prt_source s = ordinary_source(&g, PRT_IMRPHENOMPV2), e = s;
        prt_spin_angles a = {uniform(&g, 0, M_PI), uniform(&g, 0, 7), uniform(&g, 0, M_PI),
                             uniform(&g, 0, M_PI), uniform(&g, 0, 7), uniform(&g, 0, 1),
                             uniform(&g, 0, 1)};
        assert_ok(NULL, prt_set_spins(&s, &a, NULL));
        XLALSimInspiralTransformPrecessingNewInitialConditions(
            &e.inclination, &e.spin1[0], &e.spin1[1], &e.spin1[2], &e.spin2[0], &e.spin2[1],
            &e.spin2[2], a.theta_jn, a.phi_jl, a.tilt1, a.tilt2, a.phi_12, a.a1, a.a2,
            e.mass1_msun * LAL_MSUN_SI, e.mass2_msun * LAL_MSUN_SI, e.f_ref_hz, e.coa_phase);
        assert_at_most(fabs(s.inclination - e.inclination), 1e-11);
        for (int k = 0; k < 3; k++)
            assert_at_most(fabs(s.spin1[k] - e.spin1[k]) + fabs(s.spin2[k] - e.spin2[k]), 1e-11);
    }
}

TEST(sources_convert_to_the_models_own_parameters_as_in_lalsimulation) {
    generator g = {4};
    for (int i = 0; i < 2000; i++) {
        prt_model model = (prt_model)(i % PRT_IMRPHENOMD);
        prt_source s = i < 4 ? aligned_source(model) : ordinary_source(&g, model);
        prt_phenomp_source own, e;
        double zeta = 0, e_zeta = 0;
        assert_ok(NULL, prt_phenomp_from_source(model, &s, &own, &zeta, NULL));
        XLALSimIMRPhenomPCalculateModelParametersFromSourceFrame(
            &e.chi1_l, &e.chi2_l, &e.chip, &e.theta_j, &e.alpha0, &e.phic, &e_zeta,
            s.mass1_msun * LAL_MSUN_SI, s.mass2_msun * LAL_MSUN_SI, s.f_ref_hz, s.coa_phase,
            s.inclination, s.spin1[0], s.spin1[1], s.spin1[2], s.spin2[0], s.spin2[1], s.spin2[2],
            oracle_version(model));
        assert_at_most(fabs(own.chi1_l - e.chi1_l) + fabs(own.chi2_l - e.chi2_l)
                           + fabs(own.chip - e.chip),
                       1e-14);
        assert_at_most(angle_between(own.theta_j, e.theta_j) + angle_between(own.alpha0, e.alpha0)
                           + angle_between(own.phic, e.phic) + angle_between(zeta, e_zeta),
                       1e-10);
    }
}
