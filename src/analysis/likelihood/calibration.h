/* The calibration splines (Farr, Farr and Littenberg, LIGO-T1400682), for the CPU and the GPU. */
#ifndef PRT_LIKELIHOOD_CALIBRATION_H
#define PRT_LIKELIHOOD_CALIBRATION_H

#include "data.h"
#include "math/elementary.h"

/* Of one point. */
PRT_INLINE size_t calibration_values(const likelihood_data *data) {
    return 2 * data->network.n_detectors * data->network.calibration_nodes;
}

PRT_INLINE const double *calibration_of(const likelihood_data *data, const point_batch *batch,
                                        size_t index) {
    return batch->calibration ? batch->calibration + index * calibration_values(data) : NULL;
}

PRT_INLINE double second_difference(const double *y, size_t i) {
    return (y[i + 1] - y[i]) - (y[i] - y[i - 1]);
}

/* Fits one of a point's splines: number 2 d is detector d's dA, and 2 d + 1 its dphi. Each detector
 * has n - 1 pieces. The second derivatives solve c[i-1] + 4 c[i] + c[i+1] = 6 second_difference(i),
 * and with no knot at the second node from each end, c there is the second difference itself. */
PRT_INLINE void fit_spline(const double *calibration, size_t n, size_t spline,
                           spline_piece *all_pieces) {
    const double *y = calibration + spline * n;
    spline_piece *pieces = all_pieces + spline / 2 * (n - 1);
#define CURVATURE(i) pieces[i].cubic[spline % 2][2]
#define PIVOT(i) pieces[i].cubic[spline % 2][3]
    CURVATURE(1) = second_difference(y, 1);
    PIVOT(1) = 0;
    for (size_t i = 2; i < n - 2; i++) {
        PIVOT(i) = 1 / (4 - PIVOT(i - 1));
        CURVATURE(i) = (6 * second_difference(y, i) - CURVATURE(i - 1)) * PIVOT(i);
    }
    CURVATURE(n - 2) = second_difference(y, n - 2);
    for (size_t i = n - 3; i > 1; i--)
        CURVATURE(i) -= PIVOT(i) * CURVATURE(i + 1);
    CURVATURE(0) = 2 * CURVATURE(1) - CURVATURE(2);

    double right = 2 * CURVATURE(n - 2) - CURVATURE(n - 3);
    for (size_t i = n - 1; i-- > 0;) {
        double left = CURVATURE(i), *cubic = pieces[i].cubic[spline % 2];
        cubic[0] = y[i];
        cubic[1] = y[i + 1] - y[i] - (2 * left + right) * (1.0 / 6);
        cubic[2] = left / 2;
        cubic[3] = (right - left) * (1.0 / 6);
        right = left;
    }
#undef CURVATURE
#undef PIVOT
}

typedef struct {
    real amplitude, phase;
} calibration_error;

PRT_INLINE calibration_error error_in(const spline_piece *piece, real t) {
    const double *a = piece->cubic[0], *p = piece->cubic[1];
    calibration_error e = {PRT_POLY(t, a[0], a[1], a[2], a[3]),
                           PRT_POLY(t, p[0], p[1], p[2], p[3])};
    return e;
}

/* The errors at a position in the first lane's piece, or later in the other lanes. The end pieces
 * continue beyond the end nodes. */
PRT_INLINE calibration_error error_at(const spline_piece *pieces, int last_piece, real position,
                                      double first_position) {
    int k =
        first_position < last_piece ? (first_position > 0 ? (int)first_position : 0) : last_piece;
    calibration_error e = error_in(&pieces[k], position - (double)k);
    while (PRT_LANES > 1 && k++ < last_piece && somewhere(position >= (double)k)) {
        calibration_error later = error_in(&pieces[k], position - (double)k);
        e.amplitude = blend(position >= (double)k, later.amplitude, e.amplitude);
        e.phase = blend(position >= (double)k, later.phase, e.phase);
    }
    return e;
}

/* h (1 + dA) (2 + i dphi) / (2 - i dphi), at the nodes whose ln f is at `log_f`. */
PRT_INLINE complex_real calibrated(const likelihood_data *data, const spline_piece *all_pieces,
                                   size_t detector, const double *log_f, complex_real h) {
    int n_pieces = (int)data->network.calibration_nodes - 1;
    spline_axis axis = data->axes[detector];
    calibration_error e = error_at(all_pieces + detector * (size_t)n_pieces, n_pieces - 1,
                                   (load_real(log_f) - axis.start) * axis.per_log,
                                   (*log_f - axis.start) * axis.per_log);
    real gain = quotient(1 + e.amplitude, 4 + square(e.phase));
    return complex_product(h, complex_of(gain * (4 - square(e.phase)), gain * (4 * e.phase)));
}

#endif
