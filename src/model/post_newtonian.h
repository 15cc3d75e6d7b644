/* The stationary-phase inspiral to 3.5PN order, with aligned spins. */
#ifndef PRT_MODEL_POST_NEWTONIAN_H
#define PRT_MODEL_POST_NEWTONIAN_H

#include "binary.h"

/* The phase is 3 / (128 eta v^5) times the sum of p[k] v^k, with logarithms at orders 5 and 6. */
typedef struct {
    real p[8];
} pn_orders;

/* The same phase in turns, as a function of frequency: a series, and terms in w^5, u^2, u ln f. */
typedef struct {
    series common;
    real w5, u2, u_log;
} pn_phase;

PRT_INLINE pn_orders pn_without_spin(real eta) {
    pn_orders o;
    o.p[0] = splat(1);
    o.p[1] = splat(0);
    o.p[2] = 3715.0 / 756 + 55.0 / 9 * eta;
    o.p[3] = splat(-16 * pi);
    o.p[4] = PRT_POLY(eta, 15293365.0 / 508032, 27145.0 / 504, 3085.0 / 72);
    o.p[5] = pi * (38645.0 / 756 - 65.0 / 9 * eta);
    o.p[6] = PRT_POLY(
        eta,
        11583231236531.0 / 4694215680 - 640.0 / 3 * pi * pi - 6848.0 / 21 * (euler_gamma + 2 * ln2),
        2255.0 / 12 * pi * pi - 15737765635.0 / 3048192, 76055.0 / 1728, -127825.0 / 1296);
    o.p[7] = pi * PRT_POLY(eta, 77096675.0 / 254016, 378515.0 / 1512, -74045.0 / 756);
    return o;
}

/* Leaves out the 3PN spin-spin term of black holes, as IMRPhenomD was fitted without it. */
PRT_INLINE pn_orders pn_with_spins(const binary *b, const real quadrupole[2]) {
    real eta = b->eta;
    pn_orders o = pn_without_spin(eta);
    o.p[4] -= 395.0 / 4 * eta * b->body[0].chi * b->body[1].chi;
    for (int i = 0; i < 2; i++) {
        real X = b->body[i].X, S = X * b->body[i].chi, Q = quadrupole[i];
        o.p[3] += S * (25 + 38.0 / 3 * X);
        o.p[4] -= S * S * (50 * Q + 5.0 / 8);
        o.p[5] -= S * (13915.0 / 84 - 10.0 / 3 * eta + X * (12760.0 / 81 + 170.0 / 9 * eta));
        o.p[6] += pi * S * (1490.0 / 3 + 260 * X)
                  + (Q - 1) * S * S * PRT_POLY(X, 47035.0 / 84, 2935.0 / 6, -120);
        o.p[7] += S
                  * (PRT_POLY(eta, -170978035.0 / 48384, 2876425.0 / 672, 4735.0 / 144)
                     + X * PRT_POLY(eta, -7189233785.0 / 1524096, 458555.0 / 3024, -5345.0 / 72));
    }
    return o;
}

/* 3 / (128 eta), in turns. */
PRT_INLINE real pn_prefactor(const binary *b) { return 3 / (128 * turn) / b->eta; }

/* Includes the stationary-phase constant, -pi / 4. */
PRT_INLINE pn_phase pn_phase_of(const binary *b, const pn_orders *o) {
    real k = pn_prefactor(b), v = b->v1, per_v = b->inverse_v1, per_v3 = 1 / (pi * b->mass_s);
    real log5 = 3 * o->p[5];
    const double log6 = -6848.0 / 21;
    pn_phase c;
    c.w5 = k * per_v3 * square(per_v);
    c.common.w3 = k * o->p[2] * per_v3;
    c.common.w2 = k * o->p[3] * square(per_v);
    c.common.w1 = k * o->p[4] * per_v;
    c.common.constant = k * (o->p[5] + log5 * b->log_v1) - 0.125;
    c.common.log = k * o->p[5];
    c.common.u1 = k * (o->p[6] + log6 * b->log_v1) * v;
    c.common.time = splat(0);
    c.u_log = k * (log6 / 3) * v;
    c.u2 = k * o->p[7] * square(v);
    return c;
}

/* The further terms are folded into the series' own, to share its powers. */
PRT_INLINE real pn_value(const pn_phase *c, bin b) {
    series s = c->common;
    s.w3 += c->w5 * square(b.w);
    s.u1 = s.u1 + c->u2 * b.u + c->u_log * b.log;
    return series_value(&s, b);
}

PRT_INLINE real pn_rate(const pn_phase *c, bin b) {
    return series_rate(&c->common, b)
           + (b.u * (2 * c->u2 * b.u + c->u_log * (b.log + 3))
              - 5 * c->w5 * square(b.w) * cube(b.w))
                 * (1.0 / 3);
}

#endif
