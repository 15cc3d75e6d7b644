/* Turns each form of data into nodes and weights. All checks come before the first change. */
#include "checks.h"
#include "core/admit.h"
#include "state.h"

#include <complex.h>

/* A load in progress. */
typedef struct {
    prt_context *ctx;
    prt_message *why;
    likelihood_state *state;
    const prt_network *network;
    size_t detectors;
    size_t nodes, weights; /* used so far */
} loader;

static prt_status begin(loader *l, prt_context *ctx, const prt_network *network, const void *data) {
    *l = (loader){.ctx = ctx, .network = network};
    TRY(prt_enter_likelihood(ctx, &l->state));
    l->why = &ctx->error;
    TRY(prt_check_network(l->why, network, &l->state->room));
    FAIL_IF_NULL(l->why, data);
    l->detectors = network->n_detectors;
    return PRT_OK;
}

static prt_status check_node_room(const loader *l, size_t nodes) {
    return prt_check_room(l->why, nodes, "nodes", "max_nodes", l->state->room.max_nodes);
}

/* Drops the load before. */
static likelihood_data *restart(const loader *l, summation how) {
    likelihood_state *s = l->state;
    s->grid_bins = 0;
    s->data = (likelihood_data){.network = *l->network,
                                .how = how,
                                .rules = {.lowest_hz = INFINITY},
                                .tables = s->host.tables,
                                .weights = s->host.weights,
                                .sets = s->host.sets,
                                .n_linear_sets = 1,
                                .linear_rows = 1,
                                .marginal = s->data.marginal};
    for (size_t d = 0; d < l->detectors && l->network->calibration_nodes > 0; d++) {
        const double *band = l->network->calibration_band_hz[d];
        double pieces = (double)(l->network->calibration_nodes - 1);
        s->data.axes[d] = (spline_axis){log(band[0]), pieces / (log(band[1]) - log(band[0]))};
    }
    return &s->data;
}

static size_t add_planes(loader *l, const node_set *set, size_t planes) {
    size_t offset = l->weights, count = l->detectors * planes * set->count;
    memset(l->state->host.weights + offset, 0, count * sizeof(double));
    l->weights += count;
    return offset;
}

static node_set *add_set(loader *l, size_t n) {
    node_set *set = &l->state->host.sets[l->state->data.n_sets++];
    *set = (node_set){
        .first = l->nodes, .count = round_up(n, group_nodes), .chirp_mass_msun = {0, INFINITY}};
    l->nodes += set->count;
    return set;
}

/* A set with one row of linear weights, and quadratic ones. */
static node_set *add_plain_set(loader *l, size_t n) {
    node_set *set = add_set(l, n);
    set->linear = add_planes(l, set, 2);
    set->quadratic = add_planes(l, set, 1);
    return set;
}

static double *nodes_of(const loader *l, const node_set *set) {
    return l->state->host.tables.f_hz + set->first;
}

static void copy_nodes(const loader *l, const node_set *set, const double *f_hz, size_t n) {
    for (size_t i = 0; i < set->count; i++)
        nodes_of(l, set)[i] = f_hz[at_most(i, n - 1)];
}

static double *quadratic_of(const loader *l, const node_set *set, size_t detector) {
    return l->state->host.weights + set->quadratic + detector * set->count;
}

static void put_complex(const loader *l, const node_set *set, size_t offset, size_t row, size_t i,
                        double complex z) {
    double *to = l->state->host.weights + offset + 2 * row * set->count + i;
    to[0] = creal(z);
    to[set->count] = cimag(z);
}

static double complex element(const void *array, size_t i) {
    const double *pair = (const double *)array + 2 * i;
    return pair[0] + pair[1] * (double complex)I;
}

static prt_status mirror_all(const loader *l) {
    const likelihood_store *from = &l->state->host, *to = &l->state->device;
#define MIRROR(member, count)                                                                      \
    TRY(prt_mirror(l->ctx, to->member, from->member, (count) * sizeof *to->member))
    MIRROR(tables.f_hz, l->nodes);
    MIRROR(tables.inverse_cbrt, l->nodes);
    MIRROR(tables.log, l->nodes);
    MIRROR(tables.inverse_root4, l->nodes);
    MIRROR(weights, l->weights);
    MIRROR(sets, l->state->data.n_sets);
    return PRT_OK;
}

static prt_status finish(const loader *l) {
    likelihood_data *data = &l->state->data;
    size_t longest[2] = {0, 0};
    for (size_t i = 0; i < data->n_sets; i++) {
        size_t *kind = &longest[i >= data->n_linear_sets];
        *kind = at_least(*kind, data->sets[i].count);
        data->rules.lowest_hz = fmin(data->rules.lowest_hz, *nodes_of(l, &data->sets[i]));
    }
    data->linear_chunks = steps_of(longest[0], chunk_nodes);
    data->chunks = data->linear_chunks + steps_of(longest[1], chunk_nodes);
    l->state->nodes = longest[0] + longest[1];
    l->ctx->kernels->tabulate(&data->tables, 0, l->nodes);
    prt_status status = mirror_all(l);
    if (status != PRT_OK)
        data->n_sets = 0;
    return status;
}

static prt_status check_bins(const loader *l, const prt_grid_data *data, bin_range band,
                             size_t detector) {
    if (!data->strain[detector] || !data->psd[detector])
        return prt_fail(l->why, PRT_ERROR_ARGUMENT, "strain or psd of detector %zu is NULL",
                        detector);
    for (size_t k = band.begin; k < band.end; k++) {
        const double psd = data->psd[detector][k];
        const double *d = (const double *)data->strain[detector] + 2 * k;
        if (!(psd > 0 && isfinite(4 * data->grid.delta_f_hz / psd)))
            return prt_fail(l->why, PRT_ERROR_ARGUMENT,
                            "psd[%zu] of detector %zu is %g: it must be positive, or infinite to "
                            "drop the bin",
                            k, detector, psd);
        if (isfinite(psd) && !(isfinite(d[0]) && isfinite(d[1])))
            return prt_fail(l->why, PRT_ERROR_ARGUMENT,
                            "strain[%zu] of detector %zu is %g%+gi: it must be finite", k, detector,
                            d[0], d[1]);
    }
    return PRT_OK;
}

static bool is_dropped(const loader *l, const prt_grid_data *data, size_t k) {
    for (size_t d = 0; d < l->detectors; d++)
        if (isfinite(data->psd[d][k]))
            return false;
    return true;
}

/* The bins from f_min to f_max, less those at either end that every detector drops. */
static prt_status find_band(const loader *l, const prt_grid_data *data, bin_range *band) {
    const prt_uniform_grid *g = &data->grid;
    double n = (double)data->n, end = g->f_max_hz == 0 ? n : floor(g->f_max_hz / g->delta_f_hz) + 1;
    *band = (bin_range){(size_t)fmin(ceil(g->f_min_hz / g->delta_f_hz), n), (size_t)fmin(end, n)};
    for (size_t d = 0; d < l->detectors; d++)
        TRY(check_bins(l, data, *band, d));
    while (band->begin < band->end && is_dropped(l, data, band->begin))
        band->begin++;
    while (band->begin < band->end && is_dropped(l, data, band->end - 1))
        band->end--;
    if (band->begin >= band->end)
        return prt_fail(l->why, PRT_ERROR_FREQUENCY,
                        "none of the %zu bins lies between f_min_hz and f_max_hz with a finite PSD",
                        data->n);
    return check_node_room(l, band->end - band->begin);
}

prt_status prt_load_grid(prt_context *ctx, const prt_network *network, const prt_grid_data *data) {
    loader l;
    bin_range band;
    TRY(begin(&l, ctx, network, data));
    TRY(prt_check_uniform_grid(&data->grid, l.why));
    if (!(data->n <= longest_grid
          && (double)data->n * data->grid.delta_f_hz <= highest_frequency_hz))
        return prt_fail(l.why, PRT_ERROR_FREQUENCY, "n is %zu: the grid must end below 1e12 Hz",
                        data->n);
    TRY(find_band(&l, data, &band));

    likelihood_data *loaded = restart(&l, along_grid);
    loaded->rules = (grid_rules){true, data->grid, INFINITY};
    loaded->series.first_bin = band.begin;
    l.state->grid_bins = data->n;
    const node_set *set = add_plain_set(&l, band.end - band.begin);
    for (size_t i = 0; i < set->count; i++)
        nodes_of(&l, set)[i] = (double)(band.begin + i) * data->grid.delta_f_hz;
    for (size_t d = 0; d < l.detectors; d++) {
        for (size_t k = band.begin; k < band.end; k++) {
            double weight = 4 * data->grid.delta_f_hz / data->psd[d][k];
            quadratic_of(&l, set, d)[k - band.begin] = weight;
            if (weight > 0)
                put_complex(&l, set, set->linear, d, k - band.begin,
                            weight * element(data->strain[d], k));
        }
    }
    return finish(&l);
}

static void copy_linear(const loader *l, const node_set *set, const void *const *weights,
                        size_t rows, size_t n) {
    for (size_t d = 0; d < l->detectors; d++)
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < n; i++)
                put_complex(l, set, set->linear, d * rows + row, i,
                            element(weights[d], row * n + i));
}

prt_status prt_load_multiband(prt_context *ctx, const prt_network *network,
                              const prt_multiband_data *data) {
    loader l;
    TRY(begin(&l, ctx, network, data));
    TRY(check_node_room(&l, data->n));
    TRY(prt_check_nodes(l.why, "f_hz", data->f_hz, data->n));
    for (size_t d = 0; d < l.detectors; d++) {
        TRY(prt_check_array(l.why, "linear", d, data->linear[d], data->n, 2));
        TRY(prt_check_array(l.why, "quadratic", d, data->quadratic[d], data->n, 1));
    }

    restart(&l, over_nodes);
    const node_set *set = add_plain_set(&l, data->n);
    copy_nodes(&l, set, data->f_hz, data->n);
    copy_linear(&l, set, data->linear, 1, data->n);
    for (size_t d = 0; d < l.detectors; d++)
        memcpy(quadratic_of(&l, set, d), data->quadratic[d], data->n * sizeof(double));
    return finish(&l);
}

static double squared_modulus(double complex z) { return square(creal(z)) + square(cimag(z)); }

static prt_status check_binned(const loader *l, const prt_binned_data *data) {
    size_t n = data->n_bins;
    if (n == 0)
        return prt_fail(l->why, PRT_ERROR_FREQUENCY, "n_bins is 0: it must be at least 1");
    TRY(check_node_room(l, 2 * (at_most(n, longest_grid) + 1)));
    TRY(prt_check_nodes(l->why, "edges_hz", data->edges_hz, n + 1));
    for (size_t i = 0; i < n; i++)
        if (data->edges_hz[i] == data->edges_hz[i + 1])
            return prt_fail(l->why, PRT_ERROR_FREQUENCY, "bin %zu has no width", i);
    for (size_t d = 0; d < l->detectors; d++) {
        TRY(prt_check_array(l->why, "fiducial", d, data->fiducial[d], n + 1, 2));
        TRY(prt_check_array(l->why, "a0", d, data->a0[d], n, 2));
        TRY(prt_check_array(l->why, "a1", d, data->a1[d], n, 2));
        TRY(prt_check_array(l->why, "b0", d, data->b0[d], n, 1));
        TRY(prt_check_array(l->why, "b1", d, data->b1[d], n, 1));
        for (size_t i = 0; i <= n; i++)
            if (!isnormal(squared_modulus(element(data->fiducial[d], i))))
                return prt_fail(l->why, PRT_ERROR_ARGUMENT,
                                "fiducial[%zu] of detector %zu is zero: the bins must lie where "
                                "the fiducial signal has strain",
                                i, d);
    }
    return PRT_OK;
}

/* The first node of each group repeats the last of the group before, so that no bin straddles two.
 * This is the node of a bin's lower edge. */
static size_t node_below(size_t bin_index) { return bin_index + bin_index / (group_nodes - 1); }

/* In a bin, h / h0 is the straight line r0 + r1 (f - fm) through its values at the edges, so
 *     (h|d) = a0 conj(r0) + a1 conj(r1)    and    (h|h) = b0 |r0|^2 + 2 b1 Re r0 conj(r1).
 * Written out in h at the edges, these are weights and one coupling. */
static void add_bin(const loader *l, const node_set *set, const prt_binned_data *data, size_t d,
                    size_t i) {
    double width = data->edges_hz[i + 1] - data->edges_hz[i];
    double complex per_h0[2];
    for (size_t upper = 0; upper < 2; upper++) {
        size_t node = node_below(i) + upper;
        double slope = (upper ? 1 : -1) / width;
        double complex h0 = element(data->fiducial[d], i + upper);
        per_h0[upper] = conj(h0) / squared_modulus(h0);
        double complex weight =
            (0.5 * element(data->a0[d], i) + element(data->a1[d], i) * slope) * conj(per_h0[upper]);
        double *linear = l->state->host.weights + set->linear + 2 * d * set->count + node;
        linear[0] += creal(weight);
        linear[set->count] += cimag(weight);
        quadratic_of(l, set, d)[node] +=
            (data->b0[d][i] / 4 + data->b1[d][i] * slope) / squared_modulus(h0);
    }
    put_complex(l, set, set->coupling, d, node_below(i) + 1,
                data->b0[d][i] / 2 * conj(per_h0[0]) * per_h0[1]);
}

prt_status prt_load_binned(prt_context *ctx, const prt_network *network,
                           const prt_binned_data *data) {
    loader l;
    TRY(begin(&l, ctx, network, data));
    TRY(check_binned(&l, data));

    restart(&l, over_edges);
    node_set *set = add_plain_set(&l, node_below(data->n_bins - 1) + 2);
    set->coupling = add_planes(&l, set, 2);
    for (size_t i = 0; i < set->count; i++)
        nodes_of(&l, set)[i] = data->edges_hz[at_most(i - i / group_nodes, data->n_bins)];
    for (size_t d = 0; d < l.detectors; d++)
        for (size_t i = 0; i < data->n_bins; i++)
            add_bin(&l, set, data, d, i);
    return finish(&l);
}

static const prt_roq_basis *basis_of(const prt_roq_data *data, size_t i) {
    return i < data->n_linear ? &data->linear[i] : &data->quadratic[i - data->n_linear];
}

static prt_status check_roq_room(const loader *l, const prt_roq_data *data) {
    const prt_likelihood_limits *room = &l->state->room;
    size_t bases = at_most(data->n_linear, longest_grid) + at_most(data->n_quadratic, longest_grid);
    TRY(prt_check_room(l->why, bases, "bases", "max_bases", room->max_bases));
    size_t nodes = 0, columns = 0;
    for (size_t i = 0; i < bases; i++) {
        size_t n = at_most(basis_of(data, i)->n, UINT32_MAX);
        nodes += n;
        columns += i < data->n_linear ? round_up(n, group_nodes) : 0;
    }
    TRY(check_node_room(l, nodes));
    return prt_check_room(l->why, times(columns, data->n_times), "ROQ weights", "max_roq_weights",
                          room->max_roq_weights);
}

static prt_status check_roq(const loader *l, const prt_roq_data *data) {
    if (!data->linear || !data->quadratic || data->n_linear == 0 || data->n_quadratic == 0)
        return prt_fail(l->why, PRT_ERROR_ARGUMENT, "ROQ needs a linear and a quadratic basis");
    if (data->n_times < stencil_rows || !(data->time_step_s > 0 && isfinite(data->time_step_s)))
        return prt_fail(l->why, PRT_ERROR_ARGUMENT,
                        "n_times is %zu and time_step_s %g: ROQ needs at least 5 ascending times",
                        data->n_times, data->time_step_s);
    TRY(prt_check_within(l->why, "first_time_s", data->first_time_s, 5e8));
    TRY(check_roq_room(l, data));
    for (size_t i = 0; i < data->n_linear + data->n_quadratic; i++) {
        const prt_roq_basis *b = basis_of(data, i);
        bool linear = i < data->n_linear;
        TRY(prt_check_nodes(l->why, "a basis's f_hz", b->f_hz, b->n));
        if (!(b->chirp_mass_msun[0] >= 0 && b->chirp_mass_msun[1] >= b->chirp_mass_msun[0]))
            return prt_fail(l->why, PRT_ERROR_ARGUMENT,
                            "a basis's chirp_mass_msun is %g to %g: it must ascend from 0 or more",
                            b->chirp_mass_msun[0], b->chirp_mass_msun[1]);
        for (size_t d = 0; d < l->detectors; d++)
            TRY(prt_check_array(l->why, linear ? "linear weights" : "quadratic weights", d,
                                b->weights[d], b->n * (linear ? data->n_times : 1),
                                linear ? 2 : 1));
    }
    return PRT_OK;
}

prt_status prt_load_roq(prt_context *ctx, const prt_network *network, const prt_roq_data *data) {
    loader l;
    TRY(begin(&l, ctx, network, data));
    TRY(check_roq(&l, data));

    likelihood_data *loaded = restart(&l, roq_linear);
    loaded->n_linear_sets = data->n_linear;
    loaded->linear_rows = data->n_times;
    loaded->first_time_s = data->first_time_s;
    loaded->time_step_s = data->time_step_s;
    for (size_t i = 0; i < data->n_linear + data->n_quadratic; i++) {
        const prt_roq_basis *b = basis_of(data, i);
        node_set *set = add_set(&l, b->n);
        copy_nodes(&l, set, b->f_hz, b->n);
        if (b->chirp_mass_msun[1] > 0)
            memcpy(set->chirp_mass_msun, b->chirp_mass_msun, sizeof set->chirp_mass_msun);
        if (i < data->n_linear) {
            set->linear = add_planes(&l, set, 2 * data->n_times);
            copy_linear(&l, set, b->weights, data->n_times, b->n);
            continue;
        }
        set->quadratic = add_planes(&l, set, 1);
        for (size_t d = 0; d < l.detectors; d++)
            memcpy(quadratic_of(&l, set, d), b->weights[d], b->n * sizeof(double));
    }
    return finish(&l);
}
