/* The likelihood's part of a context. */
#ifndef PRT_LIKELIHOOD_STATE_H
#define PRT_LIKELIHOOD_STATE_H

#include "calibration.h"
#include "core/context.h"
#include "loops.h"

/* What the loads fill. The host has one, and the device a copy. */
typedef struct {
    prt_tables tables;
    double *weights, *distance_values;
    node_set *sets;
} likelihood_store;

/* The memory for one run of points on the GPU. Two take turns, so that copies overlap kernels. */
typedef struct {
    struct CUstream_st *stream;
    struct CUevent_st *done;
    prt_point *staged_points; /* pinned, like the next four */
    double *staged_calibration, *log_ratios;
    prt_overlap *overlaps;
    prt_status *statuses;
    prt_point *points; /* on the device, like the rest */
    double *calibration;
    prt_source *sources;
    projection *seen;
    prt_prepared *prepared;
    prt_status *source_statuses;
    prt_overlap *partial_sums;
    double *series;
} likelihood_slot;

enum { likelihood_slots = 2 };

typedef struct {
    prt_likelihood_limits room;
    const likelihood_loops *loops;
    likelihood_data data; /* with no sets until the first load */
    size_t grid_bins;     /* prt_grid_data::n, or 0 for the other forms */
    size_t nodes;         /* the most that one point visits */
    likelihood_store host, device;
    prt_overlap *partial_sums; /* of one point whose chunks the threads share */
    double *series;            /* one for each thread */

    likelihood_slot slots[likelihood_slots];
    size_t slot_points, slot_chunks, slot_series; /* what each has room for */
} likelihood_state;

/* A plane of a series has room for the padding of the last group. */
static inline size_t series_plane(size_t bins) { return round_up(bins, group_nodes) + group_nodes; }

/* Enters the context, and finds its likelihood. */
prt_status prt_enter_likelihood(prt_context *ctx, likelihood_state **state);

/* Copies part of the host's store to the same part of the device's, if there is a GPU. */
prt_status prt_mirror(prt_context *ctx, void *device, const void *host, size_t bytes);

/* One call's work, checked and ready for either back end. */
typedef struct {
    likelihood_state *state;
    likelihood_data data;
    recipe recipe;
    point_batch batch;
} likelihood_job;

/* The rows of a batch from `first`. */
static inline point_batch batch_from(const likelihood_job *j, size_t first, size_t count) {
    const point_batch *b = &j->batch;
    size_t detectors = j->data.network.n_detectors;
    return (point_batch){b->points + first,
                         calibration_of(&j->data, b, first),
                         count,
                         b->log_ratios + first,
                         b->overlaps ? b->overlaps + first * detectors : NULL,
                         b->statuses ? b->statuses + first : NULL};
}

/* The CPU's side, in cpu.c. Returns the index of the first point that failed, or the count. */
size_t prt_cpu_likelihoods(prt_context *ctx, const likelihood_job *j);

/* Evaluates one point again, only to tell why it failed. */
fault prt_cpu_likelihood_fault(prt_context *ctx, const likelihood_job *j, size_t index);

/* The GPU's side, in cuda/likelihood. Each reports failure in the context's error. */
typedef struct {
    prt_status (*start)(prt_context *ctx, likelihood_state *state);
    prt_status (*stop)(prt_context *ctx, likelihood_state *state);
    prt_status (*upload)(prt_context *ctx, void *device, const void *host, size_t bytes);
    prt_status (*run)(prt_context *ctx, const likelihood_job *j, size_t *first_failed);
} likelihood_gpu;

/* NULL in a build without CUDA. */
const likelihood_gpu *prt_likelihood_gpu(void);

#endif
