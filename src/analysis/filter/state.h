/* The filter's share of a context, and what it asks of the CPU's or the GPU's side. */
#ifndef PRT_FILTER_STATE_H
#define PRT_FILTER_STATE_H

#include "core/context.h"
#include "layout.h"

#include <phenomrt/filter.h>

/* A call is served in rounds of templates, so that no limit on it is needed. A side has one or more
 * lines, each of which runs one round at a time. */
enum { most_round_templates = 1024, most_lines = 4 };

/* The grid that data were loaded on or a template was made on; `n` is 0 before that. */
typedef struct {
    prt_uniform_grid spacing;
    size_t n;
} filter_grid;

/* What is known of a kept template. */
typedef struct {
    filter_grid grid;
    prt_status status;
    double distance_mpc;
} template_record;

/* One entry for each template of a round; of `candidates`, one row of its windows. */
typedef struct {
    prt_status *statuses;
    double *norms;
    candidate *candidates;
} round_memory;

typedef struct {
    const job *job; /* that makes the templates, or NULL to use kept ones */
    size_t first, first_slot, count, line;
    peak_search search;
    complex_float *series; /* the caller's, or NULL */
    round_memory memory;
} filter_round;

typedef struct filter_state filter_state;

/* Starts a round, whose results are there by the time that its line's `wait` returns. */
typedef prt_status round_step(prt_context *ctx, filter_state *f, const filter_round *round);

typedef struct {
    /* Also raises the state's `round_templates` and `lines` to what the side needs. Its start may
     * lower them again. */
    void (*lay_out)(filter_state *f, const prt_config *config, arena_block *host,
                    arena_block *device);
    prt_status (*start)(prt_context *ctx, filter_state *f);
    void (*stop)(prt_context *ctx, filter_state *f); /* also after a failed start, or none */
    prt_status (*load_data)(prt_context *ctx, filter_state *f); /* may be NULL */
    round_step *keep; /* fills the slots and the statuses */
    round_step *run;  /* fills the norms, candidates and series, and any statuses of a job */
    prt_status (*wait)(prt_context *ctx, size_t line); /* may be NULL */
} filter_side;

struct filter_state {
    prt_filter_limits limits;
    prt_backend backend;
    const filter_side *side;
    struct cpu_filter *cpu; /* either is NULL if the context cannot use it */
    struct gpu_filter *gpu;
    twiddle_tables twiddles;

    filter_grid data_grid;
    bin_range band; /* from the first bin with any weight to the last */
    double least_psd;
    data_tile *tiles;

    template_record *kept;

    /* With one memory more than lines, the host can see to a round while all the lines run. */
    size_t round_templates, lines;
    round_memory memories[most_lines + 1];
};

static inline size_t column_count(const prt_filter_limits *room) {
    return room->n_samples / series_rows;
}

static inline size_t tile_count(const prt_filter_limits *room) {
    return column_count(room) / tile_columns;
}

/* The windows that a round has room for. A rule with very many makes the rounds shorter. */
static inline size_t window_room(const prt_filter_limits *room, size_t round_templates) {
    return at_most(round_templates, 256) * room->max_windows;
}

static inline twiddle_tables take_twiddles(arena_block *from, const prt_filter_limits *room) {
    twiddle_tables tables;
    tables.of_tile = take(from, tile_count(room), sizeof *tables.of_tile);
    tables.of_place = take(from, series_rows, sizeof *tables.of_place);
    return tables;
}

complex_float prt_root_of_unity(size_t power, size_t order);

const filter_side *prt_filter_cpu_side(void);
const filter_side *prt_filter_gpu_side(void); /* NULL in a build without CUDA */

/* data.c. Every call starts with the first, which also checks the context's grid. */
prt_status prt_filter_enter(prt_context *ctx, filter_state **f, filter_grid *grid);
bool prt_filter_same_grid(const filter_grid *a, const filter_grid *b);

/* peaks.c. The second adds a template's peaks to the output. */
prt_status prt_filter_plan_search(prt_context *ctx, const filter_state *f,
                                  const prt_peak_rule *rule, peak_search *search);
void prt_filter_report_peaks(const filter_state *f, const candidate *windows, size_t count,
                             size_t index, prt_filter_output *output);

#endif
