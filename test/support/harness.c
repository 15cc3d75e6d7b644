#include "harness.h"

#include <stdio.h>

enum { most_tests = 64, exit_skipped = 77 };
static struct CMUnitTest tests[most_tests];
static size_t n_tests;
static const char *backend;

typedef struct leftover {
    struct leftover *next;
    prt_context *ctx;
    void *memory;
} leftover;
static leftover *leftovers;

static void remember(prt_context *ctx, void *memory) {
    leftover *item = must_allocate(1, sizeof *item);
    *item = (leftover){leftovers, ctx, memory};
    leftovers = item;
}

/* Newest first, so that registered memory outlives its context. */
static int clean_up(void **state) {
    (void)state;
    while (leftovers) {
        leftover *item = leftovers;
        leftovers = item->next;
        prt_destroy(item->ctx);
        free(item->memory);
        free(item);
    }
    return 0;
}

void register_test(const char *name, CMUnitTestFunction function) {
    if (n_tests == most_tests)
        abort();
    tests[n_tests++] =
        (struct CMUnitTest){.name = name, .test_func = function, .teardown_func = clean_up};
}

prt_config suite_config(void) {
    prt_config config = config_for(backend);
    config.max_frequencies = 8192;
    config.max_batch = 64;
    return config;
}

bool suite_is_cuda(void) { return suite_config().backend == PRT_BACKEND_CUDA; }

prt_context *open_context(prt_config config) {
    prt_context *ctx = must_create(config);
    remember(ctx, NULL);
    return ctx;
}

prt_context *context_on(const double *f_hz, size_t n) {
    prt_context *ctx = open_context(suite_config());
    assert_ok(ctx, prt_set_frequencies(ctx, f_hz, n));
    return ctx;
}

void *scratch(size_t count, size_t size) {
    void *memory = must_allocate(count, size);
    remember(NULL, memory);
    return memory;
}

prt_output poisoned_output(size_t rows, size_t n) {
    double complex *memory = scratch(2 * rows * n, sizeof *memory);
    memset(memory, 0xff, 2 * rows * n * sizeof *memory);
    return (prt_output){.h_plus = memory, .h_cross = memory + rows * n};
}

double complex *strain_of_source(prt_context *ctx, prt_model model, const prt_source *source) {
    prt_info info;
    assert_ok(ctx, prt_get_info(ctx, &info));
    prt_output output = poisoned_output(1, info.n_frequencies);
    assert_ok(ctx, prt_waveform(ctx, model, source, output.h_plus, output.h_cross));
    return output.h_plus;
}

void check_status(const prt_context *ctx, prt_status found, prt_status expected, const char *file,
                  int line) {
    if (found == expected)
        return;
    print_error("\"%s\" instead of \"%s\"; last error: %s\n", prt_status_string(found),
                prt_status_string(expected), prt_last_error(ctx));
    _fail(file, line);
}

void check_at_most(double value, double bound, const char *what, const char *file, int line) {
    if (value <= bound)
        return;
    print_error("%s is %.3g, over %.3g\n", what, value, bound);
    _fail(file, line);
}

void check_mentions(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not mention \"%s\"\n", text, part);
    _fail(file, line);
}

void assert_keeps_contract(prt_config config, outcome (*try_call)(prt_context *, chance *)) {
    const int calls = getenv("PHENOMRT_SERIALISED") ? 400 : 4000;
    prt_context *ctx = open_context(config);
    chance c = {.g = {6}};
    int computed = 0;
    for (int i = 0; i < calls; i++) {
        outcome result = try_call(ctx, &c);
        assert_int_not_equal(result, broke_the_contract);
        computed += result == was_computed;
    }
    assert_in_range(computed, calls / 10, calls - calls / 10);
}

bool all_zero(const double complex *strain, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (strain[i] != 0)
            return false;
    return true;
}

bool all_finite(const double complex *strain, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (!isfinite(creal(strain[i])) || !isfinite(cimag(strain[i])))
            return false;
    return true;
}

int main(int argc, char **argv) {
    backend = argc > 1 ? argv[1] : "portable";
    if (why_unavailable(backend)) {
        printf("skipping %s: %s\n", backend, why_unavailable(backend));
        return suite_is_cuda() && getenv("PHENOMRT_REQUIRE_GPU") ? EXIT_FAILURE : exit_skipped;
    }
    return _cmocka_run_group_tests(argv[0], tests, n_tests, NULL, NULL) != 0;
}
