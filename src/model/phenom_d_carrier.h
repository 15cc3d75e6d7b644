/* IMRPhenomD's amplitude and phase together: the carrier of four models. */
#ifndef PRT_MODEL_PHENOM_D_CARRIER_H
#define PRT_MODEL_PHENOM_D_CARRIER_H

#include "phenom_d_amplitude.h"
#include "phenom_d_phase.h"

static const double phenom_d_cutoff = 0.2;

typedef struct {
    phenom_d_phase phase;
    phenom_d_amplitude amplitude;
} d_carrier;

/* Returns the merger phase as fitted, from which IMRPhenomD itself takes its time shift. */
PRT_INLINE merger_phase d_carrier_prepare(d_carrier *c, const binary *b, const real quadrupole[2],
                                          const model_tables *tables) {
    ringdown ring = ringdown_of(b, tables);
    phenom_d_fits fits = phenom_d_fits_of(b);
    phenom_d_phase_prepare(&c->phase, b, &fits, ring, quadrupole);
    phenom_d_amplitude_prepare(&c->amplitude, b, &fits, ring);
    return merger_phase_of(b, &fits, ring);
}

PRT_INLINE real d_carrier_head_start(const d_carrier *c, bin b) {
    return reaches(b, c->phase.merger_start_hz) ? merger_tangent(&c->phase.merger, b) : splat(0);
}

PRT_INLINE carrier d_carrier_value(const d_carrier *c, bin b) {
    carrier value = {phenom_d_amplitude_value(&c->amplitude, b),
                     phenom_d_phase_value(&c->phase, b)};
    return value;
}

PRT_INLINE caveat_masks d_carrier_caveats(const binary *b) {
    caveat_masks c = beyond(b, 18, 0.85, 5000);
    c.final_spin = absolute(final_spin(b)) > 1;
    return c;
}

#endif
