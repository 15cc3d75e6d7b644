/* Batches that stay on the GPU, with the set-up, and the wait for the result, included. */
#include "timing.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

static void must_work(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    (void)fprintf(stderr, "error: %s\n", cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

static void call_device(void *state, size_t index) {
    const our_call *c = state;
    const prt_source *sources = c->sources + index % (c->n_sources - c->batch);
    must_succeed(c->ctx,
                 prt_waveform_device(c->ctx, c->model, sources, c->batch, &c->output, NULL, NULL));
    must_succeed(c->ctx, prt_synchronize(c->ctx));
}

static void fill(void *state, size_t index) {
    const our_call *c = state;
    must_work(
        cudaMemsetAsync(c->output.h_plus, (int)(index % 255) + 1, 32 * c->n * c->batch, NULL));
    must_work(cudaStreamSynchronize(NULL));
}

static void row(const workload *w, size_t n, size_t batch, char *memory) {
    prt_config config = config_for("cuda");
    config.max_frequencies = n;
    config.max_batch = batch;
    prt_source *sources = sources_for(w, batch + 64);
    void *on_device = NULL;
    must_work(cudaMalloc(&on_device, (batch + 64) * sizeof *sources));
    must_work(cudaMemcpy(on_device, sources, (batch + 64) * sizeof *sources, cudaMemcpyDefault));
    our_call call = {must_create(config),
                     w->model,
                     on_device,
                     batch + 64,
                     batch,
                     NULL,
                     n,
                     {.h_plus = memory, .h_cross = memory + 16 * n * batch}};
    double *f_hz = grid_for(w, n), billions = 1e-9 * (double)(n * batch);
    must_succeed(call.ctx, prt_set_frequencies(call.ctx, f_hz, n));

    printf("%s %-23s %8zu x %-8zu %6.1f", w->name, prt_model_name(w->model), n, batch,
           billions / time_call(call_device, &call));
    call.sources = sources;
    printf(" %6.1f", billions / time_call(call_device, &call));
    call.sources = on_device;
    call.output.precision = PRT_SINGLE;
    printf(" %6.1f", billions / time_call(call_device, &call));
    printf(" %6.1f\n", billions / time_call(fill, &call));
    prt_destroy(call.ctx);
    must_work(cudaFree(on_device));
    free(sources);
    free(f_hz);
}

int main(void) {
    if (why_unavailable("cuda")) {
        printf("\nSkipping batches on the device: %s\n", why_unavailable("cuda"));
        return EXIT_SUCCESS;
    }
    static const size_t shapes[][2] = {
        {4096, 32768}, {4001, 10000}, {100000, 1300}, {1000000, 8}, {60, 1000000}};
    void *memory = NULL;
    must_work(cudaMalloc(&memory, (size_t)32 << 27));
    printf("\nOn the device. Bins x sources, then 1e9 bins a second with the sources on the "
           "device, with them on the host, in single precision, and for cudaMemset\n");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        row(&black_holes, shapes[i][0], shapes[i][1], memory);
        row(&neutron_stars, shapes[i][0], shapes[i][1], memory);
    }
    for (prt_model model = PRT_IMRPHENOMP; model < PRT_MODEL_COUNT; model++) {
        workload w = model_has_tides(model) ? neutron_stars : black_holes;
        w.model = model;
        row(&w, 4096, 32768, memory);
    }
    must_work(cudaFree(memory));
    return EXIT_SUCCESS;
}
