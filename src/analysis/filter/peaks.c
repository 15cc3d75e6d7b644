/* From a rule to windows, and from the windows' loudest samples to peaks. */
#include "core/message.h"
#include "state.h"

prt_status prt_filter_plan_search(prt_context *ctx, const filter_state *f,
                                  const prt_peak_rule *rule, peak_search *search) {
    *search = (peak_search){0};
    if (!rule)
        return PRT_OK;
    size_t n = f->limits.n_samples, end = rule->end ? rule->end : n;
    if (!(rule->threshold >= 0))
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT, "threshold is %g: it must be at least 0",
                        rule->threshold);
    if (rule->begin >= end || end > n)
        return prt_fail(&ctx->error, PRT_ERROR_ARGUMENT,
                        "begin is %zu and end is %zu: they must enclose some of the %zu samples",
                        rule->begin, end, n);
    size_t span = end - rule->begin, window = rule->window ? at_most(rule->window, span) : span,
           windows = steps_of(span, window);
    if (windows > f->limits.max_windows)
        return prt_fail(&ctx->error, PRT_ERROR_LIMIT,
                        "the rule makes %zu windows: raise max_windows from %zu", windows,
                        f->limits.max_windows);
    *search = (peak_search){(float)fmin(square(rule->threshold), FLT_MAX), (unsigned)rule->begin,
                            (unsigned)end, (unsigned)window, (unsigned)windows};
    return PRT_OK;
}

void prt_filter_report_peaks(const filter_state *f, const candidate *windows, size_t count,
                             size_t index, prt_filter_output *output) {
    double sample_rate_hz = (double)f->limits.n_samples * f->data_grid.spacing.delta_f_hz;
    for (const candidate *c = windows; c < windows + count; c++) {
        if (c->rank == 0 || (c > windows && c[-1].rank > c->rank)
            || (c + 1 < windows + count && c[1].rank > c->rank))
            continue;
        if (output->peaks && output->n_peaks < output->max_peaks) {
            double re = c->snr.re, im = c->snr.im;
            size_t sample = sample_of(c->rank);
            output->peaks[output->n_peaks] = (prt_peak){
                index, sample, (double)sample / sample_rate_hz, hypot(re, im), atan2(im, re)};
        }
        output->n_peaks++;
    }
}
