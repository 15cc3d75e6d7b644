/* After init: no allocation, no mapping and no page fault, from the first call on. */
#include "unused.h"

#include <stdio.h>
#include <sys/mman.h>

enum { n = 5000, rows = 20 };

typedef struct {
    double f_hz[n];
    prt_source sources[PRT_MODEL_COUNT][rows];
    prt_status statuses[rows];
    double complex strain[2][rows * n];
    int unexpected;
} workspace;

static void expect(workspace *w, prt_status found, prt_status expected) {
    w->unexpected += found != expected;
}

static void store_everywhere(prt_context *ctx, workspace *w, prt_model model) {
    const prt_source *sources = w->sources[model];
    prt_output outputs[] = {{.h_plus = w->strain[0], .h_cross = w->strain[1]},
                            {.h_plus = w->strain[0], .precision = PRT_SINGLE, .scale = 1e21},
                            {.h_plus = w->strain[0], .detector = true},
                            {0}};
    expect(w, prt_host_buffer(ctx, 0, &outputs[3].h_plus, &outputs[3].h_cross), PRT_OK);
    for (size_t i = 0; i < COUNT(outputs); i++) {
        prt_ticket tickets[2];
        expect(w, prt_waveform_into(ctx, model, &sources[0], &outputs[i]), PRT_OK);
        expect(w, prt_waveform_into(ctx, model, &sources[rows - 1], &outputs[i]),
               PRT_ERROR_PARAMETER);
        expect(w, prt_waveform_batch(ctx, model, sources, rows, &outputs[i], w->statuses),
               PRT_SOME_FAILED);
        expect(w, prt_submit(ctx, model, &sources[1], &outputs[i], &tickets[0]), PRT_OK);
        expect(w, prt_wait(ctx, tickets[0]), PRT_OK);
        expect(w, prt_submit_batch(ctx, model, sources, rows - 1, &outputs[i], NULL, &tickets[1]),
               PRT_OK);
        expect(w, prt_wait(ctx, tickets[1]), PRT_OK);
    }
}

static void ask_everything(workspace *w, prt_model model) {
    prt_source source = w->sources[model][0];
    prt_phenomp_source own;
    prt_message why;
    double value = 0;
    size_t length = 0;
    unsigned caveats = 0;
    expect(w, prt_end_frequency(model, &source, &value, &why), PRT_OK);
    expect(w, prt_duration_bound(&source, 20, &value, &why), PRT_OK);
    expect(w, prt_uniform_length(model, &source, &(prt_uniform_grid){0.25, 20, 0}, &length, &why),
           PRT_OK);
    expect(w, prt_caveats(model, &source, &caveats, &why), PRT_OK);
    expect(w, prt_phenomp_from_source(model, &source, &own, &value, &why),
           model_precesses(model) ? PRT_OK : PRT_ERROR_ARGUMENT);
    expect(w, prt_set_spins(&source, &(prt_spin_angles){1, 2, 3, 1, 2, 0.3, 0.4}, &why), PRT_OK);
    expect(w, prt_model_from_name("none", &model, &why), PRT_ERROR_ARGUMENT);
}

static void call_everything(prt_context *ctx, workspace *w) {
    FOR_EACH_MODEL(model) {
        expect(w, prt_set_frequencies(ctx, w->f_hz, n - model), PRT_OK);
        store_everywhere(ctx, w, model);
        expect(w, prt_set_uniform_grid(ctx, &(prt_uniform_grid){0.25, 20, 0}, n), PRT_OK);
        store_everywhere(ctx, w, model);
        ask_everything(w, model);
    }
    const prt_phenomp_source own = {
        .mass1_msun = 30, .mass2_msun = 20, .chip = 0.5, .distance_mpc = 1, .f_ref_hz = 20};
    expect(w,
           prt_phenomp_waveform(ctx, PRT_IMRPHENOMPV2, &own, &(prt_output){.h_plus = w->strain[0]}),
           PRT_OK);
    expect(w, prt_set_frequencies(ctx, (double[]){30, 20}, 2), PRT_ERROR_FREQUENCY);
    expect(w, prt_set_frequencies(ctx, w->f_hz, 1 << 20), PRT_ERROR_LIMIT);
    expect(w, prt_wait(ctx, 12345), PRT_ERROR_ARGUMENT);
    expect(w, prt_synchronize(ctx), PRT_OK);
}

static void assert_nothing_taken_after_init(prt_config config) {
    workspace *w = scratch(1, sizeof *w);
    generator g = {1};
    linear_grid(w->f_hz, n, 20, 2000);
    FOR_EACH_MODEL(model) {
        for (size_t i = 0; i < rows; i++)
            w->sources[model][i] = ordinary_source(&g, model);
        w->sources[model][rows - 1].mass2_msun = 1e30;
    }
    config.buffer_rows = rows;
    prt_context *ctx = open_context(config);
    holdings before = holdings_now();
    call_everything(ctx, w);
    assert_nothing_taken(before);
    assert_int_equal(w->unexpected, 0);
}

/* This one is first, and uses no mathematics of its own, which would fault in the C library's. */
TEST(nothing_faults_in_a_fresh_process) {
    REQUIRE_COUNTERS();
    prt_source source = {.mass1_msun = 30, .mass2_msun = 20, .distance_mpc = 1, .f_ref_hz = 20};
    const prt_spin_angles angles = {1.1, 2.2, 0.7, 2.9, 5.5, 0.3, 0.4};
    prt_phenomp_source own;
    double zeta = 0;
    open_context(suite_config());
    holdings before = holdings_now();
    prt_status set = prt_set_spins(&source, &angles, NULL);
    prt_status converted = prt_phenomp_from_source(PRT_IMRPHENOMPV2, &source, &own, &zeta, NULL);
    assert_nothing_taken(before);
    assert_true(set == PRT_OK && converted == PRT_OK);
}

TEST(nothing_is_allocated_after_init) {
    REQUIRE_COUNTERS();
    assert_nothing_taken_after_init(suite_config());
}

TEST(nor_with_threads_streams_and_the_automatic_back_end) {
    REQUIRE_COUNTERS();
    prt_config config = suite_config();
    config.n_threads = 3;
    config.n_streams = 4;
    config.wait = PRT_WAIT_BLOCK;
    config.backend = suite_is_cuda() ? PRT_BACKEND_AUTO : PRT_BACKEND_CPU;
    assert_nothing_taken_after_init(config);
}

TEST(the_counters_catch_a_planted_allocation) {
    REQUIRE_COUNTERS();
    usage before = usage_now();
    FILE *file = fopen("/dev/null", "r"); /* allocates inside the C library */
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)page = 1;
    usage used = usage_since(before);
    assert_int_equal(fclose(file), 0);
    munmap(page, 4096);
    assert_true(used.heap_calls > 0 && used.mapping_calls > 0 && used.page_faults > 0);
}
