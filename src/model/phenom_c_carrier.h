/* IMRPhenomC (Santamaria et al., arXiv:1005.3306), the carrier of IMRPhenomP: three pieces of phase
 * and two of amplitude, blended by tanh windows. Here s is the effective spin. */
#ifndef PRT_MODEL_PHENOM_C_CARRIER_H
#define PRT_MODEL_PHENOM_C_CARRIER_H

#include "post_newtonian.h"

static const double phenom_c_cutoff = 0.15;

typedef struct {
    pn_phase inspiral, merger;
    real ring_constant, ring_time; /* the ringdown's phase: the merger's tangent */
    series added;
    /* A window is 1 / (1 + k E) for the amplitude and 1 / (1 + k E^3) for the phase, where
     * E = exp(decay f): their widths in x are 0.015 and 0.005. */
    real decay, k_merger, k_ring, k_amplitude;
    real chirp[6], chirp_log; /* dv/dt over its leading order: of u^2 to u^7, and u^6 ln f */
    real mode[5], mode_log,
        mode_imaginary[2]; /* the 22 mode: of u^2 to u^6, u^6 ln f, u^5 and u^6 */
    real f2, ring_hz, half_width_squared, height;
} c_carrier;

/* Every fit has the same five terms. */
PRT_INLINE real phenom_c_fit(const binary *b, double of_s, double of_s2, double of_eta_s,
                             double of_eta, double of_eta2) {
    real s = effective_spin(b), eta = b->eta;
    return s * (of_s + of_s2 * s + of_eta_s * eta) + eta * (of_eta + of_eta2 * eta);
}

/* Barausse and Rezzolla, arXiv:0904.2577. It may exceed 1. */
PRT_INLINE real phenom_c_final_spin(const binary *b) {
    real eta = b->eta, s = effective_spin(b), r = b->body[1].X / b->body[0].X,
         weight = 1 / (1 + r * r);
    real ell = PRT_POLY(eta, 3.4641016151377544, -3.5171, 2.5763)
               - 0.1229 * (s * s + square(b->chip)) * square(weight)
               + (0.4537 * eta - 0.8904) * s * weight;
    return square_root(square(s + ell * r) + square(b->chip)) * square(b->body[0].X);
}

PRT_INLINE void phenom_c_phase_prepare(c_carrier *c, const binary *b) {
    real eta = b->eta, s = effective_spin(b);
    pn_orders o = pn_without_spin(eta);
    o.p[3] += s * (113.0 / 3 - 76.0 / 3 * eta);
    o.p[4] += s * s * (1.25 * eta - 50);
    o.p[5] += s * PRT_POLY(eta, -735505.0 / 2268, 24530.0 / 81, 340.0 / 9)
              + cube(s) * (10 * eta - 10.0 / 3);
    o.p[6] += pi * s * (2920.0 / 3 - 2240.0 / 3 * eta)
              + s * s * PRT_POLY(eta, -175.0 / 3, 1220 + 26945.0 / 336, -2365.0 / 6);
    o.p[7] +=
        s
        * PRT_POLY(s,
                   PRT_POLY(eta, -20373952415.0 / 3048192, 4862041225.0 / 762048 - 150935.0 / 224,
                            578695.0 / 432 + 1189775.0 / 504, -71705.0 / 108),
                   pi * (20 * eta - 560),
                   PRT_POLY(eta, 94555.0 / 168, 39665.0 / 168 - 1915.0 / 3, 835.0 / 3));
    c->inspiral = pn_phase_of(b, &o);

    real per_eta = 1 / (turn * eta), M = b->mass_s, per_cbrt_M = b->inverse_v1 * cbrt_pi;
    pn_phase *m = &c->merger;
    m->common = straight_line(per_eta * phenom_c_fit(b, 161.9, -47.02, -175.1, -322.5, 1587.0),
                              per_eta * M * phenom_c_fit(b, -48.09, -364.3, -521.5, 1870.0, 735.4));
    m->w5 = per_eta * square(per_cbrt_M) / M
            * phenom_c_fit(b, -0.002417, -0.001093, -0.01917, 0.07267, -0.2504);
    m->common.w3 = per_eta / M * phenom_c_fit(b, 0.5962, -0.056, 0.152, -2.97, 13.12);
    m->common.w1 = per_eta * per_cbrt_M * phenom_c_fit(b, -32.83, 8.859, 29.31, 79.54, -434.9);
    m->u2 = per_eta * M * per_cbrt_M * phenom_c_fit(b, -632.0, 246.3, 1048.0, 335.5, -5115.0);
    m->u_log = splat(0);

    bin ring = bin_at(c->ring_hz);
    c->ring_time = pn_rate(m, ring) / ring.f;
    c->ring_constant = pn_value(m, ring) - pn_rate(m, ring);
    c->added = straight_line(splat(0), splat(0));
}

PRT_INLINE void phenom_c_inspiral_amplitude_prepare(c_carrier *c, const binary *b) {
    real eta = b->eta, s = effective_spin(b), *chirp = c->chirp, *mode = c->mode;
    real logs = euler_gamma + 2 * ln2 + b->log_v1;
    chirp[0] = -743.0 / 336 - 2.75 * eta;
    chirp[1] = 4 * pi + s * (19.0 / 3 * eta - 113.0 / 12);
    chirp[2] =
        PRT_POLY(eta, 34103.0 / 18144, 13661.0 / 2016, 59.0 / 18) + s * s * (5 - 0.125 * eta);
    chirp[3] = -pi * (4159.0 / 672 + 189.0 / 8 * eta)
               + s * PRT_POLY(eta, -31571.0 / 1008, 5791.0 / 63, -79.0 / 3)
               + cube(s) * (2.25 * eta - 0.75);
    chirp[4] = PRT_POLY(eta, 16447322263.0 / 139708800 + 16.0 / 3 * pi * pi,
                        451.0 / 48 * pi * pi - 56198689.0 / 217728, 541.0 / 896, -5605.0 / 2592)
               - 1712.0 / 105 * logs + pi * s * (40.0 / 3 * eta - 80.0 / 3)
               + s * s * PRT_POLY(eta, 64153.0 / 1008, -11695.0 / 144, 3037.0 / 144);
    chirp[5] = PRT_POLY(s, -pi * PRT_POLY(eta, 4415.0 / 4032, -358675.0 / 6048, -91495.0 / 1512),
                        PRT_POLY(eta, -2529407.0 / 27216, 845827.0 / 6048 + 1580239.0 / 27216,
                                 -41551.0 / 864 - 451597.0 / 3024, 2045.0 / 216),
                        12 * pi, PRT_POLY(eta, -1505.0 / 24, 159.0 / 4, -1.0 / 24));
    mode[0] = 55.0 / 42 * eta - 107.0 / 42;
    mode[1] = 2 * pi + 4.0 / 3 * s * (eta - 1);
    mode[2] = PRT_POLY(eta, -2173.0 / 1512, -1069.0 / 216 + 2 * s * s, 2047.0 / 1512);
    mode[3] = pi / 21 * (34 * eta - 107);
    mode[4] = PRT_POLY(eta, 27027409.0 / 646800 + 2.0 / 3 * pi * pi,
                       41.0 / 96 * pi * pi - 278185.0 / 33264, -20261.0 / 2772, 114635.0 / 99792)
              - 856.0 / 105 * logs;

    real v = b->v1, v_power = v;
    for (int i = 0; i < 5; i++) {
        v_power *= v;
        chirp[i] *= v_power;
        mode[i] *= v_power;
    }
    chirp[5] *= v_power * v;
    c->chirp_log = -1712.0 / 315 * v_power;
    c->mode_log = -856.0 / 315 * v_power;
    c->mode_imaginary[0] = -24 * eta * v_power * b->inverse_v1;
    c->mode_imaginary[1] = 428.0 / 105 * pi * v_power;
}

typedef struct {
    real frequency, quality; /* the first in cycles per total mass */
} c_ringdown;

/* Berti et al., arXiv:gr-qc/0512160. */
PRT_INLINE c_ringdown phenom_c_ringdown(const binary *b) {
    real log_gap = logarithm(larger(1 - phenom_c_final_spin(b), splat(1e-100)));
    c_ringdown r = {(1.5251 - 1.1568 * exponential(0.1292 * log_gap)) * (1 / turn),
                    0.7 + 1.4187 * exponential(-0.499 * log_gap)};
    return r;
}

PRT_INLINE void c_carrier_prepare(c_carrier *c, const binary *b) {
    c_ringdown mode = phenom_c_ringdown(b);
    real ring = mode.frequency, quality = mode.quality, M = b->mass_s;
    c->ring_hz = ring / M;
    phenom_c_phase_prepare(c, b);
    phenom_c_inspiral_amplitude_prepare(c, b);

    /* sqrt(2 eta / 3) pi^(-1/6), which the amplitudes here are relative to. */
    real per_leading = 1 / square_root(2 / (3 * cbrt_pi) * b->eta);
    real width = phenom_c_fit(b, -1.235, 0.3423, 6.062, 5.949, -10.69) * c->ring_hz / quality;
    c->f2 = per_leading * M * M * phenom_c_fit(b, 4.149, -4.07, -87.52, -48.97, 666.5);
    c->half_width_squared = 0.25 * square(width) + 1e-200;
    c->height =
        per_leading * square(width) * phenom_c_fit(b, -0.05472, 0.02094, 0.3554, 0.1151, 0.964);

    c->decay = -8 / 0.015 * M;
    c->k_merger = exponential(8 / 0.005 * 0.1 * ring);
    c->k_ring = exponential(8 / 0.005 * ring);
    c->k_amplitude = exponential(8 / 0.015 * 0.98 * ring);
}

PRT_INLINE real phenom_c_inspiral_amplitude(const c_carrier *c, bin b) {
    const real *p = c->chirp, *m = c->mode;
    real u = b.u, u2 = u * u;
    real chirp = 1 + u2 * PRT_POLY(u, p[0], p[1], p[2], p[3], p[4] + c->chirp_log * b.log, p[5]);
    real mode_squared =
        square(1 + u2 * PRT_POLY(u, m[0], m[1], m[2], m[3], m[4] + c->mode_log * b.log))
        + square(u2 * b.f * PRT_POLY(u, c->mode_imaginary[0], c->mode_imaginary[1]));
    /* |mode| / sqrt |chirp|. The truncated chirp can pass through zero, to within its rounding. */
    return mode_squared * inverse_root(mode_squared * (absolute(chirp) + 1e-20))
           + c->f2 * square(b.f);
}

PRT_INLINE carrier c_carrier_value(const c_carrier *c, bin b) {
    real E = exponential(c->decay * b.f), one = splat(1);
    real merging = quotient(one, 1 + c->k_merger * cube(E)),
         ringing = quotient(one, 1 + c->k_ring * cube(E));
    real early = c->k_amplitude * E;
    real lorentzian = square(b.f - c->ring_hz) + c->half_width_squared;
    carrier value;
    value.amplitude = quotient(phenom_c_inspiral_amplitude(c, b) * early * lorentzian + c->height,
                               (1 + early) * lorentzian);
    value.phase = pn_value(&c->inspiral, b) * (1 - merging)
                  + pn_value(&c->merger, b) * merging * (1 - ringing)
                  + (c->ring_constant + c->ring_time * b.f) * ringing + series_value(&c->added, b);
    return value;
}

#endif
