/* The arena, the configuration, and forks. */
#include "harness.h"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const double f_hz[] = {20, 50, 100};

static prt_arena_bytes size_of(prt_config config) {
    prt_arena_bytes size;
    assert_ok(NULL, prt_arena_size(&config, &size));
    return size;
}

TEST(the_arena_is_within_its_memory_target) {
    for (int k = 0; k < 24; k++) {
        prt_config config = suite_config();
        config.max_batch = 1;
        config.backend = k % 2 ? config.backend : PRT_BACKEND_AUTO;
        config.max_frequencies = (size_t[]){1, 1000, 100000, 10000000}[k / 2 % 4];
        config.n_streams = (int[]){0, 1, 8}[k / 8];
        size_t further = config.n_streams > 1 ? (size_t)config.n_streams - 1 : 0;
        size_t target = (96 + 32 * further) * config.max_frequencies + 1000000;
        assert_in_range(size_of(config).host, 1, target);
        assert_in_range(size_of(config).device, 0, target);
    }
}

TEST(a_context_works_in_the_callers_memory_and_stays_inside_it) {
    const size_t page = PRT_ARENA_ALIGNMENT;
    prt_config config = suite_config();
    config.n_threads = 2;
    size_t bytes = size_of(config).host;
    char *memory = scratch(bytes + 3 * page, 1),
         *start = memory + 2 * page - (uintptr_t)memory % page;
    memset(memory, 0x5a, bytes + 3 * page);

    prt_message why;
    prt_context *ctx = NULL;
    const prt_region none = {0};
    config.why = &why;
    assert_status(NULL, prt_init(&config, (prt_region){start, bytes - 1}, none, &ctx),
                  PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "needs");
    assert_status(NULL, prt_init(&config, (prt_region){start + 64, bytes}, none, &ctx),
                  PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "aligned");
    assert_status(NULL, prt_init(&config, (prt_region){NULL, bytes}, none, &ctx),
                  PRT_ERROR_ARGUMENT);
    assert_null(ctx);

    prt_source source = default_source(PRT_IMRPHENOMPV2);
    const double complex *expected =
        strain_of_source(context_on(f_hz, 3), PRT_IMRPHENOMPV2, &source);
    for (int use = 0; use < 2; use++) {
        prt_info info;
        config.n_threads = 1 + use; /* valgrind forbids reusing what has been a thread's stack */
        assert_ok(NULL, prt_init(&config, (prt_region){start, bytes}, none, &ctx));
        assert_ok(ctx, prt_set_frequencies(ctx, f_hz, 3));
        assert_memory_equal(strain_of_source(ctx, PRT_IMRPHENOMPV2, &source), expected,
                            6 * sizeof *expected);
        assert_ok(ctx, prt_get_info(ctx, &info));
        assert_int_equal(info.arena.host, size_of(config).host);
        assert_int_equal(info.last_backend, config.backend);
        assert_true(info.has_gpu == suite_is_cuda()
                    && (config.isa == PRT_ISA_AUTO || info.isa == config.isa));
        prt_destroy(ctx);
    }
    for (size_t i = 0; i < page; i++)
        assert_true(start[bytes + i] == 0x5a && (start - page)[i] == 0x5a);
}

static void assert_config_refused(prt_config config, prt_status expected, const char *part) {
    prt_message why = {""};
    prt_context *ctx = (prt_context *)&why;
    config.why = &why;
    assert_status(NULL, prt_create(&config, &ctx), expected);
    assert_mentions(why.text, part);
    assert_null(ctx);
}

#define ASSERT_REFUSES(field, value)                                                               \
    do {                                                                                           \
        prt_config changed = suite_config();                                                       \
        changed.field = value;                                                                     \
        assert_config_refused(changed, PRT_ERROR_ARGUMENT, #field);                                \
    } while (0)

TEST(a_bad_configuration_is_refused_by_name) {
    ASSERT_REFUSES(max_frequencies, 0);
    ASSERT_REFUSES(max_frequencies, SIZE_MAX);
    ASSERT_REFUSES(max_batch, 0);
    ASSERT_REFUSES(max_batch, SIZE_MAX / 2);
    ASSERT_REFUSES(n_streams, -1);
    ASSERT_REFUSES(n_streams, PRT_MAX_STREAMS + 1);
    ASSERT_REFUSES(n_threads, 0);
    ASSERT_REFUSES(n_threads, PRT_MAX_THREADS + 1);
    ASSERT_REFUSES(n_registered, PRT_MAX_REGISTERED + 1);
    ASSERT_REFUSES(backend, (prt_backend)9);
    ASSERT_REFUSES(isa, (prt_isa)9);
    ASSERT_REFUSES(wait, (prt_wait_mode)9);
    ASSERT_REFUSES(device, -1);
    ASSERT_REFUSES(buffer_rows, SIZE_MAX / 8192);
    assert_status(NULL, prt_create(NULL, &(prt_context *){NULL}), PRT_ERROR_ARGUMENT);
    prt_destroy(NULL);
}

TEST(an_arena_larger_than_the_machine_is_refused_at_once) {
    prt_config config = suite_config();
    config.max_frequencies = (size_t)1 << 38;
    assert_config_refused(config, PRT_ERROR_RESOURCE, "max_frequencies");
}

TEST(what_the_machine_lacks_is_a_clear_error) {
    prt_config config = suite_config();
    config.backend = PRT_BACKEND_CUDA;
    config.device = prt_gpu_count(NULL);
    assert_config_refused(config, PRT_ERROR_UNAVAILABLE, "GPU");
    for (config = config_for("portable"); prt_isa_name(config.isa); config.isa++)
        if (!prt_isa_available(config.isa))
            assert_config_refused(config, PRT_ERROR_UNAVAILABLE, prt_isa_name(config.isa));

    void *plus = NULL, *cross = NULL;
    prt_context *ctx = open_context(config_for("portable"));
    assert_status(ctx, prt_device_buffer(ctx, &plus, &cross), PRT_ERROR_UNAVAILABLE);
    assert_status(ctx, prt_host_buffer(ctx, 1, &plus, &cross), PRT_ERROR_LIMIT);

    prt_info info;
    assert_ok(NULL, prt_get_info(open_context(prt_config_default()), &info));
    assert_true(info.has_gpu == (prt_gpu_count(NULL) > 0));
}

TEST(the_automatic_back_end_follows_the_thresholds) {
    enum { n = 100 };
    prt_config config = suite_config();
    config.backend = PRT_BACKEND_AUTO;
    config.buffer_rows = 2;
    prt_context *ctx = open_context(config);
    double grid[n];
    linear_grid(grid, n, 20, 500);
    assert_ok(ctx, prt_set_frequencies(ctx, grid, n));
    prt_source sources[2] = {default_source(PRT_IMRPHENOMD), default_source(PRT_IMRPHENOMD)};
    const double complex *expected = strain_of_source(context_on(grid, n), PRT_IMRPHENOMD, sources);
    prt_output outputs[2] = {{0}, poisoned_output(2, n)};
    assert_ok(ctx, prt_host_buffer(ctx, 0, &outputs[0].h_plus, &outputs[0].h_cross));

    for (int k = 0; k < 16; k++) {
        size_t reached = (size_t)k / 4, used = (size_t)k % 4,
               work[] = {n + 1, n + 1, 2 * (n + PRT_SETUP_WORK) + 1, 2 * (n + PRT_SETUP_WORK) + 1};
        work[reached]--;
        prt_thresholds set = {work[0], work[1], work[2], work[3]}, read;
        prt_info info;
        assert_ok(ctx, prt_set_thresholds(ctx, PRT_IMRPHENOMD, &set));
        assert_ok(ctx, prt_get_thresholds(ctx, PRT_IMRPHENOMD, &read));
        assert_memory_equal(&set, &read, sizeof set);
        const prt_output *output = &outputs[used % 2];
        assert_ok(ctx, used < 2
                           ? prt_waveform_into(ctx, PRT_IMRPHENOMD, sources, output)
                           : prt_waveform_batch(ctx, PRT_IMRPHENOMD, sources, 2, output, NULL));
        assert_ok(ctx, prt_get_info(ctx, &info));
        assert_int_equal(info.last_backend,
                         info.has_gpu && used == reached ? PRT_BACKEND_CUDA : PRT_BACKEND_CPU);
        assert_at_most(relative_error(output->h_plus, expected, n), 1e-10);
    }
}

static int count_threads(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    assert_non_null(tasks);
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

TEST(one_thread_starts_none_and_more_start_at_init) {
    prt_config config = suite_config();
    config.n_threads = 2;
    open_context(config); /* CUDA and the sanitizers start threads of their own the first time */
    int before = count_threads();
    open_context(suite_config());
    assert_int_equal(count_threads(), before);
    config.n_threads = 4;
    open_context(config);
    assert_int_equal(count_threads(), before + 3);
}

TEST(the_arena_can_be_locked) {
    prt_config config = suite_config();
    config.max_frequencies = 16;
    config.lock_memory = true;
    struct rlimit limit;
    getrlimit(RLIMIT_MEMLOCK, &limit);
    if (limit.rlim_cur < size_of(config).host)
        SKIP("`ulimit -l` is below the arena's size");
    prt_source source = default_source(PRT_TAYLORF2);
    prt_context *ctx = open_context(config);
    assert_ok(ctx, prt_set_frequencies(ctx, f_hz, 3));
    assert_true(all_finite(strain_of_source(ctx, PRT_TAYLORF2, &source), 6));
}

TEST(after_a_fork_the_cpu_works_and_the_gpu_says_why_not) {
    enum { n = 8000 };
    prt_config config = suite_config();
    config.n_threads = 3;
    prt_context *ctx = open_context(config);
    prt_source source = default_source(PRT_IMRPHENOMPV2);
    assert_ok(ctx, prt_set_uniform_grid(ctx, &(prt_uniform_grid){0.0625, 20, 0}, n));
    const double complex *expected = strain_of_source(ctx, PRT_IMRPHENOMPV2, &source);
    prt_output output = poisoned_output(1, n);
    bool on_gpu = suite_is_cuda();

    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        prt_status status = prt_waveform_into(ctx, PRT_IMRPHENOMPV2, &source, &output);
        bool right = on_gpu
                         ? status == PRT_ERROR_FORKED && strstr(prt_last_error(ctx), "fork")
                         : status == PRT_OK && relative_error(output.h_plus, expected, 2 * n) == 0;
        prt_destroy(ctx);
        execlp(right ? "true" : "false", "verdict",
               NULL); /* which spares leak checkers the parent's heap */
        _exit(2);
    }
    int result = -1;
    assert_int_equal(waitpid(child, &result, 0), child);
    assert_int_equal(result, 0);
    assert_true(relative_error(strain_of_source(ctx, PRT_IMRPHENOMPV2, &source), expected, 2 * n)
                == 0);
}
