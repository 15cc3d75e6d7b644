/* Every model and feature of the C interface beside LALSimulation, on inputs that nothing was tuned
 * to. Each cell is a speed-up. Usage: bench_table */
#include "peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { n_sources = 192, batch = 128 };

typedef enum { linear, logarithmic, clustered } spacing;

typedef struct {
    const char *name;
    size_t n;
    spacing spacing;
    population sources;
    double f_max_hz;
} input;

static const input inputs[] = {
    {"7 bins", 7, linear, {"", 20, 60, 4, 23}, 200},
    {"61 log", 61, logarithmic, {"", 8, 40, 8, 11}, 700},
    {"1001 clustered", 1001, clustered, {"", 10, 30, 3, 17}, 900},
    {"1001 ringdown", 1001, linear, {"", 180, 200, 2, 40}, 150},
    {"20011 from 5 Hz", 20011, logarithmic, {"", 2.4, 3.2, 1.4, 5}, 1500},
    {"3001 mixed masses", 3001, linear, {"", 2.5, 250, 6, 15}, 2048},
    {"3e6 bins", 3000000, linear, {"", 2.4, 3.2, 1.4, 9}, 1300}};

static double *grid_of(const input *in) {
    double *f_hz = must_allocate(in->n, sizeof *f_hz), low = in->sources.f_min_hz;
    (in->spacing == logarithmic ? log_grid : linear_grid)(f_hz, in->n, low, in->f_max_hz);
    for (size_t i = 0; i < in->n && in->spacing == clustered; i++)
        f_hz[i] += 0.99 * 20 * sin((f_hz[i] - low) / 20);
    return f_hz;
}

/* Over the same sources as ours; on the longest grid, one call is enough. */
static double time_lal(our_call *call) {
    size_t calls = call->n > 1000000 ? 1 : call->n > 10000 ? 8 : 64;
    double start = now();
    for (size_t i = 0; i < calls; i++)
        call_lal(call, i);
    return (now() - start) / (double)calls;
}

static void cell(our_call call, double peer) {
    printf(" %6.0f", peer * (double)(call.batch ? call.batch : 1) / time_call(call_ours, &call));
}

static void cells(our_call call, prt_config config, double peer) {
    size_t rows = call.n > 1000000 ? 2 : batch;
    config.max_frequencies = call.n;
    config.max_batch = config.buffer_rows = rows;
    call.ctx = must_create(config);
    const prt_output both = call.output = ordinary_output(rows * call.n);
    cell(call, peer);
    call.f_hz = NULL;
    cell(call, peer);
    if (config.backend == PRT_BACKEND_CPU) {
        const prt_output options[] = {
            {.h_plus = both.h_plus},
            {.h_plus = both.h_plus, .h_cross = both.h_cross, .precision = PRT_SINGLE},
            {.h_plus = both.h_plus, .detector = true}};
        for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
            call.output = options[i];
            cell(call, peer);
        }
        call.output = both;
    } else {
        call.output = buffer_output(call.ctx, 0);
        cell(call, peer);
    }
    call.batch = rows;
    cell(call, peer);
    prt_destroy(call.ctx);
    free(both.h_plus);
}

static void row(prt_model model, const input *in) {
    generator g = {model};
    prt_source sources[n_sources];
    for (size_t i = 0; i < n_sources; i++)
        sources[i] = random_source(&g, model, &in->sources);
    double *f_hz = grid_of(in);
    our_call call = {NULL, model, sources, n_sources, 0, f_hz, in->n, {0}};
    double peer = time_lal(&call);
    printf("%-23s %-18s %9.0f ", prt_model_name(model), in->name, 1e6 * peer);
    prt_config config = prt_config_default();
    config.backend = PRT_BACKEND_CPU;
    cells(call, config, peer);
    if (!why_unavailable("cuda"))
        cells(call, prt_config_default(), peer);
    printf("\n");
    free(f_hz);
}

static void create_and_destroy(void *config, size_t index) {
    (void)index;
    prt_destroy(must_create(*(prt_config *)config));
}

int main(void) {
    require_one_thread();
    printf(
        "\nModel, input, LALSimulation (us); speed-up on one core: new grid, same grid, plus only, "
        "single precision, detector, batch;\n"
        "and with a GPU and the automatic back end: new grid, same grid, pinned, pinned batch\n");
    for (prt_model model = 0; model < PRT_MODEL_COUNT; model++)
        for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
            row(model, &inputs[i]);
    prt_config config = prt_config_default();
    prt_context *first = must_create(config); /* starts CUDA, if there is any */
    printf("Creating a default context: %.2f ms", 1e3 * time_call(create_and_destroy, &config));
    config.backend = PRT_BACKEND_CPU;
    printf("; for the CPU alone: %.2f ms\n", 1e3 * time_call(create_and_destroy, &config));
    prt_destroy(first);
    return EXIT_SUCCESS;
}
