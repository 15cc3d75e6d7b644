/* Frequency sequences, uniform grids, and the cut-offs. */
#include "harness.h"

#include <stdio.h>

static const double solar_mass_s = 4.925490947641267e-06;

static void assert_sequence_refused(prt_context *ctx, const double *f_hz, size_t n,
                                    const char *part) {
    assert_status(ctx, prt_set_frequencies(ctx, f_hz, n), PRT_ERROR_FREQUENCY);
    assert_mentions(prt_last_error(ctx), part);
}

TEST(a_bad_sequence_is_named_by_index_and_leaves_the_grid_alone) {
    enum { n = 37 };
    double good[n], f_hz[n];
    linear_grid(good, n, 20, 200);
    prt_context *ctx = context_on(good, n);
    prt_source source = default_source(PRT_IMRPHENOMD);
    const double complex *before = strain_of_source(ctx, PRT_IMRPHENOMD, &source);
    static const double bad[] = {NAN, -1, INFINITY, 1e-300, 1e300, 0, 15};
    for (size_t at = 0; at < n; at++) {
        for (size_t k = 0; k < COUNT(bad) - (at == 0 ? 2 : 0); k++) {
            char part[32];
            (void)snprintf(part, sizeof part, "frequency %zu is", at);
            memcpy(f_hz, good, sizeof f_hz);
            f_hz[at] = bad[k];
            assert_sequence_refused(ctx, f_hz, n, part);
        }
    }
    assert_sequence_refused(ctx, good, 0, "no frequencies");
    assert_memory_equal(before, strain_of_source(ctx, PRT_IMRPHENOMD, &source),
                        2 * n * sizeof *before);
}

TEST(a_waveform_needs_a_grid) {
    prt_context *ctx = open_context(suite_config());
    prt_source source = default_source(PRT_IMRPHENOMD);
    prt_output output = poisoned_output(1, 1);
    assert_status(ctx, prt_waveform_into(ctx, PRT_IMRPHENOMD, &source, &output),
                  PRT_ERROR_FREQUENCY);
}

TEST(zeros_repeats_single_values_and_tiny_frequencies_are_valid) {
    static const double f_hz[] = {0, 0, 1e-10, 1e-3, 30, 30, 40};
    FOR_EACH_MODEL(model) {
        prt_source source = default_source(model);
        prt_context *ctx = context_on(f_hz, COUNT(f_hz));
        const double complex *h = strain_of_source(ctx, model, &source);
        assert_true(all_finite(h, 2 * COUNT(f_hz)) && all_zero(h, 2) && h[2] != 0 && h[4] == h[5]);
        assert_ok(ctx, prt_set_frequencies(ctx, &f_hz[4], 1));
        assert_true(strain_of_source(ctx, model, &source)[0] == h[4]);
        assert_ok(ctx, prt_set_frequencies(ctx, f_hz, 1));
        source.f_ref_hz = 0;
        assert_true(all_zero(strain_of_source(ctx, model, &source), 2));
    }
}

TEST(f_ref_defaults_to_the_lowest_frequency) {
    static const double f_hz[] = {0, 23, 100};
    FOR_EACH_MODEL(model) {
        prt_source given = default_source(model), left = given;
        left.f_ref_hz = 0;
        given.f_ref_hz = 23;
        prt_context *ctx = context_on(f_hz, 3);
        bool same =
            strain_of_source(ctx, model, &left)[2] == strain_of_source(ctx, model, &given)[2];
        assert_true(same == (model != PRT_TAYLORF2));
        given.f_ref_hz = 20.1; /* f_min as given, not the first bin */
        assert_ok(ctx, prt_set_uniform_grid(ctx, &(prt_uniform_grid){1, 20.1, 0}, 64));
        same = strain_of_source(ctx, model, &left)[50] == strain_of_source(ctx, model, &given)[50];
        assert_true(same == (model != PRT_TAYLORF2));
    }
}

TEST(the_cut_off_itself_is_kept_and_the_next_double_is_zero) {
    for (prt_model model = PRT_IMRPHENOMPV2; model <= PRT_IMRPHENOMP; model++) {
        double cutoff = (model == PRT_IMRPHENOMP ? 0.15 : 0.2) / (65 * solar_mass_s);
        prt_source source = default_source(model);
        prt_context *ctx = context_on((double[]){cutoff, nextafter(cutoff, 1e9), 1e5}, 3);
        const double complex *h = strain_of_source(ctx, model, &source);
        assert_true(h[0] != 0 && all_zero(h + 1, 2) && all_zero(h + 4, 2));
    }
}

TEST(a_sequence_wholly_above_the_cut_off_has_its_own_status) {
    prt_context *ctx = context_on((double[]){0, 15000, 1e5}, 3);
    FOR_EACH_MODEL(model) {
        prt_source source = default_source(model);
        prt_output output = poisoned_output(1, 3);
        prt_status expected = model_precesses(model) ? PRT_ABOVE_CUTOFF : PRT_OK,
                   in_batch = PRT_BUSY;
        assert_status(ctx, prt_waveform_into(ctx, model, &source, &output), expected);
        assert_true(all_finite(output.h_plus, 6)
                    && all_zero(output.h_plus, 6) == model_precesses(model));
        prt_waveform_batch(ctx, model, &source, 1, &output, &in_batch);
        assert_int_equal(in_batch, expected);
    }
}

typedef struct {
    double first_hz, last_hz; /* both 0 if no bin is filled */
} span;

static span filled_span(const double complex *strain, size_t n, double step_hz) {
    span found = {0, 0};
    assert_true(all_finite(strain, 2 * n));
    for (size_t i = 0; i < n; i++) {
        if (strain[i] == 0)
            continue;
        found.last_hz = (double)i * step_hz;
        found.first_hz = found.first_hz > 0 ? found.first_hz : found.last_hz;
    }
    return found;
}

/* Up to 16384 Hz is past the cut-off too, where LALSimulation writes beyond its arrays. */
TEST(tidal_models_are_zero_above_the_taper) {
    enum { n = 16385 };
    double *f_hz = scratch(n, sizeof *f_hz);
    linear_grid(f_hz, n, 0, n - 1);
    prt_config config = suite_config();
    config.max_frequencies = n;
    prt_context *ctx = open_context(config);
    for (prt_model model = PRT_IMRPHENOMPV2_NRTIDAL; model <= PRT_IMRPHENOMPV2_NRTIDALV2; model++) {
        prt_source source = default_source(model);
        assert_ok(ctx, prt_set_frequencies(ctx, f_hz, n));
        for (int i = 0; i < 3; i++) {
            source.lambda1 = (double[]){0, 300, 5000}[i];
            source.lambda2 = (double[]){0, 600, 5000}[i];
            assert_true(filled_span(strain_of_source(ctx, model, &source), n, 1).last_hz
                        == ((double[]){4602, 2158, 1204})[i]);
        }
        double end_hz = 0;
        source.mass1_msun = 10, source.mass2_msun = 1.4, source.lambda1 = 0, source.lambda2 = 600;
        assert_ok(ctx, prt_set_frequencies(ctx, f_hz, 4097));
        assert_ok(NULL, prt_end_frequency(model, &source, &end_hz, NULL));
        assert_true(end_hz < 1000
                    && filled_span(strain_of_source(ctx, model, &source), 4097, 1).last_hz
                           == floor(end_hz));
    }
}

TEST(uniform_grids_have_lalsimulations_lengths_and_bins) {
    static const struct {
        prt_model model;
        prt_uniform_grid grid;
        size_t n;
        span filled;
    } cases[] = {{PRT_IMRPHENOMPV2, {0.25, 20, 512}, 2049, {20, 511.75}},
                 {PRT_IMRPHENOMP, {0.25, 20, 512}, 2049, {20, 468.25}},
                 {PRT_IMRPHENOMPV2, {0.25, 20.24, 300}, 2049, {20, 299.75}},
                 {PRT_IMRPHENOMD, {0.25, 20.1, 300.1}, 2049, {20, 299.75}},
                 {PRT_IMRPHENOMPV2, {0.25, 20, 256.1}, 1025, {20, 255.75}},
                 {PRT_IMRPHENOMPV2, {0.25, 20, 256.25}, 2049, {20, 256}},
                 {PRT_IMRPHENOMPV2, {0.25, 20, 0}, 4097, {20, 624.25}},
                 {PRT_IMRPHENOMP, {0.25, 20, 0}, 2049, {20, 468.25}},
                 {PRT_IMRPHENOMD, {0.25, 20, 1024}, 4097, {20, 624.25}},
                 {PRT_IMRPHENOMD, {0.25, 20, 2048}, 8193, {20, 624.25}},
                 {PRT_IMRPHENOMPV2, {0.25, 20, 3000}, 16385, {20, 624.25}},
                 {PRT_IMRPHENOMPV2, {0.1, 20.2, 400}, 4097, {20.1, 399.9}},
                 {PRT_IMRPHENOMPV2, {0.1, 20.3, 400}, 4097, {20.3, 399.9}},
                 {PRT_IMRPHENOMPV2, {0.25, 20, 20.1}, 129, {0, 0}},
                 {PRT_IMRPHENOMPV2, {1000, 20, 512}, 1, {0, 0}},
                 {PRT_IMRPHENOMD, {32, 20, 512}, 17, {32, 480}},
                 {PRT_TAYLORF2, {0.25, 20.1, 300}, 1201, {20.25, 300}},
                 {PRT_TAYLORF2, {0.25, 20, 0}, 271, {20, 67.5}}};
    prt_config config = suite_config();
    config.max_frequencies = 16385;
    prt_context *ctx = open_context(config);
    for (size_t i = 0; i < COUNT(cases); i++) {
        prt_model model = cases[i].model;
        prt_source source = default_source(model);
        size_t n = 0;
        assert_ok(NULL, prt_uniform_length(model, &source, &cases[i].grid, &n, NULL));
        assert_int_equal(n, cases[i].n);
        assert_ok(ctx, prt_set_uniform_grid(ctx, &cases[i].grid, n));
        prt_output row = poisoned_output(1, n);
        assert_ok(ctx, prt_waveform_batch(ctx, model, &source, 1, &row, NULL));
        for (int batch = 0; batch < 2; batch++) {
            span found = filled_span(batch ? row.h_plus : strain_of_source(ctx, model, &source), n,
                                     cases[i].grid.delta_f_hz);
            assert_at_most(fabs(found.first_hz - cases[i].filled.first_hz)
                               + fabs(found.last_hz - cases[i].filled.last_hz),
                           1e-9);
        }
    }
}

/* The tables are kept between uniform grids of one spacing, so the band is moved about too. */
TEST(a_uniform_grid_has_the_bits_of_the_same_sequence) {
    enum { n = 600 };
    double f_hz[n];
    linear_grid(f_hz, n, 0, 0.5 * (n - 1));
    prt_context *sequence = context_on(f_hz, n), *ctx = open_context(suite_config());
    static const prt_uniform_grid grids[] = {
        {0.5, 100, 150}, {0.5, 20, 120}, {0.5, 50, 290}, {0.5, 10, 0}};
    FOR_EACH_MODEL(model) {
        prt_source source = default_source(model);
        const double complex *expected = strain_of_source(sequence, model, &source);
        for (size_t k = 0; k < COUNT(grids); k++) {
            size_t length = k == 1 ? n / 2 : n, filled = 0;
            assert_ok(ctx, prt_set_uniform_grid(ctx, &grids[k], length));
            const double complex *found = strain_of_source(ctx, model, &source);
            for (size_t i = 0; i < length; i++) {
                assert_true(found[i] == 0 || found[i] == expected[i]);
                filled += found[i] != 0;
            }
            assert_true(filled >= 100);
        }
    }
}

TEST(bad_uniform_grids_are_refused) {
    static const prt_uniform_grid grids[] = {
        {0, 20, 512},   {NAN, 20, 512},     {INFINITY, 20, 512}, {-1, 20, 512}, {1, 0, 512},
        {1, NAN, 512},  {1, INFINITY, 512}, {1, -1, 512},        {1, 20, NAN},  {1, 20, INFINITY},
        {1, 20, 1e300}, {1, 20, -1},        {1, 20, 20}};
    prt_context *ctx = open_context(suite_config());
    prt_source source = default_source(PRT_IMRPHENOMD);
    size_t n = 0;
    for (size_t i = 0; i < COUNT(grids); i++) {
        assert_status(ctx, prt_set_uniform_grid(ctx, &grids[i], 100), PRT_ERROR_FREQUENCY);
        assert_status(NULL, prt_uniform_length(PRT_IMRPHENOMD, &source, &grids[i], &n, NULL),
                      PRT_ERROR_FREQUENCY);
    }
    assert_status(
        NULL,
        prt_uniform_length(PRT_IMRPHENOMD, &source, &(prt_uniform_grid){1e-10, 20, 512}, &n, NULL),
        PRT_ERROR_FREQUENCY);
    assert_ok(NULL, prt_uniform_length(PRT_IMRPHENOMD, &source, &(prt_uniform_grid){1, 20, 1e9}, &n,
                                       NULL));
    assert_status(ctx, prt_set_uniform_grid(ctx, &(prt_uniform_grid){1, 20, 1e9}, n),
                  PRT_ERROR_LIMIT);
    assert_mentions(prt_last_error(ctx), "max_frequencies");

    const prt_uniform_grid above = {1, 700, 1024};
    prt_output output = poisoned_output(1, 1025);
    assert_status(NULL, prt_uniform_length(PRT_IMRPHENOMD, &source, &above, &n, NULL),
                  PRT_ABOVE_CUTOFF);
    assert_ok(ctx, prt_set_uniform_grid(ctx, &above, 1025));
    assert_status(ctx, prt_waveform_into(ctx, PRT_IMRPHENOMD, &source, &output), PRT_ABOVE_CUTOFF);
    assert_true(all_zero(output.h_plus, 2 * 1025));
}
