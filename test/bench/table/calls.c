/* The table's calls from C, ours and LALSimulation's, for c_cells.py. A failure ends the process.
 */
#include "oracle.h"
#include "scene.h"

#include <phenomrt/filter.h>
#include <phenomrt/lal.h>

#include <gsl/gsl_cblas.h>
#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>

#include <stdlib.h>
#include <string.h>

/* The caller keeps the arrays until the job is closed. */
typedef struct {
    const char *feature;
    prt_model model;
    bool gpu;
    size_t count, batch; /* sources in all, and in a call */
    const prt_source *sources;
    const prt_point *points;
    size_t n;
    double *f_hz;
    prt_uniform_grid uniform;
    double complex *noise; /* n values, and for the ROQ roq_times rows of them */
    double *psd;
    prt_peak_rule rule;
} request;

typedef struct job job;

typedef struct {
    const char *name;
    void (*open)(job *j);
    void (*call)(job *j, size_t first_source);
    prt_output options;
    form likelihood;
} feature;

struct job {
    request r;
    const feature *feature;
    prt_config config;
    prt_context *ctx;
    prt_lal_buffer *buffer;
    prt_output output;
    prt_filter_output peaks;
    void *memory;
};

static void open_grid(job *j) {
    j->ctx = must_create(j->config);
    must_succeed(j->ctx, prt_set_frequencies(j->ctx, j->r.f_hz, j->r.n));
}

static void open_plus(job *j) {
    open_grid(j);
    j->output.h_plus = j->memory = must_allocate(2 * j->r.batch * j->r.n, sizeof(double complex));
}

static void open_both(job *j) {
    open_plus(j);
    j->output.h_cross = (double complex *)j->memory + j->r.batch * j->r.n;
}

static void open_uniform(job *j) {
    open_both(j);
    must_succeed(j->ctx, prt_set_uniform_grid(j->ctx, &j->r.uniform, j->r.n));
}

static void open_pinned(job *j) {
    j->config.buffer_rows = j->r.batch;
    open_grid(j);
    must_succeed(j->ctx, prt_host_buffer(j->ctx, 0, &j->output.h_plus, &j->output.h_cross));
}

static void open_device(job *j) {
    j->config.device_rows = j->r.batch;
    open_grid(j);
    must_succeed(j->ctx, prt_device_buffer(j->ctx, &j->output.h_plus, &j->output.h_cross));
}

static void call_waveform(job *j, size_t i) {
    const request *r = &j->r;
    must_succeed(j->ctx, r->batch > 1
                             ? prt_waveform_batch(j->ctx, r->model, r->sources + i, r->batch,
                                                  &j->output, NULL)
                             : prt_waveform_into(j->ctx, r->model, r->sources + i, &j->output));
}

static void call_new_grid(job *j, size_t i) {
    must_succeed(j->ctx, prt_set_frequencies(j->ctx, j->r.f_hz, j->r.n));
    call_waveform(j, i);
}

static void call_device(job *j, size_t i) {
    must_succeed(j->ctx, prt_waveform_device(j->ctx, j->r.model, j->r.sources + i, j->r.batch,
                                             &j->output, NULL, NULL));
    must_succeed(j->ctx, prt_synchronize(j->ctx));
}

static void call_init(job *j, size_t i) {
    (void)i;
    prt_destroy(must_create(j->config));
}

static void open_likelihood(job *j) {
    const request *r = &j->r;
    scene s = {
        .network = {.n_detectors = 3, .start_gps_s = 1126259460}, .n = r->n, .f_hz = r->f_hz};
    const char *const names[] = {"H1", "L1", "V1"};
    for (size_t d = 0; d < sizeof names / sizeof *names; d++) {
        must_succeed(NULL, prt_detector_from_name(names[d], &s.network.detectors[d], NULL));
        s.strain[d] = s.linear[d] = s.fiducial[d] = s.a[0][d] = s.a[1][d] = r->noise;
        s.psd[d] = s.quadratic[d] = s.b[0][d] = s.b[1][d] = r->psd;
    }
    form how = j->feature->likelihood;
    prt_likelihood_limits room = limits_for(&s);
    room.max_time_bins = room.max_calibration_nodes = 0;
    room.max_roq_weights = how == roq ? room.max_roq_weights : 0;
    j->config.likelihood = &room;
    j->config.max_frequencies = 1;
    j->ctx = must_create(j->config);
    j->config.likelihood = NULL;
    prt_grid_data data = grid_data(&s);
    data.grid = r->uniform;
    must_succeed(j->ctx, how == on_grid ? prt_load_grid(j->ctx, &s.network, &data)
                                        : load_scene(j->ctx, &s, how));
    j->memory = must_allocate(r->batch, sizeof(double));
}

static void call_likelihood(job *j, size_t i) {
    must_succeed(j->ctx, prt_log_likelihood_batch(j->ctx, j->r.model, j->r.points + i, j->r.batch,
                                                  NULL, j->memory, NULL, NULL));
}

static void open_filter(job *j) {
    const request *r = &j->r;
    prt_filter_limits limits = prt_filter_limits_default();
    limits.n_samples = 2 * (r->n - 1);
    limits.max_kept = r->batch;
    j->config.filter = &limits;
    j->ctx = must_create(j->config);
    j->config.filter = NULL;
    prt_uniform_grid grid = {r->uniform.delta_f_hz, r->uniform.f_min_hz, 0};
    must_succeed(j->ctx, prt_set_uniform_grid(j->ctx, &grid, r->n));
    must_succeed(j->ctx, prt_filter_set_data(j->ctx, r->noise, r->psd));
    j->peaks.max_peaks = r->batch * (limits.n_samples / r->rule.window + 1);
    j->peaks.peaks = j->memory = must_allocate(j->peaks.max_peaks, sizeof(prt_peak));
}

static void call_filter(job *j, size_t i) {
    const request *r = &j->r;
    must_succeed(j->ctx,
                 prt_filter(j->ctx, r->model, r->sources + i, r->batch, &r->rule, &j->peaks));
}

static void open_kept(job *j) {
    open_filter(j);
    must_succeed(j->ctx, prt_filter_keep(j->ctx, j->r.model, j->r.sources, j->r.batch, 0, NULL));
}

static void call_kept(job *j, size_t i) {
    (void)i;
    must_succeed(j->ctx, prt_filter_kept(j->ctx, 0, j->r.batch, &j->r.rule, &j->peaks));
}

static void open_phenomp(job *j) {
    prt_phenomp_source *own = j->memory = must_allocate(j->r.count, sizeof *own);
    double zeta = 0;
    for (size_t i = 0; i < j->r.count; i++)
        must_succeed(NULL,
                     prt_phenomp_from_source(j->r.model, j->r.sources + i, own + i, &zeta, NULL));
}

static void open_buffer(job *j) {
    open_phenomp(j);
    j->buffer = prt_lal_buffer_create((int)j->r.n, 1);
    must_succeed(NULL, j->buffer ? PRT_OK : PRT_ERROR_RESOURCE);
}

static void call_phenomp(job *j, size_t i, bool ours) {
    const prt_phenomp_source *s = (prt_phenomp_source *)j->memory + i;
    REAL8Sequence f = {(UINT4)j->r.n, j->r.f_hz};
    COMPLEX16FrequencySeries *h[2] = {NULL, NULL};
    LALDict *options = model_has_tides(j->r.model) ? oracle_dictionary(j->r.sources + i) : NULL;
#define ARGUMENTS                                                                                  \
    &h[0], &h[1], &f, s->chi1_l, s->chi2_l, s->chip, s->theta_j, (s->mass1_msun * LAL_MSUN_SI),    \
        (s->mass2_msun * LAL_MSUN_SI), (s->distance_mpc * 1e6 * LAL_PC_SI), s->alpha0, s->phic,    \
        s->f_ref_hz, oracle_version(j->r.model), oracle_tidal_version(j->r.model), options
    int result = ours ? prt_lal_phenomp_frequency_sequence(ARGUMENTS, j->buffer)
                      : XLALSimIMRPhenomPFrequencySequence(ARGUMENTS);
#undef ARGUMENTS
    must_succeed(NULL, result == XLAL_SUCCESS ? PRT_OK : PRT_ERROR_PARAMETER);
    XLALDestroyCOMPLEX16FrequencySeries(h[0]);
    XLALDestroyCOMPLEX16FrequencySeries(h[1]);
    XLALDestroyDict(options);
}

static void call_adapter(job *j, size_t i) { call_phenomp(j, i, true); }

static void call_lal_phenomp(job *j, size_t i) { call_phenomp(j, i, false); }

static void call_lal_sequence(job *j, size_t i) {
    if (!oracle_sequence(j->r.model, j->r.sources + i, j->r.f_hz, j->r.n, NULL))
        must_succeed(NULL, PRT_ERROR_PARAMETER);
}

static void call_lal_uniform(job *j, size_t i) {
    size_t n = 0;
    if (!oracle_uniform(j->r.model, j->r.sources + i, &j->r.uniform, NULL, &n))
        must_succeed(NULL, PRT_ERROR_PARAMETER);
}

static const feature features[] = {
    {"ordinary", open_both, .call = call_waveform},
    {"new grid", open_both, .call = call_new_grid},
    {"uniform grid", open_uniform, .call = call_waveform},
    {"complex64", open_both, .call = call_waveform, .options.precision = PRT_SINGLE},
    {"scale", open_both, .call = call_waveform, .options.scale = 1e20},
    {"no cross", open_plus, .call = call_waveform},
    {"detector", open_plus, .call = call_waveform, .options.detector = true},
    {"pinned", open_pinned, .call = call_waveform},
    {"device", open_device, .call = call_device},
    {"init", .call = call_init},
    {"plain", open_likelihood, call_likelihood, .likelihood = on_grid},
    {"multiband", open_likelihood, call_likelihood, .likelihood = multiband},
    {"relative binning", open_likelihood, call_likelihood, .likelihood = binned},
    {"ROQ", open_likelihood, call_likelihood, .likelihood = roq},
    {"filter", open_filter, .call = call_filter},
    {"kept filter", open_kept, .call = call_kept},
    {"buffer", open_buffer, .call = call_adapter},
    {"no buffer", open_phenomp, .call = call_adapter},
    {"LAL IMRPhenomP", open_phenomp, .call = call_lal_phenomp},
    {"LAL sequence", .call = call_lal_sequence},
    {"LAL uniform", .call = call_lal_uniform}};

/* Replaces the one part of a static GSL that cannot go into a module. */
void cblas_xerbla(int p, const char *rout, const char *format, ...) {
    (void)p, (void)rout, (void)format;
    abort();
}

job *open_job(const request *r);
void run_job(job *j);
void close_job(job *j);

job *open_job(const request *r) {
    size_t i = 0;
    while (strcmp(features[i].name, r->feature) != 0)
        must_succeed(NULL, ++i < sizeof features / sizeof *features ? PRT_OK : PRT_ERROR_ARGUMENT);
    job *j = must_allocate(1, sizeof *j);
    *j = (job){*r, &features[i], prt_config_default(), .output = features[i].options};
    j->config.backend = r->gpu ? PRT_BACKEND_AUTO : PRT_BACKEND_CPU;
    j->config.max_frequencies = r->n;
    j->config.max_batch = r->batch;
    j->config.buffer_rows = j->config.device_rows = 0;
    if (j->feature->open)
        j->feature->open(j);
    return j;
}

/* Goes once through the sources. */
void run_job(job *j) {
    for (size_t i = 0; i < j->r.count; i += j->r.batch)
        j->feature->call(j, i);
}

void close_job(job *j) {
    prt_destroy(j->ctx);
    prt_lal_buffer_free(j->buffer);
    free(j->memory);
    free(j);
}
