/* One waveform per call, beside LALSimulation on one thread.
 * Usage: bench_single [cpu | models | gpu | adapter]...   (default: all) */
#include "peer.h"

#include <phenomrt/lal.h>

#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { n_sources = 64 };
static const size_t sizes[] = {100, 1000, 3000, 10000, 100000, 1000000};
#define COUNT(array) (sizeof(array) / sizeof *(array))

static void print_cell(double seconds, double peer_seconds) {
    printf(" %10.2f %5.0fx", 1e6 * seconds, peer_seconds / seconds);
}

/* A cell with the grid kept, and one with a new grid on every call. */
static void time_config(our_call call, prt_config config, bool pinned, double peer_seconds) {
    config.max_frequencies = call.n;
    call.ctx = must_create(config);
    if (pinned)
        call.output = buffer_output(call.ctx, 0);
    double renewed = time_call(call_ours, &call);
    call.f_hz = NULL;
    print_cell(time_call(call_ours, &call), peer_seconds);
    if (!pinned)
        print_cell(renewed, peer_seconds);
    prt_destroy(call.ctx);
}

/* As many bytes as a waveform reads from its tables and writes. */
static void copy_bins(void *state, size_t index) {
    (void)index;
    const our_call *c = state;
    memcpy(c->output.h_plus, c->output.h_cross, 4 * c->n * sizeof(double));
}

static void print_memory_limit(our_call call, double peer_seconds) {
    call.output = ordinary_output(2 * call.n);
    print_cell(time_call(copy_bins, &call), peer_seconds);
    free(call.output.h_plus);
}

static void cpu_row(our_call call) {
    double peer = time_call(call_lal, &call);
    printf(" %10.0f", 1e6 * peer);
    for (size_t i = backend_count - 1; i-- > 0;)
        if (!why_unavailable(backend_names[i]))
            time_config(call, config_for(backend_names[i]), false, peer);
    print_memory_limit(call, peer);
}

static void gpu_row(our_call call) {
    double peer = time_call(call_lal, &call);
    printf(" %10.0f", 1e6 * peer);
    prt_config config = config_for("cuda");
    time_config(call, config, true, peer);
    for (int i = 0; i < 3; i++) {
        config.n_streams = (int[]){0, 1, 8}[i];
        time_config(call, config, false, peer);
    }
}

typedef struct {
    const our_call *call;
    bool ours;
    prt_lal_buffer *buffer;
} sequence_call;

static void call_frequency_sequence(void *state, size_t index) {
    const sequence_call *c = state;
    const prt_source *s = &c->call->sources[index % n_sources];
    const REAL8Sequence freqs = {(UINT4)c->call->n, (double *)c->call->f_hz};
    COMPLEX16FrequencySeries *h[2] = {NULL, NULL};
#define ARGUMENTS                                                                                  \
    &h[0], &h[1], &freqs, s->spin1[2], s->spin2[2], 0.3, s->inclination,                           \
        s->mass1_msun *LAL_MSUN_SI, s->mass2_msun *LAL_MSUN_SI, 1e25, 1, s->coa_phase, 20,         \
        IMRPhenomPv2_V, NoNRT_V, NULL
    if (c->ours ? prt_lal_phenomp_frequency_sequence(ARGUMENTS, c->buffer)
                : XLALSimIMRPhenomPFrequencySequence(ARGUMENTS))
        must_succeed(NULL, PRT_ERROR_PARAMETER);
    XLALDestroyCOMPLEX16FrequencySeries(h[0]);
    XLALDestroyCOMPLEX16FrequencySeries(h[1]);
}

static void adapter_row(our_call call) {
    sequence_call c = {&call, false, NULL};
    double peer = time_call(call_frequency_sequence, &c);
    printf(" %10.0f", 1e6 * peer);
    c.ours = true;
    print_cell(time_call(call_frequency_sequence, &c), peer);
    for (int i = 0; i < 3; i++) {
        c.buffer = prt_lal_buffer_create((int)call.n, (int[]){0, 1, 8}[i]);
        print_cell(time_call(call_frequency_sequence, &c), peer);
        prt_lal_buffer_free(c.buffer);
    }
}

static void table(const workload *w, void (*row)(our_call)) {
    printf("%s: %s, %g + %g Msun, %g to %g Hz\n", w->name, prt_model_name(w->model), w->mass1_msun,
           w->mass2_msun, w->f_min_hz, w->f_max_hz);
    prt_source *sources = sources_for(w, n_sources);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        double *f_hz = grid_for(w, sizes[i]);
        prt_output output = ordinary_output(sizes[i]);
        printf("%8zu", sizes[i]);
        row((our_call){NULL, w->model, sources, n_sources, 0, f_hz, sizes[i], output});
        printf("\n");
        free(output.h_plus);
        free(f_hz);
    }
    free(sources);
}

static void cpu_heading(void) {
    printf(
        "\nOne core. Bins, LALSimulation (us), then us and speed-up, same grid and new grid, for:");
    for (size_t i = backend_count - 1; i-- > 0;)
        if (!why_unavailable(backend_names[i]))
            printf(" %s", backend_names[i]);
    printf("; and for a memcpy of as many bytes\n");
}

static bool wanted(const char *section, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], section) == 0)
            return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    static const workload grids[] = {
        {"NSBH, logarithmic grid", PRT_IMRPHENOMPV2, 10, 1.4, 10, 2048, true},
        {"Mostly ringdown", PRT_IMRPHENOMPV2, 150, 100, 20, 155, false}};
    static const workload models[] = {
        {"BBH", PRT_IMRPHENOMP, 36, 29, 20, 450, false},
        {"BNS", PRT_IMRPHENOMPV2_NRTIDAL, 1.5, 1.3, 20, 1000, false},
        {"BNS", PRT_IMRPHENOMPV2_NRTIDALV2, 1.5, 1.3, 20, 1000, false},
        {"BBH", PRT_IMRPHENOMD, 36, 29, 20, 600, false},
        {"BNS", PRT_IMRPHENOMD, 1.5, 1.3, 20, 1000, false},
        {"BNS", PRT_TAYLORF2, 1.5, 1.3, 20, 1000, false}};
    require_one_thread();
    if (wanted("cpu", argc, argv)) {
        cpu_heading();
        table(&black_holes, cpu_row);
        table(&neutron_stars, cpu_row);
        for (size_t i = 0; i < COUNT(grids); i++)
            table(&grids[i], cpu_row);
    }
    if (wanted("models", argc, argv)) {
        cpu_heading();
        for (size_t i = 0; i < COUNT(models); i++)
            table(&models[i], cpu_row);
    }
    if (wanted("gpu", argc, argv) && why_unavailable("cuda")) {
        printf("\nSkipping the GPU: %s\n", why_unavailable("cuda"));
    } else if (wanted("gpu", argc, argv)) {
        printf("\nGPU. Bins, LALSimulation (us), then us and speed-up into pinned memory, and into "
               "ordinary memory, same grid and new grid, with 0, 1 and 8 streams\n");
        table(&black_holes, gpu_row);
        table(&neutron_stars, gpu_row);
    }
    if (wanted("adapter", argc, argv)) {
        printf("\nLALSuite adapter. Bins, LALSimulation (us), then us and speed-up with no buffer, "
               "and with a buffer of 0, 1 and 8 streams\n");
        table(&black_holes, adapter_row);
    }
    return EXIT_SUCCESS;
}
