/* IMRPhenomD as a model of its own: referred to f_ref, and shifted so that it peaks near t = 0. */
#ifndef PRT_MODEL_PHENOM_D_H
#define PRT_MODEL_PHENOM_D_H

#include "phenom_d_carrier.h"
#include "response.h"

typedef struct {
    d_carrier carrier;
    polarisations polarisations;
} phenom_d;

PRT_DEFINE_ALIGNED(phenom_d)

PRT_INLINE void phenom_d_prepare(phenom_d *c, const binary *b, const model_tables *tables) {
    const real black_holes[2] = {splat(1), splat(1)};
    merger_phase fitted = d_carrier_prepare(&c->carrier, b, black_holes, tables);
    bin peak = bin_at(c->carrier.amplitude.joins.second_hz);
    real peak_time = merger_rate(&fitted, peak) / peak.f;

    series shift = caller_phase(b);
    shift.time -= peak_time;
    shift.constant +=
        peak_time * b->reference.f - phenom_d_phase_at(&c->carrier.phase, b->reference);
    phenom_d_phase_add(&c->carrier.phase, &shift);
    c->polarisations = aligned_polarisations(b, 1);
}

PRT_DEFINE_D_REGIONS(phenom_d)

PRT_INLINE carrier phenom_d_carrier(const phenom_d *c, bin b, foresight known) {
    return d_carrier_value(&c->carrier, b, known);
}

PRT_INLINE limits phenom_d_limits(const binary *b) { return cutoff_at(b, phenom_d_cutoff); }
PRT_INLINE caveat_masks phenom_d_caveats(const binary *b) { return d_carrier_caveats(b); }

#endif
