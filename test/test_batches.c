/* Batches, threads and streams: the same bits however the work is arranged. */
#include "harness.h"

static prt_source *random_sources(prt_model model, size_t count) {
    generator g = {count};
    prt_source *sources = scratch(count, sizeof *sources);
    for (size_t i = 0; i < count; i++)
        sources[i] = ordinary_source(&g, model);
    return sources;
}

static prt_context *context_for(prt_config config, size_t n, size_t count) {
    double *f_hz = scratch(n, sizeof *f_hz);
    log_grid(f_hz, n, 15, 2500);
    config.max_frequencies = n;
    config.max_batch = count;
    prt_context *ctx = open_context(config);
    assert_ok(ctx, prt_set_frequencies(ctx, f_hz, n));
    return ctx;
}

static void assert_same_rows(const prt_output *a, size_t row_a, const prt_output *b, size_t row_b,
                             size_t n) {
    size_t bytes = n * sizeof(double complex);
    assert_true(memcmp((char *)a->h_plus + row_a * bytes, (char *)b->h_plus + row_b * bytes, bytes)
                == 0);
    assert_true(
        memcmp((char *)a->h_cross + row_a * bytes, (char *)b->h_cross + row_b * bytes, bytes) == 0);
}

TEST(a_row_does_not_depend_on_its_neighbours_good_or_bad) {
    enum { n = 61, count = 43 };
    prt_context *ctx = context_for(suite_config(), n, count);
    FOR_EACH_MODEL(model) {
        prt_source *sources = random_sources(model, count);
        sources[5].mass1_msun = NAN;
        sources[16].spin2[2] = 3;
        sources[count - 1].distance_mpc = 0;
        prt_status statuses[count];
        prt_output all = poisoned_output(count, n), one = poisoned_output(1, n);
        assert_status(ctx, prt_waveform_batch(ctx, model, sources, count, &all, statuses),
                      PRT_SOME_FAILED);
        assert_mentions(prt_last_error(ctx), "source 5: mass1_msun is nan");
        for (size_t i = 0; i < count; i++) {
            bool bad = i == 5 || i == 16 || i == count - 1;
            assert_int_equal(statuses[i], bad ? PRT_ERROR_PARAMETER : PRT_OK);
            assert_status(ctx, prt_waveform_batch(ctx, model, &sources[i], 1, &one, NULL),
                          bad ? PRT_SOME_FAILED : PRT_OK);
            assert_same_rows(&all, i, &one, 0, n);
            assert_true(all_zero(one.h_plus, 2 * n) == bad);
            if (!bad) /* the GPU takes a single source's coefficients from the CPU */
                assert_at_most(
                    relative_error(strain_of_source(ctx, model, &sources[i]), one.h_plus, 2 * n),
                    suite_is_cuda() ? 1e-10 : 0);
        }
    }
}

/* Every arrangement of threads, streams and destination against the plainest. */
static void check_arrangements(size_t n, size_t count) {
    const prt_model model = PRT_IMRPHENOMPV2;
    const prt_source *sources = random_sources(model, count);
    prt_config config = suite_config();
    config.n_streams = 0;
    prt_context *plain = context_for(config, n, count);
    prt_output batch = poisoned_output(count, n), single = poisoned_output(1, n),
               found = poisoned_output(count, n);
    assert_ok(plain, prt_waveform_batch(plain, model, sources, count, &batch, NULL));
    assert_ok(plain, prt_waveform_into(plain, model, sources, &single));
    assert_true(all_finite(batch.h_plus, 2 * count * n));

    const prt_region region = {found.h_plus, 2 * count * n * sizeof(double complex)};
    for (int k = 0; k < 3; k++) {
        config.n_threads = (int[]){2, 3, 7}[k];
        config.n_streams = (int[]){1, 8, 2}[k];
        config.wait = (prt_wait_mode[]){PRT_WAIT_AUTO, PRT_WAIT_BLOCK, PRT_WAIT_BLOCK}[k];
        config.registered = &region;
        config.n_registered = k == 2;
        prt_context *ctx = context_for(config, n, count);
        memset(region.start, 0xff, region.bytes);
        assert_ok(ctx, prt_waveform_into(ctx, model, sources, &found));
        assert_same_rows(&single, 0, &found, 0, n);
        assert_ok(ctx, prt_waveform_batch(ctx, model, sources, count, &found, NULL));
        assert_same_rows(&batch, 0, &found, 0, count * n);
    }
}

/* A GPU deals such rows out by their offset within a cache line. */
TEST(many_long_rows_of_odd_length_each_get_their_own_source) {
    enum { n = 515, stride = n + 2, count = 141 };
    const prt_source *sources = random_sources(PRT_IMRPHENOMPV2, count);
    const prt_region all = {poisoned_output(count + 1, stride).h_plus,
                            2 * sizeof(double complex) * (count + 1) * stride};
    prt_config config = suite_config();
    config.registered = &all;
    config.n_registered = 1;
    prt_context *ctx = context_for(config, n, count);
    for (int single = 0; single < 2; single++) {
        const size_t element = single ? sizeof(float complex) : sizeof(double complex);
        char *plus = (char *)memset(all.start, 0xff, all.bytes) + 3 * element;
        prt_output rows = {.h_plus = plus,
                           .h_cross = plus + all.bytes / 2,
                           .stride = stride,
                           .precision = single ? PRT_SINGLE : PRT_DOUBLE},
                   one = poisoned_output(1, stride);
        one.precision = rows.precision;
        assert_ok(ctx, prt_waveform_batch(ctx, PRT_IMRPHENOMPV2, sources, count, &rows, NULL));
        for (size_t i = 0, bytes = stride * element; i < count; i++) {
            assert_ok(ctx, prt_waveform_batch(ctx, PRT_IMRPHENOMPV2, &sources[i], 1, &one, NULL));
            assert_true(memcmp(plus + i * bytes, one.h_plus, bytes) == 0);
            assert_true(memcmp((char *)rows.h_cross + i * bytes, one.h_cross, bytes) == 0);
        }
        assert_true(plus[-1] == (char)0xff);
    }
}

TEST(the_bits_are_the_same_for_any_threads_and_streams) { check_arrangements(3001, 37); }

TEST(and_for_many_short_rows) { check_arrangements(7, suite_is_cuda() ? 70001 : 3001); }

/* Large enough for the CPU to bypass its cache, and for the GPU to go round its staging area. */
TEST(and_for_a_few_long_rows) { check_arrangements(300007, 2); }

TEST(an_empty_batch_succeeds_and_one_too_many_names_the_limit) {
    prt_context *ctx = context_for(suite_config(), 10, 4);
    prt_output output = poisoned_output(5, 10), buffer = {0};
    prt_source *sources = random_sources(PRT_TAYLORF2, 5);
    assert_ok(ctx, prt_waveform_batch(ctx, PRT_TAYLORF2, NULL, 0, &output, NULL));
    assert_status(ctx, prt_waveform_batch(ctx, PRT_TAYLORF2, sources, 5, &output, NULL),
                  PRT_ERROR_LIMIT);
    assert_mentions(prt_last_error(ctx), "max_batch");
    assert_ok(ctx, prt_host_buffer(ctx, 0, &buffer.h_plus, &buffer.h_cross));
    assert_status(ctx, prt_waveform_batch(ctx, PRT_TAYLORF2, sources, 4, &buffer, NULL),
                  PRT_ERROR_LIMIT);
    assert_mentions(prt_last_error(ctx), "buffer_rows");
}

TEST(submitted_jobs_give_the_same_bits_and_a_full_queue_is_a_status) {
    enum { n = 5000, count = 4, streams = 3 };
    const prt_model model = PRT_IMRPHENOMPV2_NRTIDALV2;
    prt_config config = suite_config();
    config.n_streams = streams;
    config.buffer_rows = count;
    config.wait = PRT_WAIT_SPIN;
    prt_context *ctx = context_for(config, n, count);
    prt_source *sources = random_sources(model, count), passed[count];
    sources[2].lambda1 = -5;
    prt_output buffers[streams] = {{0}}, batch = poisoned_output(count, n),
               single = poisoned_output(1, n);
    for (int i = 0; i < streams; i++)
        assert_ok(ctx, prt_host_buffer(ctx, i, &buffers[i].h_plus, &buffers[i].h_cross));

    prt_ticket tickets[streams + 1];
    prt_status statuses[count], status = PRT_BUSY;
    memcpy(passed, sources, sizeof passed);
    assert_ok(ctx, prt_submit(ctx, model, &passed[0], &buffers[0], &tickets[0]));
    assert_ok(ctx, prt_submit_batch(ctx, model, passed, count, &buffers[1], statuses, &tickets[1]));
    assert_ok(ctx, prt_submit(ctx, model, &passed[2], &buffers[2], &tickets[2]));
    assert_status(ctx, prt_submit(ctx, model, passed, &single, &tickets[0]), PRT_BUSY);
    memset(passed, 0, sizeof passed);

    /* Other calls work meanwhile, and a new grid waits for the jobs on the old one. */
    assert_ok(ctx, prt_waveform_into(ctx, model, sources, &single));
    assert_status(ctx, prt_waveform_batch(ctx, model, sources, count, &batch, NULL),
                  PRT_SOME_FAILED);
    assert_ok(ctx, prt_set_frequencies(ctx, (double[]){1, 2, 3}, 3));

    assert_status(ctx, prt_wait(ctx, tickets[2]), PRT_ERROR_PARAMETER);
    assert_mentions(prt_last_error(ctx), "lambda1");
    assert_status(ctx, prt_wait(ctx, tickets[1]), PRT_SOME_FAILED);
    assert_mentions(prt_last_error(ctx), "source 2: lambda1 is -5");
    assert_memory_equal(statuses, ((prt_status[]){PRT_OK, PRT_OK, PRT_ERROR_PARAMETER, PRT_OK}),
                        sizeof statuses);
    while (status == PRT_BUSY)
        status = prt_poll(ctx, tickets[0]);
    assert_ok(ctx, status);
    assert_same_rows(&single, 0, &buffers[0], 0, n);
    assert_same_rows(&batch, 0, &buffers[1], 0, (size_t)count * n);

    assert_status(ctx, prt_poll(ctx, tickets[0]), PRT_ERROR_ARGUMENT);
    assert_ok(ctx, prt_submit(ctx, model, sources, &single, &tickets[3]));
    assert_ok(ctx, prt_wait(ctx, tickets[3]));
}
