/* Between the source frame, whose z axis is the orbital angular momentum L, and the frame of the
 * total angular momentum J. Dot products only: an arccosine would lose small angles. */
#ifndef PRT_MODEL_FRAMES_H
#define PRT_MODEL_FRAMES_H

#include "binary.h"

typedef struct {
    real x, y, z;
} vector3;

PRT_INLINE real dot(vector3 a, vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

PRT_INLINE real modulus(complex_real z) { return square_root(square(z.re) + square(z.im)); }

/* z over its modulus where `defined`, and otherwise `instead`. */
PRT_INLINE complex_real direction(complex_real z, mask defined, complex_real instead) {
    real per_modulus = 1 / modulus(z);
    return complex_of(blend(defined, z.re * per_modulus, instead.re),
                      blend(defined, z.im * per_modulus, instead.im));
}

/* The unit vectors of spherical coordinates at J. */
typedef struct {
    vector3 polar, azimuthal, radial;
} j_frame;

/* Where J lies along L to rounding it has no azimuth, and is taken to lean towards `lean`. */
PRT_INLINE j_frame j_frame_of(const source_lanes *s, const binary *b, real L, complex_real lean) {
    real first = square(b->body[0].X), second = square(b->body[1].X);
    complex_real across = {first * s->spin[0][0] + second * s->spin[1][0],
                           first * s->spin[0][1] + second * s->spin[1][1]};
    real along = L + aligned_momentum(b);
    mask tilted = modulus(across) > 1e-15 * absolute(along) + 1e-100;
    complex_real phi = direction(across, tilted, lean);
    complex_real theta = direction(complex_of(along, modulus(across)), tilted,
                                   complex_of(times_sign(splat(1), along), splat(0)));
    j_frame J = {{theta.re * phi.re, theta.re * phi.im, -theta.im},
                 {-phi.im, phi.re, splat(0)},
                 {theta.im * phi.re, theta.im * phi.im, theta.re}};
    return J;
}

/* The larger of the two in-plane spins, weighted by how much precession each drives. */
PRT_INLINE real effective_in_plane_spin(const source_lanes *s, const binary *b) {
    real weight[2], drive[2];
    for (int i = 0; i < 2; i++) {
        weight[i] = b->body[i].X * (2 * b->body[i].X + 1.5 * b->body[1 - i].X);
        drive[i] = square(weight[i]) * (square(s->spin[i][0]) + square(s->spin[i][1]));
    }
    return smaller(square_root(larger(drive[0], drive[1])) / weight[0], splat(1));
}

/* Gives a binary the PhenomP models' own angles. L is the orbital angular momentum at f_ref. */
PRT_INLINE void orient_precessing(binary *b, const source_lanes *s, real L) {
    complex_real i = b->view, phase = phasor(b->phic);
    vector3 sight = {i.im * phase.im, i.im * phase.re, i.re};
    vector3 sky_x = {-i.re * phase.im, -i.re * phase.re, i.im};
    j_frame J =
        j_frame_of(s, b, L, complex_of(times_sign(phase.im, i.im), times_sign(phase.re, i.im)));

    /* kappa is the azimuth of the line of sight about J. Looking along J, any value serves. */
    complex_real off_axis = {dot(sight, J.polar), dot(sight, J.azimuthal)};
    b->view = complex_of(dot(sight, J.radial), modulus(off_axis));
    complex_real kappa = direction(off_axis, b->view.im > 1e-100, complex_of(splat(1), splat(0)));

    /* The sky's x axis, in the frame whose x-z plane holds J and the line of sight. */
    complex_real sky = complex_product(complex_of(dot(sky_x, J.polar), dot(sky_x, J.azimuthal)),
                                       complex_of(kappa.re, -kappa.im));
    b->rotation = complex_of(-sky.im, b->view.re * sky.re - b->view.im * dot(sky_x, J.radial));
    b->alpha0 = argument(complex_of(-kappa.re, kappa.im));
    b->phic = argument(complex_of(J.azimuthal.y, J.azimuthal.x));
    b->j_along_l = J.radial.z;
    b->chip = effective_in_plane_spin(s, b);
}

/* The line of sight in the source frame, from its polar angle and L's azimuth about J. */
PRT_INLINE vector3 line_of_sight(const source_lanes *s, const binary *b, complex_real theta_jn,
                                 complex_real phi_jl) {
    real v = b->v1 * b->reference.u, L = b->eta / v * (1 + (1.5 + b->eta / 6) * v * v);
    j_frame J = j_frame_of(s, b, L, complex_of(splat(1), splat(0)));
    vector3 n = {-theta_jn.im * phi_jl.im, -theta_jn.im * phi_jl.re, theta_jn.re};
    vector3 sight = {n.x * J.polar.x + n.y * J.azimuthal.x + n.z * J.radial.x,
                     n.x * J.polar.y + n.y * J.azimuthal.y + n.z * J.radial.y,
                     n.x * J.polar.z + n.z * J.radial.z};
    return sight;
}

#endif
