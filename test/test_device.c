/* Results that stay on the GPU: the caller's streams, graphs, kernels and memory. */
#include "allocations.h"
#include "device_kernels.h"
#include "harness.h"

#include <dlfcn.h>
#include <pthread.h>

enum { n = 301, count = 50, bins = 2 * count * n, bad_row = 7 };
#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

/* A batch with one bad source, its strain by the host call, and room on the device. */
typedef struct {
    prt_context *ctx;
    prt_model model;
    prt_source *sources, *device_sources;
    const double complex *expected;
    prt_output output;
    prt_status *statuses;
    cudaStream_t stream;
} rig;

static void *device_memory(size_t bytes) {
    void *memory = NULL;
    assert_cuda(cudaMalloc(&memory, bytes));
    assert_cuda(cudaMemset(memory, 0xff, bytes));
    assert_cuda(cudaDeviceSynchronize());
    return memory;
}

static void draw_sources(rig *r, uint64_t seed) {
    double f_hz[n];
    generator g = {seed};
    log_grid(f_hz, n, 20, 2000);
    for (size_t i = 0; i < count; i++)
        r->sources[i] = ordinary_source(&g, r->model);
    r->sources[bad_row].mass2_msun = -1;
    assert_cuda(
        cudaMemcpy(r->device_sources, r->sources, count * sizeof *r->sources, cudaMemcpyDefault));
    assert_cuda(cudaDeviceSynchronize());
    prt_output host = poisoned_output(count, n);
    prt_context *other = context_on(f_hz, n);
    assert_status(other, prt_waveform_batch(other, r->model, r->sources, count, &host, NULL),
                  PRT_SOME_FAILED);
    r->expected = host.h_plus;
}

static rig make_rig(prt_model model, prt_backend backend) {
    double f_hz[n];
    log_grid(f_hz, n, 20, 2000);
    prt_config config = suite_config();
    config.backend = backend;
    config.device_rows = 2;
    double complex *strain = device_memory(bins * sizeof *strain);
    rig r = {open_context(config),
             model,
             scratch(count, sizeof(prt_source)),
             device_memory(count * sizeof(prt_source)),
             NULL,
             {.h_plus = strain, .h_cross = strain + bins / 2},
             device_memory(count * sizeof(prt_status)),
             NULL};
    assert_cuda(cudaStreamCreateWithFlags(&r.stream, cudaStreamNonBlocking));
    assert_ok(r.ctx, prt_set_frequencies(r.ctx, f_hz, n));
    draw_sources(&r, 1);
    return r;
}

static void free_rig(const rig *r) {
    assert_cuda(cudaStreamDestroy(r->stream));
    assert_cuda(cudaFree(r->device_sources) | cudaFree(r->output.h_plus) | cudaFree(r->statuses));
}

static prt_status enqueue(const rig *r, const prt_source *sources) {
    return prt_waveform_device(r->ctx, r->model, sources, count, &r->output, r->statuses,
                               r->stream);
}

/* Checks the results, and poisons them for the next call. */
static void assert_results(const rig *r, double tolerance) {
    double complex *found = scratch(bins, sizeof *found);
    prt_status statuses[count];
    assert_cuda(cudaMemcpyAsync(found, r->output.h_plus, bins * sizeof *found, cudaMemcpyDefault,
                                r->stream));
    assert_cuda(
        cudaMemcpyAsync(statuses, r->statuses, sizeof statuses, cudaMemcpyDefault, r->stream));
    assert_cuda(cudaMemsetAsync(r->output.h_plus, 0xff, bins * sizeof *found, r->stream));
    assert_cuda(cudaMemsetAsync(r->statuses, 0xff, sizeof statuses, r->stream));
    assert_cuda(cudaStreamSynchronize(r->stream));
    assert_at_most(relative_error(found, r->expected, bins), tolerance);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(statuses[i], i == bad_row ? PRT_ERROR_PARAMETER : PRT_OK);
}

TEST(device_output_has_the_bits_of_host_output_from_sources_on_either_side) {
    FOR_EACH_MODEL(model) {
        rig r = make_rig(model, PRT_BACKEND_CUDA);
        assert_ok(r.ctx, enqueue(&r, r.sources));
        assert_results(&r, 0);
        assert_ok(r.ctx, enqueue(&r, r.device_sources));
        assert_results(&r, 0);

        prt_output host = poisoned_output(count, n);
        assert_status(r.ctx, prt_waveform_batch(r.ctx, model, r.device_sources, count, &host, NULL),
                      PRT_SOME_FAILED);
        assert_mentions(prt_last_error(r.ctx), "source 7: mass2_msun is -1");
        assert_at_most(relative_error(host.h_plus, r.expected, bins), 0);
        free_rig(&r);
    }
}

TEST(the_arenas_device_buffer_takes_its_rows_and_no_more) {
    rig r = make_rig(PRT_IMRPHENOMPV2, PRT_BACKEND_CUDA);
    prt_output arena = {0};
    double complex found[2 * n];
    assert_ok(r.ctx, prt_device_buffer(r.ctx, &arena.h_plus, &arena.h_cross));
    assert_ok(r.ctx, prt_waveform_device(r.ctx, r.model, r.sources, 2, &arena, NULL, NULL));
    assert_cuda(cudaMemcpy(found, arena.h_plus, sizeof found, cudaMemcpyDefault));
    assert_at_most(relative_error(found, r.expected, 2 * n), 0);
    assert_status(r.ctx, prt_waveform_into(r.ctx, r.model, r.sources, &arena), PRT_ERROR_ARGUMENT);
    arena.stride = 8192;
    assert_status(r.ctx, prt_waveform_device(r.ctx, r.model, r.sources, 3, &arena, NULL, NULL),
                  PRT_ERROR_LIMIT);
    assert_mentions(prt_last_error(r.ctx), "device_rows");

    prt_output host = poisoned_output(count, n);
    assert_status(r.ctx, prt_waveform_device(r.ctx, r.model, r.sources, count, &host, NULL, NULL),
                  PRT_ERROR_ARGUMENT);
    assert_mentions(prt_last_error(r.ctx), "ordinary host memory");
    free_rig(&r);
}

TEST(no_call_waits_for_the_callers_stream) {
    rig r = make_rig(PRT_IMRPHENOMPV2, PRT_BACKEND_AUTO);
    if (getenv("PHENOMRT_SERIALISED")) {
        free_rig(&r);
        SKIP("compute-sanitizer runs one kernel at a time");
    }
    void *release = NULL;
    assert_cuda(cudaMallocHost(&release, sizeof(int)));
    *(volatile int *)release = 0;
    hold_stream(release, r.stream);
    assert_ok(r.ctx, enqueue(&r, r.sources));
    assert_ok(r.ctx, enqueue(&r, r.sources));
    assert_status(r.ctx, enqueue(&r, r.sources), PRT_BUSY);
    for (int i = 0; i < 10; i++)
        assert_ok(r.ctx, enqueue(&r, r.device_sources));
    assert_int_equal(cudaStreamQuery(r.stream), cudaErrorNotReady);
    *(volatile int *)release = 1;
    assert_ok(r.ctx, prt_synchronize(r.ctx));
    assert_ok(r.ctx, enqueue(&r, r.sources));
    assert_results(&r, 0);
    assert_cuda(cudaFreeHost(release));
    free_rig(&r);
}

TEST(calls_on_different_streams_do_not_mix_their_sources) {
    rig a = make_rig(PRT_IMRPHENOMPV2, PRT_BACKEND_CUDA),
        b = make_rig(PRT_IMRPHENOMP, PRT_BACKEND_CUDA);
    b.ctx = a.ctx;
    for (int i = 0; i < 60; i++) {
        const rig *r = i % 3 ? &a : &b;
        assert_ok(r->ctx, enqueue(r, r->device_sources));
    }
    assert_results(&a, 0);
    assert_results(&b, 0);
    free_rig(&a);
    free_rig(&b);
}

TEST(a_captured_graph_reads_its_sources_at_each_launch) {
    rig r = make_rig(PRT_IMRPHENOMPV2_NRTIDALV2, PRT_BACKEND_AUTO);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    assert_cuda(cudaStreamBeginCapture(r.stream, cudaStreamCaptureModeGlobal));
    assert_status(r.ctx, enqueue(&r, r.sources), PRT_ERROR_ARGUMENT);
    assert_ok(r.ctx, enqueue(&r, r.device_sources));
    assert_cuda(cudaStreamEndCapture(r.stream, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    for (uint64_t seed = 2; seed < 5; seed++) {
        draw_sources(&r, seed);
        assert_cuda(cudaGraphLaunch(runnable, r.stream));
        assert_ok(r.ctx, prt_synchronize(r.ctx));
        assert_results(&r, 0);
        assert_ok(r.ctx, enqueue(&r, r.sources));
        assert_results(&r, 0);
    }
    assert_cuda(cudaGraphExecDestroy(runnable) | cudaGraphDestroy(graph));
    free_rig(&r);
}

TEST(calls_on_parallel_branches_of_a_graph_do_not_mix_their_sources) {
    rig a = make_rig(PRT_IMRPHENOMPV2, PRT_BACKEND_CUDA),
        b = make_rig(PRT_IMRPHENOMP, PRT_BACKEND_CUDA);
    b.ctx = a.ctx;
    cudaEvent_t event = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    assert_cuda(cudaEventCreate(&event));
    assert_cuda(cudaStreamBeginCapture(a.stream, cudaStreamCaptureModeGlobal));
    assert_cuda(cudaEventRecord(event, a.stream));
    assert_cuda(cudaStreamWaitEvent(b.stream, event, 0));
    assert_ok(a.ctx, enqueue(&a, a.device_sources));
    assert_ok(b.ctx, enqueue(&b, b.device_sources));
    assert_cuda(cudaEventRecord(event, b.stream));
    assert_cuda(cudaStreamWaitEvent(a.stream, event, 0));
    assert_cuda(cudaStreamEndCapture(a.stream, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    for (int i = 0; i < 5; i++) {
        assert_cuda(cudaGraphLaunch(runnable, a.stream));
        assert_results(&a, 0);
        assert_results(&b, 0);
    }
    assert_cuda(cudaGraphExecDestroy(runnable));
    assert_cuda(cudaGraphDestroy(graph));
    assert_cuda(cudaEventDestroy(event));
    free_rig(&a);
    free_rig(&b);
}

TEST(a_region_outlasts_the_context_that_pinned_it) {
    const prt_source source = default_source(PRT_IMRPHENOMD);
    const prt_region region = {scratch(1 << 16, 1), 1 << 16};
    prt_config config = suite_config();
    config.registered = &region;
    config.n_registered = 1;
    prt_context *first = must_create(config), *second = open_context(config);
    assert_ok(second, prt_set_frequencies(second, (double[]){20, 30}, 2));
    prt_destroy(first);
    assert_ok(second, prt_waveform(second, PRT_IMRPHENOMD, &source, region.start, NULL));
    assert_at_most(
        relative_error(region.start, strain_of_source(second, PRT_IMRPHENOMD, &source), 2), 0);
}

TEST(the_callers_kernel_evaluates_prepared_sources) {
    prt_prepared *prepared = device_memory(count * sizeof *prepared);
    FOR_EACH_MODEL(model) {
        rig r = make_rig(model, PRT_BACKEND_AUTO);
        prt_tables tables;
        assert_ok(r.ctx, prt_prepare_device(r.ctx, model, r.sources, count, prepared, &tables,
                                            r.statuses, r.stream));
        evaluate_prepared(model, prepared, count, tables, r.output.h_plus, r.stream);
        assert_results(&r, 1e-11); /* another kernel may fuse other products */
        free_rig(&r);
    }
    assert_cuda(cudaFree(prepared));
}

TEST(device_calls_allocate_nothing_on_either_side) {
    rig r = make_rig(PRT_IMRPHENOMPV2, PRT_BACKEND_CUDA);
    assert_ok(
        r.ctx,
        enqueue(&r, r.sources)); /* the first use of the caller's stream is CUDA's to pay for */
    assert_results(&r, 0);
    size_t held_before = device_bytes_in_use(suite_config());
    usage before = usage_now();
    for (int i = 0; i < 120; i++) {
        r.model = (prt_model)(i % PRT_MODEL_COUNT);
        assert_ok(r.ctx, enqueue(&r, i % 5 ? r.device_sources : r.sources));
        assert_ok(r.ctx, prt_synchronize(r.ctx));
    }
    usage used = usage_since(before);
    size_t held_after = device_bytes_in_use(suite_config());
    free_rig(&r);
    if (getenv("PHENOMRT_SERIALISED"))
        SKIP("compute-sanitizer allocates as it watches");
    assert_int_equal(held_after, held_before);
    assert_int_equal(used.heap_calls + used.mapping_calls, 0);
}

TEST(the_count_of_device_memory_catches_a_planted_allocation) {
    size_t before = device_bytes_in_use(suite_config());
    void *planted = device_memory((size_t)4 << 20);
    assert_true(device_bytes_in_use(suite_config()) > before);
    assert_cuda(cudaFree(planted));
}

TEST(the_device_arena_can_be_the_callers) {
    prt_config config = suite_config();
    prt_arena_bytes size;
    assert_ok(NULL, prt_arena_size(&config, &size));
    prt_region host = {NULL, size.host}, device = {device_memory(size.device), size.device};
    assert_cuda(cudaMallocHost(&host.start, host.bytes));
    prt_context *ctx = NULL;
    assert_status(NULL, prt_init(&config, host, (prt_region){device.start, size.device - 1}, &ctx),
                  PRT_ERROR_ARGUMENT);
    assert_status(NULL, prt_init(&config, host, (prt_region){host.start, size.device}, &ctx),
                  PRT_ERROR_ARGUMENT);
    assert_ok(NULL, prt_init(&config, host, device, &ctx));
    void *plus = NULL, *cross = NULL;
    assert_ok(ctx, prt_device_buffer(ctx, &plus, &cross));
    assert_in_range((uintptr_t)cross, (uintptr_t)device.start,
                    (uintptr_t)device.start + size.device);
    prt_destroy(ctx);
    assert_cuda(cudaFreeHost(host.start) | cudaFree(device.start));
}

/* A new thread has no current CUDA context, and must be left with none. */
static void *use_and_report_current(void *current) {
    const prt_source source = default_source(PRT_IMRPHENOMD);
    double complex strain[1];
    prt_context *ctx = must_create(suite_config());
    must_succeed(ctx, prt_set_frequencies(ctx, (double[]){20}, 1));
    must_succeed(ctx, prt_waveform(ctx, PRT_IMRPHENOMD, &source, strain, NULL));
    prt_destroy(ctx);
    int (*get_current)(void **) = NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *address = dlsym(driver, "cuCtxGetCurrent");
    memcpy(&get_current, &address, sizeof address);
    get_current(current);
    dlclose(driver);
    return NULL;
}

TEST(the_callers_current_device_is_left_as_it_was) {
    void *current = &current;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, use_and_report_current, &current), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_null(current);
}

TEST(calibration_sets_thresholds_and_leaves_no_grid) {
    prt_config config = suite_config();
    config.backend = PRT_BACKEND_AUTO;
    config.max_frequencies = 512;
    prt_context *ctx = open_context(config);
    const size_t marker = 123456789, bytes = 32 * config.max_frequencies;
    prt_thresholds t = {marker, marker, marker, marker};
    prt_info info;
    assert_ok(ctx, prt_set_thresholds(ctx, PRT_IMRPHENOMD, &t));
    assert_ok(ctx, prt_calibrate(ctx, (prt_region){scratch(bytes, 1), bytes}));
    assert_ok(ctx, prt_get_thresholds(ctx, PRT_IMRPHENOMD, &t));
    assert_true(t.pinned != marker && t.ordinary != marker && t.batch_pinned != marker
                && t.batch_ordinary != marker);
    assert_ok(ctx, prt_get_info(ctx, &info));
    assert_int_equal(info.n_frequencies, 0);
}
