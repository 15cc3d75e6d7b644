/* What every model is given, and what it gives back. */
#ifndef PRT_MODEL_BINARY_H
#define PRT_MODEL_BINARY_H

#include "regions.h"
#include "series.h"

static const double solar_mass_s = 4.925490947641266978e-6;
static const double solar_mass_m = 1476.625038050124730;
static const double megaparsec_m = 3.085677581491367279e22;
static const double euler_gamma = 0.577215664901532861;
static const double cbrt_pi = 1.46459188756152326302;

/* A prt_source in each lane, field for field, as admit_source() leaves it: the heavier body first.
 */
typedef struct {
    real mass[2], spin[2][3], distance, inclination, phase, f_ref, lambda[2], quadrupole[2];
    real time_shift, antenna_plus, antenna_cross;
} source_lanes;

typedef struct {
    real X;          /* its fraction of the total mass */
    real chi;        /* its spin along the orbital angular momentum */
    real lambda;     /* its tidal deformability */
    real quadrupole; /* as the caller gave it; see quadrupole_of() */
} body;

/* A source in the model's own frame. With M the total mass, x = M f and v = (pi x)^(1/3). */
typedef struct {
    body body[2]; /* the heavier first */
    real eta, mass_s;
    real v1, inverse_v1, log_v1; /* v at 1 Hz, so that v = v1 u */
    real chip;
    bin reference;         /* f_ref; only `f` means anything if that is 0 */
    complex_real view;     /* exp(i theta), theta being the angle from J to the line of sight */
    complex_real rotation; /* exp(i zeta): the polarisations turn by twice this angle */
    real j_along_l;        /* the cosine of the angle between J and the orbital axis */
    real alpha0, phic;     /* in turns */
    real amplitude;        /* the leading-order amplitude at 1 Hz, with the output's scale */
    real time_shift;
    real antenna_plus, antenna_cross; /* the first output is this sum of the polarisations */
} binary;

/* The strain is amplitude f^(-7/6) exp(-2 pi i phase) times `plus` or `cross`. */
typedef struct {
    real amplitude, phase;
} carrier;

/* The angle beta between the orbital axis and J, as cos beta and sin beta sin theta. */
typedef struct {
    real cosine, seen_sine;
} cone;

/* The orbital plane's orientation about J. */
typedef struct {
    real alpha; /* the precession angle, in turns */
    cone beta;
} orbit_angles;

typedef struct {
    complex_real plus, cross;
} polarisations;

typedef struct {
    real cutoff_hz; /* where the model is no longer defined */
    real end_hz;    /* above this the strain is zero anyway; may be infinite */
    mask defined;   /* whether the model covers this source at all */
} limits;

/* Each is one of prt_caveat. */
typedef struct {
    mask mass_ratio, spin, lambda, final_spin;
} caveat_masks;

/* The binary as an aligned-spin model sees it. A precessing model goes on to orient it. */
PRT_INLINE binary binary_of(const source_lanes *s, double scale) {
    binary b;
    real M = s->mass[0] + s->mass[1];
    for (int i = 0; i < 2; i++) {
        body one = {s->mass[i] / M, s->spin[i][2], s->lambda[i], s->quadrupole[i]};
        b.body[i] = one;
    }
    b.eta = b.body[0].X * b.body[1].X;
    b.mass_s = M * solar_mass_s;
    b.inverse_v1 = inverse_cube_root(pi * b.mass_s);
    b.v1 = 1 / b.inverse_v1;
    b.log_v1 = logarithm(pi * b.mass_s) * (1.0 / 3);
    b.chip = b.alpha0 = splat(0);
    b.reference = bin_at(s->f_ref);
    b.view = phasor(turns_of(s->inclination));
    b.rotation = complex_of(splat(1), splat(0));
    b.j_along_l = splat(1);
    b.phic = turns_of(s->phase);
    /* sqrt(5 / 64 pi) (M^2 / r) sqrt(2 eta / 3) pi^(-1/6) x^(-7/6), where x^(-7/6) has become v's.
     */
    b.amplitude = M * b.mass_s * (solar_mass_m / megaparsec_m) * cube(b.inverse_v1)
                  * square_root(5 * pi / 96 * b.eta * b.inverse_v1) / s->distance * scale;
    b.time_shift = s->time_shift;
    b.antenna_plus = s->antenna_plus;
    b.antenna_cross = s->antenna_cross;
    return b;
}

PRT_INLINE real effective_spin(const binary *b) {
    return b->body[0].X * b->body[0].chi + b->body[1].X * b->body[1].chi;
}

/* The spins' angular momentum along the orbital axis, over M^2. */
PRT_INLINE real aligned_momentum(const binary *b) {
    return square(b->body[0].X) * b->body[0].chi + square(b->body[1].X) * b->body[1].chi;
}

/* What the caller's reference phase and time shift add to the phase of the strain. */
PRT_INLINE series caller_phase(const binary *b) {
    return straight_line(-2 * b->phic, b->time_shift);
}

PRT_INLINE mask in_every_lane(void) { return splat(0) < splat(1); }

PRT_INLINE limits cutoff_at(const binary *b, double x_cut) {
    limits l = {x_cut / b->mass_s, splat(INFINITY), in_every_lane()};
    return l;
}

/* Compares a binary with the ranges over which a model was calibrated. */
PRT_INLINE caveat_masks beyond(const binary *b, double mass_ratio, double spin, double lambda) {
    const body *p = b->body;
    caveat_masks c;
    c.mass_ratio = p[0].X > (1 + 1e-12) * mass_ratio * p[1].X;
    c.spin = larger(absolute(p[0].chi), absolute(p[1].chi)) > spin;
    c.spin |= square(p[0].chi) + square(b->chip) > 1 + 1e-12;
    c.lambda = larger(p[0].lambda, p[1].lambda) > lambda;
    c.final_spin = splat(1) < splat(0);
    return c;
}

#endif
