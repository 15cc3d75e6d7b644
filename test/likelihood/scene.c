#include "scene.h"

#include <math.h>
#include <stdlib.h>

const char *const form_names[form_count] = {"grid", "multiband", "binned", "roq"};

static double complex noise(generator *g, double size) {
    double re = uniform(g, -size, size);
    return re + uniform(g, -size, size) * (double complex)I;
}

static void fill_detector(generator *g, scene *s, size_t d) {
    size_t n = s->n, bins = s->first_bin + n;
    s->strain[d] = must_allocate(bins, sizeof(double complex));
    s->psd[d] = must_allocate(bins, sizeof(double));
    s->linear[d] = must_allocate(roq_times * n, sizeof(double complex));
    s->fiducial[d] = must_allocate(n, sizeof(double complex));
    s->quadratic[d] = must_allocate(n, sizeof(double));
    for (int k = 0; k < 2; k++) {
        s->a[k][d] = must_allocate(n, sizeof(double complex));
        s->b[k][d] = must_allocate(n, sizeof(double));
    }
    for (size_t i = 0; i < n; i++) {
        double psd = uniform(g, 1e-46, 2e-46) * (1 + pow(40 / s->f_hz[i], 4));
        double size = sqrt(psd / s->delta_f_hz), weight = 4 * s->delta_f_hz / psd;
        s->psd[d][s->first_bin + i] = psd;
        s->strain[d][s->first_bin + i] = noise(g, size);
        s->quadratic[d][i] = weight;
        for (size_t row = 0; row < roq_times; row++)
            s->linear[d][row * n + i] = weight * noise(g, size);
        s->fiducial[d][i] = 1e-23 * (2 + noise(g, 1));
        for (int k = 0; k < 2; k++) {
            double scale = weight * (k ? 0.1 * s->delta_f_hz : 1);
            s->a[k][d][i] = 1e-23 * scale * noise(g, size);
            s->b[k][d][i] = 4e-46 * scale * uniform(g, 0.5, 1);
        }
    }
}

scene make_scene(generator *g, size_t detectors, size_t bins, double delta_f_hz) {
    static const char *const names[] = {"H1", "L1", "V1", "K1", "H1"};
    scene s = {.network = {.n_detectors = detectors,
                           .start_gps_s = 1126259460,
                           .calibration_nodes = spline_nodes},
               .first_bin = (size_t)(20 / delta_f_hz),
               .delta_f_hz = delta_f_hz};
    s.n = bins - s.first_bin;
    s.f_hz = must_allocate(s.n, sizeof(double));
    for (size_t i = 0; i < s.n; i++)
        s.f_hz[i] = (double)(s.first_bin + i) * delta_f_hz;
    for (size_t d = 0; d < detectors; d++) {
        must_succeed(NULL, prt_detector_from_name(names[d], &s.network.detectors[d], NULL));
        s.network.calibration_band_hz[d][0] = 21 + (double)d;
        s.network.calibration_band_hz[d][1] = 0.9 * s.f_hz[s.n - 1];
        fill_detector(g, &s, d);
    }
    return s;
}

void free_scene(scene *s) {
    free(s->f_hz);
    for (size_t d = 0; d < PRT_MAX_DETECTORS; d++) {
        void *arrays[] = {s->strain[d], s->psd[d],  s->linear[d], s->fiducial[d], s->quadratic[d],
                          s->a[0][d],   s->a[1][d], s->b[0][d],   s->b[1][d]};
        for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
            free(arrays[i]);
    }
}

prt_likelihood_limits limits_for(const scene *s) {
    prt_likelihood_limits room = prt_likelihood_limits_default();
    room.max_detectors = s->network.n_detectors;
    room.max_nodes = 2 * s->n;
    room.max_calibration_nodes = spline_nodes;
    room.max_bases = 4;
    room.max_roq_weights = roq_times * (s->n + 64);
    room.max_distance_values = 1000;
    room.max_time_bins = s->first_bin + s->n;
    return room;
}

prt_grid_data grid_data(const scene *s) {
    prt_grid_data data = {.grid = {s->delta_f_hz, 20, 0}, .n = s->first_bin + s->n};
    for (size_t d = 0; d < PRT_MAX_DETECTORS; d++) {
        data.strain[d] = s->strain[d];
        data.psd[d] = s->psd[d];
    }
    return data;
}

prt_multiband_data multiband_data(const scene *s) {
    prt_multiband_data data = {.n = s->n, .f_hz = s->f_hz};
    for (size_t d = 0; d < PRT_MAX_DETECTORS; d++) {
        data.linear[d] = s->linear[d];
        data.quadratic[d] = s->quadratic[d];
    }
    return data;
}

prt_binned_data binned_data(const scene *s) {
    prt_binned_data data = {.n_bins = s->n - 1, .edges_hz = s->f_hz};
    for (size_t d = 0; d < PRT_MAX_DETECTORS; d++) {
        data.fiducial[d] = s->fiducial[d];
        data.a0[d] = s->a[0][d];
        data.a1[d] = s->a[1][d];
        data.b0[d] = s->b[0][d];
        data.b1[d] = s->b[1][d];
    }
    return data;
}

prt_roq_data roq_data(const scene *s, prt_roq_basis bases[2]) {
    bases[0] = bases[1] = (prt_roq_basis){.n = s->n, .f_hz = s->f_hz};
    for (size_t d = 0; d < PRT_MAX_DETECTORS; d++) {
        bases[0].weights[d] = s->linear[d];
        bases[1].weights[d] = s->quadratic[d];
    }
    return (prt_roq_data){1, &bases[0], 1, &bases[1], roq_times, roq_first_time_s, roq_time_step_s};
}

prt_status load_scene(prt_context *ctx, const scene *s, form how) {
    prt_roq_basis bases[2];
    prt_grid_data grid = grid_data(s);
    prt_multiband_data bands = multiband_data(s);
    prt_binned_data bins = binned_data(s);
    prt_roq_data quadrature = roq_data(s, bases);
    switch (how) {
    case on_grid:
        return prt_load_grid(ctx, &s->network, &grid);
    case multiband:
        return prt_load_multiband(ctx, &s->network, &bands);
    case binned:
        return prt_load_binned(ctx, &s->network, &bins);
    default:
        return prt_load_roq(ctx, &s->network, &quadrature);
    }
}

prt_point point_for(generator *g, prt_source source) {
    prt_point point = {.source = source};
    point.source.time_shift_s = uniform(g, 1.95, 2.05);
    point.ra = uniform(g, 0, 2 * M_PI);
    point.dec = asin(uniform(g, -1, 1));
    point.psi = uniform(g, 0, M_PI);
    return point;
}

double *random_calibration(generator *g, const scene *s, size_t count) {
    size_t values = count * 2 * s->network.n_detectors * spline_nodes;
    double *calibration = must_allocate(values, sizeof(double));
    for (size_t i = 0; i < values; i++)
        calibration[i] = uniform(g, -0.1, 0.1);
    return calibration;
}
