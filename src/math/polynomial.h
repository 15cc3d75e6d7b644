/* Polynomials, with their coefficients from the lowest order up. */
#ifndef PRT_MATH_POLYNOMIAL_H
#define PRT_MATH_POLYNOMIAL_H

#include "real.h"

/* c0 + c1 x + ..., for 2 to 8 coefficients, each a number or a real. x is evaluated repeatedly. */
#define PRT_POLY(x, ...) PRT_POLY_PICK(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1)(x, __VA_ARGS__)
#define PRT_POLY_PICK(a, b, c, d, e, f, g, h, n, ...) PRT_POLY_##n

#define PRT_POLY_2(x, c0, c1) ((c0) + (x) * (c1))
#define PRT_POLY_3(x, c, ...) ((c) + (x)*PRT_POLY_2(x, __VA_ARGS__))
#define PRT_POLY_4(x, c, ...) ((c) + (x)*PRT_POLY_3(x, __VA_ARGS__))
#define PRT_POLY_5(x, c, ...) ((c) + (x)*PRT_POLY_4(x, __VA_ARGS__))
#define PRT_POLY_6(x, c, ...) ((c) + (x)*PRT_POLY_5(x, __VA_ARGS__))
#define PRT_POLY_7(x, c, ...) ((c) + (x)*PRT_POLY_6(x, __VA_ARGS__))
#define PRT_POLY_8(x, c, ...) ((c) + (x)*PRT_POLY_7(x, __VA_ARGS__))

/* `factor`, a constant, times the polynomial with n coefficients. */
PRT_INLINE real horner(real x, const double *c, int n, double factor) {
    real sum = splat(factor * c[n - 1]);
    PRT_UNROLL
    for (int i = n - 2; i >= 0; i--)
        sum = sum * x + factor * c[i];
    return sum;
}

/* For a long polynomial: a processor can work on all the groups of four terms at once. A GPU has
 * other threads to work on meanwhile, and is better off with fewer operations. */
PRT_INLINE real polynomial_in_fours(real x, const double *c, int n) {
    if (PRT_LANES == 1)
        return horner(x, c, n, 1);
    int last = (n - 1) / 4 * 4;
    real x4 = square(square(x)), sum = horner(x, c + last, n - last, 1);
    PRT_UNROLL
    for (int i = last - 4; i >= 0; i -= 4)
        sum = sum * x4 + horner(x, c + i, 4, 1);
    return sum;
}

#endif
