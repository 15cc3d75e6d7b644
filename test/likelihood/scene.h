/* Random data in each of the four forms, and points to evaluate. For tests and the benchmark. */
#ifndef PRT_TEST_SCENE_H
#define PRT_TEST_SCENE_H

#include "backends.h"
#include "sources.h"

typedef enum { on_grid, multiband, binned, roq, form_count } form;
extern const char *const form_names[form_count];

enum { spline_nodes = 10, roq_times = 24 };

/* Every form reads the same arrays. `n` nodes lie `delta_f_hz` apart from f_hz[0] on the grid; the
 * other forms take the same frequencies. */
typedef struct {
    prt_network network;
    size_t first_bin, n;
    double delta_f_hz;
    double *f_hz;
    double complex *strain[PRT_MAX_DETECTORS]; /* from 0 Hz, like psd */
    double *psd[PRT_MAX_DETECTORS];
    double complex *linear[PRT_MAX_DETECTORS]; /* roq_times rows of n */
    double complex *fiducial[PRT_MAX_DETECTORS], *a[2][PRT_MAX_DETECTORS];
    double *quadratic[PRT_MAX_DETECTORS], *b[2][PRT_MAX_DETECTORS];
} scene;

/* The ROQ weights' times, which cover every point of random_points(). */
static const double roq_first_time_s = 1.9, roq_time_step_s = 0.01;

/* Noise at about the level of LIGO's first run, in bins from 20 Hz to bin `bins - 1`. */
scene make_scene(generator *g, size_t detectors, size_t bins, double delta_f_hz);
void free_scene(scene *s);

/* Limits that hold the scene in any form, with any marginalisation. */
prt_likelihood_limits limits_for(const scene *s);

prt_grid_data grid_data(const scene *s);
prt_multiband_data multiband_data(const scene *s);
prt_binned_data binned_data(const scene *s);
prt_roq_data roq_data(const scene *s, prt_roq_basis bases[2]);
prt_status load_scene(prt_context *ctx, const scene *s, form how);

/* Puts a source somewhere on the sky, arriving within 0.05 s of 2 s. */
prt_point point_for(generator *g, prt_source source);

/* Errors of up to 10% and 0.1 radians for `count` points. The caller frees them. */
double *random_calibration(generator *g, const scene *s, size_t count);

#endif
