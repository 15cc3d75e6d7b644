/* The bounds in src/math, against long double and GSL. Built once per instruction set. */
#include "harness.h"
#include "math/elementary.h"
#include "math/spline.h"

#include <float.h>
#include <gsl/gsl_spline.h>

enum { draws = 200000 };
static const long double two_pi = 6.283185307179586476925286766559L;

static double ulps(double found, long double expected) {
    double size = fabs((double)expected);
    return (double)(fabsl(found - expected) / (nextafter(size, INFINITY) - size));
}

static double gap(double found, long double expected) { return (double)fabsl(found - expected); }

TEST(phasor_is_within_its_bound) {
    generator g = {1};
    for (int i = 0; i < draws; i++) {
        double turns = uniform(&g, -1, 1) * log_uniform(&g, 1e-3, 1e17);
        complex_real z = phasor(splat(turns));
        long double angle = two_pi * remainderl(turns, 1);
        assert_at_most(fmax(gap(z.re[0], cosl(angle)), gap(z.im[0], sinl(angle))), 8e-15);
    }
    assert_true(phasor(splat(-DBL_MAX)).re[0] == 1);
}

TEST(angles_are_within_their_bounds) {
    generator g = {2};
    for (int i = 0; i < draws; i++) {
        double y = uniform(&g, -1, 1) * log_uniform(&g, 1e-4, 1e4), x = uniform(&g, -1, 1);
        assert_at_most(gap(arctangent(splat(y), splat(fabs(x)))[0], atan2l(y, fabs(x)) / two_pi),
                       4e-16);
        assert_at_most(gap(argument(complex_of(splat(x), splat(y)))[0], atan2l(y, x) / two_pi),
                       5e-16);
    }
}

TEST(exponential_and_logarithm_are_within_their_bounds) {
    generator g = {3};
    for (int i = 0; i < draws; i++) {
        double x = uniform(&g, -1, 1) * log_uniform(&g, 1e-3, 690), y = exp(x);
        assert_at_most(ulps(power_of_two(splat(x))[0], exp2l(x)), 5);
        assert_at_most(ulps(exponential(splat(x))[0], expl(x)), 5 + 2 * fabs(x));
        assert_at_most(ulps(logarithm(splat(y))[0], logl(y)), 3);
    }
    assert_true(exponential(splat(-750))[0] == 0 && exponential(splat(-1e300))[0] == 0);
}

TEST(roots_are_within_their_bounds) {
    generator g = {4};
    for (int i = 0; i < draws; i++) {
        double x = log_uniform(&g, 1e-200, 1e200);
        assert_at_most(ulps(inverse_cube_root(splat(x))[0], 1 / cbrtl(x)), 2);
        assert_at_most(ulps(inverse_root(splat(x))[0], 1 / sqrtl(x)), 2);
    }
}

TEST(spline_slope_is_gsls) {
    generator g = {5};
    gsl_spline *spline = gsl_spline_alloc(gsl_interp_cspline, spline_points);
    for (int i = 0; i < 1000; i++) {
        double x[spline_points], y[spline_points], at = uniform(&g, 0, spline_points - 1);
        real lanes[spline_points];
        for (int k = 0; k < spline_points; k++) {
            x[k] = k;
            y[k] = uniform(&g, -1, 1);
            lanes[k] = splat(y[k]);
        }
        gsl_spline_init(spline, x, y, spline_points);
        assert_at_most(
            fabs(spline_slope(lanes, splat(at))[0] - gsl_spline_eval_deriv(spline, at, NULL)),
            1e-14);
    }
    gsl_spline_free(spline);
}
