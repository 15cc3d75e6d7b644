/* The calls on templates: their checks, their rounds and their statuses. */
#include "core/message.h"
#include "state.h"

typedef struct {
    prt_context *ctx;
    filter_state *f;
    filter_grid grid;
    job job;
    prt_filter_output *output; /* NULL to keep the templates */
    size_t first_failed;
    prt_message reason; /* for that template */
} filter_call;

/* At 1 Mpc and the lowest frequency, this makes the strain of any mass a float whose square is one
 * too. */
static double template_scale(const prt_context *ctx) {
    return 0x1p72 * ctx->grid.per_steepest_slope;
}

static prt_status begin(filter_call *c, prt_context *ctx) {
    *c = (filter_call){.ctx = ctx, .first_failed = SIZE_MAX};
    return prt_filter_enter(ctx, &c->f, &c->grid);
}

static prt_status begin_making(filter_call *c, prt_model model, const prt_source *templates,
                               size_t count) {
    TRY(prt_begin_job_without_output(c->ctx, &c->job, model, templates, at_most(count, 1)));
    c->job.recipe.at_one_mpc = true;
    c->job.recipe.scale = template_scale(c->ctx);
    return prt_need_tables(c->ctx, c->f->backend);
}

static prt_status check_slots(const filter_call *c, size_t first_slot, size_t count) {
    size_t slots = c->f->limits.max_kept;
    if (first_slot > slots || count > slots - first_slot)
        return prt_fail(&c->ctx->error, PRT_ERROR_LIMIT,
                        "%zu templates from slot %zu do not fit: raise max_kept from %zu", count,
                        first_slot, slots);
    return PRT_OK;
}

/* Whether this is the failure to explain. */
static bool fails_first(filter_call *c, size_t index) {
    if (index >= c->first_failed)
        return false;
    c->first_failed = index;
    return true;
}

/* Of a template that the round made, or of one that it found kept. */
static template_record record_of(filter_call *c, const filter_round *round, size_t i) {
    if (!round->job)
        return c->f->kept[round->first_slot + i];
    const prt_source *source = &c->job.sources[round->first + i];
    prt_status status = round->memory.statuses[i];
    if (status != PRT_OK && fails_first(c, round->first + i))
        prt_explain_source(c->ctx, &c->job.recipe, source, &c->reason);
    return (template_record){c->grid, status, source->distance_mpc};
}

static void record_round(filter_call *c, const filter_round *round) {
    for (size_t i = 0; i < round->count; i++)
        c->f->kept[round->first_slot + i] = record_of(c, round, i);
}

static prt_status refuse(filter_call *c, size_t index, prt_status status, const char *reason) {
    return fails_first(c, index) ? prt_fail(&c->reason, status, "%s", reason) : status;
}

static prt_status judge(filter_call *c, size_t index, prt_status made, double norm, double sigma) {
    if (made != PRT_OK)
        return refuse(c, index, made, "it could not be made when it was kept");
    if (!is_usable(norm) && norm < 1)
        return refuse(c, index, PRT_ABOVE_CUTOFF, "it has no power in the bins that are filtered");
    if (!is_usable(norm) || !isfinite(sigma))
        return refuse(c, index, PRT_ERROR_PARAMETER, "its norm overflows: check distance_mpc");
    return PRT_OK;
}

static void report_round(filter_call *c, const filter_round *round) {
    size_t n = c->f->limits.n_samples, windows = round->search.windows, first = round->first;
    const round_memory *m = &round->memory;
    prt_filter_output *output = c->output;
    double unit_sigma =
        sqrt(4 * c->grid.spacing.delta_f_hz) / sqrt(c->f->least_psd) / template_scale(c->ctx);
    for (size_t i = 0; i < round->count; i++) {
        template_record record = record_of(c, round, i);
        double sigma = unit_sigma * sqrt(m->norms[i]) / record.distance_mpc;
        prt_status status = judge(c, first + i, record.status, m->norms[i], sigma);
        if (status == PRT_OK)
            prt_filter_report_peaks(c->f, m->candidates + i * windows, windows, first + i, output);
        else if (round->series)
            memset(round->series + i * n, 0, n * sizeof *round->series);
        if (output->sigma)
            output->sigma[first + i] = status == PRT_OK ? sigma : 0;
        if (output->statuses)
            output->statuses[first + i] = status;
    }
}

static prt_status conclude(const filter_call *c) {
    c->ctx->last_backend = c->f->backend;
    if (c->first_failed == SIZE_MAX)
        return PRT_OK;
    return prt_fail(&c->ctx->error, PRT_SOME_FAILED, "template %zu: %s", c->first_failed,
                    c->reason.text);
}

static prt_status check_request(const filter_call *c, const prt_filter_output *output) {
    prt_message *why = &c->ctx->error;
    FAIL_IF_NULL(why, output);
    if ((uintptr_t)output->series % sizeof(float) != 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "series is %p: it must be aligned to %zu bytes",
                        output->series, sizeof(float));
    if (c->f->data_grid.n == 0)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "there are no data yet: call prt_filter_set_data");
    if (!prt_filter_same_grid(&c->grid, &c->f->data_grid))
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "the data were loaded on another grid: set that grid again, or call "
                        "prt_filter_set_data");
    return PRT_OK;
}

/* How a call is cut up. */
typedef struct {
    size_t round_templates, rounds, lines;
} schedule;

static schedule schedule_of(const filter_state *f, const filter_round *whole) {
    size_t room = window_room(&f->limits, f->round_templates);
    size_t size = at_most(f->round_templates, room / at_least(whole->search.windows, 1));
    size_t rounds = steps_of(whole->count, size);
    return (schedule){size, rounds, at_least(at_most(rounds, f->lines), 1)};
}

static filter_round round_of(const filter_state *f, const filter_round *whole, schedule s,
                             size_t index) {
    filter_round round = *whole;
    round.line = index % s.lines;
    round.memory = f->memories[index % (s.lines + 1)];
    round.first = index * s.round_templates;
    round.first_slot += round.first;
    round.count = at_most(whole->count - round.first, s.round_templates);
    if (round.series)
        round.series += round.first * f->limits.n_samples;
    return round;
}

/* A line gets its next round before the results of its last are read. */
static prt_status run_rounds(filter_call *c, const filter_round *whole) {
    filter_state *f = c->f;
    const schedule s = schedule_of(f, whole);
    for (size_t r = 0; r < s.rounds + s.lines; r++) {
        if (r >= s.lines && f->side->wait)
            TRY(f->side->wait(c->ctx, r % s.lines));
        if (r < s.rounds) {
            filter_round next = round_of(f, whole, s, r);
            TRY((c->output ? f->side->run : f->side->keep)(c->ctx, f, &next));
        }
        if (r >= s.lines) {
            filter_round finished = round_of(f, whole, s, r - s.lines);
            (c->output ? report_round : record_round)(c, &finished);
        }
    }
    return PRT_OK;
}

static prt_status run(filter_call *c, filter_round whole, const prt_peak_rule *rule,
                      prt_filter_output *output) {
    TRY(check_request(c, output));
    TRY(prt_filter_plan_search(c->ctx, c->f, rule, &whole.search));
    whole.series = output->series;
    output->n_peaks = 0;
    c->output = output;
    TRY(run_rounds(c, &whole));
    prt_status status = conclude(c);
    if (output->peaks && output->n_peaks > output->max_peaks)
        return prt_fail(&c->ctx->error, PRT_ERROR_LIMIT,
                        "there are %zu peaks: raise max_peaks from %zu", output->n_peaks,
                        output->max_peaks);
    return status;
}

prt_status prt_filter(prt_context *ctx, prt_model model, const prt_source *templates, size_t count,
                      const prt_peak_rule *rule, prt_filter_output *output) {
    filter_call c;
    TRY(begin(&c, ctx));
    TRY(begin_making(&c, model, templates, count));
    return run(&c, (filter_round){.job = &c.job, .count = count}, rule, output);
}

prt_status prt_filter_keep(prt_context *ctx, prt_model model, const prt_source *templates,
                           size_t count, size_t first_slot, prt_status *statuses) {
    filter_call c;
    TRY(begin(&c, ctx));
    TRY(check_slots(&c, first_slot, count));
    TRY(begin_making(&c, model, templates, count));
    TRY(run_rounds(&c, &(filter_round){.job = &c.job, .first_slot = first_slot, .count = count}));
    for (size_t i = 0; statuses && i < count; i++)
        statuses[i] = c.f->kept[first_slot + i].status;
    return conclude(&c);
}

prt_status prt_filter_kept(prt_context *ctx, size_t first_slot, size_t count,
                           const prt_peak_rule *rule, prt_filter_output *output) {
    filter_call c;
    TRY(begin(&c, ctx));
    TRY(check_slots(&c, first_slot, count));
    for (size_t slot = first_slot; slot < first_slot + count; slot++)
        if (!prt_filter_same_grid(&c.grid, &c.f->kept[slot].grid))
            return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                            "slot %zu holds no template on this grid: call prt_filter_keep", slot);
    return run(&c, (filter_round){.first_slot = first_slot, .count = count}, rule, output);
}
