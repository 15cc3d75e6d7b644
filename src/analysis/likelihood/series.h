/* (h|d) at the arrival times inside a prior, for the CPU and the GPU:
 *
 *     z[k] = sum over bins j of x[j] exp(2 pi i j k / length)
 *
 * Few k are wanted, so x is seen as rows, a power of two of them, which are transformed into each
 * other in place. Each z[k] is then a short sum along one row. A library's transform would compute
 * every k, and would need a plan, and so an allocation, for each length that is loaded. */
#ifndef PRT_LIKELIHOOD_SERIES_H
#define PRT_LIKELIHOOD_SERIES_H

#include "terms.h"

/* In the stage that pairs rows `half` apart, the factor of the pair at `offset` within its run. */
PRT_INLINE complex_real twiddle(size_t offset, size_t half) {
    return phasor(splat((double)offset / (double)(2 * half)));
}

/* The stages run from half = rows / 2 down to 1. */
PRT_INLINE void butterfly(double *x, const series_shape *s, size_t i, size_t half,
                          complex_real factor) {
    size_t j = i + half * s->columns;
    complex_real a = complex_at(x, s->plane, i), b = complex_at(x, s->plane, j);
    complex_real turned = complex_product(complex_of(a.re - b.re, a.im - b.im), factor);
    store_real(x + i, a.re + b.re);
    store_real(x + s->plane + i, a.im + b.im);
    store_real(x + j, turned.re);
    store_real(x + s->plane + j, turned.im);
}

/* z[k] is the sum over the lanes of this; `lane` numbers them. */
PRT_INLINE complex_real series_sample(const double *x, const series_shape *s, size_t k, real lane) {
    size_t row = 0;
    for (size_t bit = 1; bit < s->rows; bit *= 2) /* the stages leave them in bit-reversed order */
        row = 2 * row + ((k & bit) != 0);
    double turns = (double)k / (double)s->length;
    complex_real step = phasor(splat(PRT_LANES * turns)), sum = {splat(0), splat(0)};
    for (size_t column = s->columns; column > 0; column -= PRT_LANES)
        sum =
            horner_step(sum, step, complex_at(x, s->plane, row * s->columns + column - PRT_LANES));
    return complex_product(sum, phasor(lane * turns));
}

/* The samples inside the prior are (first + i) % length, for i below count. */
typedef struct {
    size_t first, count;
} sample_range;

PRT_INLINE sample_range samples_in_prior(const likelihood_data *data, double time_s) {
    const double *range = data->marginal.time_range_s, length = (double)data->series.length;
    double first = ceil((range[0] - time_s) / data->series.step_s);
    double last = floor((range[1] - time_s) / data->series.step_s);
    sample_range r = {(size_t)(first - length * floor(first / length)), (size_t)(last - first + 1)};
    return r;
}

#endif
