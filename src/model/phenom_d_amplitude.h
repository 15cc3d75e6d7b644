/* The amplitude of IMRPhenomD (Khan et al., arXiv:1508.07253), over its leading-order term. */
#ifndef PRT_MODEL_PHENOM_D_AMPLITUDE_H
#define PRT_MODEL_PHENOM_D_AMPLITUDE_H

#include "phenom_d_fits.h"
#include "ringdown.h"

typedef struct {
    joins joins;          /* the end of the inspiral, and the peak, in no fixed order */
    real inspiral[8];     /* of u^2 to u^9 */
    real intermediate[5]; /* of the powers of f less the first join */
    real ring_hz, width_squared, height;
    real decay; /* in powers of two per Hz */
} phenom_d_amplitude;

PRT_INLINE real inspiral_amplitude(const phenom_d_amplitude *c, real u) {
    const real *a = c->inspiral;
    return 1 + u * u * PRT_POLY(u, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

PRT_INLINE real intermediate_amplitude(const phenom_d_amplitude *c, real f) {
    const real *a = c->intermediate;
    real past = f - c->joins.first_hz;
    return PRT_POLY(past, a[0], a[1], a[2], a[3], a[4]);
}

/* A Lorentzian times an exponential. */
PRT_INLINE real ringdown_amplitude(const phenom_d_amplitude *c, real f) {
    real past = f - c->ring_hz;
    return power_of_two(c->decay * past) * quotient(c->height, square(past) + c->width_squared);
}

/* The post-Newtonian coefficients of v^2 to v^6. */
PRT_INLINE void pn_amplitude(real A[5], const binary *b) {
    real eta = b->eta, delta = b->body[0].X - b->body[1].X, chi12 = b->body[0].chi * b->body[1].chi;
    A[0] = 1804 * eta - 969;
    A[1] = splat(0);
    A[2] = PRT_POLY(eta, -27312085, -47401320 - 23877504 * chi12, 35371056);
    A[3] = -42840 * pi * square(delta);
    A[4] = PRT_POLY(eta, -1242641879927.0,
                    6544617945468.0 - 256617123840.0 * pi * pi + 2117894131584.0 * chi12,
                    -1091613283152.0 - 1121999510016.0 * chi12, 324322727232.0);
    for (int i = 0; i < 2; i++) {
        real X = b->body[i].X, chi = b->body[i].chi, excess = X - b->body[1 - i].X;
        A[1] += chi * (162 * X - 44 * eta);
        A[2] -= 20575296 * square(X * chi);
        A[3] += chi * PRT_POLY(eta, 570394 * X, -4 * (91902 + 1579 * excess), -35632);
        A[4] += pi * chi * (155222065152.0 * X - 70100287488.0 * eta)
                + square(chi)
                      * PRT_POLY(eta, 1503796650048.0 * X,
                                 -2431245136320.0 - 927448486272.0 * excess, 989074969344.0);
    }
    A[0] *= 1.0 / 672;
    A[1] *= 1.0 / 48;
    A[2] *= 1.0 / 8128512;
    A[3] *= 1.0 / 32256;
    A[4] *= 1.0 / 60085960704.0;
}

/* The quartic that meets both neighbours in value and slope, and passes through `midpoint`. */
PRT_INLINE void bridge_amplitude(phenom_d_amplitude *c, real u_start, real midpoint) {
    const real *a = c->inspiral;
    real span = c->joins.second_hz - c->joins.first_hz, per_span = 1 / span,
         past = c->joins.second_hz - c->ring_hz;
    real y0 = inspiral_amplitude(c, u_start), y1 = ringdown_amplitude(c, c->joins.second_hz);
    real d0 = span / (3 * u_start)
              * PRT_POLY(u_start, 2 * a[0], 3 * a[1], 4 * a[2], 5 * a[3], 6 * a[4], 7 * a[5],
                         8 * a[6], 9 * a[7]);
    real d1 = span * y1 * (c->decay * ln2 - 2 * past / (square(past) + c->width_squared));
    real bump = 16 * (midpoint - 0.5 * (y0 + y1) - 0.125 * (d0 - d1));
    c->intermediate[0] = y0;
    c->intermediate[1] = per_span * d0;
    c->intermediate[2] = square(per_span) * (3 * (y1 - y0) - 2 * d0 - d1 + bump);
    c->intermediate[3] = cube(per_span) * (d0 + d1 - 2 * (y1 - y0) - 2 * bump);
    c->intermediate[4] = square(square(per_span)) * bump;
}

PRT_INLINE void phenom_d_amplitude_prepare(phenom_d_amplitude *c, const binary *b,
                                           const phenom_d_fits *k, ringdown ring) {
    real M = b->mass_s, per_M = 1 / M, cbrt_M = b->v1 * (1 / cbrt_pi), v_power = b->v1;
    pn_amplitude(c->inspiral, b);
    for (int i = 0; i < 5; i++) {
        v_power *= b->v1;
        c->inspiral[i] *= v_power;
    }
    c->inspiral[5] = k->rho1 * M * M * cbrt_M;
    c->inspiral[6] = k->rho2 * M * M * square(cbrt_M);
    c->inspiral[7] = k->rho3 * cube(M);

    real width = k->gamma3 * ring.damping * per_M, g = k->gamma2;
    c->ring_hz = ring.frequency * per_M;
    c->width_squared = square(width);
    c->decay = -g / (ln2 * width);
    c->height = k->gamma1 * width * per_M;

    c->joins.first_hz = 0.014 * per_M;
    c->joins.second_hz =
        absolute(c->ring_hz + width * ((square_root(larger(1 - g * g, splat(0))) - 1) / g));
    bridge_amplitude(c, bin_at(c->joins.first_hz).u, k->v2);
}

PRT_INLINE real phenom_d_amplitude_value(const phenom_d_amplitude *c, bin b, int piece) {
    return PRT_PIECEWISE(piece, c->joins, b.f, inspiral_amplitude(c, b.u),
                         intermediate_amplitude(c, b.f), ringdown_amplitude(c, b.f));
}

#endif
