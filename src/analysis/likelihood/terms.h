/* What a node adds to a detector's inner products, for the CPU and the GPU. */
#ifndef PRT_LIKELIHOOD_TERMS_H
#define PRT_LIKELIHOOD_TERMS_H

#include "calibration.h"
#include "model/binary.h"

/* A stretch of one set's nodes. It is empty if the set has fewer chunks. */
typedef struct {
    const node_set *set;
    summation how;
    size_t begin, end;
} node_chunk;

PRT_INLINE node_chunk chunk_of(const likelihood_data *data, const projection *seen, size_t index) {
    bool linear = index < data->linear_chunks;
    const node_set *set = data->sets + (linear ? seen->linear_set : seen->quadratic_set);
    size_t begin = (linear ? index : index - data->linear_chunks) * chunk_nodes;
    node_chunk c = {set, linear ? data->how : roq_quadratic, begin,
                    begin + chunk_nodes < set->count ? begin + chunk_nodes : set->count};
    return c;
}

/* Where a time falls among the rows of ROQ weights. */
PRT_INLINE double row_at(const likelihood_data *data, double arrival_s) {
    return (arrival_s - data->first_time_s) / data->time_step_s;
}

PRT_INLINE double first_stencil_row(double row) { return floor(row) - 2; }

/* The cubic spline through five samples, a fraction b of the way from the third to the fourth
 * (Morisaki et al., arXiv:2307.13380), as a weight for each sample. */
PRT_INLINE void set_stencil(double stencil[stencil_rows], double b) {
    double a = 1 - b, c = (a * a * a - a) * (1.0 / 6), d = (b * b * b - b) * (1.0 / 6);
    stencil[0] = -0.25 * c;
    stencil[1] = 2 * c;
    stencil[2] = a - 3.5 * c + d;
    stencil[3] = b + 2 * c - 2 * d;
    stencil[4] = d - 0.25 * c;
}

/* One detector's share of a chunk. */
typedef struct {
    prt_response response;
    const double *linear, *quadratic, *coupling;
    double stencil[stencil_rows];
} channel;

PRT_INLINE void open_channel(channel *c, const likelihood_data *data, const projection *seen,
                             const node_chunk *chunk, size_t detector) {
    const node_set *set = chunk->set;
    size_t row = detector * data->linear_rows;
    c->response = seen->response[detector];
    if (chunk->how == roq_linear) {
        double at = row_at(data, seen->time_s + c->response.delay_s);
        row += (size_t)first_stencil_row(at);
        set_stencil(c->stencil, at - floor(at));
    }
    c->linear =
        data->weights + (chunk->how == roq_quadratic ? 0 : set->linear + 2 * row * set->count);
    c->quadratic = data->weights + set->quadratic + detector * set->count;
    c->coupling = data->weights + set->coupling + 2 * detector * set->count;
}

PRT_INLINE complex_real detected(const prt_response *r, polarisations h) {
    return complex_of(r->plus * h.plus.re + r->cross * h.cross.re,
                      r->plus * h.plus.im + r->cross * h.cross.im);
}

/* Whether the strain must be delayed node by node. */
PRT_INLINE bool needs_delay(summation how) {
    return how == into_series || how == over_nodes || how == over_edges;
}

PRT_INLINE complex_real delay_factor(const prt_response *r, real f) {
    return phasor(-r->delay_s * f);
}

PRT_INLINE complex_real complex_at(const double *row, size_t plane, size_t i) {
    return complex_of(load_real(row + i), load_real(row + plane + i));
}

/* conj(a) b */
PRT_INLINE complex_real conjugate_product(complex_real a, complex_real b) {
    return complex_of(a.re * b.re + a.im * b.im, a.re * b.im - a.im * b.re);
}

PRT_INLINE complex_real complex_sum(complex_real a, complex_real b) {
    return complex_of(a.re + b.re, a.im + b.im);
}

/* sum * factor + term */
PRT_INLINE complex_real horner_step(complex_real sum, complex_real factor, complex_real term) {
    return complex_of(term.re + sum.re * factor.re - sum.im * factor.im,
                      term.im + sum.re * factor.im + sum.im * factor.re);
}

PRT_INLINE complex_real linear_weight(summation how, const channel *c, size_t plane, size_t i) {
    if (how != roq_linear)
        return complex_at(c->linear, plane, i);
    complex_real weight = {splat(0), splat(0)};
    PRT_UNROLL
    for (size_t row = 0; row < stencil_rows; row++) {
        complex_real sample = complex_at(c->linear + 2 * row * plane, plane, i);
        weight.re += c->stencil[row] * sample.re;
        weight.im += c->stencil[row] * sample.im;
    }
    return weight;
}

typedef struct {
    complex_real h_d;
    real h_h;
} lane_sums;

/* Adds node i, where the detector's strain is h, and returns its term in (h|d).
 *
 * Along a grid h has not been delayed. (h|d) is then a polynomial in `step`, the delay's factor
 * from one of a lane's nodes to its next, and Horner's rule sums it with no sine or cosine. */
PRT_INLINE complex_real add_node(lane_sums *sums, summation how, const channel *c, size_t plane,
                                 size_t i, complex_real h, complex_real step) {
    if (how != roq_linear)
        sums->h_h += load_real(c->quadratic + i) * (square(h.re) + square(h.im));
    if (how == roq_quadratic)
        return complex_of(splat(0), splat(0));
    complex_real term = conjugate_product(h, linear_weight(how, c, plane, i));
    sums->h_d =
        how == along_grid ? horner_step(sums->h_d, step, term) : complex_sum(sums->h_d, term);
    return term;
}

/* Completes a sum along a grid, whose lanes ended at `last_f`. */
PRT_INLINE void finish_grid(lane_sums *sums, const channel *c, real last_f) {
    sums->h_d = conjugate_product(delay_factor(&c->response, last_f), sums->h_d);
}

/* The first node of a group has no coupling, so any finite `before` serves there. */
PRT_INLINE void add_coupling(lane_sums *sums, const channel *c, size_t plane, size_t i,
                             complex_real before, complex_real h) {
    complex_real weight = complex_at(c->coupling, plane, i), pair = conjugate_product(before, h);
    sums->h_h += weight.re * pair.re - weight.im * pair.im;
}

PRT_INLINE void add_overlap(prt_overlap *sum, const prt_overlap *more) {
    sum->h_d[0] += more->h_d[0];
    sum->h_d[1] += more->h_d[1];
    sum->h_h += more->h_h;
}

#endif
