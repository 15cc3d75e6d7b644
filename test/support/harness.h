/* What the cmocka suites share. A suite's one argument names the back end that it runs on. */
#ifndef PRT_TEST_HARNESS_H
#define PRT_TEST_HARNESS_H

#include "arbitrary.h"
#include "backends.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH_MODEL(model) for (prt_model model = 0; (model) < PRT_MODEL_COUNT; (model)++)

/* Defines a test, and adds it to the suite. */
#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    __attribute__((constructor)) static void name##_register(void) { register_test(#name, name); } \
    static void name##_body(void)
void register_test(const char *name, CMUnitTestFunction function);

/* The suite's back end, with room for 8192 frequencies and 64 sources. */
prt_config suite_config(void);
bool suite_is_cuda(void);

/* These last until the end of the test. Memory is zeroed. */
prt_context *open_context(prt_config config);
prt_context *context_on(const double *f_hz, size_t n); /* with suite_config() */
void *scratch(size_t count, size_t size);

/* Rows of h+ followed by rows of hx, filled with NaN to show what was not written. */
prt_output poisoned_output(size_t rows, size_t n);

/* h+ followed by hx on the context's grid. The call must succeed. */
double complex *strain_of_source(prt_context *ctx, prt_model model, const prt_source *source);

void check_status(const prt_context *ctx, prt_status found, prt_status expected, const char *file,
                  int line);
void check_at_most(double value, double bound, const char *what, const char *file, int line);
void check_mentions(const char *text, const char *part, const char *file, int line);
#define assert_status(ctx, call, expected) check_status(ctx, call, expected, __FILE__, __LINE__)
#define assert_ok(ctx, call) assert_status(ctx, call, PRT_OK)
#define assert_at_most(value, bound) check_at_most(value, bound, #value, __FILE__, __LINE__)
#define assert_mentions(text, part) check_mentions(text, part, __FILE__, __LINE__)
#define assert_refused(ctx, call, status, part)                                                    \
    do {                                                                                           \
        assert_status(ctx, call, status);                                                          \
        assert_mentions(prt_last_error(ctx), part);                                                \
    } while (0)

/* Makes thousands of arbitrary calls, of which a good share must succeed and a good share fail. */
void assert_keeps_contract(prt_config config, outcome (*try_call)(prt_context *, chance *));

bool all_zero(const double complex *strain, size_t n);
bool all_finite(const double complex *strain, size_t n);

/* Skips the test, saying why. */
#define SKIP(reason)                                                                               \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skip();                                                                                    \
    } while (0)

#endif
