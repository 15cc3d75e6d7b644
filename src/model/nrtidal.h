/* IMRPhenomPv2 with the NRTidal phase (Dietrich et al., arXiv:1706.02969) or with its second
 * version (arXiv:1905.06011), tapered to zero after the merger. */
#ifndef PRT_MODEL_NRTIDAL_H
#define PRT_MODEL_NRTIDAL_H

#include "matter.h"
#include "phenom_pv2.h"

typedef struct {
    d_carrier carrier;
    pv2_twist twist;
    real v1, tide, merger_hz, per_taper_hz;
    real spin, amplitude, log_v578; /* version 2 only */
} nrtidal;

typedef nrtidal nrtidal_v2;

/* kappa_2^T */
PRT_INLINE real tidal_coupling(const binary *b) {
    real kappa = splat(0);
    for (int i = 0; i < 2; i++)
        kappa += (b->body[i].X + 12 * b->body[1 - i].X) * square(square(b->body[i].X))
                 * b->body[i].lambda;
    return 3.0 / 13 * kappa;
}

PRT_INLINE real merger_frequency(const binary *b) {
    real kappa = tidal_coupling(b);
    return 0.3586 / turn * square_root(b->body[1].X / b->body[0].X)
           * PRT_POLY(kappa, 1, 3.35411203e-2, 4.31460284e-5)
           / (PRT_POLY(kappa, 1, 7.54224145e-2, 2.23626859e-4) * b->mass_s);
}

/* The 3.5PN terms of the quadrupoles and octupoles. */
PRT_INLINE real multipole_spin_term(const binary *b, const real quadrupole[2]) {
    real sum = splat(0);
    for (int i = 0; i < 2; i++) {
        real X = b->body[i].X, Y = b->body[1 - i].X, S = X * b->body[i].chi,
             other = Y * b->body[1 - i].chi;
        sum += S * S
               * ((quadrupole[i] - 1)
                      * (-400 * pi + 10 * (S * (X + 308.0 / 3) + other * (Y - 89.0 / 3)))
                  - 440 * (octupole_of(quadrupole[i]) - 1) * S);
    }
    return sum;
}

PRT_INLINE real tidal_phase(const nrtidal *c, bin b, int version) {
    real v = c->v1 * b.u, v2 = v * v;
    if (version == 1)
        return c->tide * v2 * v2 * v
               * quotient(1 + v2 * PRT_POLY(v, -17.428, 31.867, -26.414, 62.362),
                          1 + v2 * PRT_POLY(v, -19.924, 36.089));
    real pade =
        quotient(1
                     + v2
                           * PRT_POLY(v, -12.615214237993088, 19.0537346970349, -21.166863146081035,
                                      90.55082156324926, -60.25357801943598),
                 1 + v2 * PRT_POLY(v, -15.111207827736678, 22.195327350624694, 8.064109635305156));
    return v2 * (c->spin + c->tide * v2 * v * pade);
}

/* The Planck window, which falls from 1 at the merger frequency to 0 at 1.2 times that. Its tail
 * is coarsely rounded in this form, exactly as LALSimulation's is. */
PRT_INLINE real nrtidal_taper(const nrtidal *c, real f) {
    real t = clamp((f - c->merger_hz) * c->per_taper_hz, 0.01, 0.99);
    return 1 - 1 / (1 + exponential(quotient(1 - 2 * t, t * (1 - t))));
}

PRT_INLINE carrier nrtidal_value(const nrtidal *c, bin b, foresight known, int version) {
    carrier value = d_carrier_value(&c->carrier, b, known);
    value.phase += tidal_phase(c, b, version);
    if (version == 2) {
        real y = square(c->v1 * b.u), y4 = square(square(y));
        real y289 = exponential(2.89 * 2 / 3 * b.log + c->log_v578);
        value.amplitude +=
            c->amplitude * y4 * y
            * quotient(1 + 449.0 / 108 * y + 22672.0 / 9 * y289, 1 + 13477.8073677 * y4);
    }
    if (somewhere(b.f >= c->merger_hz))
        value.amplitude *= nrtidal_taper(c, b.f);
    return value;
}

/* The window rounds to zero where it falls below 2^-53, a little before its end. */
PRT_INLINE limits nrtidal_limits(const binary *b) {
    limits l = phenom_pv2_limits(b);
    l.end_hz = merger_frequency(b) * (1 + 0.2 * 0.9735197550284165);
    return l;
}

PRT_INLINE void nrtidal_prepare_version(nrtidal *c, const binary *b, const model_tables *tables,
                                        int version) {
    const real quadrupole[2] = {quadrupole_of(&b->body[0]), quadrupole_of(&b->body[1])};
    real kappa = tidal_coupling(b);
    d_carrier_prepare(&c->carrier, b, quadrupole, tables);
    c->v1 = b->v1;
    c->tide = -39 / (16 * turn) * kappa / b->eta;
    c->merger_hz = merger_frequency(b);
    c->per_taper_hz = 5 / c->merger_hz;
    c->spin = c->amplitude = c->log_v578 = splat(0);
    if (version == 2) {
        c->spin = pn_prefactor(b) * multipole_spin_term(b, quadrupole);
        /* -18 sqrt(pi / 5) kappa v^6.5, over the leading order, is this times v^10. */
        c->amplitude = -18 * kappa / square_root(10 * pi / 3 * b->eta);
        c->log_v578 = 5.78 * b->log_v1;
    }

    merger_window window = merger_window_of(c->merger_hz, phenom_pv2_limits(b).cutoff_hz);
    real phase[spline_points];
    for (int i = 0; i < spline_points; i++) {
        bin point = merger_window_point(&window, i);
        phase[i] = phenom_d_phase_at(&c->carrier.phase, point) + tidal_phase(c, point, version);
    }
    pv2_twist_prepare(&c->twist, &c->carrier.phase, b, merger_time(&window, phase));
}

PRT_INLINE void nrtidal_prepare(nrtidal *c, const binary *b, const model_tables *tables) {
    nrtidal_prepare_version(c, b, tables, 1);
}

PRT_INLINE void nrtidal_v2_prepare(nrtidal *c, const binary *b, const model_tables *tables) {
    nrtidal_prepare_version(c, b, tables, 2);
}

PRT_DEFINE_D_REGIONS(nrtidal)
PRT_DEFINE_D_REGIONS(nrtidal_v2)

PRT_INLINE carrier nrtidal_carrier(const nrtidal *c, bin b, foresight known) {
    return nrtidal_value(c, b, known, 1);
}

PRT_INLINE carrier nrtidal_v2_carrier(const nrtidal *c, bin b, foresight known) {
    return nrtidal_value(c, b, known, 2);
}

PRT_INLINE orbit_angles nrtidal_angles(const nrtidal *c, bin b) { return pv2_angles(&c->twist, b); }

PRT_INLINE polarisations nrtidal_polarisations(const nrtidal *c, complex_real alpha, cone beta) {
    return twist(&c->twist.precession, alpha, beta);
}

PRT_INLINE orbit_angles nrtidal_v2_angles(const nrtidal *c, bin b) { return nrtidal_angles(c, b); }

PRT_INLINE polarisations nrtidal_v2_polarisations(const nrtidal *c, complex_real alpha, cone beta) {
    return nrtidal_polarisations(c, alpha, beta);
}

PRT_INLINE void nrtidal_orient(binary *b, const source_lanes *s) { phenom_pv2_orient(b, s); }
PRT_INLINE void nrtidal_v2_orient(binary *b, const source_lanes *s) { phenom_pv2_orient(b, s); }
PRT_INLINE limits nrtidal_v2_limits(const binary *b) { return nrtidal_limits(b); }
PRT_INLINE caveat_masks nrtidal_caveats(const binary *b) { return d_carrier_caveats(b); }
PRT_INLINE caveat_masks nrtidal_v2_caveats(const binary *b) { return d_carrier_caveats(b); }

#endif
