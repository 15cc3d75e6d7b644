/* The slope of a natural cubic spline through equally spaced points. GSL's allocates. */
#ifndef PRT_MATH_SPLINE_H
#define PRT_MATH_SPLINE_H

#include "real.h"

enum { spline_points = 10 };

/* The spline passes through y[i] at position i; `position` is between 0 and spline_points - 1. */
PRT_INLINE real spline_slope(const real y[spline_points], real position) {
    /* The second derivatives solve c[i-1] + 4 c[i] + c[i+1] = 6 (y[i-1] - 2 y[i] + y[i+1]). */
    enum { last = spline_points - 1 };
    real c[spline_points];
    double pivot[spline_points];
    c[0] = c[last] = splat(0);
    pivot[0] = 0;
    PRT_UNROLL
    for (int i = 1; i < last; i++) {
        pivot[i] = 1 / (4 - pivot[i - 1]);
        c[i] = (6 * ((y[i + 1] - y[i]) - (y[i] - y[i - 1])) - c[i - 1]) * pivot[i];
    }
    PRT_UNROLL
    for (int i = last - 2; i > 0; i--)
        c[i] -= pivot[i] * c[i + 1];

    /* The slope at the first point, plus the integral of the second derivative. */
    real slope = y[1] - y[0] - c[1] * (1.0 / 6);
    PRT_UNROLL
    for (int i = 0; i < last; i++) {
        real t = clamp(position - (double)i, 0, 1);
        slope += t * (c[i] + 0.5 * t * (c[i + 1] - c[i]));
    }
    return slope;
}

#endif
