/* TaylorF2: the 3.5PN phase with tides to 7PN, under the leading-order amplitude. */
#ifndef PRT_MODEL_TAYLOR_F2_H
#define PRT_MODEL_TAYLOR_F2_H

#include "matter.h"
#include "post_newtonian.h"
#include "response.h"

typedef struct {
    pn_phase pn;
    real u5, u7, u8, u9; /* the tides */
    polarisations polarisations;
} taylor_f2;

PRT_DEFINE_ALIGNED(taylor_f2)
PRT_DEFINE_ONE_REGION(taylor_f2)

PRT_INLINE carrier taylor_f2_carrier(const taylor_f2 *c, bin b, foresight known) {
    (void)known;
    pn_phase pn = c->pn;
    pn.u2 += b.f * (c->u5 + square(b.u) * PRT_POLY(b.u, c->u7, c->u8, c->u9));
    carrier value = {splat(1), pn_value(&pn, b)};
    return value;
}

PRT_INLINE void taylor_f2_prepare(taylor_f2 *c, const binary *b, const model_tables *tables) {
    (void)tables;
    const real quadrupole[2] = {quadrupole_of(&b->body[0]), quadrupole_of(&b->body[1])};
    pn_orders orders = pn_with_spins(b, quadrupole);
    orders.p[6] +=
        b->eta * b->body[0].chi * b->body[1].chi * (32675.0 / 112 + 5575.0 / 18 * b->eta);
    real p10 = splat(0), p12 = splat(0), p14 = splat(0);
    for (int i = 0; i < 2; i++) {
        real X = b->body[i].X, tide = b->body[i].lambda * square(square(X));
        orders.p[6] +=
            square(X * b->body[i].chi) * PRT_POLY(X, -11515.0 / 224, 1595.0 / 4, -3065.0 / 36);
        p10 += tide * (264 * X - 288);
        p12 += tide * PRT_POLY(X, -15895.0 / 28, 4595.0 / 28, 5715.0 / 14, -325.0 / 7);
        p14 -= 5 * tide
               * PRT_POLY(X, 193986935.0 / 571536, -14415613.0 / 381024, -57859.0 / 378,
                          -209495.0 / 1512, 965.0 / 54, -4);
    }
    real v = b->v1, k = pn_prefactor(b) * square(v) * cube(v);
    c->pn = pn_phase_of(b, &orders);
    c->u5 = k * p10;
    c->u7 = k * p12 * square(v);
    c->u8 = k * -pi * p10 * cube(v);
    c->u9 = k * p14 * square(square(v));

    /* The reference phase leaves the stationary-phase constant in place. */
    series shift = caller_phase(b);
    shift.constant -= PRT_IF(b->reference.f > 0,
                             taylor_f2_carrier(c, b->reference, no_foresight()).phase + 0.125, 0);
    series_add(&c->pn.common, &shift);
    c->polarisations = aligned_polarisations(b, -1);
}

/* The innermost stable circular orbit, or the separation at which the stars touch. */
PRT_INLINE limits taylor_f2_limits(const binary *b) {
    real contact =
        b->body[0].X / compactness_of(&b->body[0]) + b->body[1].X / compactness_of(&b->body[1]);
    real v = 1 / square_root(larger(contact, splat(6)));
    limits l = {cube(v) / (pi * b->mass_s), splat(INFINITY), in_every_lane()};
    return l;
}

/* An expansion has no calibration to be beyond. */
PRT_INLINE caveat_masks taylor_f2_caveats(const binary *b) {
    return beyond(b, INFINITY, 1, INFINITY);
}

#endif
