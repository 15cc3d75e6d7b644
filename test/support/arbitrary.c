#include "arbitrary.h"

#include <float.h>
#include <math.h>
#include <string.h>

prt_source arbitrary_source(generator *g, prt_model model) {
    prt_source s = ordinary_source(g, model);
    s.mass1_msun = log_uniform(g, 1e-6, 1e10);
    s.mass2_msun =
        random_bits(g) % 2 ? log_uniform(g, 1e-6, 1e10) : s.mass1_msun * uniform(g, 0.05, 1);
    s.distance_mpc = log_uniform(g, 1e-40, 1e9);
    s.f_ref_hz = log_uniform(g, 1e-12, 1e12);
    s.antenna_plus = uniform(g, -1, 1);
    if (random_bits(g) % 4 == 0)
        s.spin1[0] = s.spin1[1] = 0, s.spin1[2] = random_bits(g) % 2 ? 1 : -1;
    if (model_has_tides(model)) {
        s.lambda1 = log_uniform(g, 1e-3, 1e9);
        s.quadrupole2 = random_bits(g) % 2 ? log_uniform(g, 1e-9, 1e9) : 0;
    }
    return s;
}

void spoil(chance *c, void *arguments, size_t bytes) {
    static const double extremes[] = {0, -0.0, 5e-324, DBL_MIN, DBL_MAX, -DBL_MAX, INFINITY, NAN};
    uint8_t *start = arguments;
    while (random_bits(&c->g) % 2) {
        uint64_t word = random_bits(&c->g);
        const void *value = word % 4 ? (const void *)&word : &extremes[word / 4 % 8];
        memcpy(start + 8 + 8 * (random_bits(&c->g) % (bytes / 8 - 1)), value, 8);
    }
    for (size_t i = 0; i < c->n_flips && i < bytes; i++)
        start[i] ^= c->flips[i];
}

prt_model model_chosen_by(uint64_t choices) {
    return (prt_model)((choices >> first_model_bit) % PRT_MODEL_COUNT);
}

outcome judge(const prt_context *ctx, prt_status status, bool as_promised) {
    if (!as_promised || (status != PRT_OK && !*prt_last_error(ctx)))
        return broke_the_contract;
    return status == PRT_OK ? was_computed : was_refused;
}

bool fits(prt_status status, double value) {
    return status == PRT_OK ? isfinite(value) : value == 0;
}
