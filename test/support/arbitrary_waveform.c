#include "arbitrary.h"

#include <math.h>

enum { arbitrary_bins = 9 };

typedef struct {
    uint64_t choices; /* the model, the kind of grid and of call, and the output's options */
    prt_source source;
    double scale, f_hz[arbitrary_bins];
} arbitrary_call;

static prt_model model_of(const arbitrary_call *call) { return model_chosen_by(call->choices); }

static arbitrary_call draw(generator *g) {
    arbitrary_call call = {.choices = random_bits(g), .scale = log_uniform(g, 1e-30, 1e30)};
    call.source = arbitrary_source(g, model_of(&call));
    double low = log_uniform(g, 1e-12, 1e6);
    log_grid(call.f_hz, arbitrary_bins, low, log_uniform(g, low, 1e12));
    return call;
}

static prt_status compute(prt_context *ctx, const arbitrary_call *call, const prt_output *output) {
    const prt_source *s = &call->source;
    if (call->choices & 8)
        return prt_waveform_batch(ctx, model_of(call), s, 1, output, NULL);
    if (call->choices & 16)
        return prt_waveform_into(ctx, model_of(call), s, output);
    prt_phenomp_source own = {s->mass1_msun,     s->mass2_msun,  s->spin1[2], s->spin2[2],
                              fabs(s->spin2[0]), s->inclination, s->spin2[1], s->coa_phase,
                              s->distance_mpc,   s->f_ref_hz,    s->lambda1,  s->lambda2,
                              s->quadrupole1,    s->quadrupole2};
    return prt_phenomp_waveform(ctx, model_of(call), &own, output);
}

static bool queries_are_finite(const arbitrary_call *call) {
    double end_hz = 1, seconds = 1, zeta = 0;
    size_t length = 0;
    prt_phenomp_source own = {0};
    prt_source turned = call->source;
    const double *s = call->source.spin1;
    prt_end_frequency(model_of(call), &call->source, &end_hz, NULL);
    prt_duration_bound(&call->source, call->f_hz[0], &seconds, NULL);
    prt_uniform_length(model_of(call), &call->source,
                       &(prt_uniform_grid){call->f_hz[0], call->f_hz[1], 0}, &length, NULL);
    prt_phenomp_from_source(model_of(call), &call->source, &own, &zeta, NULL);
    if (prt_set_spins(&turned,
                      &(prt_spin_angles){call->scale, s[0], s[1], s[2], call->f_hz[0], fabs(s[0]),
                                         fabs(s[2])},
                      NULL)
        != PRT_OK)
        turned = (prt_source){0};
    return isfinite(end_hz + seconds + zeta + own.chip + own.theta_j + own.alpha0 + own.phic
                    + turned.inclination + turned.spin1[0] + turned.spin2[1]);
}

static outcome try_call(prt_context *ctx, const arbitrary_call *call) {
    enum { numbers = 4 * arbitrary_bins };
    const double *f_hz = call->f_hz;
    bool single = call->choices & 1, detector = call->choices & 2;
    double wide[numbers] = {0};
    float narrow[numbers] = {0};
    prt_output output = {.h_plus = single ? (void *)narrow : wide,
                         .precision = single ? PRT_SINGLE : PRT_DOUBLE,
                         .scale = call->scale,
                         .detector = detector};
    if (!detector)
        output.h_cross = single ? (void *)(narrow + numbers / 2) : wide + numbers / 2;

    prt_status status =
        call->choices & 4
            ? prt_set_frequencies(ctx, f_hz, arbitrary_bins)
            : prt_set_uniform_grid(
                ctx, &(prt_uniform_grid){f_hz[0], f_hz[1], call->choices & 32 ? f_hz[8] : 0},
                arbitrary_bins);
    if (status == PRT_OK)
        status = compute(ctx, call, &output);
    bool as_promised = queries_are_finite(call);
    for (size_t i = 0; i < numbers; i++)
        as_promised &= fits(status, single ? narrow[i] : wide[i]);
    return judge(ctx, status, as_promised);
}

outcome try_arbitrary_waveform(prt_context *ctx, chance *c) {
    arbitrary_call call = draw(&c->g);
    spoil(c, &call, sizeof call);
    return try_call(ctx, &call);
}
