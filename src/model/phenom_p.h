/* IMRPhenomP, version 1: IMRPhenomC, twisted up. */
#ifndef PRT_MODEL_PHENOM_P_H
#define PRT_MODEL_PHENOM_P_H

#include "frames.h"
#include "phenom_c_carrier.h"
#include "precession.h"

#define PRT_PHENOM_P_DOMAIN                                                                        \
    "it needs a mass ratio below 20, an effective spin within 0.9, a final spin below 0.995, and " \
    "at high mass ratios an f_ref_hz below the cut-off"

typedef struct {
    real eta, v1, inverse_v1;
} momentum_v1;

typedef struct {
    c_carrier carrier;
    precession precession;
    momentum_v1 momentum;
} phenom_p;

PRT_INLINE momentum_v1 momentum_v1_of(const binary *b) {
    momentum_v1 L = {b->eta, b->v1, b->inverse_v1};
    return L;
}

/* The orbital angular momentum to 2PN over M^2, with g = v^2 r / M left unexpanded. */
PRT_INLINE real momentum_v1_value(const momentum_v1 *L, bin b) {
    real eta = L->eta, v2 = square(L->v1 * b.u);
    real g = PRT_POLY(v2, 1, eta * (1.0 / 3) - 1, eta * (4.75 + eta * (1.0 / 9)));
    real per_root_g = inverse_root(g), per_r = v2 * square(per_root_g);
    real correction = PRT_POLY(
        per_r, PRT_POLY(v2, 1, 0.5 - 1.5 * eta, 0.375 * PRT_POLY(eta, 1, -7, 13)),
        PRT_POLY(v2, 3 + eta, 0.5 * PRT_POLY(eta, 7, -10, -9)), 0.25 * PRT_POLY(eta, 14, -41, 4));
    return eta * L->inverse_v1 * b.w * (g * per_root_g) * correction;
}

PRT_INLINE void phenom_p_orient(binary *b, const source_lanes *s) {
    momentum_v1 L = momentum_v1_of(b);
    real at_reference = momentum_v1_value(&L, b->reference);
    orient_precessing(b, s, at_reference);
    /* Far above the cut-off g can be negative. L is then NaN, and there is no orientation. */
    b->j_along_l = PRT_IF(absolute(at_reference) >= 0, b->j_along_l, (double)NAN);
}

PRT_INLINE limits phenom_p_limits(const binary *b) {
    limits l = cutoff_at(b, phenom_c_cutoff);
    l.defined = b->eta >= 0.0453515;
    l.defined &= absolute(effective_spin(b)) <= 0.9 + 1e-15;
    l.defined &= phenom_c_ringdown(b).frequency <= phenom_c_cutoff;
    l.defined &= absolute(b->j_along_l) < 2;
    return l;
}

PRT_INLINE void phenom_p_prepare(phenom_p *c, const binary *b, const model_tables *tables) {
    (void)tables;
    c_carrier_prepare(&c->carrier, b);
    real cutoff_hz = phenom_p_limits(b).cutoff_hz, phase[spline_points];
    merger_window window = merger_window_of(c->carrier.ring_hz, cutoff_hz);
    for (int i = 0; i < spline_points; i++)
        phase[i] = c_carrier_value(&c->carrier, merger_window_point(&window, i)).phase;
    c->carrier.added = precession_prepare(&c->precession, b, b->body[0].X * effective_spin(b),
                                          merger_time(&window, phase), -1);
    c->momentum = momentum_v1_of(b);
}

PRT_DEFINE_ONE_REGION(phenom_p)

PRT_INLINE carrier phenom_p_carrier(const phenom_p *c, bin b, foresight known) {
    (void)known;
    return c_carrier_value(&c->carrier, b);
}

/* tan(beta / 2) = S_across / (2 |L + S_along|) */
PRT_INLINE orbit_angles phenom_p_angles(const phenom_p *c, bin b) {
    const precession *p = &c->precession;
    real z = 2 * absolute(momentum_v1_value(&c->momentum, b) + p->along);
    real per_norm = quotient(splat(1), z * z + p->across_squared);
    orbit_angles angles = {
        angle_value(&p->alpha, b),
        {(z * z - p->across_squared) * per_norm, 2 * p->across_sin_theta * z * per_norm}};
    return angles;
}

PRT_INLINE polarisations phenom_p_polarisations(const phenom_p *c, complex_real alpha, cone beta) {
    return twist(&c->precession, alpha, beta);
}

PRT_INLINE caveat_masks phenom_p_caveats(const binary *b) { return beyond(b, 4, 0.85, 0); }

#endif
