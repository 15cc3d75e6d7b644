/* An upper bound on a signal's duration. */
#ifndef PRT_MODEL_DURATION_H
#define PRT_MODEL_DURATION_H

#include "binary.h"

/* The 2PN chirp time from `from`, without the tail term and with the larger spin counted as aligned
 * for both bodies, each of which lengthens it. A further 1000 M cover the plunge and eleven e-folds
 * of the ringdown at a spin of 0.998. */
PRT_INLINE real duration_bound(const binary *b, bin from) {
    real eta = b->eta, v = b->v1 * from.u;
    real chi = larger(absolute(b->body[0].chi), absolute(b->body[1].chi));
    real orders = 1
                  + v * v
                        * PRT_POLY(v, 743.0 / 252 + 11.0 / 3 * eta, 226.0 / 15 * chi,
                                   PRT_POLY(eta, 3058673.0 / 508032, 5429.0 / 504, 617.0 / 72));
    return b->mass_s * (5 / (256 * eta) * orders / square(square(square(v))) + 1000);
}

#endif
