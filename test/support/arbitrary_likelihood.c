#include "arbitrary.h"

#include <math.h>

enum { detectors = 2, n = 17, times = 6, nodes = 4, distances = 3, knots = 8 };

enum choice {
    form_bits = 3,
    calibrated = 4,
    over_phase = 8,
    over_prior = 16,
    over_table = 32,
    over_time = 64,
    own_gmst = 128,
    in_a_batch = 256
};

/* Every form and detector reads the same arrays. */
typedef struct {
    uint64_t choices;
    prt_point point;
    double start_gps_s, gmst, first_time_s, time_step_s, time_range_s[2], chirp_mass_msun[2];
    prt_uniform_grid grid;
    prt_detector detector;
    double calibration_band_hz[2], calibration[detectors * 2 * nodes];
    double distance_mpc[distances], weight[distances];
    double reference_mpc, knots[2][knots], coefficients[(knots - 4) * (knots - 4)];
    double f_hz[n], psd[n], quadratic[n], strain[2 * n], linear[times * 2 * n];
} arguments;

prt_likelihood_limits arbitrary_likelihood_limits(void) {
    prt_likelihood_limits room = prt_likelihood_limits_default();
    room.max_nodes = room.max_time_bins = room.max_distance_values = 128;
    room.max_calibration_nodes = nodes;
    room.max_roq_weights = (size_t)times * 32;
    return room;
}

static void fill(generator *g, double *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++)
        values[i] = uniform(g, low, high);
}

static void draw_data(generator *g, arguments *a, bool ordinary) {
    double step_hz = ordinary ? 8 : log_uniform(g, 1e-12, 1e10);
    double size = ordinary ? 1e-23 : log_uniform(g, 1e-150, 1e150);
    a->grid = (prt_uniform_grid){step_hz, 2 * step_hz, 0};
    linear_grid(a->f_hz, n, 2 * step_hz, 30 * step_hz);
    fill(g, a->psd, n, size * size, 2 * size * size);
    fill(g, a->quadratic, n, 0, 1 / (size * size));
    fill(g, a->strain, 2 * (size_t)n, -size, size);
    fill(g, a->linear, 2 * (size_t)n * times, -1 / size, 1 / size);
    a->start_gps_s = uniform(g, 0, 2e9);
    a->first_time_s = -0.5, a->time_step_s = 0.2;
    a->time_range_s[1] = uniform(g, 0.05, 1) / step_hz;
    a->calibration_band_hz[0] = 3 * step_hz, a->calibration_band_hz[1] = 20 * step_hz;
}

static arguments draw(generator *g) {
    arguments a = {.choices = random_bits(g), .reference_mpc = 400};
    prt_model model = model_chosen_by(a.choices);
    a.point.source = random_bits(g) % 2 ? ordinary_source(g, model) : arbitrary_source(g, model);
    a.point.source.time_shift_s = uniform(g, 0, 0.05);
    a.point.ra = uniform(g, 0, 7), a.point.dec = uniform(g, -1.5, 1.5);
    prt_detector_from_name("L1", &a.detector, NULL);
    draw_data(g, &a, random_bits(g) % 2);
    fill(g, a.calibration, sizeof a.calibration / sizeof(double), -0.2, 0.2);
    fill(g, a.distance_mpc, distances, 10, 2000);
    fill(g, a.weight, distances, 0, 1);
    fill(g, a.coefficients, sizeof a.coefficients / sizeof(double), -50, 50);
    double reach = log_uniform(g, 1e-3, 1e12);
    for (size_t i = 0; i < knots; i++)
        a.knots[0][i] = a.knots[1][i] = i < 4 ? -reach : reach;
    return a;
}

static prt_status load(prt_context *ctx, const arguments *a) {
    prt_network network = {.n_detectors = detectors,
                           .detectors = {a->detector},
                           .start_gps_s = a->start_gps_s,
                           .use_gmst = a->choices & own_gmst,
                           .gmst = a->gmst,
                           .calibration_nodes = nodes};
    prt_detector_from_name("V1", &network.detectors[1], NULL);
    for (size_t i = 0; i < 2 * (size_t)detectors; i++)
        network.calibration_band_hz[i / 2][i % 2] = a->calibration_band_hz[i % 2];
#define BOTH(array)                                                                                \
    { (array), (array) }
    const prt_roq_basis linear = {n,
                                  a->f_hz,
                                  BOTH(a->linear),
                                  {a->chirp_mass_msun[0], a->chirp_mass_msun[1]}},
                        quadratic = {n, a->f_hz, BOTH(a->quadratic), {0, 0}};
    switch (a->choices & form_bits) {
    case 0:
        return prt_load_grid(ctx, &network,
                             &(prt_grid_data){a->grid, n, BOTH(a->strain), BOTH(a->psd)});
    case 1:
        return prt_load_multiband(
            ctx, &network, &(prt_multiband_data){n, a->f_hz, BOTH(a->linear), BOTH(a->quadratic)});
    case 2:
        return prt_load_binned(ctx, &network,
                               &(prt_binned_data){n - 1, a->f_hz, BOTH(a->strain),
                                                  BOTH(a->linear + 2 * (size_t)n), BOTH(a->linear),
                                                  BOTH(a->f_hz), BOTH(a->psd)});
    default:
        return prt_load_roq(
            ctx, &network,
            &(prt_roq_data){1, &linear, 1, &quadratic, times, a->first_time_s, a->time_step_s});
    }
}

static prt_status marginalise(prt_context *ctx, const arguments *a) {
    const prt_distance_prior prior = {distances, a->distance_mpc, a->weight};
    const prt_distance_table table = {
        a->reference_mpc, {knots, knots}, {a->knots[0], a->knots[1]}, a->coefficients};
    uint64_t distance = a->choices & (over_prior | over_table);
    const prt_marginalisation m = {a->choices & over_phase,
                                   distance == over_prior ? &prior : NULL,
                                   distance == over_table ? &table : NULL,
                                   (a->choices & (over_time | form_bits)) == over_time,
                                   {a->time_range_s[0], a->time_range_s[1]}};
    return prt_set_marginalisation(ctx, &m);
}

outcome try_arbitrary_likelihood(prt_context *ctx, chance *c) {
    arguments a = draw(&c->g);
    spoil(c, &a, sizeof a);
    prt_model model = model_chosen_by(a.choices);
    const double *calibration = a.choices & calibrated ? a.calibration : NULL;
    double log_ratio = -INFINITY;
    prt_overlap overlaps[detectors] = {0};

    prt_status status = load(ctx, &a);
    if (status == PRT_OK)
        status = marginalise(ctx, &a);
    if (status == PRT_OK)
        status = a.choices & in_a_batch
                     ? prt_log_likelihood_batch(ctx, model, &a.point, 1, calibration, &log_ratio,
                                                overlaps, NULL)
                     : prt_log_likelihood(ctx, model, &a.point, calibration, &log_ratio, overlaps);
    /* A likelihood may be zero. */
    bool as_promised = log_ratio == -INFINITY || (status == PRT_OK && isfinite(log_ratio));
    for (const prt_overlap *o = overlaps; o < overlaps + detectors; o++)
        as_promised &= fits(status, o->h_d[0]) && fits(status, o->h_d[1]) && fits(status, o->h_h);
    return judge(ctx, status, as_promised);
}
