#include "arbitrary.h"

#include <math.h>
#include <string.h>

enum { n = 40, samples = PRT_FILTER_MIN_SAMPLES, most_peaks = 16 };
enum choice { kept = 1, with_f_max = 2 };

typedef struct {
    uint64_t choices;
    prt_source source;
    prt_uniform_grid grid;
    prt_peak_rule rule;
    double psd[n], data[2 * n];
} arguments;

prt_filter_limits arbitrary_filter_limits(void) {
    prt_filter_limits limits = prt_filter_limits_default();
    limits.n_samples = samples;
    limits.max_windows = 2 * (size_t)most_peaks;
    limits.max_kept = limits.gpu_group = 1;
    return limits;
}

static arguments draw(generator *g) {
    arguments a = {.choices = random_bits(g)};
    prt_model model = model_chosen_by(a.choices);
    a.source = random_bits(g) % 2 ? ordinary_source(g, model) : arbitrary_source(g, model);
    double step_hz = random_bits(g) % 2 ? 8 : log_uniform(g, 1e-12, 1e10);
    a.grid = (prt_uniform_grid){step_hz, uniform(g, 0.5, 5) * step_hz,
                                a.choices & with_f_max ? uniform(g, 5, 50) * step_hz : 0};
    a.rule = (prt_peak_rule){uniform(g, 0, 2), random_bits(g) % 1000, 0, 60 + random_bits(g) % 999};
    double size = log_uniform(g, 1e-130, 1e130), spread = log_uniform(g, 1.1, 1e40);
    double loudness = log_uniform(g, 1e-50, 1e14) / sqrt(step_hz);
    for (size_t k = 0; k < n; k++) {
        a.psd[k] = size * size * log_uniform(g, 1 / spread, spread);
        a.data[2 * k] = loudness * sqrt(a.psd[k]) * uniform(g, -1, 1);
        a.data[2 * k + 1] = loudness * sqrt(a.psd[k]) * uniform(g, -1, 1);
    }
    return a;
}

static prt_status filter(prt_context *ctx, const arguments *a, prt_filter_output *output) {
    prt_model model = model_chosen_by(a->choices);
    prt_status status = prt_set_uniform_grid(ctx, &a->grid, n);
    if (status == PRT_OK)
        status = prt_filter_set_data(ctx, a->data, a->psd);
    if (status != PRT_OK)
        return status;
    if (!(a->choices & kept))
        return prt_filter(ctx, model, &a->source, 1, &a->rule, output);
    prt_filter_keep(ctx, model, &a->source, 1, 0, NULL); /* a failure is reported again */
    return prt_filter_kept(ctx, 0, 1, &a->rule, output);
}

outcome try_arbitrary_filter(prt_context *ctx, chance *c) {
    arguments a = draw(&c->g);
    spoil(c, &a, sizeof a);
    prt_peak peaks[most_peaks];
    static float series[2 * samples]; /* not on the stack, whose depth bench_soak measures */
    memset(series, 0, sizeof series);
    double sigma = 0;
    prt_filter_output output = {peaks, most_peaks, 0, series, &sigma, NULL};
    prt_status status = filter(ctx, &a, &output);

    bool as_promised = fits(status, sigma) && output.n_peaks <= (status == PRT_OK ? most_peaks : 0);
    for (size_t i = 0; i < 2 * (size_t)samples; i++)
        as_promised &= fits(status, series[i]);
    for (const prt_peak *p = peaks; as_promised && p < peaks + output.n_peaks; p++)
        as_promised = p->sample < samples && p->snr >= a.rule.threshold
                      && isfinite(p->time_s + p->snr + p->phase);
    return judge(ctx, status, as_promised);
}
