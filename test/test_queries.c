/* Names, caveats, the duration bound, and the conversion to a model's own parameters. */
#include "harness.h"

#include <float.h>

TEST(models_and_statuses_have_names) {
    prt_model found = PRT_MODEL_COUNT;
    prt_message why;
    FOR_EACH_MODEL(model) {
        assert_ok(NULL, prt_model_from_name(prt_model_name(model), &found, NULL));
        assert_int_equal(found, model);
    }
    assert_ok(NULL, prt_model_from_name("imrphenomd", &found, NULL));
    assert_int_equal(found, PRT_IMRPHENOMD);
    assert_status(NULL, prt_model_from_name("IMRPhenomXP", &found, &why), PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "IMRPhenomPv2_NRTidalv2");
    assert_null(prt_model_name(PRT_MODEL_COUNT));
    for (prt_status status = PRT_OK; status <= PRT_ERROR_FORKED; status++)
        assert_string_not_equal(prt_status_string(status), prt_status_string((prt_status)99));
}

static unsigned caveats_of(prt_model model, prt_source source) {
    unsigned found = 99;
    assert_ok(NULL, prt_caveats(model, &source, &found, NULL));
    return found;
}

TEST(caveats_tell_what_is_doubtful) {
    assert_int_equal(caveats_of(PRT_IMRPHENOMPV2, (prt_source){.mass1_msun = 18, .mass2_msun = 1}),
                     0);
    assert_int_equal(caveats_of(PRT_IMRPHENOMD, (prt_source){.mass1_msun = 1, .mass2_msun = 18.1}),
                     PRT_CAVEAT_MASS_RATIO);
    assert_int_equal(caveats_of(PRT_IMRPHENOMP, (prt_source){.mass1_msun = 5, .mass2_msun = 1}),
                     PRT_CAVEAT_MASS_RATIO);
    assert_int_equal(caveats_of(PRT_TAYLORF2, (prt_source){.mass1_msun = 50, .mass2_msun = 1}), 0);
    assert_int_equal(
        caveats_of(PRT_IMRPHENOMD,
                   (prt_source){.mass1_msun = 2, .mass2_msun = 1, .spin2 = {0, 0, -0.9}}),
        PRT_CAVEAT_SPIN);
    assert_int_equal(caveats_of(PRT_IMRPHENOMPV2_NRTIDAL,
                                (prt_source){.mass1_msun = 2, .mass2_msun = 1, .lambda2 = 1e4}),
                     PRT_CAVEAT_LAMBDA);
    for (int beyond = 0; beyond < 2; beyond++) {
        prt_source source = {.mass1_msun = 40,
                             .mass2_msun = 4,
                             .spin1 = {0, 0, beyond ? -0.4593 : -0.4592},
                             .f_ref_hz = 20};
        assert_int_equal(caveats_of(PRT_IMRPHENOMPV2, source), beyond ? PRT_CAVEAT_J_OPPOSES_L : 0);
    }
    unsigned found = 0;
    prt_phenomp_source own = {.mass1_msun = 50,
                              .mass2_msun = 5,
                              .chi1_l = 0.8,
                              .chip = 0.9,
                              .distance_mpc = 1,
                              .f_ref_hz = 20};
    assert_ok(NULL, prt_phenomp_caveats(PRT_IMRPHENOMPV2, &own, &found, NULL));
    assert_int_equal(found, PRT_CAVEAT_SPIN | PRT_CAVEAT_FINAL_SPIN);
}

/* The time at which the signal passes a frequency is the slope of its phase. */
TEST(the_duration_bound_is_safe_and_not_wasteful) {
    static const population wide = {"", 2, 200, 18, 10};
    prt_context *ctx = open_context(suite_config());
    generator g = {1};
    for (int i = 0; i < 1200; i++) {
        prt_model model = (prt_model)(i % PRT_MODEL_COUNT);
        prt_source source = random_source(&g, model, &wide);
        double f_min_hz = uniform(&g, 5, 15), bound = 0;
        source.inclination = 0;
        assert_ok(NULL, prt_duration_bound(&source, f_min_hz, &bound, NULL));
        double step_hz = 0.01 / bound;
        assert_ok(ctx, prt_set_frequencies(ctx, (double[]){f_min_hz, f_min_hz + step_hz}, 2));
        const double complex *h = strain_of_source(ctx, model, &source);
        double lead = carg(h[1] / h[0]) / (2 * M_PI * step_hz);
        assert_at_most(lead, bound);
        if (bound > 100)
            assert_at_most(bound, 1.3 * lead);
    }
}

TEST(a_source_is_its_own_parameters_and_a_rotation) {
    enum { n = 50 };
    double f_hz[n];
    log_grid(f_hz, n, 20, 1000);
    prt_context *ctx = context_on(f_hz, n);
    generator g = {2};
    for (int i = 0; i < 200; i++) {
        prt_model model = (prt_model)(i % PRT_IMRPHENOMD);
        prt_source source = ordinary_source(&g, model);
        prt_phenomp_source own;
        double zeta = 0;
        double complex h[2 * n], turned[2 * n];
        assert_ok(NULL, prt_phenomp_from_source(model, &source, &own, &zeta, NULL));
        assert_ok(ctx, prt_phenomp_waveform(ctx, model, &own,
                                            &(prt_output){.h_plus = h, .h_cross = h + n}));
        for (size_t k = 0; k < n; k++) {
            turned[k] = cos(2 * zeta) * h[k] + sin(2 * zeta) * h[n + k];
            turned[n + k] = cos(2 * zeta) * h[n + k] - sin(2 * zeta) * h[k];
        }
        assert_at_most(relative_error(turned, strain_of_source(ctx, model, &source), 2 * n), 1e-10);
    }
}

TEST(tilts_of_0_and_pi_leave_spins_that_an_aligned_model_takes) {
    prt_source source = {.mass1_msun = 36, .mass2_msun = 29, .f_ref_hz = 20, .coa_phase = 0.3};
    assert_ok(NULL,
              prt_set_spins(
                  &source,
                  &(prt_spin_angles){
                      .theta_jn = 0.7, .phi_jl = 1, .tilt1 = M_PI, .phi_12 = 2, .a1 = 0.3, .a2 = 1},
                  NULL));
    assert_true(source.spin1[0] == 0 && source.spin1[1] == 0 && source.spin1[2] == -0.3);
    assert_true(source.spin2[0] == 0 && source.spin2[1] == 0 && source.spin2[2] == 1);
    assert_at_most(fabs(source.inclination - 0.7), 1e-15);
}

TEST(the_largest_angles_give_finite_spins) {
    prt_source source = default_source(PRT_IMRPHENOMPV2);
    source.coa_phase = -DBL_MAX;
    assert_ok(NULL,
              prt_set_spins(&source, &(prt_spin_angles){1, 1, 1, 1, DBL_MAX, 0.5, 0.5}, NULL));
    assert_at_most(fabs(hypot(source.spin2[0], source.spin2[1]) - 0.5 * sin(1)), 1e-15);
}

TEST(a_refused_conversion_says_why_and_changes_nothing) {
    const prt_source given = default_source(PRT_IMRPHENOMPV2);
    prt_source source = given;
    prt_phenomp_source own;
    prt_message why;
    double value = 0;
    assert_status(NULL, prt_set_spins(&source, &(prt_spin_angles){.a2 = 1.1}, &why),
                  PRT_ERROR_PARAMETER);
    assert_mentions(why.text, "a2 is 1.1");
    assert_status(NULL, prt_set_spins(&source, &(prt_spin_angles){.tilt1 = NAN}, &why),
                  PRT_ERROR_PARAMETER);
    assert_memory_equal(&source, &given, sizeof given);
    source.f_ref_hz = 0;
    assert_status(NULL, prt_phenomp_from_source(PRT_IMRPHENOMPV2, &source, &own, &value, &why),
                  PRT_ERROR_PARAMETER);
    assert_mentions(why.text, "f_ref_hz");
    assert_status(NULL, prt_duration_bound(&source, 0, &value, &why), PRT_ERROR_PARAMETER);
    assert_mentions(why.text, "f_min_hz");
    assert_status(NULL, prt_end_frequency(PRT_IMRPHENOMD, NULL, &value, &why), PRT_ERROR_ARGUMENT);
}
