/* The output options, and the bytes that a call may touch. */
#include "harness.h"

enum { n = 1000 };

static prt_context *context_with_grid(double f_hz[n]) {
    linear_grid(f_hz, n, 20, 1024);
    return context_on(f_hz, n);
}

static void run(prt_context *ctx, bool batch, prt_model model, const prt_source *source,
                const prt_output *output) {
    assert_ok(ctx, batch ? prt_waveform_batch(ctx, model, source, 1, output, NULL)
                         : prt_waveform_into(ctx, model, source, output));
}

static double complex *widened(const float complex *narrow, size_t count, double scale) {
    double complex *wide = scratch(count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = narrow[i] / scale;
    return wide;
}

TEST(each_option_is_what_its_formula_says) {
    double f_hz[n];
    prt_context *ctx = context_with_grid(f_hz);
    for (int k = 0; k < 2 * PRT_MODEL_COUNT; k++) {
        prt_model model = (prt_model)(k / 2);
        prt_source source = default_source(model);
        source.antenna_plus = 0.6, source.antenna_cross = -0.3;
        const double complex *h = strain_of_source(ctx, model, &source);
        double complex found[2 * n], expected[2 * n];
        float complex narrow[2 * n];

        run(ctx, k % 2, model, &source, &(prt_output){.h_plus = found});
        assert_at_most(relative_error(found, h, n), 1e-10);

        run(ctx, k % 2, model, &source,
            &(prt_output){
                .h_plus = narrow, .h_cross = narrow + n, .precision = PRT_SINGLE, .scale = -1e21});
        assert_at_most(relative_error(widened(narrow, 2 * n, -1e21), h, 2 * n), 5e-8);

        for (size_t i = 0; i < n; i++)
            expected[i] = 0.6 * h[i] - 0.3 * h[n + i];
        run(ctx, k % 2, model, &source, &(prt_output){.h_plus = found, .detector = true});
        assert_at_most(relative_error(found, expected, n), 1e-10);

        source.time_shift_s = -1.25;
        for (size_t i = 0; i < 2 * n; i++)
            expected[i] = h[i] * cexp(-2 * M_PI * I * f_hz[i % n] * source.time_shift_s);
        run(ctx, k % 2, model, &source, &(prt_output){.h_plus = found, .h_cross = found + n});
        assert_at_most(relative_error(found, expected, 2 * n), 1e-10);
    }
}

TEST(a_long_time_shift_keeps_its_phase_in_single_precision) {
    double f_hz[n];
    prt_context *ctx = context_with_grid(f_hz);
    FOR_EACH_MODEL(model) {
        prt_source source = default_source(model);
        source.mass1_msun = 1.4, source.mass2_msun = 1.35;
        const double complex *h = strain_of_source(ctx, model, &source);
        float complex shifted[n];
        source.time_shift_s = 126.0123;
        run(ctx, false, model, &source,
            &(prt_output){.h_plus = shifted, .precision = PRT_SINGLE, .scale = 1e22});
        for (size_t i = 0; i < n; i++)
            assert_at_most(fabs(carg(shifted[i] / h[i] * cexp(2 * M_PI * I * f_hz[i] * 126.0123))),
                           1e-6);
    }
}

TEST(an_output_that_would_overflow_is_refused) {
    double f_hz[n];
    float complex narrow[n];
    prt_context *ctx = context_with_grid(f_hz);
    prt_source source = default_source(PRT_IMRPHENOMD);
    assert_status(
        ctx,
        prt_waveform_into(ctx, PRT_IMRPHENOMD, &source,
                          &(prt_output){.h_plus = narrow, .precision = PRT_SINGLE, .scale = 1e62}),
        PRT_ERROR_PARAMETER);
    assert_mentions(prt_last_error(ctx), "scale");
}

TEST(bad_outputs_are_refused_and_left_untouched) {
    double f_hz[n];
    prt_context *ctx = context_with_grid(f_hz);
    prt_source sources[2] = {default_source(PRT_IMRPHENOMD), default_source(PRT_IMRPHENOMD)};
    double complex *memory = scratch(4 * n, sizeof *memory);
    const prt_output bad[] = {{.h_cross = memory},
                              {.h_plus = memory, .precision = (prt_precision)7},
                              {.h_plus = memory, .scale = NAN},
                              {.h_plus = memory, .h_cross = memory + 2 * n, .detector = true},
                              {.h_plus = memory, .stride = n - 1},
                              {.h_plus = memory, .stride = SIZE_MAX / 2},
                              {.h_plus = (char *)memory + 4},
                              {.h_plus = memory, .h_cross = memory},
                              {.h_plus = memory, .h_cross = memory + n},
                              {.h_plus = memory + n - 1, .h_cross = memory, .stride = 2 * n}};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_status(ctx, prt_waveform_batch(ctx, PRT_IMRPHENOMD, sources, 2, &bad[i], NULL),
                      PRT_ERROR_ARGUMENT);
    assert_status(ctx, prt_waveform_into(ctx, PRT_IMRPHENOMD, sources, NULL), PRT_ERROR_ARGUMENT);
    assert_status(ctx, prt_waveform(ctx, PRT_IMRPHENOMD, NULL, memory, NULL), PRT_ERROR_ARGUMENT);
    assert_status(ctx, prt_waveform(ctx, PRT_MODEL_COUNT, sources, memory, NULL),
                  PRT_ERROR_ARGUMENT);
    assert_status(NULL, prt_waveform(NULL, PRT_IMRPHENOMD, sources, memory, NULL),
                  PRT_ERROR_ARGUMENT);
    assert_true(all_zero(memory, 4 * n));

    /* Rows of the two polarisations may alternate. */
    assert_ok(ctx,
              prt_waveform_batch(
                  ctx, PRT_IMRPHENOMD, sources, 2,
                  &(prt_output){.h_plus = memory, .h_cross = memory + n, .stride = 2 * n}, NULL));
    assert_memory_equal(memory, memory + 2 * n, 2 * n * sizeof *memory);
}

enum { longest = 70, guard = 0x5a, area_bytes = 8192 };

/* Two rows with a gap between them, `skew` half-elements off alignment, amid guard bytes. */
static void check_guards(prt_context *ctx, char *area, size_t length, prt_precision precision,
                         size_t skew, size_t rows) {
    size_t element = precision == PRT_SINGLE ? 8 : 16, stride = length + 3,
           starts[2] = {256 + skew * element / 2, area_bytes / 2 + 256};
    prt_source sources[2] = {default_source(PRT_IMRPHENOMPV2), default_source(PRT_IMRPHENOMPV2)};
    prt_output output = {.h_plus = area + starts[0],
                         .h_cross = area + starts[1],
                         .precision = precision,
                         .stride = stride};
    memset(area, guard, area_bytes);
    assert_ok(ctx, rows == 1
                       ? prt_waveform_into(ctx, PRT_IMRPHENOMPV2, sources, &output)
                       : prt_waveform_batch(ctx, PRT_IMRPHENOMPV2, sources, rows, &output, NULL));
    for (size_t at = 0; at < area_bytes; at += 4) {
        size_t index = (at - starts[at >= area_bytes / 2]) / element;
        bool inside = index < rows * stride && index % stride < length;
        if (inside == (memcmp(area + at, "\x5a\x5a\x5a\x5a", 4) == 0))
            fail_msg("byte %zu at length %zu was %s", at, length,
                     inside ? "not written" : "overwritten");
    }
}

TEST(exactly_the_rows_are_written_at_every_length_and_alignment) {
    double f_hz[longest];
    linear_grid(f_hz, longest, 20, 700);
    prt_context *ctx = open_context(suite_config());
    void *areas[2] = {scratch(area_bytes, 1)}, *unused = NULL;
    assert_ok(ctx, prt_host_buffer(ctx, 0, &areas[1], &unused));
    for (size_t length = 1; length <= longest; length++) {
        assert_ok(ctx, prt_set_frequencies(ctx, f_hz, length));
        for (size_t k = 0; k < 16; k++)
            check_guards(ctx, areas[k & 1], length, k & 2 ? PRT_SINGLE : PRT_DOUBLE,
                         k & 4 ? 2 * (length % 4) + 1 : 0, k & 8 ? 2 : 1);
    }
}
