/* After init the filter allocates nothing, whatever its length and whatever else uses FFTW. */
#include "scene.h"
#include "unused.h"

#include <fftw3.h>
#include <pthread.h>

enum { count = 5 };
static const prt_peak_rule rule = {.threshold = 2, .window = 8192};

TEST(no_call_allocates) {
    REQUIRE_COUNTERS();
    prt_config config = suite_config();
    config.n_threads = 2;
    prt_filter_limits limits = limits_for(16384);
    limits.gpu_group = 2; /* so that every line is used */
    scene s = open_scene(limits, config);
    prt_filter_output out = full_output(&s, count);
    prt_source *bank = draw_templates(PRT_IMRPHENOMD, count);
    bank[count - 1].mass1_msun = -1;
    int unexpected = 0;
    holdings before = holdings_now();
    FOR_EACH_MODEL(model) {
        unexpected += prt_filter_set_data(s.ctx, s.data, s.psd) != PRT_OK;
        unexpected += prt_filter(s.ctx, model, bank, count, &rule, &out) != PRT_SOME_FAILED;
        unexpected += prt_filter_keep(s.ctx, model, bank, count, 0, NULL) != PRT_SOME_FAILED;
        unexpected += prt_filter_kept(s.ctx, 0, count, &rule, &out) != PRT_SOME_FAILED;
        unexpected += prt_filter_kept(s.ctx, 0, 9, &rule, &out) != PRT_ERROR_LIMIT;
    }
    assert_nothing_taken(before);
    assert_int_equal(unexpected, 0);
}

/* The FFT libraries choose another plan for each length. */
TEST(no_length_allocates) {
    REQUIRE_COUNTERS();
    size_t longest = getenv("PHENOMRT_SLOW_TESTS") ? PRT_FILTER_MAX_SAMPLES : 1 << 20;
    for (size_t n = PRT_FILTER_MIN_SAMPLES; n <= longest; n *= 2) {
        prt_filter_limits limits = limits_for(n);
        limits.max_kept = 0;
        scene s = open_scene(limits, suite_config());
        const prt_source *bank = draw_templates(PRT_IMRPHENOMD, 1);
        prt_filter_output out = {0};
        holdings before = holdings_now();
        prt_status status = prt_filter(s.ctx, PRT_IMRPHENOMD, bank, 1, &(prt_peak_rule){0}, &out);
        assert_nothing_taken(before);
        assert_ok(s.ctx, status);
        assert_int_equal(out.n_peaks, 1);
    }
}

static prt_filter_output filter_first(const scene *s) {
    prt_filter_output out = full_output(s, 1);
    assert_ok(s->ctx, prt_filter(s->ctx, PRT_IMRPHENOMD, draw_templates(PRT_IMRPHENOMD, 1), 1,
                                 &rule, &out));
    return out;
}

TEST(the_programs_own_wisdom_changes_no_bit) {
    enum { n = 16384, row = n / 64 };
    scene early = plain_scene(n);
    fftwf_complex *rows = fftwf_alloc_complex(2 * (size_t)row);
    fftwf_destroy_plan(fftwf_plan_dft_1d(row, rows, rows + row, FFTW_BACKWARD, FFTW_MEASURE));
    fftwf_free(rows);
    scene late = plain_scene(n);
    prt_filter_output a = filter_first(&early), b = filter_first(&late);
    assert_same_results(&early, &a, 0, &b, 0);
}

static void *create_and_destroy(void *failures) {
    for (size_t i = 0; i < 4; i++) {
        prt_filter_limits limits = limits_for((size_t)2048 << i);
        prt_config config = suite_config();
        prt_context *ctx = NULL;
        config.filter = &limits;
        *(int *)failures += prt_create(&config, &ctx) != PRT_OK;
        prt_destroy(ctx);
    }
    return NULL;
}

TEST(threads_can_create_contexts_at_once) {
    pthread_t threads[4];
    int failures[4] = {0};
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, create_and_destroy, &failures[i]), 0);
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(failures[i], 0);
    }
}
