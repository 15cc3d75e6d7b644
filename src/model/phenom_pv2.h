/* IMRPhenomPv2: IMRPhenomD, twisted up. */
#ifndef PRT_MODEL_PHENOM_PV2_H
#define PRT_MODEL_PHENOM_PV2_H

#include "frames.h"
#include "phenom_d_carrier.h"
#include "precession.h"

/* The orbital angular momentum to 2PN, over M^2: the coefficients of w, u and u^3. */
typedef struct {
    real w1, u1, u3;
} momentum_2pn;

typedef struct {
    precession precession;
    momentum_2pn momentum;
} pv2_twist;

typedef struct {
    d_carrier carrier;
    pv2_twist twist;
} phenom_pv2;

PRT_INLINE momentum_2pn momentum_2pn_of(const binary *b) {
    real eta = b->eta;
    momentum_2pn L = {eta * b->inverse_v1, eta * b->v1 * (1.5 + eta * (1.0 / 6)),
                      eta * cube(b->v1) * PRT_POLY(eta, 27.0 / 8, -19.0 / 8, -1.0 / 24)};
    return L;
}

/* L + S */
PRT_INLINE real momentum_2pn_plus(const momentum_2pn *L, bin b, real S) {
    return S + L->w1 * b.w + L->u1 * b.u + L->u3 * b.f;
}

PRT_INLINE void phenom_pv2_orient(binary *b, const source_lanes *s) {
    momentum_2pn L = momentum_2pn_of(b);
    orient_precessing(b, s, momentum_2pn_plus(&L, b->reference, splat(0)));
}

PRT_INLINE void pv2_twist_prepare(pv2_twist *c, phenom_d_phase *phase, const binary *b,
                                  real merger_time) {
    series gained = precession_prepare(&c->precession, b, aligned_momentum(b), merger_time, 1);
    phenom_d_phase_add(phase, &gained);
    c->momentum = momentum_2pn_of(b);
}

/* tan beta = S_across / |L + S_along| */
PRT_INLINE orbit_angles pv2_angles(const pv2_twist *c, bin b) {
    const precession *p = &c->precession;
    real z = momentum_2pn_plus(&c->momentum, b, p->along);
    real per_j = inverse_root(z * z + p->across_squared);
    orbit_angles angles = {angle_value(&p->alpha, b),
                           {absolute(z) * per_j, p->across_sin_theta * per_j}};
    return angles;
}

PRT_INLINE limits phenom_pv2_limits(const binary *b) { return cutoff_at(b, phenom_d_cutoff); }

PRT_INLINE void phenom_pv2_prepare(phenom_pv2 *c, const binary *b, const model_tables *tables) {
    const real black_holes[2] = {splat(1), splat(1)};
    d_carrier_prepare(&c->carrier, b, black_holes, tables);
    merger_window window =
        merger_window_of(c->carrier.amplitude.ring_hz, phenom_pv2_limits(b).cutoff_hz);
    real phase[spline_points];
    for (int i = 0; i < spline_points; i++)
        phase[i] = merger_value(&c->carrier.phase.merger, merger_window_point(&window, i));
    pv2_twist_prepare(&c->twist, &c->carrier.phase, b, merger_time(&window, phase));
}

PRT_DEFINE_D_REGIONS(phenom_pv2)

PRT_INLINE carrier phenom_pv2_carrier(const phenom_pv2 *c, bin b, foresight known) {
    return d_carrier_value(&c->carrier, b, known);
}

PRT_INLINE orbit_angles phenom_pv2_angles(const phenom_pv2 *c, bin b) {
    return pv2_angles(&c->twist, b);
}

PRT_INLINE polarisations phenom_pv2_polarisations(const phenom_pv2 *c, complex_real alpha,
                                                  cone beta) {
    return twist(&c->twist.precession, alpha, beta);
}

PRT_INLINE caveat_masks phenom_pv2_caveats(const binary *b) { return d_carrier_caveats(b); }

#endif
