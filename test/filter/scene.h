/* What the filter's suites share: a context with noisy data, and a slow filter to compare with. */
#ifndef PRT_TEST_FILTER_SCENE_H
#define PRT_TEST_FILTER_SCENE_H

#include "harness.h"

#include <phenomrt/filter.h>

typedef struct {
    prt_context *ctx;
    size_t n_samples, n_bins;
    prt_uniform_grid grid;
    double complex *data;
    double *psd;
} scene;

/* The default limits, with 8 slots for kept templates. */
prt_filter_limits limits_for(size_t n_samples);

/* Noise at 2048 samples a second from 20 Hz, already loaded. It lasts until the end of the test. */
scene open_scene(prt_filter_limits limits, prt_config config);
scene plain_scene(size_t n_samples); /* with limits_for() and suite_config() */
void load_scene(const scene *s);

prt_source *draw_templates(prt_model model, size_t count);

/* Room for everything, filled with ones to show what was not written. */
prt_filter_output full_output(const scene *s, size_t count);

/* The SNR series in double precision, from prt_waveform() and GSL's transform. */
double complex *slow_series(const scene *s, prt_model model, const prt_source *source,
                            double *sigma);

/* The largest difference of a row of the output from `expected`, over the latter's RMS value. */
double series_error(const scene *s, const prt_filter_output *output, size_t row,
                    const double complex *expected);

/* Requires a template to have got the same bits in two outputs. */
void assert_same_results(const scene *s, const prt_filter_output *a, size_t row_a,
                         const prt_filter_output *b, size_t row_b);

#endif
