#include "sources.h"

#include <math.h>
#include <stdlib.h>

/* SplitMix64 */
uint64_t random_bits(generator *g) {
    uint64_t z = g->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

double uniform(generator *g, double low, double high) {
    return low + (high - low) * (double)(random_bits(g) >> 11) * 0x1p-53;
}

double log_uniform(generator *g, double low, double high) {
    return exp(uniform(g, log(low), log(high)));
}

bool model_precesses(prt_model model) { return model != PRT_IMRPHENOMD && model != PRT_TAYLORF2; }

static bool is_nrtidal(prt_model model) {
    return model == PRT_IMRPHENOMPV2_NRTIDAL || model == PRT_IMRPHENOMPV2_NRTIDALV2;
}

bool model_has_tides(prt_model model) { return is_nrtidal(model) || model == PRT_TAYLORF2; }

static void random_spin(generator *g, double spin[3], double largest, bool tilted) {
    double magnitude = uniform(g, 0, largest), z = uniform(g, -1, 1),
           azimuth = uniform(g, 0, 2 * M_PI);
    double across = tilted ? magnitude * sqrt(1 - z * z) : 0;
    spin[0] = across * cos(azimuth);
    spin[1] = across * sin(azimuth);
    spin[2] = magnitude * (tilted ? z : copysign(1, z));
}

prt_source random_source(generator *g, prt_model model, const population *p) {
    bool first_version = model == PRT_IMRPHENOMP;
    double total = log_uniform(g, p->lightest_total, p->heaviest_total);
    double ratio =
        log_uniform(g, 1.002, first_version ? fmin(p->largest_ratio, 19.9) : p->largest_ratio);
    ratio = random_bits(g) & 1 ? ratio : 1 / ratio;
    prt_source s = {.mass1_msun = total * ratio / (1 + ratio), .mass2_msun = total / (1 + ratio)};
    random_spin(g, s.spin1, first_version ? 0.89 : 0.99, model_precesses(model));
    random_spin(g, s.spin2, first_version ? 0.89 : 0.99, model_precesses(model));
    s.distance_mpc = log_uniform(g, 10, 5000);
    s.inclination = acos(uniform(g, -1, 1));
    s.coa_phase = uniform(g, 0, 2 * M_PI);
    s.f_ref_hz = uniform(g, p->f_min_hz, 100);
    if (model_has_tides(model)) {
        s.lambda1 = s.mass1_msun < 3 ? uniform(g, 0, 5000) : 0;
        s.lambda2 = s.mass2_msun < 3 ? uniform(g, 0, 5000) : 0;
    }
    return s;
}

prt_source ordinary_source(generator *g, prt_model model) {
    static const population black_holes = {"", 15, 100, 5, 20},
                            neutron_stars = {"", 2.2, 4, 1.6, 20};
    return random_source(g, model, model_has_tides(model) ? &neutron_stars : &black_holes);
}

prt_source default_source(prt_model model) {
    prt_source s = {.mass1_msun = 36,
                    .mass2_msun = 29,
                    .spin1 = {0.3, 0.2, 0.3},
                    .spin2 = {-0.1, 0.25, 0.1},
                    .distance_mpc = 400,
                    .inclination = 0.5,
                    .coa_phase = 0.3,
                    .f_ref_hz = 20};
    if (!model_precesses(model))
        s.spin1[0] = s.spin1[1] = s.spin2[0] = s.spin2[1] = 0;
    if (is_nrtidal(model))
        s.mass1_msun = 1.5, s.mass2_msun = 1.3, s.lambda1 = 300, s.lambda2 = 600;
    return s;
}

void linear_grid(double *f_hz, size_t n, double low, double high) {
    for (size_t i = 0; i < n; i++)
        f_hz[i] = n > 1 ? low + (high - low) * (double)i / (double)(n - 1) : low;
}

void log_grid(double *f_hz, size_t n, double low, double high) {
    linear_grid(f_hz, n, 0, log(high / low));
    for (size_t i = 0; i < n; i++)
        f_hz[i] = low * exp(f_hz[i]);
}

static double norm(double complex z) { return creal(z) * creal(z) + cimag(z) * cimag(z); }

double relative_error(const double complex *found, const double complex *expected, size_t n) {
    double difference = 0, size = 0;
    for (size_t i = 0; i < n; i++) {
        difference += norm(found[i] - expected[i]);
        size += norm(expected[i]);
    }
    if (isnan(difference))
        return INFINITY;
    return difference == 0 ? 0 : sqrt(difference / size);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile(double *values, size_t count, double fraction) {
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)(fraction * (double)(count - 1) + 0.5)];
}
