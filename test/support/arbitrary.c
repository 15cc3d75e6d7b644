#include "arbitrary.h"

#include <math.h>
#include <string.h>

static prt_model model_of(const arbitrary_call *call) {
    return (prt_model)((call->choices >> 8) % PRT_MODEL_COUNT);
}

arbitrary_call draw_arbitrary_call(generator *g) {
    arbitrary_call call = {.choices = random_bits(g), .scale = log_uniform(g, 1e-30, 1e30)};
    prt_model model = model_of(&call);
    prt_source *s = &call.source;
    *s = ordinary_source(g, model);
    s->mass1_msun = log_uniform(g, 1e-6, 1e10);
    s->mass2_msun =
        random_bits(g) % 2 ? log_uniform(g, 1e-6, 1e10) : s->mass1_msun * uniform(g, 0.05, 1);
    s->distance_mpc = log_uniform(g, 1e-40, 1e9);
    s->f_ref_hz = log_uniform(g, 1e-12, 1e12);
    s->antenna_plus = uniform(g, -1, 1);
    if (random_bits(g) % 4 == 0)
        s->spin1[0] = s->spin1[1] = 0, s->spin1[2] = random_bits(g) % 2 ? 1 : -1;
    if (model_has_tides(model)) {
        s->lambda1 = log_uniform(g, 1e-3, 1e9);
        s->quadrupole2 = random_bits(g) % 2 ? log_uniform(g, 1e-9, 1e9) : 0;
    }
    double low = log_uniform(g, 1e-12, 1e6);
    log_grid(call.f_hz, arbitrary_bins, low, log_uniform(g, low, 1e12));
    while (random_bits(g) % 2) {
        uint64_t word = random_bits(g);
        memcpy((char *)&call + 8 + 8 * (random_bits(g) % (sizeof call / 8 - 1)), &word,
               sizeof word);
    }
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

outcome try_arbitrary_call(prt_context *ctx, const arbitrary_call *call) {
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
    for (size_t i = 0; i < numbers; i++) {
        double value = single ? narrow[i] : wide[i];
        if (status == PRT_OK ? !isfinite(value) : value != 0)
            return broke_the_contract;
    }
    if (!queries_are_finite(call) || (status != PRT_OK && !*prt_last_error(ctx)))
        return broke_the_contract;
    return status == PRT_OK ? was_computed : was_refused;
}
