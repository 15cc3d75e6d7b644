/* PRT_POLY(x, c0, c1, ...) is c0 + c1 x + ... by Horner's rule, for 2 to 12 coefficients, each a
 * number or a real. x is evaluated more than once. */
#ifndef PRT_MATH_POLYNOMIAL_H
#define PRT_MATH_POLYNOMIAL_H

#define PRT_POLY(x, ...)                                                                           \
    PRT_POLY_PICK(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)(x, __VA_ARGS__)
#define PRT_POLY_PICK(a, b, c, d, e, f, g, h, i, j, k, l, n, ...) PRT_POLY_##n

#define PRT_POLY_2(x, c0, c1) ((c0) + (x) * (c1))
#define PRT_POLY_3(x, c, ...) ((c) + (x)*PRT_POLY_2(x, __VA_ARGS__))
#define PRT_POLY_4(x, c, ...) ((c) + (x)*PRT_POLY_3(x, __VA_ARGS__))
#define PRT_POLY_5(x, c, ...) ((c) + (x)*PRT_POLY_4(x, __VA_ARGS__))
#define PRT_POLY_6(x, c, ...) ((c) + (x)*PRT_POLY_5(x, __VA_ARGS__))
#define PRT_POLY_7(x, c, ...) ((c) + (x)*PRT_POLY_6(x, __VA_ARGS__))
#define PRT_POLY_8(x, c, ...) ((c) + (x)*PRT_POLY_7(x, __VA_ARGS__))
#define PRT_POLY_9(x, c, ...) ((c) + (x)*PRT_POLY_8(x, __VA_ARGS__))
#define PRT_POLY_10(x, c, ...) ((c) + (x)*PRT_POLY_9(x, __VA_ARGS__))
#define PRT_POLY_11(x, c, ...) ((c) + (x)*PRT_POLY_10(x, __VA_ARGS__))
#define PRT_POLY_12(x, c, ...) ((c) + (x)*PRT_POLY_11(x, __VA_ARGS__))

#endif
