/* The phase of IMRPhenomD (Khan et al., arXiv:1508.07253): three regions, each later one with the
 * constant and linear terms that make value and slope continuous. */
#ifndef PRT_MODEL_PHENOM_D_PHASE_H
#define PRT_MODEL_PHENOM_D_PHASE_H

#include "phenom_d_fits.h"
#include "post_newtonian.h"
#include "ringdown.h"

typedef struct {
    pn_phase pn;
    real u4, u5, u6;
} inspiral_phase;

typedef struct {
    series common;
    real w9;
} intermediate_phase;

typedef struct {
    series common;
    real f34, lorentzian, centre_hz, damping_hz;
} merger_phase;

typedef struct {
    joins joins;
    inspiral_phase inspiral;
    intermediate_phase intermediate;
    merger_phase merger;
} phenom_d_phase;

PRT_INLINE real inspiral_value(const inspiral_phase *c, bin b) {
    pn_phase pn = c->pn;
    pn.common.time += b.u * PRT_POLY(b.u, c->u4, c->u5, c->u6);
    return pn_value(&pn, b);
}

PRT_INLINE real inspiral_rate(const inspiral_phase *c, bin b) {
    return pn_rate(&c->pn, b)
           + b.f * b.u * PRT_POLY(b.u, 4.0 / 3 * c->u4, 5.0 / 3 * c->u5, 2 * c->u6);
}

PRT_INLINE real intermediate_value(const intermediate_phase *c, bin b) {
    return series_value(&c->common, b) + c->w9 * cube(cube(b.w));
}

PRT_INLINE real intermediate_rate(const intermediate_phase *c, bin b) {
    return series_rate(&c->common, b) - 3 * c->w9 * cube(cube(b.w));
}

PRT_INLINE split_angle merger_angle(const merger_phase *c, bin b) {
    return split_arctangent(b.f - c->centre_hz, c->damping_hz);
}

PRT_INLINE real merger_value_from(const merger_phase *c, bin b, split_angle angle) {
    series s = c->common;
    s.time += c->f34 * b.q; /* f q = f^(3/4) */
    return series_value(&s, b) + c->lorentzian * whole_angle(angle);
}

PRT_INLINE real merger_value(const merger_phase *c, bin b) {
    return merger_value_from(c, b, merger_angle(c, b));
}

PRT_INLINE real merger_rate(const merger_phase *c, bin b) {
    return series_rate(&c->common, b) + 0.75 * c->f34 * b.f * b.q
           + c->lorentzian * b.f * c->damping_hz
                 / (turn * (square(b.f - c->centre_hz) + square(c->damping_hz)));
}

/* Adds the straight line that closes a gap in value and in rate at `b`. */
PRT_INLINE void join(series *later, bin b, real value_gap, real rate_gap) {
    later->time += rate_gap / b.f;
    later->constant += value_gap - rate_gap;
}

/* The merger region as fitted, before it is joined to the others. */
PRT_INLINE merger_phase merger_phase_of(const binary *b, const phenom_d_fits *k, ringdown ring) {
    real per_eta = 1 / (turn * b->eta), M = b->mass_s, per_M = 1 / M;
    merger_phase c;
    c.common = straight_line(splat(0), per_eta * k->alpha1 * M);
    c.common.w3 = -per_eta * k->alpha2 * per_M;
    c.f34 = per_eta * 4 / 3 * k->alpha3 * square_root(M * square_root(M));
    c.lorentzian = turn * per_eta * k->alpha4;
    c.centre_hz = k->alpha5 * ring.frequency * per_M;
    c.damping_hz = ring.damping * per_M;
    return c;
}

PRT_INLINE void phenom_d_phase_prepare(phenom_d_phase *c, const binary *b, const phenom_d_fits *k,
                                       ringdown ring, const real quadrupole[2]) {
    real per_eta = 1 / (turn * b->eta), M = b->mass_s, per_M = 1 / M,
         cbrt_M = b->v1 * (1 / cbrt_pi);
    c->joins.first_hz = 0.018 * per_M;
    c->joins.second_hz = 0.5 * ring.frequency * per_M;
    bin first = bin_at(c->joins.first_hz), second = bin_at(c->joins.second_hz);

    pn_orders orders = pn_with_spins(b, quadrupole);
    inspiral_phase *early = &c->inspiral;
    early->pn = pn_phase_of(b, &orders);
    early->pn.common.time = per_eta * M * k->sigma1;
    early->u4 = per_eta * M * cbrt_M * 0.75 * k->sigma2;
    early->u5 = per_eta * M * square(cbrt_M) * 0.6 * k->sigma3;
    early->u6 = per_eta * M * M * 0.5 * k->sigma4;

    intermediate_phase *middle = &c->intermediate;
    middle->common = straight_line(splat(0), per_eta * k->beta1 * M);
    middle->common.log = per_eta * k->beta2;
    middle->w9 = per_eta * (-1.0 / 3) * k->beta3 * cube(per_M);
    join(&middle->common, first, inspiral_value(early, first) - intermediate_value(middle, first),
         inspiral_rate(early, first) - intermediate_rate(middle, first));

    merger_phase *late = &c->merger;
    *late = merger_phase_of(b, k, ring);
    join(&late->common, second, intermediate_value(middle, second) - merger_value(late, second),
         intermediate_rate(middle, second) - merger_rate(late, second));
}

PRT_INLINE void phenom_d_phase_add(phenom_d_phase *c, const series *more) {
    series_add(&c->inspiral.pn.common, more);
    series_add(&c->intermediate.common, more);
    series_add(&c->merger.common, more);
}

PRT_INLINE real phenom_d_phase_value(const phenom_d_phase *c, bin b, int piece,
                                     split_angle head_start) {
    return PRT_PIECEWISE(piece, c->joins, b.f, inspiral_value(&c->inspiral, b),
                         intermediate_value(&c->intermediate, b),
                         piece == any_region ? merger_value(&c->merger, b)
                                             : merger_value_from(&c->merger, b, head_start));
}

PRT_INLINE real phenom_d_phase_at(const phenom_d_phase *c, bin b) {
    return phenom_d_phase_value(c, b, any_region, no_foresight().head_start);
}

#endif
