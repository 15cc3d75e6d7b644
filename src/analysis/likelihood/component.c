/* The likelihood's limits, its share of the arena, and its start. */
#include "core/message.h"
#include "state.h"

/* A run of this many points fills a GPU, and their coefficients stay in its cache. */
static const size_t most_slot_points = 8192, most_slot_chunks = 65536;
static const size_t most_slot_series_bytes = (size_t)32 << 20;

/* So that a kernel's grid can number the chunks. */
static const size_t most_nodes = (size_t)1 << 25;

static prt_status check(const void *given, const prt_config *config, prt_message *why) {
    const prt_likelihood_limits *room = given;
    (void)config;
#define CHECK(name, low, high) TRY(prt_check_size(why, #name, room->name, low, high))
    CHECK(max_detectors, 1, PRT_MAX_DETECTORS);
    CHECK(max_nodes, 1, most_nodes);
    CHECK(max_calibration_nodes, 0, PRT_MAX_CALIBRATION_NODES);
    CHECK(max_bases, 2, most_nodes);
    CHECK(max_roq_weights, 0, longest_grid);
    CHECK(max_distance_values, 0, longest_grid);
    CHECK(max_time_bins, 0, most_nodes);
    return PRT_OK;
}

static likelihood_store take_store(arena_block *from, const prt_likelihood_limits *room) {
    size_t nodes = room->max_nodes + room->max_bases * group_nodes;
    likelihood_store s = {0};
    s.tables = take_tables(from, nodes + widest_vector);
    s.weights =
        take(from, room->max_detectors * (3 * nodes + 2 * room->max_roq_weights), sizeof(double));
    s.distance_values = take(from, room->max_distance_values, sizeof(double));
    s.sets = take(from, room->max_bases, sizeof(node_set));
    return s;
}

static size_t most_chunks(const prt_likelihood_limits *room) {
    return steps_of(room->max_nodes, chunk_nodes) + 1;
}

static size_t series_bytes(const prt_likelihood_limits *room) {
    return room->max_time_bins ? 2 * series_plane(room->max_time_bins) * sizeof(double) : 0;
}

static void lay_out_slots(likelihood_state *s, const prt_config *config, arena_block *host,
                          arena_block *device) {
    const prt_likelihood_limits *room = &s->room;
    size_t points = at_most(config->max_batch, most_slot_points), detectors = room->max_detectors;
    size_t values = points * 2 * detectors * room->max_calibration_nodes;
    s->slot_points = points;
    s->slot_chunks = at_most(points * most_chunks(room), most_slot_chunks);
    s->slot_series =
        at_least(at_most(points, most_slot_series_bytes / at_least(series_bytes(room), 1)), 1);
    for (likelihood_slot *slot = s->slots; slot < s->slots + likelihood_slots; slot++) {
        slot->staged_points = take(host, points, sizeof(prt_point));
        slot->staged_calibration = take(host, values, sizeof(double));
        slot->log_ratios = take(host, points, sizeof(double));
        slot->overlaps = take(host, points * detectors, sizeof(prt_overlap));
        slot->statuses = take(host, points, sizeof(prt_status));
        slot->points = take(device, points, sizeof(prt_point));
        slot->calibration = take(device, values, sizeof(double));
        slot->sources = take(device, points, sizeof(prt_source));
        slot->seen = take(device, points, sizeof(projection));
        slot->prepared = take(device, points, sizeof(prt_prepared));
        slot->source_statuses = take(device, points, sizeof(prt_status));
        slot->partial_sums = take(device, s->slot_chunks * detectors, sizeof(prt_overlap));
        slot->series = take(device, s->slot_series, series_bytes(room));
    }
}

static void lay_out(void *state, const void *given, const prt_config *config, arena_block *host,
                    arena_block *device) {
    likelihood_state measured = {0}, *s = state ? state : &measured;
    s->room = *(const prt_likelihood_limits *)given;
    s->host = take_store(host, &s->room);
    s->partial_sums = take(host, most_chunks(&s->room) * PRT_MAX_DETECTORS, sizeof(prt_overlap));
    s->series = take(host, (size_t)config->n_threads, series_bytes(&s->room));
    if (device) {
        s->device = take_store(device, &s->room);
        lay_out_slots(s, config, host, device);
    }
}

/* Takes one point through every model, with as many options as there is room for. */
static prt_status rehearse(prt_context *ctx, const prt_likelihood_limits *room, bool options) {
    enum { bins = 9, spline_nodes = 4 };
    const double strain[bins][2] = {{0}}, psd[bins] = {[bins - 1] = 1};
    const double calibration[2 * spline_nodes] = {0};
    const prt_point point = {.source = {.mass1_msun = 2, .mass2_msun = 1, .distance_mpc = 1}};
    bool calibrated = options && room->max_calibration_nodes >= spline_nodes;
    const prt_network network = {.n_detectors = 1,
                                 .detectors = {{.tensor = {{1}}}},
                                 .calibration_nodes = calibrated ? spline_nodes : 0,
                                 .calibration_band_hz = {{20, 40}}};
    const prt_marginalisation m = {.phase = options,
                                   .time = options && room->max_time_bins >= bins,
                                   .time_range_s = {0, 0.25}};
    TRY(prt_load_grid(ctx, &network, &(prt_grid_data){{4, 32, 0}, bins, {strain}, {psd}}));
    TRY(prt_set_marginalisation(ctx, &m));
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++) {
        double log_ratio = 0;
        TRY(prt_log_likelihood(ctx, model, &point, calibrated ? calibration : NULL, &log_ratio,
                               NULL));
    }
    return PRT_OK;
}

/* Uses each side that may be used, and leaves nothing loaded. */
static prt_status warm_up(prt_context *ctx, likelihood_state *s) {
    size_t gpu_work = s->room.gpu_work;
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        s->room.gpu_work = on_gpu ? 0 : SIZE_MAX;
        TRY(rehearse(ctx, &s->room, true));
        TRY(rehearse(ctx, &s->room, false));
    }
    s->room.gpu_work = gpu_work;
    s->data.n_sets = 0;
    return PRT_OK;
}

static prt_status start(prt_context *ctx, void *state) {
    likelihood_state *s = state;
    s->loops = PRT_FOR_ISA(ctx->config.isa, prt_likelihood_loops);
    if (ctx->gpu_backend)
        TRY(prt_likelihood_gpu()->start(ctx, s));
    return warm_up(ctx, s);
}

static void stop(prt_context *ctx, void *state) {
    likelihood_state *s = state;
    if (s->slots[0].stream && prt_enter(ctx) == PRT_OK)
        prt_likelihood_gpu()->stop(ctx, s);
}

prt_likelihood_limits prt_likelihood_limits_default(void) {
    static const prt_component component = {sizeof(likelihood_state), check, lay_out, start, stop};
    return (prt_likelihood_limits){.component = &component,
                                   .max_detectors = 3,
                                   .max_nodes = 1 << 16,
                                   .max_bases = 2,
                                   .gpu_work = 12000};
}

prt_status prt_enter_likelihood(prt_context *ctx, likelihood_state **state) {
    TRY(prt_enter(ctx));
    *state = ctx->parts[likelihood_part].state;
    if (*state)
        return PRT_OK;
    prt_fail(&ctx->error, PRT_ERROR_LIMIT,
             "the context has no room for likelihoods: set the configuration's `likelihood`");
    return PRT_ERROR_LIMIT;
}

prt_status prt_mirror(prt_context *ctx, void *device, const void *host, size_t bytes) {
    if (!ctx->gpu_backend || bytes == 0)
        return PRT_OK;
    return prt_likelihood_gpu()->upload(ctx, device, host, bytes);
}
