/* The elementary functions that the physics needs, without branches. Angles are in turns.
 * fit_polynomials.py makes the coefficients, and test/test_elementary.c holds each stated bound. */
#ifndef PRT_MATH_ELEMENTARY_H
#define PRT_MATH_ELEMENTARY_H

#include "polynomial.h"
#include "real.h"

static const double pi = 3.14159265358979323846;
static const double turn = 6.28318530717958647693;
static const double ln2 = 0.693147180559945309417;

/* Adding this rounds a small number to an integer, which is then the low bits of the sum. */
static const double integer_shift = 0x1.8p52;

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

PRT_TABLE arctangent_ratio[] = {
    0.1591549430918953,     -0.053051647697275314, 0.031830988615584956,  -0.022736420307116638,
    0.017683879121819613,   -0.01446857709211941,  0.012242119311692844,  -0.010606097515601372,
    0.00933885555627622,    -0.008280167893066917, 0.007268403283803489,  -0.006131614215179088,
    0.004762560942430568,   -0.003235758463115206, 0.0018191447675423166, -0.0007958330383824423,
    0.00025050181511869095, -5.00066062525717e-05, 4.726321944973476e-06};

/* atan(y / x) in turns, for x > 0. Absolute error under 2e-16. */
PRT_INLINE real arctangent(real y, real x) {
    /* The angle less an eighth of a turn has a tangent between -1 and 1. */
    real r = quotient(absolute(y) - x, absolute(y) + x);
    return times_sign(0.125 + r * polynomial_in_fours(r * r, arctangent_ratio, 19), y);
}

/* The argument of z, which is not zero, in turns. Absolute error under 3e-16. */
PRT_INLINE real argument(complex_real z) {
    real acute = arctangent(absolute(z.im), absolute(z.re));
    return times_sign(PRT_IF(z.re < 0, 0.5 - acute, acute), z.im);
}

PRT_TABLE exponential_terms[] = {1.0,
                                 1.0,
                                 0.5000000000000019,
                                 0.1666666666666668,
                                 0.0416666666664881,
                                 0.008333333333319601,
                                 0.0013888888952314775,
                                 0.00019841269890047113,
                                 2.4801485482328494e-05,
                                 2.755724091857897e-06,
                                 2.763263963904103e-07,
                                 2.5110037605963777e-08};

/* e^x, which is taken as zero below x = -700, for x up to 700. Error under 3 ulp. */
PRT_INLINE real exponential(real x) {
    real shifted = x * (1 / ln2) + integer_shift, k = shifted - integer_shift;
    real r = x - k * 0x1.62e42fee00000p-1 - k * 0x1.a39ef35793c76p-33; /* ln 2 in two parts */
    real mantissa = polynomial_in_fours(r, exponential_terms, 12);
    return PRT_IF(x < -700, 0, from_bits(to_bits(mantissa) + (to_bits(shifted) << 52)));
}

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
