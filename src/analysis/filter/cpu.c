/* The filter on the CPU. Each thread takes whole templates, in a workspace of its own. */
#include "core/message.h"
#include "loops.h"
#include "state.h"

#include <fftw3.h>

typedef struct {
    complex_float *strain;
    complex_float *rows;  /* the spectra, and then their transforms with one part after another */
    complex_float *parts; /* one row's, on their way into its transform */
    float *loudest;       /* the greatest power in each place of the transformed rows */
} workspace;

typedef struct cpu_filter {
    const filter_loops *loops;
    fftwf_plan plan;
    size_t columns, pitch, parts, part_length;
    part_twiddles *twiddles;
    complex_float *kept;
    size_t round_templates;
    prt_prepared *prepared; /* a round's */
    workspace *workspaces;
} cpu_filter;

static void lay_out(filter_state *f, const prt_config *config, arena_block *host,
                    arena_block *device) {
    (void)device;
    cpu_filter cpu = {.columns = column_count(&f->limits)};
    cpu.pitch = padded_pitch(cpu.columns);
    cpu.parts = cpu.columns > longest_whole_row ? row_parts : 1;
    cpu.part_length = cpu.columns / cpu.parts;
    cpu.twiddles = take(host, cpu.part_length / tile_columns, sizeof *cpu.twiddles);
    cpu.kept = take(host, f->limits.max_kept * spectrum_rows, cpu.pitch * sizeof *cpu.kept);
    cpu.round_templates = at_most(32 * (size_t)config->n_threads, most_round_templates);
    cpu.prepared = take(host, cpu.round_templates, sizeof *cpu.prepared);
    f->round_templates = at_least(f->round_templates, cpu.round_templates);
    cpu.workspaces = take(host, (size_t)config->n_threads, sizeof *cpu.workspaces);
    for (int thread = 0; thread < config->n_threads; thread++) {
        workspace w;
        w.strain = take(host, spectrum_rows * cpu.pitch, sizeof *w.strain);
        w.rows = take(host, series_rows * cpu.pitch, sizeof *w.rows);
        w.parts = take(host, cpu.parts * padded_pitch(cpu.part_length), sizeof *w.parts);
        w.loudest = take(host, cpu.columns, sizeof *w.loudest);
        if (cpu.workspaces)
            cpu.workspaces[thread] = w;
    }
    f->cpu = take(host, 1, sizeof cpu);
    if (f->cpu)
        *f->cpu = cpu;
}

/* An estimated plan depends on no timing. Forbidding buffers rules out plans that allocate, and
 * with them any wisdom that the rest of the program has gathered. */
static prt_status start(prt_context *ctx, filter_state *f) {
    cpu_filter *cpu = f->cpu;
    f->round_templates = cpu->round_templates;
    cpu->loops = PRT_FOR_ISA(ctx->config.isa, prt_filter_loops);
    for (size_t part = 0; part < row_parts; part++)
        for (size_t j = 0; j < cpu->part_length; j++)
            cpu->twiddles[j / tile_columns][part][j % tile_columns] =
                prt_root_of_unity(part * j, cpu->columns);
    const workspace *w = cpu->workspaces;
    fftwf_make_planner_thread_safe();
    cpu->plan = fftwf_plan_dft_1d((int)cpu->part_length, (fftwf_complex *)w->parts,
                                  (fftwf_complex *)w->rows, FFTW_BACKWARD,
                                  FFTW_ESTIMATE | FFTW_NO_BUFFERING);
    if (!cpu->plan)
        return prt_fail(&ctx->error, PRT_ERROR_RESOURCE, "FFTW has no plan for %zu points",
                        cpu->part_length);
    return PRT_OK;
}

static void stop(prt_context *ctx, filter_state *f) {
    (void)ctx;
    if (f->cpu->plan)
        fftwf_destroy_plan(f->cpu->plan);
}

typedef struct {
    const prt_context *ctx;
    const filter_state *f;
    const filter_round *round;
    atomic_size_t next;
} shared_round;

static void prepare(const prt_context *ctx, const cpu_filter *cpu, const filter_round *round) {
    for (size_t at = 0; round->job && at < round->count; at += widest_vector) {
        fault faults[widest_vector];
        size_t lanes = at_most(round->count - at, widest_vector);
        prt_prepare_sources(ctx, &round->job->recipe, round->job->sources + round->first + at,
                            lanes, NULL, cpu->prepared + at, faults);
        for (size_t i = 0; i < lanes; i++)
            round->memory.statuses[at + i] = faults[i].status;
    }
}

static complex_float *kept_strain(const shared_round *s, size_t index) {
    return s->f->cpu->kept + (s->round->first_slot + index) * spectrum_rows * s->f->cpu->pitch;
}

static void make_template(const shared_round *s, size_t index, bin_range wanted,
                          complex_float *strain) {
    const cpu_filter *cpu = s->f->cpu;
    const prt_prepared *prepared = &cpu->prepared[index];
    bin_range band = prt_band_bins(&s->ctx->grid, prepared);
    band = (bin_range){at_least(band.begin, wanted.begin), at_most(band.end, wanted.end)};
    for (size_t row = 0; row < spectrum_rows; row++) {
        prt_output by_bin = {.h_plus = strain + row * (cpu->pitch - cpu->columns),
                             .precision = PRT_SINGLE};
        prt_store_bins(s->ctx, s->round->job->recipe.model, prepared, band, &by_bin,
                       (bin_range){row * cpu->columns, (row + 1) * cpu->columns}, false);
    }
}

static void keep_task(void *argument, size_t index) {
    const shared_round *s = argument;
    make_template(s, index, (bin_range){0, SIZE_MAX}, kept_strain(s, index));
}

static prt_status keep(prt_context *ctx, filter_state *f, const filter_round *round) {
    prepare(ctx, f->cpu, round);
    prt_pool_run(&ctx->pool, keep_task, &(shared_round){ctx, f, round, 0}, round->count);
    return PRT_OK;
}

static void transform_row(const cpu_filter *cpu, const workspace *w, complex_float *row,
                          float scale) {
    size_t length = cpu->part_length;
    if (cpu->parts == 1)
        memcpy(w->parts, row, length * sizeof *row);
    else
        cpu->loops->split(row, cpu->twiddles, length, w->parts);
    for (size_t part = 0; part < cpu->parts; part++) {
        fftwf_execute_dft(cpu->plan, (fftwf_complex *)(w->parts + part * padded_pitch(length)),
                          (fftwf_complex *)(row + part * length));
        cpu->loops->track(row + part * length, scale, length, w->loudest + part * length);
    }
}

static size_t place_of(const cpu_filter *cpu, size_t column) {
    return cpu->parts == 1 ? column : column % row_parts * cpu->part_length + column / row_parts;
}

static complex_float sample_at(const cpu_filter *cpu, const workspace *w, size_t sample) {
    return w->rows[sample % series_rows * cpu->pitch + place_of(cpu, sample / series_rows)];
}

/* Reads only the columns that could hold the loudest sample of a window. */
static candidate search_window(const cpu_filter *cpu, const workspace *w, float scale,
                               float least_power, unsigned begin, unsigned end) {
    const float rounding = 1 + 4 * FLT_EPSILON; /* `loudest` may have used fused operations */
    candidate best = {0};
    for (unsigned column = begin / series_rows; column * series_rows < end; column++) {
        if (w->loudest[place_of(cpu, column)] * rounding <= least_power)
            continue;
        size_t stop = at_most((size_t)(column + 1) * series_rows, end);
        for (size_t sample = at_least((size_t)column * series_rows, begin); sample < stop;
             sample++) {
            complex_float snr = scaled(sample_at(cpu, w, sample), scale);
            if (power_of(snr) > least_power) {
                least_power = power_of(snr);
                best = (candidate){rank_of(least_power, (unsigned)sample), snr};
            }
        }
    }
    return best;
}

static void filter_template(const shared_round *s, const workspace *w, size_t index) {
    const filter_state *f = s->f;
    const cpu_filter *cpu = f->cpu;
    const peak_search *search = &s->round->search;
    if (s->round->job)
        make_template(s, index, f->band, w->strain);
    s->round->memory.norms[index] =
        cpu->loops->fold(s->round->job ? w->strain : kept_strain(s, index), f->tiles, f->twiddles,
                         cpu->columns, w->rows);
    float scale = snr_scale(s->round->memory.norms[index]);
    if (scale == 0)
        return;

    memset(w->loudest, 0, cpu->columns * sizeof *w->loudest);
    for (size_t row = 0; row < series_rows; row++)
        transform_row(cpu, w, w->rows + row * cpu->pitch, scale);
    for (unsigned i = 0, begin = search->begin; i < search->windows; i++, begin += search->window)
        s->round->memory.candidates[index * search->windows + i] =
            search_window(cpu, w, scale, search->least_power, begin,
                          (unsigned)at_most(begin + search->window, search->end));
    for (size_t n = f->limits.n_samples, sample = 0; s->round->series && sample < n; sample++)
        s->round->series[index * n + sample] = scaled(sample_at(cpu, w, sample), scale);
}

static void filter_task(void *argument, size_t task) {
    shared_round *s = argument;
    for (size_t index = s->next++; index < s->round->count; index = s->next++)
        filter_template(s, &s->f->cpu->workspaces[task], index);
}

static prt_status run(prt_context *ctx, filter_state *f, const filter_round *round) {
    prepare(ctx, f->cpu, round);
    prt_pool_run(&ctx->pool, filter_task, &(shared_round){ctx, f, round, 0},
                 at_most((size_t)ctx->config.n_threads, round->count));
    return PRT_OK;
}

const filter_side *prt_filter_cpu_side(void) {
    static const filter_side side = {lay_out, start, stop, NULL, keep, run, NULL};
    return &side;
}
