#include "scene.h"

#include <gsl/gsl_fft_complex.h>

prt_filter_limits limits_for(size_t n_samples) {
    prt_filter_limits limits = prt_filter_limits_default();
    limits.n_samples = n_samples;
    limits.max_kept = 8;
    if (getenv("PHENOMRT_SERIALISED")) /* compute-sanitizer is slow with cuFFT's kernels */
        limits.gpu_group = 4;
    return limits;
}

void load_scene(const scene *s) {
    assert_ok(s->ctx, prt_set_uniform_grid(s->ctx, &s->grid, s->n_bins));
    assert_ok(s->ctx, prt_filter_set_data(s->ctx, s->data, s->psd));
}

scene open_scene(prt_filter_limits limits, prt_config config) {
    scene s = {.n_samples = limits.n_samples,
               .n_bins = limits.n_samples / 2 + 1,
               .grid = {2048 / (double)limits.n_samples, 20, 0}};
    config.max_frequencies = s.n_bins + 1;
    config.filter = &limits;
    s.ctx = open_context(config);
    s.data = scratch(s.n_bins, sizeof *s.data);
    s.psd = scratch(s.n_bins, sizeof *s.psd);
    generator g = {11};
    for (size_t k = 1; k < s.n_bins; k++) {
        double f_hz = (double)k * s.grid.delta_f_hz, wall = 50 / f_hz * (50 / f_hz);
        s.psd[k] = 2e-47 * (wall * wall * wall + 1 + f_hz * f_hz / 1e5);
        double reach = sqrt(0.75 * s.psd[k] / s.grid.delta_f_hz), re = uniform(&g, -reach, reach);
        s.data[k] = re + I * uniform(&g, -reach, reach);
    }
    load_scene(&s);
    return s;
}

scene plain_scene(size_t n_samples) { return open_scene(limits_for(n_samples), suite_config()); }

prt_source *draw_templates(prt_model model, size_t count) {
    generator g = {3};
    prt_source *templates = scratch(count, sizeof *templates);
    for (size_t i = 0; i < count; i++)
        templates[i] = ordinary_source(&g, model);
    return templates;
}

static void *poisoned(size_t count, size_t size) {
    return memset(scratch(count, size), 0xff, count * size);
}

prt_filter_output full_output(const scene *s, size_t count) {
    return (prt_filter_output){.peaks = poisoned(512 * count, sizeof(prt_peak)),
                               .max_peaks = 512 * count,
                               .n_peaks = SIZE_MAX,
                               .series = poisoned(count * s->n_samples, sizeof(float complex)),
                               .sigma = poisoned(count, sizeof(double)),
                               .statuses = poisoned(count, sizeof(prt_status))};
}

double complex *slow_series(const scene *s, prt_model model, const prt_source *source,
                            double *sigma) {
    const double complex *h = strain_of_source(s->ctx, model, source);
    double complex *series = scratch(s->n_samples, sizeof *series);
    double df = s->grid.delta_f_hz, sum = 0;
    size_t end = s->grid.f_max_hz > 0 ? (size_t)(s->grid.f_max_hz / df) : s->n_samples / 2;
    for (size_t k = (size_t)(s->grid.f_min_hz / df); k < end && k < s->n_bins; k++) {
        if (isinf(s->psd[k]))
            continue;
        series[k] = 4 * df * conj(h[k]) * s->data[k] / s->psd[k];
        sum += 4 * df * creal(conj(h[k]) * h[k]) / s->psd[k];
    }
    *sigma = sqrt(sum);
    gsl_fft_complex_radix2_backward((double *)series, 1, s->n_samples);
    for (size_t j = 0; j < s->n_samples; j++)
        series[j] /= *sigma;
    return series;
}

double series_error(const scene *s, const prt_filter_output *output, size_t row,
                    const double complex *expected) {
    const float complex *found = (const float complex *)output->series + row * s->n_samples;
    double worst = 0, power = 0;
    for (size_t j = 0; j < s->n_samples; j++) {
        double error = cabs(found[j] - expected[j]);
        worst = error <= worst ? worst : isnan(error) ? INFINITY : error;
        power += creal(conj(expected[j]) * expected[j]);
    }
    return worst / sqrt(power / (double)s->n_samples);
}

static const prt_peak *peaks_of(const prt_filter_output *output, size_t row, size_t *count) {
    size_t first = 0;
    while (first < output->n_peaks && output->peaks[first].index < row)
        first++;
    for (*count = 0;
         first + *count < output->n_peaks && output->peaks[first + *count].index == row;)
        ++*count;
    return output->peaks + first;
}

void assert_same_results(const scene *s, const prt_filter_output *a, size_t row_a,
                         const prt_filter_output *b, size_t row_b) {
    size_t bytes = s->n_samples * sizeof(float complex), count_a = 0, count_b = 0;
    assert_memory_equal((char *)a->series + row_a * bytes, (char *)b->series + row_b * bytes,
                        bytes);
    assert_true(a->sigma[row_a] == b->sigma[row_b]);
    assert_int_equal(a->statuses[row_a], b->statuses[row_b]);
    const prt_peak *x = peaks_of(a, row_a, &count_a), *y = peaks_of(b, row_b, &count_b);
    assert_int_equal(count_a, count_b);
    for (size_t i = 0; i < count_a; i++)
        assert_true(x[i].sample == y[i].sample && x[i].snr == y[i].snr && x[i].phase == y[i].phase);
}
