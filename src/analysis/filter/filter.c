/* The calls on templates: their checks, their rounds and their statuses. */
#include "core/admit.h"
#include "core/message.h"
#include "state.h"

typedef struct {
    prt_context *ctx;
    filter_state *f;
    filter_grid grid;
    job job;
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

static void prepare_round(filter_call *c, const filter_round *round) {
    size_t first = round->first, count = round->job ? round->count : 0;
    template_record *records = round->memory.records;
    for (size_t at = 0; at < count; at += widest_vector) {
        const prt_source *given = c->job.sources + first + at;
        size_t lanes = at_most(count - at, widest_vector);
        prt_source nearby[widest_vector];
        fault faults[widest_vector];
        for (size_t i = 0; i < lanes; i++) {
            nearby[i] = given[i];
            if (admit_extrinsic(&given[i]).status == PRT_OK)
                nearby[i].distance_mpc = 1;
        }
        prt_prepare_sources(c->ctx, &c->job.recipe, nearby, lanes, NULL,
                            round->memory.prepared + at, faults);
        for (size_t i = 0; i < lanes; i++) {
            records[at + i] = (template_record){c->grid, faults[i].status, given[i].distance_mpc};
            if (faults[i].status != PRT_OK && fails_first(c, first + at + i))
                prt_report(&c->reason, faults[i], c->job.recipe.model, &given[i]);
        }
    }
}

static prt_status refuse(filter_call *c, size_t index, prt_status status, const char *reason) {
    return prt_fail(fails_first(c, index) ? &c->reason : NULL, status, "%s", reason);
}

static prt_status find_sigma(filter_call *c, size_t index, const template_record *record,
                             double norm, double *sigma) {
    if (record->status != PRT_OK)
        return refuse(c, index, record->status, "it could not be made when it was kept");
    if (snr_scale(norm) == 0 && norm < 1)
        return refuse(c, index, PRT_ABOVE_CUTOFF, "it has no power in the bins that are filtered");
    double value = sqrt(4 * c->grid.spacing.delta_f_hz * norm) / sqrt(c->f->least_psd)
                   / template_scale(c->ctx) / record->distance_mpc;
    if (snr_scale(norm) == 0 || !isfinite(value))
        return refuse(c, index, PRT_ERROR_PARAMETER, "its norm overflows: check distance_mpc");
    *sigma = value;
    return PRT_OK;
}

static void report_round(filter_call *c, const filter_round *round, prt_filter_output *output) {
    size_t n = c->f->limits.n_samples, windows = round->search.windows, first = round->first;
    const round_memory *m = &round->memory;
    const template_record *records = round->job ? m->records : c->f->kept + round->first_slot;
    for (size_t i = 0; i < round->count; i++) {
        double sigma = 0;
        prt_status status = find_sigma(c, first + i, &records[i], m->norms[i], &sigma);
        if (status == PRT_OK)
            prt_filter_report_peaks(c->f, m->candidates + i * windows, windows, first + i, output);
        else if (round->series)
            memset(round->series + i * n, 0, n * sizeof *round->series);
        if (output->sigma)
            output->sigma[first + i] = sigma;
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

/* The round that starts at template `first` of a whole call, which is empty past its end. */
static filter_round round_of(const filter_state *f, const filter_round *whole, size_t first) {
    filter_round round = *whole;
    round.memory = f->memories[first / round_templates % 2];
    round.first = at_most(first, whole->count);
    round.first_slot += round.first;
    round.count = at_most(whole->count - round.first, round_templates);
    if (round.series)
        round.series += round.first * f->limits.n_samples;
    return round;
}

static prt_status run_rounds(filter_call *c, const filter_round *whole, prt_filter_output *output) {
    const filter_side *side = c->f->side;
    filter_round finished = {0}, next = round_of(c->f, whole, 0);
    prepare_round(c, &next);
    while (next.count > 0) {
        filter_round running = next;
        TRY(side->run(c->ctx, c->f, &running));
        report_round(c, &finished, output);
        next = round_of(c->f, whole, running.first + round_templates);
        prepare_round(c, &next);
        if (side->wait)
            TRY(side->wait(c->ctx, c->f));
        finished = running;
    }
    report_round(c, &finished, output);
    return PRT_OK;
}

static prt_status run(filter_call *c, filter_round whole, const prt_peak_rule *rule,
                      prt_filter_output *output) {
    TRY(check_request(c, output));
    TRY(prt_filter_plan_search(c->ctx, c->f, rule, &whole.search));
    whole.series = output->series;
    output->n_peaks = 0;
    TRY(run_rounds(c, &whole, output));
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
    const filter_round whole = {.job = &c.job, .first_slot = first_slot, .count = count};
    for (size_t first = 0; first < count; first += round_templates) {
        filter_round round = round_of(c.f, &whole, first);
        round.memory.records = c.f->kept + round.first_slot;
        prepare_round(&c, &round);
        TRY(c.f->side->keep(ctx, c.f, &round));
    }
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
