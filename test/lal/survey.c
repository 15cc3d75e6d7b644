/* Random sources from the whole valid domain against LALSimulation, with every disagreement put
 * down to a known cause or printed. Usage: survey [DRAWS [BACKEND]] */
#include "backends.h"
#include "oracle.h"

#include <gsl/gsl_errno.h>
#include <lal/LALConstants.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { bins = 32 };

typedef enum {
    agrees,
    both_refuse,
    reference_noise,
    reference_aborts,
    tiny_in_plane,
    tiny_mass,
    unexplained,
    verdicts
} verdict;
static const char *const verdict_names[verdicts] = {
    "agree to 1e-10",
    "refused by both",
    "within 20 times LALSimulation's response to a few ulp of mass or spin",
    "refused by us, where LALSimulation would abort",
    "in-plane spin too small for LALSimulation's cosines",
    "LALSimulation's absolute tolerances on J; explained once scaled to a larger mass",
    "UNEXPLAINED"};

static bool gsl_failed;

static void note_gsl_error(const char *reason, const char *file, int line, int code) {
    (void)reason, (void)file, (void)line, (void)code;
    gsl_failed = true;
}

static prt_source draw_source(generator *g, prt_model model, double f_hz[bins]) {
    static const population any_spins = {"", 1, 2, 2, 1};
    prt_source s = random_source(g, PRT_IMRPHENOMPV2, &any_spins);
    double ratio = random_bits(g) % 4 ? log_uniform(g, 1, 25) : log_uniform(g, 25, 1e6);
    s.mass2_msun = log_uniform(g, 1e-6, 1e10 / ratio);
    s.mass1_msun = ratio * s.mass2_msun;
    double in_plane = !model_precesses(model) ? 0
                      : random_bits(g) % 8    ? 1
                                              : log_uniform(g, 1e-12, 1);
    for (int i = 0; i < 3; i++) {
        s.spin1[i] *= (i < 2 ? in_plane : 1) / 0.99;
        s.spin2[i] *= (i < 2 ? in_plane : 1) / 0.99;
    }
    s.distance_mpc = log_uniform(g, 1e-21, 1e9);
    s.inclination = uniform(g, -7, 7);
    if (model_has_tides(model)) {
        s.lambda1 = log_uniform(g, 1e-2, random_bits(g) % 4 ? 1e4 : 1e9);
        s.lambda2 = log_uniform(g, 1e-2, 1e4);
    }
    double per_mass = 1 / ((s.mass1_msun + s.mass2_msun) * LAL_MTSUN_SI);
    log_grid(f_hz, bins, per_mass * log_uniform(g, 3e-5, 0.1), per_mass * 0.199);
    s.f_ref_hz = per_mass * log_uniform(g, 3e-5, 0.1);
    return s;
}

/* A phase of 1e8 radians moves in steps, which a few tries can miss, so there are many. */
static bool rounding_explains(double error, generator *g, prt_model model, const prt_source *s,
                              const double *f_hz, const double complex *expected) {
    for (int i = 0; i < 500; i++) {
        double complex strain[2 * bins];
        prt_source moved = *s;
        double *inputs[] = {&moved.mass1_msun, &moved.mass2_msun, &moved.spin1[0], &moved.spin1[2],
                            &moved.spin2[2]};
        for (size_t k = 0; k < sizeof inputs / sizeof *inputs; k++)
            *inputs[k] *= 1 + uniform(g, -2, 2) * 0x1p-52;
        if (oracle_sequence(model, &moved, f_hz, bins, strain)
            && error <= 20 * relative_error(strain, expected, 2 * bins))
            return true;
    }
    return false;
}

/* LALSimulation's angle between J and L is off by about 1e-16 over that angle, and wholly wrong
 * below 1e-7. Its opening angle, from 1 - cos beta, is off by up to 1e-8. */
static bool has_tiny_in_plane_spin(prt_model model, prt_source s, double error) {
    prt_phenomp_source own;
    double zeta = 0;
    s.inclination = 0;
    if (prt_phenomp_from_source(model, &s, &own, &zeta, NULL) != PRT_OK)
        return false;
    double tilt = sin(own.theta_j);
    return tilt < 1e-7 || error < 1e-14 / tilt || (own.chip < 1e-5 && error < 1e-7);
}

static verdict judge(generator *g, prt_context *ctx, prt_model model, const prt_source *s,
                     const double *f_hz, double *error) {
    double complex found[2 * bins], expected[2 * bins];
    must_succeed(ctx, prt_set_frequencies(ctx, f_hz, bins));
    bool ours = prt_waveform(ctx, model, s, found, found + bins) == PRT_OK;
    gsl_failed = false;
    bool theirs = oracle_sequence(model, s, f_hz, bins, expected);
    *error = ours && theirs ? relative_error(found, expected, 2 * bins) : NAN;
    if (!ours)
        return gsl_failed ? reference_aborts : theirs ? unexplained : both_refuse;
    if (!theirs)
        return unexplained;
    if (*error <= 1e-10)
        return agrees;
    if (has_tiny_in_plane_spin(model, *s, *error))
        return tiny_in_plane;
    return rounding_explains(*error, g, model, s, f_hz, expected) ? reference_noise : unexplained;
}

/* The models have no scale of their own, but LALSimulation takes J for zero below 1e-10 squared
 * solar masses, and its in-plane part below 1e-15. A power of two changes no rounding. */
static verdict judge_heavier(generator *g, prt_context *ctx, prt_model model, prt_source s,
                             double f_hz[bins]) {
    const double scale = 0x1p24;
    double error = 0;
    s.mass1_msun *= scale, s.mass2_msun *= scale, s.f_ref_hz /= scale;
    for (int i = 0; i < bins; i++)
        f_hz[i] /= scale;
    return judge(g, ctx, model, &s, f_hz, &error) == unexplained ? unexplained : tiny_mass;
}

int main(int argc, char **argv) {
    size_t draws = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000000, counts[verdicts] = {0};
    prt_context *ctx = must_create(config_for(argc > 2 ? argv[2] : "portable"));
    gsl_set_error_handler(note_gsl_error);
    XLALSetSilentErrorHandler();
    for (size_t draw = 0; draw < draws; draw++) {
        generator g = {draw << 20};
        prt_model model = (prt_model)(draw % PRT_MODEL_COUNT);
        double f_hz[bins], error = 0;
        prt_source s = draw_source(&g, model, f_hz);
        verdict v = judge(&g, ctx, model, &s, f_hz, &error);
        if (v == unexplained && s.mass1_msun < 1)
            v = judge_heavier(&g, ctx, model, s, f_hz);
        if (counts[v]++ < 40 && v == unexplained)
            printf("draw %zu, %s: error %.1e; mass ratio %.9g, spins along z %.4f %.4f, across "
                   "%.1e, lambdas %.3g %.3g, first Mf %.2g\n",
                   draw, prt_model_name(model), error, s.mass1_msun / s.mass2_msun, s.spin1[2],
                   s.spin2[2], hypot(s.spin1[0], s.spin1[1]), s.lambda1, s.lambda2,
                   f_hz[0] / f_hz[bins - 1] * 0.199);
    }
    for (int v = 0; v < verdicts; v++)
        printf("%8zu %s\n", counts[v], verdict_names[v]);
    prt_destroy(ctx);
    return counts[unexplained] > 0;
}
