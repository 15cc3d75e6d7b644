/** @file
 * The likelihood of a source, given the data of a network of detectors. No strain is stored.
 *
 * Set prt_config::likelihood, load data in one of four forms, and evaluate points. A load copies
 * what it is given, replaces the one before and allocates nothing; if it is refused, the one before
 * stays. The likelihood has frequencies of its own, and leaves the context's grid alone.
 *
 * Complex arrays are pairs of doubles. The inner product is (a|b) = 4 df sum conj(a) b / S, and the
 * log likelihood ratio is the sum over detectors of Re (h|d) - (h|h) / 2. */
#ifndef PHENOMRT_LIKELIHOOD_H
#define PHENOMRT_LIKELIHOOD_H

#include "context.h"
#include "detector.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most detectors in a network. */
#define PRT_MAX_DETECTORS 5

/** The most nodes of a calibration spline. */
#define PRT_MAX_CALIBRATION_NODES 32

/** The room that likelihoods take in the arena. Start from prt_likelihood_limits_default(). */
typedef struct prt_likelihood_limits {
    const struct prt_component *component; /**< Private. */
    size_t max_detectors;                  /**< Default 3. */
    size_t max_nodes; /**< The most frequencies: bins in the band, multiband nodes, twice the bin
                           edges, or the nodes of all ROQ bases together. Default 65536. */
    size_t max_calibration_nodes; /**< Default 0. */
    size_t max_bases;             /**< Linear and quadratic ROQ bases together. Default 2. */
    size_t max_roq_weights; /**< One detector's linear weights in all bases: times by nodes, with
                                 each basis rounded up to a multiple of 32 nodes. Default 0. */
    size_t max_distance_values; /**< Twice the distances of a ::prt_distance_prior, or the knots and
                                     coefficients of a ::prt_distance_table. Default 0. */
    size_t max_time_bins;       /**< The largest prt_grid_data::n that is marginalised over time.
                                     Default 0. */
    size_t gpu_work; /**< ::PRT_BACKEND_AUTO uses the GPU once points times nodes reach this much
                          for each CPU thread. Default 12000. */
} prt_likelihood_limits;

/** The default limits. */
prt_likelihood_limits prt_likelihood_limits_default(void);

/** The detectors, and what their data have in common. */
typedef struct prt_network {
    size_t n_detectors;                        /**< From 1 to `max_detectors`. */
    prt_detector detectors[PRT_MAX_DETECTORS]; /**< In the order of every per-detector array. */
    double start_gps_s;                        /**< When the data begin. */
    bool use_gmst; /**< Takes sidereal time from `gmst`, and not from the GPS time. */
    double gmst;   /**< The sidereal time when the data begin. It advances at the mean rate. */
    /** 0, or from 4 to `max_calibration_nodes`. The strain is multiplied by
     * (1 + dA) (2 + i dphi) / (2 - i dphi), where dA and dphi are not-a-knot cubic splines whose
     * nodes are equally spaced in the logarithm of frequency. */
    size_t calibration_nodes;
    double calibration_band_hz[PRT_MAX_DETECTORS][2]; /**< The first and the last node. */
} prt_network;

/** Data at the frequencies 0, delta_f, 2 delta_f and so on. */
typedef struct prt_grid_data {
    prt_uniform_grid grid; /**< The spacing and the band. Bins outside the band are not read. */
    size_t n;              /**< The length of each array. */
    const void *strain[PRT_MAX_DETECTORS]; /**< Complex, in seconds. */
    const double *psd[PRT_MAX_DETECTORS];  /**< One-sided, in seconds. Infinity drops a bin. */
} prt_grid_data;

/** Weights for which (h|d) = sum linear conj(h) and (h|h) = sum quadratic |h|^2. */
typedef struct prt_multiband_data {
    size_t n;                                   /**< The length of each array. */
    const double *f_hz;                         /**< Ascending; they may repeat. */
    const void *linear[PRT_MAX_DETECTORS];      /**< Complex. */
    const double *quadratic[PRT_MAX_DETECTORS]; /**< Real. */
} prt_multiband_data;

/** The summary data of relative binning (Zackay, Dai and Venumadhav, arXiv:1806.08792). Each is an
 * inner product over one bin, whose centre is fm. */
typedef struct prt_binned_data {
    size_t n_bins;                           /**< The number of bins. */
    const double *edges_hz;                  /**< `n_bins + 1`, strictly ascending. */
    const void *fiducial[PRT_MAX_DETECTORS]; /**< The detector's strain h0 at the edges; complex. */
    const void *a0[PRT_MAX_DETECTORS];       /**< (h0|d); complex. */
    const void *a1[PRT_MAX_DETECTORS];       /**< (h0|(f - fm) d); complex. */
    const double *b0[PRT_MAX_DETECTORS];     /**< (h0|h0). */
    const double *b1[PRT_MAX_DETECTORS];     /**< (h0|(f - fm) h0). */
} prt_binned_data;

/** One basis of a reduced-order quadrature. */
typedef struct prt_roq_basis {
    size_t n;           /**< The number of nodes. */
    const double *f_hz; /**< Ascending. */
    /** Linear: a row of `n` complex weights for each time, with (h|d) = sum weight conj(h) for a
     * signal that reaches the detector then. Quadratic: `n` reals, with (h|h) = sum weight |h|^2.
     */
    const void *weights[PRT_MAX_DETECTORS];
    double chirp_mass_msun[2]; /**< The range that it serves; two zeros mean any. */
} prt_roq_basis;

/** A reduced-order quadrature. A point takes the first basis of each kind that serves it. */
typedef struct prt_roq_data {
    size_t n_linear;                /**< The number of linear bases. */
    const prt_roq_basis *linear;    /**< The linear bases. */
    size_t n_quadratic;             /**< The number of quadratic bases. */
    const prt_roq_basis *quadratic; /**< The quadratic bases. */
    size_t n_times;                 /**< The rows of linear weights; at least 5. */
    double first_time_s;            /**< The first row's time, from the start of the data. */
    double time_step_s;             /**< From one row to the next. */
} prt_roq_data;

/** Loads data on the full grid. The strain follows the rules of prt_set_uniform_grid(). */
prt_status prt_load_grid(prt_context *ctx, const prt_network *network, const prt_grid_data *data);

/** Loads multiband weights, or those of any other quadrature. */
prt_status prt_load_multiband(prt_context *ctx, const prt_network *network,
                              const prt_multiband_data *data);

/** Loads the summary data of relative binning. */
prt_status prt_load_binned(prt_context *ctx, const prt_network *network,
                           const prt_binned_data *data);

/** Loads ROQ weights. */
prt_status prt_load_roq(prt_context *ctx, const prt_network *network, const prt_roq_data *data);

/** A prior on distance, as a quadrature rule. Each point is summed over it. */
typedef struct prt_distance_prior {
    size_t n;                   /**< The length of each array. */
    const double *distance_mpc; /**< Positive. */
    const double *weight;       /**< Not negative. They need not add up to 1. */
} prt_distance_prior;

/** The marginalised log likelihood ratio as a bicubic B-spline, in FITPACK's layout. Its axes are
 * Re (h|d), or |(h|d)| if the phase is marginalised, and (h|h). Outside it the likelihood is 0. */
typedef struct prt_distance_table {
    double reference_mpc;       /**< The distance at which the axes are taken. */
    size_t n_knots[2];          /**< At least 8 on each axis. */
    const double *knots[2];     /**< Ascending, with each end given four times. */
    const double *coefficients; /**< `n_knots[0] - 4` rows of `n_knots[1] - 4`. */
} prt_distance_table;

/** What to integrate out of the likelihood. Zero is the default, which is nothing. */
typedef struct prt_marginalisation {
    bool phase;                               /**< The overall phase of the strain. */
    const prt_distance_prior *distance_prior; /**< The distance, by a direct sum; or NULL. */
    const prt_distance_table *distance_table; /**< The distance, from a table; or NULL. */
    /** The arrival time, on the full grid only, whose `n - 1` must be a multiple of 8. The samples
     * are 1 / ((n - 1) delta_f) apart, the point's own time is one of them, and the last bin is
     * left out of (h|d). The antenna patterns and delays stay those of the point's own time.
     * Where a peak is narrower than the samples' spacing, sample the point's time as well. */
    bool time;
    double time_range_s[2]; /**< The uniform prior on time, from the start of the data. */
} prt_marginalisation;

/** Sets what is integrated out, for this and later loads. It copies what it is given. */
prt_status prt_set_marginalisation(prt_context *ctx, const prt_marginalisation *marginalisation);

/** A source on the sky. */
typedef struct prt_point {
    prt_source source; /**< Its `time_shift_s` is the arrival time at the Earth's centre, from the
                            start of the data. Its antenna patterns are not read. */
    double ra;         /**< Right ascension. */
    double dec;        /**< Declination. */
    double psi;        /**< Polarisation angle. */
} prt_point;

/** One detector's inner products, at the point's own phase, distance and time. */
typedef struct prt_overlap {
    double h_d[2]; /**< The real and imaginary parts of (h|d). */
    double h_h;    /**< (h|h), the optimal SNR squared. */
} prt_overlap;

/** Computes the log likelihood ratio of one point. If the point is refused, the ratio is minus
 * infinity and the overlaps are zero; the status is ::PRT_ERROR_LIMIT where ROQ weights do not
 * cover its arrival time.
 * @param ctx The context.
 * @param model The model.
 * @param point The point.
 * @param calibration For each detector, dA at every node and then dphi at every node; or NULL for
 * no error in the calibration.
 * @param log_ratio Receives the log likelihood ratio.
 * @param overlaps Receives one for each detector; may be NULL. */
prt_status prt_log_likelihood(prt_context *ctx, prt_model model, const prt_point *point,
                              const double *calibration, double *log_ratio, prt_overlap *overlaps);

/** prt_log_likelihood() for up to `max_batch` points. Every array is in host memory, with a row for
 * each point. A point that is refused spoils no other; the call then returns ::PRT_SOME_FAILED,
 * with a message about the first such point. `statuses` may be NULL. */
prt_status prt_log_likelihood_batch(prt_context *ctx, prt_model model, const prt_point *points,
                                    size_t count, const double *calibration, double *log_ratios,
                                    prt_overlap *overlaps, prt_status *statuses);

#ifdef __cplusplus
}
#endif

#endif
