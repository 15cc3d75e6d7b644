/* Which parameters are refused, and with what message. */
#include "harness.h"

#include <float.h>
#include <stddef.h>

static const double f_hz[] = {20, 50, 100, 200};
enum { n = COUNT(f_hz) };

static void set_field(void *record, size_t offset, double value) {
    memcpy((char *)record + offset, &value, sizeof value);
}

/* Singly and in a batch: the status, a row of zeros, and a message with `part`. */
static void assert_source_refused(prt_context *ctx, prt_model model, const prt_source *source,
                                  const char *part) {
    prt_output single = poisoned_output(1, n), row = poisoned_output(1, n);
    prt_status status = PRT_OK;
    assert_status(ctx, prt_waveform_into(ctx, model, source, &single), PRT_ERROR_PARAMETER);
    assert_mentions(prt_last_error(ctx), part);
    assert_status(ctx, prt_waveform_batch(ctx, model, source, 1, &row, &status), PRT_SOME_FAILED);
    assert_mentions(prt_last_error(ctx), part);
    assert_int_equal(status, PRT_ERROR_PARAMETER);
    assert_true(all_zero(single.h_plus, 2 * n) && all_zero(row.h_plus, 2 * n));
}

static void assert_accepted(prt_context *ctx, prt_model model, const prt_source *source) {
    const double complex *strain = strain_of_source(ctx, model, source);
    assert_true(all_finite(strain, 2 * n) && strain[0] != 0);
}

typedef struct {
    size_t offset;
    const char *name;
    double bad[3]; /* beside the non-finite values; NaN fills the list */
} field;

static const double non_finite[] = {NAN, INFINITY, -INFINITY};

TEST(each_bad_value_is_refused_by_name) {
#define FIELD(member, name, ...)                                                                   \
    {                                                                                              \
        offsetof(prt_source, member), name, { __VA_ARGS__ }                                        \
    }
    static const field fields[] = {FIELD(mass1_msun, "mass1_msun", 0, -1, 9e-7),
                                   FIELD(mass2_msun, "mass2_msun", 0, -1, 1.1e10),
                                   FIELD(spin1[0], "spin1", 1.1, -1.1, NAN),
                                   FIELD(spin1[1], "spin1", 1.1, -1.1, NAN),
                                   FIELD(spin1[2], "spin1", 1.0000001, -1.1, NAN),
                                   FIELD(spin2[0], "spin2", 1.1, -1.1, NAN),
                                   FIELD(spin2[1], "spin2", 1.1, -1.1, NAN),
                                   FIELD(spin2[2], "spin2", 1.0000001, -1.1, NAN),
                                   FIELD(distance_mpc, "distance_mpc", 0, -1, 1e-300),
                                   FIELD(inclination, "inclination", NAN, NAN, NAN),
                                   FIELD(coa_phase, "coa_phase", NAN, NAN, NAN),
                                   FIELD(f_ref_hz, "f_ref_hz", -1, 1e-300, 1e300),
                                   FIELD(lambda1, "lambda1", -1e-8, 2e9, NAN),
                                   FIELD(lambda2, "lambda2", -1, 2e9, NAN),
                                   FIELD(quadrupole1, "quadrupole1", -0.1, 2e9, NAN),
                                   FIELD(quadrupole2, "quadrupole2", -0.1, 2e9, NAN),
                                   FIELD(time_shift_s, "time_shift_s", 1126259462, NAN, NAN),
                                   FIELD(antenna_plus, "antenna_plus", NAN, NAN, NAN),
                                   FIELD(antenna_cross, "antenna_cross", NAN, NAN, NAN)};
#undef FIELD
    assert_int_equal(COUNT(fields), sizeof(prt_source) / sizeof(double));
    prt_context *ctx = context_on(f_hz, n);
    FOR_EACH_MODEL(model) {
        for (size_t i = 0; i < COUNT(fields) * 6; i++) {
            prt_source source = default_source(model);
            const field *f = &fields[i / 6];
            set_field(&source, f->offset, i % 6 < 3 ? non_finite[i % 6] : f->bad[i % 6 - 3]);
            assert_source_refused(ctx, model, &source, f->name);
        }
    }
}

static const prt_phenomp_source own = {.mass1_msun = 36,
                                       .mass2_msun = 29,
                                       .chi1_l = 0.3,
                                       .chi2_l = 0.1,
                                       .chip = 0.4,
                                       .theta_j = 0.5,
                                       .distance_mpc = 400,
                                       .f_ref_hz = 20};

TEST(each_bad_value_of_the_models_own_is_refused_by_name) {
#define FIELD(member, ...)                                                                         \
    {                                                                                              \
        offsetof(prt_phenomp_source, member), #member, { __VA_ARGS__ }                             \
    }
    static const field fields[] = {
        FIELD(mass1_msun, 0, -1, NAN), FIELD(chi1_l, 1.0000001, -1.1, NAN),
        FIELD(chi2_l, 1.1, -1.1, NAN), FIELD(chip, -0.1, 1.0000001, NAN),
        FIELD(theta_j, NAN, NAN, NAN), FIELD(alpha0, NAN, NAN, NAN),
        FIELD(phic, NAN, NAN, NAN),    FIELD(distance_mpc, 0, -1, NAN),
        FIELD(f_ref_hz, 0, -1, NAN),   FIELD(lambda1, -1, 300, NAN)};
#undef FIELD
    prt_context *ctx = context_on(f_hz, n);
    for (size_t i = 0; i < COUNT(fields) * 6; i++) {
        prt_phenomp_source source = own;
        prt_output output = poisoned_output(1, n);
        const field *f = &fields[i / 6];
        set_field(&source, f->offset, i % 6 < 3 ? non_finite[i % 6] : f->bad[i % 6 - 3]);
        assert_status(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMPV2, &source, &output),
                      PRT_ERROR_PARAMETER);
        assert_mentions(prt_last_error(ctx), f->name);
        assert_true(all_zero(output.h_plus, 2 * n));
    }
    prt_output output = poisoned_output(1, n);
    assert_status(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMD, &own, &output),
                  PRT_ERROR_ARGUMENT);
}

TEST(the_ends_of_the_models_own_ranges_are_valid) {
    prt_context *ctx = context_on(f_hz, n);
    for (int i = 0; i < 12; i++) {
        prt_phenomp_source source = own;
        source.chi1_l = source.chi2_l = i % 2 ? 1 : -1;
        source.chip = (double[]){0, 1e-12, 1}[i / 2 % 3];
        source.theta_j = i < 6 ? 0 : M_PI;
        prt_output output = poisoned_output(1, n);
        assert_ok(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMPV2, &source, &output));
        assert_true(all_finite(output.h_plus, 2 * n));
    }
}

TEST(a_message_gives_the_value_and_the_likely_unit_mistake) {
    prt_context *ctx = context_on(f_hz, n);
    prt_source source = default_source(PRT_IMRPHENOMPV2);
    source.mass2_msun = 6e31;
    assert_source_refused(
        ctx, PRT_IMRPHENOMPV2, &source,
        "mass2_msun is 6e+31: it must be from 1e-6 to 1e10 solar masses (was it given in kg");
    source.mass2_msun = 30;
    source.distance_mpc = 1.2e25;
    assert_source_refused(ctx, PRT_IMRPHENOMPV2, &source, "metres");
}

TEST(a_model_refuses_what_it_does_not_have) {
    prt_context *ctx = context_on(f_hz, n);
    FOR_EACH_MODEL(model) {
        prt_source with[3] = {default_source(model), default_source(model), default_source(model)};
        with[0].spin2[1] = 1e-200;
        with[1].lambda2 = 100;
        with[2].quadrupole1 = 4;
        if (!model_precesses(model))
            assert_source_refused(ctx, model, &with[0], "in-plane");
        if (!model_has_tides(model)) {
            assert_source_refused(ctx, model, &with[1], "lambda2");
            assert_source_refused(ctx, model, &with[2], "quadrupole1");
        }
    }
}

TEST(rounding_errors_are_forgiven) {
    prt_context *ctx = context_on(f_hz, n);
    generator g = {1};
    for (int i = 0; i < 200; i++) {
        prt_source source = default_source(PRT_IMRPHENOMPV2);
        double x = uniform(&g, -1, 1), y = uniform(&g, -1, 1), z = uniform(&g, -1, 1),
               size = sqrt(x * x + y * y + z * z);
        memcpy(source.spin1, (double[]){x / size, y / size, z / size}, sizeof source.spin1);
        assert_accepted(ctx, PRT_IMRPHENOMPV2, &source);
    }
    prt_source exact = default_source(PRT_TAYLORF2), rounded = exact;
    exact.spin1[2] = 1;
    rounded.spin1[2] = 1 + DBL_EPSILON;
    rounded.lambda1 = -1e-9;
    assert_memory_equal(strain_of_source(ctx, PRT_TAYLORF2, &exact),
                        strain_of_source(ctx, PRT_TAYLORF2, &rounded),
                        2 * n * sizeof(double complex));
}

TEST(extreme_but_valid_values_are_computed) {
    static const struct {
        size_t offset;
        double value;
    } valid[] = {
        {offsetof(prt_source, distance_mpc), 1e-21}, {offsetof(prt_source, distance_mpc), 1e9},
        {offsetof(prt_source, f_ref_hz), 1e-3},      {offsetof(prt_source, f_ref_hz), 1e10},
        {offsetof(prt_source, inclination), -4},     {offsetof(prt_source, coa_phase), -1e300}};
    prt_context *ctx = context_on(f_hz, n);
    FOR_EACH_MODEL(model) {
        prt_source source = default_source(model);
        for (size_t i = 0; i < COUNT(valid); i++) {
            prt_source changed = source;
            set_field(&changed, valid[i].offset, valid[i].value);
            assert_accepted(ctx, model, &changed);
        }
        source.mass1_msun = 2e-6, source.mass2_msun = 1e-6;
        assert_accepted(ctx, model, &source);
        /* At a mass ratio of 1e6 the NRTidal taper ends below these frequencies. */
        for (int i = 0; i < 5 - model_has_tides(model) && model != PRT_IMRPHENOMP; i++) {
            source.mass1_msun = 1.4,
            source.mass2_msun = 1.4 / (double[]){18, 100, 101, 1e3, 1e6}[i];
            assert_accepted(ctx, model, &source);
        }
        for (int i = 0; i < 5 && model_has_tides(model); i++) {
            source = default_source(model);
            source.lambda1 = (double[]){-1e-13, 0, 0, 5000, 1e5}[i];
            source.lambda2 = (double[]){1100, 1000, 0, 5000, 0}[i];
            assert_accepted(ctx, model, &source);
        }
    }
}

TEST(version_1_keeps_its_limits) {
    prt_context *ctx = context_on(f_hz, n);
    prt_source source = {.mass1_msun = 19.9999, .mass2_msun = 1, .distance_mpc = 100};
    assert_accepted(ctx, PRT_IMRPHENOMP, &source);
    source.mass1_msun = 20;
    assert_source_refused(ctx, PRT_IMRPHENOMP, &source, "mass ratio below 20");
    source.mass1_msun = 3;
    source.spin1[2] = source.spin2[2] = -0.9;
    assert_accepted(ctx, PRT_IMRPHENOMP, &source);
    source.spin1[2] = -0.9001;
    assert_source_refused(ctx, PRT_IMRPHENOMP, &source, "effective spin");

    double end_hz = 0;
    assert_status(NULL, prt_end_frequency(PRT_IMRPHENOMP, &source, &end_hz, NULL),
                  PRT_ERROR_PARAMETER);

    /* The orbital angular momentum has no real value at this reference frequency. */
    source = (prt_source){.mass1_msun = 95,
                          .mass2_msun = 5,
                          .spin1 = {0.5, 0, 0.2},
                          .distance_mpc = 100,
                          .f_ref_hz = 1687.5};
    assert_source_refused(ctx, PRT_IMRPHENOMP, &source, "f_ref_hz");

    /* The ringdown passes the cut-off here, and LALSimulation aborts. */
    prt_phenomp_source fast = {.mass1_msun = 18.8,
                               .mass2_msun = 1,
                               .chi1_l = 0.887,
                               .chi2_l = 0.887,
                               .chip = 0.434,
                               .distance_mpc = 100,
                               .f_ref_hz = 20};
    prt_output output = poisoned_output(1, n);
    assert_status(ctx, prt_phenomp_waveform(ctx, PRT_IMRPHENOMP, &fast, &output),
                  PRT_ERROR_PARAMETER);
    assert_mentions(prt_last_error(ctx), "final spin");
}
