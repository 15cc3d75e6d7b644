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

/* A region's index has the amplitude's piece and the phase's as its two digits. */
PRT_INLINE frequency_region d_carrier_region(const d_carrier *c, real f) {
    frequency_region amplitude = piece_at(&c->amplitude.joins, f),
                     phase = piece_at(&c->phase.joins, f);
    frequency_region both = {amplitude.index * piece_count + phase.index,
                             smaller(amplitude.end_hz, phase.end_hz)};
    return both;
}

PRT_INLINE carrier d_carrier_value(const d_carrier *c, bin b, foresight known) {
    bool any = known.region == any_region;
    carrier value = {
        phenom_d_amplitude_value(&c->amplitude, b, any ? any_region : known.region / piece_count),
        phenom_d_phase_value(&c->phase, b, any ? any_region : known.region % piece_count,
                             known.head_start)};
    return value;
}

/* The functions that do not differ among these models. F has a member `carrier`. */
#define PRT_DEFINE_D_REGIONS(F)                                                                    \
    enum { F##_regions = piece_count * piece_count };                                              \
    PRT_INLINE frequency_region F##_region(const F *c, real f) {                                   \
        return d_carrier_region(&c->carrier, f);                                                   \
    }                                                                                              \
    PRT_INLINE split_angle F##_head_start(const F *c, bin b) {                                     \
        return merger_angle(&c->carrier.phase.merger, b);                                          \
    }

PRT_INLINE caveat_masks d_carrier_caveats(const binary *b) {
    caveat_masks c = beyond(b, 18, 0.85, 5000);
    c.final_spin = absolute(final_spin(b)) > 1;
    return c;
}

#endif
