/* The sink that sums inner products, with a node in each lane. */
#include "loops.h"

#include "cpu/loops.h"
#include "series.h"

_Static_assert(block_bins % group_nodes == 0, "a block starts at the first node of a group");

/* The polarisations in a block of nodes, which starts at `begin` in its set. */
typedef struct {
    size_t begin, vectors, plane;
    const double *f_hz, *log_f;
    polarisations h[block_vectors];
} strain_block;

/* One detector's state through a chunk. */
typedef struct {
    channel channel;
    complex_real step;
    lane_sums sums;
} receiver;

PRT_INLINE double lane_total(real x) {
    double total = x[0];
    for (int lane = 1; lane < PRT_LANES; lane++)
        total += x[lane];
    return total;
}

PRT_INLINE void confine(strain_block *b, size_t vector, const prt_prepared *band) {
    real f = load_real(b->f_hz + vector * PRT_LANES);
    mask inside = (f >= band->first_hz) & (f <= band->last_hz);
    polarisations *h = &b->h[vector];
    h->plus = complex_of(PRT_IF(inside, h->plus.re, 0), PRT_IF(inside, h->plus.im, 0));
    h->cross = complex_of(PRT_IF(inside, h->cross.re, 0), PRT_IF(inside, h->cross.im, 0));
}

static void fill_block(strain_block *restrict b, const ready_point *p, const coefficients *c,
                       size_t first) {
    factors block;
    complex_real wave[block_vectors];
    size_t vectors = b->vectors;
    PER_ISA(factorise)(p->model, c, &p->data->tables, first, vectors * PRT_LANES, NULL, &block);
    for (size_t v = 0; v < vectors; v++)
        wave[v] = wave_in(&block, v);
    for (size_t v = 0; v < vectors; v++)
        b->h[v] = strain_of(wave[v], block.polarisations[v * block.polarisations_step]);
    confine(b, 0, p->prepared);
    confine(b, vectors - 1, p->prepared);
}

static void couple(receiver *r, const strain_block *b, const complex_real *h) {
    double shifted[2][block_bins + 1];
    shifted[0][0] = shifted[1][0] = 0;
    for (size_t v = 0; v < b->vectors; v++) {
        store_real(&shifted[0][v * PRT_LANES + 1], h[v].re);
        store_real(&shifted[1][v * PRT_LANES + 1], h[v].im);
    }
    for (size_t v = 0; v < b->vectors; v++) {
        complex_real before = {load_real(&shifted[0][v * PRT_LANES]),
                               load_real(&shifted[1][v * PRT_LANES])};
        add_coupling(&r->sums, &r->channel, b->plane, b->begin + v * PRT_LANES, before, h[v]);
    }
}

PRT_INLINE void add_to_series(const ready_point *p, size_t node, complex_real term) {
    const series_shape *s = &p->data->series;
    complex_real sum = complex_sum(complex_at(p->series, s->plane, s->first_bin + node), term);
    store_real(p->series + s->first_bin + node, sum.re);
    store_real(p->series + s->plane + s->first_bin + node, sum.im);
}

PRT_INLINE void receive(receiver *restrict r, const ready_point *p, size_t detector,
                        const strain_block *restrict b, summation how) {
    complex_real h[block_vectors];
    const channel *c = &r->channel;
    size_t vectors = b->vectors;
    bool any_nodes = needs_delay(how) && how != into_series, staged = p->splines || any_nodes;
    if (p->splines)
        for (size_t v = 0; v < vectors; v++)
            h[v] = calibrated(p->data, p->splines, detector, b->log_f + v * PRT_LANES,
                              detected(&c->response, b->h[v]));
    if (any_nodes)
        for (size_t v = 0; v < vectors; v++)
            h[v] = complex_product(p->splines ? h[v] : detected(&c->response, b->h[v]),
                                   delay_factor(&c->response, load_real(b->f_hz + v * PRT_LANES)));
    lane_sums sums = r->sums;
    complex_real delay = delay_factor(&c->response, load_real(b->f_hz));
    for (size_t v = 0; v < vectors; v++) {
        size_t node = b->begin + v * PRT_LANES;
        complex_real seen = staged ? h[v] : detected(&c->response, b->h[v]);
        if (how == into_series) { /* whose nodes are equally spaced */
            seen = complex_product(seen, delay);
            delay = complex_product(delay, r->step);
        }
        complex_real term = add_node(&sums, how, c, b->plane, node, seen, r->step);
        if (how == into_series)
            add_to_series(p, node, term);
    }
    r->sums = sums;
    if (how == over_edges)
        couple(r, b, h);
}

static void receive_as(receiver *r, const ready_point *p, size_t detector, const strain_block *b,
                       summation how) {
    switch (how) {
#define CASE(constant)                                                                             \
    case constant:                                                                                 \
        receive(r, p, detector, b, constant);                                                      \
        break;
        CASE(along_grid)
        CASE(into_series)
        CASE(over_nodes)
        CASE(over_edges)
        CASE(roq_linear)
        CASE(roq_quadratic)
    }
}

/* The vectors from `f_hz` that start inside the band, up to a block of them. */
static size_t vectors_in_band(const double *f_hz, size_t nodes, double last_hz) {
    size_t vectors = (nodes < block_bins ? nodes : block_bins) / PRT_LANES;
    while (vectors > 0 && f_hz[(vectors - 1) * PRT_LANES] > last_hz)
        vectors--;
    return vectors;
}

static void sum(const ready_point *p, size_t index, prt_overlap *overlaps) {
    const likelihood_data *data = p->data;
    size_t detectors = data->network.n_detectors;
    node_chunk chunk = chunk_of(data, p->seen, index);
    const double *f_hz = data->tables.f_hz + chunk.set->first;
    memset(overlaps, 0, detectors * sizeof *overlaps);
    if (chunk.begin >= chunk.end || f_hz[chunk.begin] > p->prepared->last_hz)
        return;

    coefficients c;
    receiver receivers[PRT_MAX_DETECTORS];
    PER_ISA(spread)(p->model, p->prepared, &c);
    for (size_t d = 0; d < detectors; d++) {
        receiver *r = &receivers[d];
        open_channel(&r->channel, data, p->seen, &chunk, d);
        r->step =
            delay_factor(&r->channel.response, splat(PRT_LANES * data->rules.spacing.delta_f_hz));
        r->sums = (lane_sums){{splat(0), splat(0)}, splat(0)};
    }

    strain_block b;
    b.plane = chunk.set->count;
    real last_f = splat(0);
    for (b.begin = chunk.begin; b.begin < chunk.end; b.begin += block_bins) {
        b.f_hz = f_hz + b.begin;
        b.log_f = data->tables.log + chunk.set->first + b.begin;
        b.vectors = vectors_in_band(b.f_hz, chunk.end - b.begin, p->prepared->last_hz);
        if (b.vectors == 0)
            break;
        fill_block(&b, p, &c, chunk.set->first + b.begin);
        for (size_t d = 0; d < detectors; d++)
            receive_as(&receivers[d], p, d, &b, chunk.how);
        last_f = load_real(b.f_hz + (b.vectors - 1) * PRT_LANES);
    }

    for (size_t d = 0; d < detectors; d++) {
        lane_sums *s = &receivers[d].sums;
        if (chunk.how == along_grid)
            finish_grid(s, &receivers[d].channel, last_f);
        overlaps[d] =
            (prt_overlap){{lane_total(s->h_d.re), lane_total(s->h_d.im)}, lane_total(s->h_h)};
    }
}

/* The stages that pair the first `rows` rows from rows / 2 apart down to `least_half` apart. */
static void run_stages(double *x, const series_shape s, size_t rows, size_t least_half) {
    for (size_t half = rows / 2; half >= least_half; half /= 2) {
        for (size_t offset = 0; offset < half; offset++) {
            complex_real factor = twiddle(offset, half);
            for (size_t row = offset; row < rows; row += 2 * half)
                for (size_t column = 0; column < s.columns; column += PRT_LANES)
                    butterfly(x, &s, row * s.columns + column, half, factor);
        }
    }
}

/* The later stages stay within runs of rows, and take them one by one while they are in cache. */
static void transform(double *x, const series_shape *shape) {
    const size_t cached_terms = 32768;
    size_t run = shape->rows;
    while (run > 1 && run * shape->columns > cached_terms)
        run /= 2;
    run_stages(x, *shape, shape->rows, run);
    for (size_t row = 0; row < shape->rows; row += run)
        run_stages(x + row * shape->columns, *shape, run, 1);
}

static void sample(const double *x, const series_shape *shape, size_t k, double h_d[2]) {
    static const double lane[widest_vector] = {0, 1, 2, 3, 4, 5, 6, 7};
    complex_real z = series_sample(x, shape, k, load_real(lane));
    h_d[0] = lane_total(z.re);
    h_d[1] = lane_total(z.im);
}

const likelihood_loops *PER_ISA(likelihood_loops)(void) {
    static const likelihood_loops loops = {sum, transform, sample};
    return &loops;
}
