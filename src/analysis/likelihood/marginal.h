/* From inner products to the log likelihood ratio, for the CPU and the GPU. One lane only.
 * The integrals are those of Thrane and Talbot, arXiv:1809.02293, appendix C. */
#ifndef PRT_LIKELIHOOD_MARGINAL_H
#define PRT_LIKELIHOOD_MARGINAL_H

#include "core/admit.h"
#include "terms.h"

/* exp(-x) I0(x) for x >= 0, by the power series or the asymptotic one. Relative error 1e-14. */
PRT_INLINE double scaled_bessel_i0(double x) {
    double sum = 1, term = 1;
    if (x < 20) {
        for (int k = 1; term > 1e-17 * sum; k++) {
            term *= x * x / (4 * k * k);
            sum += term;
        }
        return sum * exp(-x);
    }
    for (int k = 1; term > 1e-16; k++) {
        term *= (2 * k - 1) * (2 * k - 1) / (8 * k * x);
        sum += term;
    }
    return sum / sqrt(turn * x);
}

/* Terms whose exponent is this far below the largest cannot change a sum. */
static const double negligible = 45;

/* A sum of exponentials, held as exp(peak) * sum. */
typedef struct {
    double peak, sum;
} exp_sum;

PRT_INLINE exp_sum exp_of(double exponent) {
    exp_sum e = {exponent, 1};
    return e;
}

PRT_INLINE exp_sum empty_exp_sum(void) { return exp_of(-(double)INFINITY); }

PRT_INLINE exp_sum exp_sum_of(exp_sum a, exp_sum b) {
    exp_sum high = a.peak > b.peak ? a : b, low = a.peak > b.peak ? b : a;
    if (low.peak != -(double)INFINITY)
        high.sum += low.sum * exp(low.peak - high.peak);
    return high;
}

PRT_INLINE double log_of(exp_sum e) { return e.peak + log(e.sum); }

/* x and y are (h|d) and (h|h) at 1 Mpc. */
PRT_INLINE double over_distance_prior(const marginal *m, double x, double y) {
    exp_sum total = {-(double)INFINITY, 0};
    const double *end = m->values + 2 * m->n_distances;
#define EXPONENT(v) ((v)[1] + (v)[0] * (x - 0.5 * y * (v)[0]))
    for (const double *v = m->values; v < end; v += 2)
        total.peak = larger(EXPONENT(v), total.peak);
    for (const double *v = m->values; v < end; v += 2)
        if (EXPONENT(v) > total.peak - negligible)
            total.sum +=
                exp(EXPONENT(v) - total.peak) * (m->phase ? scaled_bessel_i0(x * v[0]) : 1);
#undef EXPONENT
    return log_of(total);
}

/* The four cubic B-splines that are not zero at x, by de Boor's recurrence. Returns the index of
 * the first. */
PRT_INLINE size_t b_splines_at(const double *knots, size_t n, double x, double value[4]) {
    size_t at = 3;
    for (size_t count = n - 7; count > 1; count -= count / 2)
        at += knots[at + count / 2] <= x ? count / 2 : 0;
    value[0] = 1;
    PRT_UNROLL
    for (size_t degree = 1; degree < 4; degree++) {
        double carried = 0;
        for (size_t i = 0; i < degree; i++) {
            double left = knots[at + i + 1 - degree], right = knots[at + i + 1];
            double share = value[i] / (right - left);
            value[i] = carried + (right - x) * share;
            carried = (x - left) * share;
        }
        value[degree] = carried;
    }
    return at - 3;
}

PRT_INLINE double from_distance_table(const marginal *m, double x, double y) {
    size_t nx = m->n_knots[0], ny = m->n_knots[1];
    const double *x_knots = m->values, *y_knots = x_knots + nx, *coefficients = y_knots + ny;
    if (x < x_knots[0] || x > x_knots[nx - 1] || y < y_knots[0] || y > y_knots[ny - 1])
        return -(double)INFINITY;
    double bx[4], by[4], sum = 0;
    size_t row = b_splines_at(x_knots, nx, x, bx), column = b_splines_at(y_knots, ny, y, by);
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < 4; j++)
            sum += bx[i] * by[j] * coefficients[(row + i) * (ny - 4) + column + j];
    return sum;
}

PRT_INLINE double matched_part(const marginal *m, complex_real h_d) {
    return m->phase ? sqrt(square(h_d.re) + square(h_d.im)) : h_d.re;
}

/* At one arrival time, from the network's inner products at the point's distance. */
PRT_INLINE double log_ratio_of(const marginal *m, complex_real h_d, double h_h,
                               double distance_mpc) {
    double x = matched_part(m, h_d);
    if (m->n_distances > 0)
        return over_distance_prior(m, x * distance_mpc, h_h * square(distance_mpc));
    if (m->n_knots[0] > 0) {
        double louder = distance_mpc / m->reference_mpc;
        return from_distance_table(m, x * louder, h_h * square(louder));
    }
    return x - 0.5 * h_h + (m->phase ? log(scaled_bessel_i0(x)) : 0);
}

/* A cheap bound on log_ratio_of(): its value at the best phase and the best distance. */
PRT_INLINE double log_ratio_ceiling(const marginal *m, complex_real h_d, double h_h) {
    double x = matched_part(m, h_d);
    if (m->n_knots[0] > 0 || !(h_h > 0))
        return (double)INFINITY;
    return m->n_distances > 0 ? 0.5 * square(larger(x, 0)) / h_h : x - 0.5 * h_h;
}

/* From the sum of the likelihood ratios at the samples inside the prior. */
PRT_INLINE double log_ratio_over_time(const likelihood_data *data, exp_sum samples) {
    const double *range = data->marginal.time_range_s;
    return log_of(samples) + log(data->series.step_s / (range[1] - range[0]));
}

PRT_INLINE prt_overlap network_overlap(const likelihood_data *data, const prt_overlap *overlaps) {
    prt_overlap total = {{0, 0}, 0};
    for (size_t d = 0; d < data->network.n_detectors; d++)
        add_overlap(&total, &overlaps[d]);
    return total;
}

PRT_INLINE fault admit_result(const prt_overlap *total, double log_ratio) {
    double size = fabs(total->h_d[0]) + fabs(total->h_d[1]) + fabs(total->h_h);
    PRT_REQUIRE(
        size <= DBL_MAX && log_ratio <= DBL_MAX, "(h|h)", total->h_h,
        "the likelihood overflows; check distance_mpc, the calibration and the PSD's units");
    return no_fault();
}

/* Writes a point's row of the results. */
PRT_INLINE void publish(const point_batch *batch, size_t index, size_t n_detectors,
                        prt_status status, double log_ratio, const prt_overlap *overlaps) {
    const prt_overlap none = {{0, 0}, 0};
    batch->log_ratios[index] = status == PRT_OK ? log_ratio : -(double)INFINITY;
    if (batch->statuses)
        batch->statuses[index] = status;
    for (size_t d = 0; batch->overlaps && d < n_detectors; d++)
        batch->overlaps[index * n_detectors + d] = status == PRT_OK ? overlaps[d] : none;
}

#endif
