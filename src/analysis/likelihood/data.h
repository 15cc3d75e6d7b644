/* The loaded data, as the CPU's loops and the GPU's kernels read them. Every form is a weighted sum
 * over nodes in frequency. */
#ifndef PRT_LIKELIHOOD_DATA_H
#define PRT_LIKELIHOOD_DATA_H

#include "core/recipe.h"

#include <phenomrt/likelihood.h>

/* Nodes come in whole groups, padded with zero weights. A sum is taken chunk by chunk, and the
 * chunks are added in order, so no result depends on how the work was shared out. */
enum { group_nodes = 32, chunk_nodes = 1024 };

/* The time samples of ROQ weights that are interpolated. */
enum { stencil_rows = 5 };

typedef enum {
    along_grid,   /* equally spaced nodes, so a delay turns each by the same step */
    into_series,  /* the same, keeping the terms of (h|d) for a transform to time */
    over_nodes,   /* any nodes */
    over_edges,   /* with a term in (h|h) that couples each node to the one before it */
    roq_linear,   /* (h|d) only, with the arrival time in the weights */
    roq_quadratic /* (h|h) only */
} summation;

/* Weights lie in planes of `count` doubles; a complex row is a real plane and an imaginary one.
 * Each offset below is that of detector 0's planes, which the other detectors' follow. */
typedef struct {
    size_t first, count; /* in the tables */
    size_t linear, quadratic, coupling;
    double chirp_mass_msun[2];
} node_set;

/* A calibration spline's nodes are at (ln f - start) * per_log = 0, 1, 2 and so on. */
typedef struct {
    double start, per_log;
} spline_axis;

typedef struct {
    bool phase, time;
    double time_range_s[2];
    size_t n_distances;   /* of a prior: `values` holds pairs of 1 / distance and ln weight */
    size_t n_knots[2];    /* of a table: `values` holds both sets of knots, then the coefficients */
    double reference_mpc; /* of a table */
    const double *values;
} marginal;

/* The terms of (h|d) in every bin, as `rows` rows of `columns`; see series.h. */
typedef struct {
    size_t length, rows, columns;
    size_t first_bin; /* of node 0 */
    size_t plane;     /* from the real parts to the imaginary ones */
    double step_s;
} series_shape;

typedef struct {
    prt_network network;
    spline_axis axes[PRT_MAX_DETECTORS];
    summation how; /* roq_linear for ROQ, whose quadratic sets follow the linear ones */
    grid_rules rules;
    prt_tables tables;
    const double *weights;
    const node_set *sets;
    size_t n_linear_sets, n_sets;
    size_t linear_chunks,
        chunks;         /* of the longest linear set; and with the longest quadratic one */
    size_t linear_rows; /* the times of ROQ weights; otherwise 1 */
    double first_time_s, time_step_s;
    series_shape series;
    marginal marginal;
} likelihood_data;

/* How the network sees one point. */
typedef struct {
    prt_response response[PRT_MAX_DETECTORS];
    double time_s, distance_mpc;
    unsigned linear_set, quadratic_set;
    prt_status status;
} projection;

/* One interval of the splines for dA and dphi, as cubics in the distance from its first node. */
typedef struct {
    double cubic[2][4];
} spline_piece;

/* One call's arrays, as the public header describes them. */
typedef struct {
    const prt_point *points;
    const double *calibration;
    size_t count;
    double *log_ratios;
    prt_overlap *overlaps;
    prt_status *statuses;
} point_batch;

#endif
