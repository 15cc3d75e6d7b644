/* From a model's factors to the strain in one bin. */
#ifndef PRT_MODEL_STRAIN_H
#define PRT_MODEL_STRAIN_H

#include "binary.h"

/* A carrier whose amplitude includes the inspiral's slope. */
PRT_INLINE carrier sloped(carrier c, bin b) {
    c.amplitude *= inspiral_slope(b);
    return c;
}

PRT_INLINE complex_real wave_of(carrier sloped_carrier) {
    return scaled_phasor(sloped_carrier.amplitude, -1, sloped_carrier.phase);
}

PRT_INLINE polarisations strain_of(complex_real wave, polarisations p) {
    polarisations h = {complex_product(wave, p.plus), complex_product(wave, p.cross)};
    return h;
}

#endif
