/* Universal relations of neutron stars (Yagi and Yunes, arXiv:1608.02582). */
#ifndef PRT_MODEL_MATTER_H
#define PRT_MODEL_MATTER_H

#include "binary.h"

/* The spin-induced quadrupole: the caller's if given, and otherwise the fit to lambda. */
PRT_INLINE real quadrupole_of(const body *p) {
    real log_lambda = logarithm(p->lambda);
    real fit = exponential(PRT_POLY(log_lambda, 0.194, 0.0936, 0.0474, -0.00421, 0.000123));
    return PRT_IF(p->quadrupole > 0, p->quadrupole, PRT_IF(p->lambda < 0.5, 1, fit));
}

PRT_INLINE real octupole_of(real quadrupole) {
    real log_quadrupole = logarithm(quadrupole);
    return exponential(PRT_POLY(log_quadrupole, 0.003131, 2.071, -0.7152, 0.2458, -0.03309));
}

/* Mass over radius. The fit reaches a black hole's 0.5 well above lambda = 0.01. */
PRT_INLINE real compactness_of(const body *p) {
    real log_lambda = logarithm(larger(p->lambda, splat(0.01)));
    return smaller(PRT_POLY(log_lambda, 0.371, -0.0391, 0.001056), splat(0.5));
}

#endif
