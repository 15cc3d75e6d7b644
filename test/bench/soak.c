/* What a long or large run costs: memory over many calls, a tenth of them invalid; the deepest
 * stack; and time and memory on a very long grid. Usage: bench_soak [CALLS [gpu]] */
#include "arbitrary.h"
#include "timing.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double resident_megabytes(void) {
    char line[128] = "", *second = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || fclose(file) != 0)
        exit(EXIT_FAILURE);
    (void)strtol(line, &second, 10);
    return 4096e-6 * strtod(second, NULL);
}

typedef struct {
    prt_context *ctx;
    size_t calls, refused;
    chance chance;
} run;

/* These calls load their own data. */
static bool analyse(prt_context *ctx, chance *c, bool filter) {
    outcome result = (filter ? try_arbitrary_filter : try_arbitrary_likelihood)(ctx, c);
    if (result == broke_the_contract)
        exit(EXIT_FAILURE);
    return result == was_computed;
}

/* Every model, singly and in batches. One call in a hundred is a likelihood and one the filter's,
 * and then the grid is new. */
static void *make_calls(void *argument) {
    enum { n = 64, batch = 9 };
    static double complex strain[2][batch * n];
    static prt_source sources[PRT_MODEL_COUNT][batch];
    static double f_hz[n];
    run *r = argument;
    generator g = {1};
    for (size_t i = 0; i < (size_t)PRT_MODEL_COUNT * batch; i++)
        sources[i / batch][i % batch] = ordinary_source(&g, (prt_model)(i / batch));
    for (size_t i = 0; i < r->calls; i++) {
        prt_model model = (prt_model)(i % PRT_MODEL_COUNT);
        prt_source *s = sources[model];
        s->distance_mpc = i % 10 == 9 ? -1 : uniform(&g, 10, 1000);
        if (i % 100 < 2) {
            r->refused += !analyse(r->ctx, &r->chance, i % 2);
            log_grid(f_hz, n, 20, uniform(&g, 500, 2000));
            must_succeed(r->ctx, prt_set_frequencies(r->ctx, f_hz, n));
            continue;
        }
        prt_output output = {.h_plus = strain[0], .h_cross = strain[1]};
        r->refused += PRT_OK
                      != (i % 101 ? prt_waveform_into(r->ctx, model, s, &output)
                                  : prt_waveform_batch(r->ctx, model, s, batch, &output, NULL));
    }
    return NULL;
}

/* How much of a marked stack a thread has written to. */
static size_t stack_used(run r) {
    enum { bytes = 1 << 20, mark = 0x5a };
    char *stack = memset(must_allocate(bytes, 1), mark, bytes);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, bytes);
    if (pthread_create(&thread, &attributes, make_calls, &r) != 0
        || pthread_join(thread, NULL) != 0)
        exit(EXIT_FAILURE);
    size_t untouched = 0;
    while (stack[untouched] == mark)
        untouched++;
    free(stack);
    return bytes - untouched;
}

static void long_grid(prt_config config, size_t n) {
    config.max_frequencies = n;
    double *f_hz = grid_for(&neutron_stars, n), start = now();
    prt_source *sources = sources_for(&neutron_stars, 8);
    our_call call = {must_create(config), neutron_stars.model, sources, 8, 0, NULL, n, {0}};
    double init = now() - start;
    prt_info info;
    prt_get_info(call.ctx, &info);
    call.output = buffer_output(call.ctx, 0);
    must_succeed(call.ctx, prt_set_frequencies(call.ctx, f_hz, n));
    printf("  %.0e bins: init %.0f ms, %.2f ns a bin, arena %.0f + %.0f bytes a bin\n", (double)n,
           1e3 * init, 1e9 * time_call(call_ours, &call) / (double)n,
           (double)info.arena.host / (double)n, (double)info.arena.device / (double)n);
    prt_destroy(call.ctx);
    free(sources);
    free(f_hz);
}

static void soak(prt_config config, size_t calls) {
    prt_likelihood_limits likelihood = arbitrary_likelihood_limits();
    prt_filter_limits filter = arbitrary_filter_limits();
    prt_config with_analyses = config;
    with_analyses.max_batch = 16;
    with_analyses.likelihood = &likelihood;
    with_analyses.filter = &filter;
    run r = {.ctx = must_create(with_analyses), .calls = calls / 10};
    printf("\n%s, %zu calls. Host and device MB after each tenth:\n ",
           config.backend == PRT_BACKEND_CUDA ? "GPU" : "CPU", calls);
    for (int part = 0; part < 10; part++) {
        make_calls(&r);
        printf(" %.2f/%.0f", resident_megabytes(), 1e-6 * (double)device_bytes_in_use(config));
    }
    printf("\n  %zu refused; %zu bytes of stack, with the thread's own\n", r.refused,
           stack_used((run){.ctx = r.ctx, .calls = 100000}));
    long_grid(config, 1000000);
    long_grid(config, 10000000);
    prt_destroy(r.ctx);
}

int main(int argc, char **argv) {
    size_t calls = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000000;
    prt_config config = prt_config_default();
    config.backend = PRT_BACKEND_CPU;
    if (argc < 3)
        soak(config, calls);
    if (!why_unavailable("cuda"))
        soak(config_for("cuda"), calls);
    return EXIT_SUCCESS;
}
