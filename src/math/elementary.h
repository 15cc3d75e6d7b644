/* The elementary functions that the physics needs, without branches. Angles are in turns.
 * fit_polynomials.py makes the coefficients, and test/test_elementary.c holds each stated bound. */
#ifndef PRT_MATH_ELEMENTARY_H
#define PRT_MATH_ELEMENTARY_H

#include "polynomial.h"
#include "real.h"

static const double pi = 3.14159265358979323846;
static const double turn = 6.28318530717958647693;
static const double sqrt2 = 1.41421356237309504880;
static const double ln2 = 0.693147180559945309417;

PRT_TABLE half_sine[] = {4.442882938158366,     -7.308249499995179,    3.606476571448815,
                         -0.8474880241137543,   0.11617181591508294,   -0.010423269190210157,
                         0.0006590051576402603, -2.988746242341231e-05};
PRT_TABLE half_cosine[] = {1.4142135623730923,    -6.978864199637474,     5.739885734828689,
                           -1.888346713266065,    0.33280770963373674,    -0.03649594751816322,
                           0.0027264199750186334, -0.00014201032558623875};

/* size exp(sense 2 pi i turns), for any finite `turns` and a constant `sense` of 1 or -1. The error
 * is under 8e-15 of `size`. */
PRT_INLINE complex_real scaled_phasor(real size, double sense, real turns) {
    real r = fraction(turns), r2 = r * r;
    /* sqrt(2) times the sine and cosine of half the angle, so that no quadrant is needed. */
    real s = r * horner(r2, half_sine, 8, sense);
    real c = horner(r2, half_cosine, 8, 1);
    return complex_of(size - size * s * s, size * s * c);
}

PRT_INLINE complex_real phasor(real turns) { return scaled_phasor(splat(1), 1, turns); }

/* An angle in radians, as turns between -1/2 and 1/2. */
PRT_INLINE real turns_of(real radians) { return fraction(radians * (1 / turn)); }

PRT_TABLE arctangent_ratio[] = {0.15915494309189518,  -0.05305164769712012,  0.03183098858395018,
                                -0.02273641785439481, 0.017683783396639213,  -0.014466434721868185,
                                0.012212795016302697, -0.010354495829426477, 0.00799683554000681,
                                -0.004028802588953405};

/* An angle as the nearest odd multiple of 1/16 turn, and the tangent of what is left. */
typedef struct {
    real turns, tangent;
} split_angle;

/* The arctangent's first step. The tangent of 1/8 + side / 16 is sqrt(2) + side. */
PRT_INLINE split_angle split_arctangent(real y, real x) {
    real side = times_sign(splat(1), y * y - x * x), pivot = times_sign(sqrt2 + side, y);
    split_angle a = {times_sign(0.125 + 0.0625 * side, y), quotient(y - pivot * x, x + pivot * y)};
    return a;
}

PRT_INLINE real whole_angle(split_angle a) {
    return a.turns + a.tangent * polynomial_in_fours(square(a.tangent), arctangent_ratio, 10);
}

/* atan(y / x) in turns, for x >= 0 and the larger between 1e-150 and 1e150. Absolute error under
 * 4e-16. */
PRT_INLINE real arctangent(real y, real x) { return whole_angle(split_arctangent(y, x)); }

/* The argument of z, which is not zero, in turns. Absolute error under 5e-16. */
PRT_INLINE real argument(complex_real z) {
    real acute = arctangent(absolute(z.im), absolute(z.re));
    return times_sign(PRT_IF(z.re < 0, 0.5 - acute, acute), z.im);
}

PRT_TABLE power_of_two_terms[] = {1.0,
                                  0.69314718055995,
                                  0.24022650695910097,
                                  0.05550410866444772,
                                  0.009618129107606888,
                                  0.0013333558230164974,
                                  0.0001540353044173605,
                                  1.5252657260200837e-05,
                                  1.321544258792169e-06,
                                  1.0208690299958306e-07,
                                  7.072585949269223e-09};

/* 2^x for x up to 1000; below -1000 it may be taken as zero. Error under 5 ulp. */
PRT_INLINE real power_of_two(real x) {
    real r = fraction(x);
    return scale_by_power_of_two(polynomial_in_fours(r, power_of_two_terms, 11), x - r);
}

/* e^x. Rounding the exponent adds 2 |x| ulp, as much as the last bit of x is worth. */
PRT_INLINE real exponential(real x) { return power_of_two(x * (1 / ln2)); }

/* An integer below 2^52, as a real. */
PRT_INLINE real real_of_integer(bits n) { return from_bits(n | to_bits(splat(0x1p52))) - 0x1p52; }

/* ln x, for normal x > 0. Error under 3 ulp. */
PRT_INLINE real logarithm(real x) {
    /* x = 2^k m, with m between sqrt(1/2) and sqrt(2). */
    bits one = to_bits(splat(1));
    bits biased_k = (to_bits(x) + (one - to_bits(splat(0.70710678118654752)))) >> 52;
    real m = from_bits(to_bits(x) - (biased_k << 52) + one);
    real r = quotient(m - 1, m + 1), r2 = r * r;
    return (real_of_integer(biased_k) - 1023) * ln2
           + r
                 * PRT_POLY(r2, 2.0, 0.6666666666666766, 0.39999999999293206, 0.28571428762709467,
                            0.22222196836007319, 0.18183643672648317, 0.15312207324389188,
                            0.14813061921614032);
}

/* Takes an estimate y of x^(-1/3) from a relative error of e to one of about 12 e^4. */
PRT_INLINE real refine_inverse_cube_root(real x, real y) {
    real e = 1 - (x * y) * (y * y);
    return y + y * e * PRT_POLY(e, 1.0 / 3, 2.0 / 9, 14.0 / 81);
}

/* x^(-1/3), for x between 1e-200 and 1e200. Error under 2 ulp. */
PRT_INLINE real inverse_cube_root(real x) {
    /* The high word of a double is nearly linear in its logarithm, which gives y to 4%. */
    real high_word = 0x553ef0ff - real_of_integer(to_bits(x) >> 32) * (1.0 / 3);
    real y = from_bits(to_bits(high_word + integer_shift) << 32);
    return refine_inverse_cube_root(x, refine_inverse_cube_root(x, y));
}

#endif
