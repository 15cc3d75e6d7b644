/* From a model's factors to the strain in one bin. */
#ifndef PRT_MODEL_STRAIN_H
#define PRT_MODEL_STRAIN_H

#include "binary.h"

/* A carrier whose amplitude includes the inspiral's slope. */
PRT_INLINE carrier sloped(carrier c, bin b) {
    c.amplitude *= inspiral_slope(b);
    return c;
}

PRT_INLINE polarisations strain_of(carrier sloped_carrier, polarisations p) {
    complex_real wave = phasor(sloped_carrier.phase);
    wave = complex_of(sloped_carrier.amplitude * wave.re, -(sloped_carrier.amplitude * wave.im));
    polarisations h = {complex_product(wave, p.plus), complex_product(wave, p.cross)};
    return h;
}

#endif
