/* The constant real map from a model's two polarisations to the two outputs: the amplitude, the
 * rotation by 2 zeta, and a detector's antenna patterns. */
#ifndef PRT_MODEL_RESPONSE_H
#define PRT_MODEL_RESPONSE_H

#include "binary.h"

/* An output is of_sum (P^2 + Q^2) - i of_product P Q, in the notation of precession.h. */
typedef struct {
    real of_sum, twice_of_sum, of_product;
} response_row;

typedef struct {
    response_row plus, cross;
} response;

PRT_INLINE response response_of(const binary *b, double sign) {
    complex_real twice = complex_product(b->rotation, b->rotation);
    real c = sign * b->amplitude * twice.re, s = sign * b->amplitude * twice.im;
    real detected = b->antenna_plus * c - b->antenna_cross * s;
    response r = {{detected, 2 * detected, 2 * (b->antenna_plus * s + b->antenna_cross * c)},
                  {-s, -2 * s, 2 * c}};
    return r;
}

PRT_INLINE complex_real respond_row(const response_row *r, complex_real P, complex_real Q) {
    complex_real product = complex_product(P, Q);
    real sum_re = multiply_add(-Q.im, Q.im,
                               multiply_add(Q.re, Q.re, multiply_add(P.re, P.re, -(P.im * P.im))));
    real half_sum_im = multiply_add(P.re, P.im, Q.re * Q.im);
    return complex_of(multiply_add(r->of_sum, sum_re, r->of_product * product.im),
                      multiply_add(r->twice_of_sum, half_sum_im, -(r->of_product * product.re)));
}

PRT_INLINE polarisations respond(const response *r, complex_real P, complex_real Q) {
    polarisations p = {respond_row(&r->plus, P, Q), respond_row(&r->cross, P, Q)};
    return p;
}

/* Without precession P = 1 and Q = cos(inclination), at every frequency. */
PRT_INLINE polarisations aligned_polarisations(const binary *b, double sign) {
    response r = response_of(b, sign);
    return respond(&r, complex_of(splat(1), splat(0)), complex_of(b->view.re, splat(0)));
}

/* The functions that do not differ among aligned-spin models. F has a member `polarisations`. */
#define PRT_DEFINE_ALIGNED(F)                                                                      \
    PRT_INLINE void F##_orient(binary *b, const source_lanes *s) { (void)b, (void)s; }             \
    PRT_INLINE orbit_angles F##_angles(const F *c, bin b) {                                        \
        (void)c, (void)b;                                                                          \
        orbit_angles none = {splat(0), {splat(1), splat(0)}};                                      \
        return none;                                                                               \
    }                                                                                              \
    PRT_INLINE polarisations F##_polarisations(const F *c, complex_real alpha, cone beta) {        \
        (void)alpha, (void)beta;                                                                   \
        return c->polarisations;                                                                   \
    }

#endif
