/* The twisting-up of the PhenomP models (Hannam et al., arXiv:1308.3271). The sum over the five
 * l = 2 modes of Wigner matrices times spherical harmonics is a perfect square:
 *
 *     P = cos alpha + i sin alpha cos beta
 *     Q = cos alpha cos beta cos theta + sin beta sin theta + i sin alpha cos theta
 *     h+ = H (P^2 + Q^2),  hx = -2i H P Q
 *
 * where H is the carrier with 2 epsilon added to its phase. */
#ifndef PRT_MODEL_PRECESSION_H
#define PRT_MODEL_PRECESSION_H

#include "../math/spline.h"
#include "response.h"

typedef struct {
    series alpha;
    /* The spin angular momentum along and across the orbital axis, over M^2. */
    real along, across_squared, across_sin_theta;
    real cos_theta;
    response response;
} precession;

/* From the coefficients of v^-3, v^-2, v^-1, ln v^3 and v, an angle that is zero at f_ref. */
PRT_INLINE series precession_angle(const binary *b, const real k[5], double factor) {
    double per_turn = factor / turn;
    real per_v = b->inverse_v1;
    series s = {per_turn * k[0] * cube(per_v),
                per_turn * k[1] * square(per_v),
                per_turn * k[2] * per_v,
                splat(0),
                per_turn * k[4] * b->v1,
                per_turn * k[3],
                splat(0)};
    s.constant = -angle_value(&s, b->reference);
    return s;
}

/* Returns what the carrier's phase gains: 2 epsilon and the caller's terms, less `merger_time`. */
PRT_INLINE series precession_prepare(precession *c, const binary *b, real along, real merger_time,
                                     double sign) {
    real X = b->body[0].X, eta = b->eta, across = b->chip * square(X);
    real r = b->body[1].X / X - 1, s = X * effective_spin(b) / eta, p = square(across / eta);
    real k = (35 + 15 * r) * (1.0 / 128), angle[5];
    angle[0] = -35.0 / 192 - 5.0 / 64 * r;
    angle[1] = -s * k;
    angle[2] = -5515.0 / 3072 - 4555.0 / 7168 * r
               - eta * PRT_POLY(r, 515.0 / 384, 175.0 / 256, 15.0 / 256);
    angle[3] = -pi * (35.0 / 48 + 5.0 / 16 * r)
               + s
                     * (2995.0 / 9216 + 2035.0 / 21504 * r
                        + eta * PRT_POLY(r, 2545.0 / 1152, 5.0 / 3, 5.0 / 16));
    angle[4] = PRT_POLY(eta, 4.318908476114694 + 27895885.0 / 21676032 * r,
                        PRT_POLY(r, 39695.0 / 86016, -265.0 / 14336, 1615.0 / 28672),
                        PRT_POLY(r, 955.0 / 576, 2725.0 / 3072, 35.0 / 256, 15.0 / 1024))
               - 8 * pi * s * k
               + eta * s * s * PRT_POLY(r, 1645.0 / 192, 1815.0 / 256, 375.0 / 256);
    series gained = precession_angle(b, angle, 2), caller = caller_phase(b);
    series_add(&gained, &caller);
    gained.time -= merger_time;

    /* alpha is epsilon plus terms in the in-plane spin. */
    angle[2] -= p * k;
    angle[3] -= p * k * s * (1.0 / 3);
    angle[4] += p
                * (k * (s * s - 0.25 * p) + 475.0 / 6144 - 485.0 / 14336 * r
                   + eta * PRT_POLY(r, 575.0 / 1536, 145.0 / 512, 15.0 / 256));
    c->alpha = precession_angle(b, angle, 1);
    c->alpha.constant += b->alpha0;

    /* With no in-plane spin beta is 0 whatever `along` is; dropping that too avoids 0 / 0. */
    c->along = PRT_IF(across > 1e-100, along, 0);
    across = PRT_IF(across > 1e-100, across, 0);
    c->across_squared = square(across);
    c->across_sin_theta = across * b->view.im;
    c->cos_theta = b->view.re;
    c->response = response_of(b, sign);
    return gained;
}

/* `alpha` is a cosine and a sine. */
PRT_INLINE polarisations twist(const precession *c, complex_real alpha, cone beta) {
    complex_real P = {alpha.re, alpha.im * beta.cosine};
    complex_real Q = {alpha.re * (beta.cosine * c->cos_theta) + beta.seen_sine,
                      alpha.im * c->cos_theta};
    return respond(&c->response, P, Q);
}

/* The models are shifted in time by the slope of a spline through the carrier's phase near the
 * merger. The exact derivative would miss LALSimulation by far more than rounding. */
typedef struct {
    real start_hz, step_hz, merger_hz;
} merger_window;

PRT_INLINE merger_window merger_window_of(real merger_hz, real cutoff_hz) {
    real start = 0.8 * merger_hz, stop = smaller(1.2 * merger_hz, cutoff_hz);
    merger_window w = {start, (stop - start) * (1.0 / (spline_points - 1)), merger_hz};
    return w;
}

PRT_INLINE bin merger_window_point(const merger_window *w, int i) {
    return bin_at(w->start_hz + (double)i * w->step_hz);
}

PRT_INLINE real merger_time(const merger_window *w, const real phase[spline_points]) {
    real per_step = 1 / w->step_hz;
    return spline_slope(phase, (w->merger_hz - w->start_hz) * per_step) * per_step;
}

#endif
