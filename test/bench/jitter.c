/* The spread of the time per call, beside that of a call that does nothing of ours: a loop that
 * takes as long, or an empty launch. The two alternate, so that they share the machine's moods.
 * Usage: bench_jitter [CALLS] */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_CUDA
#include "device_kernels.h"

static void empty_launch(void *stream, size_t index) {
    (void)index;
    launch_nothing(stream);
    (void)cudaStreamSynchronize(stream);
}
#endif

static void empty_loop(void *length, size_t index) {
    for (size_t i = 0; i < *(const size_t *)length; i++)
        __asm__ volatile("" : "+r"(index));
}

static double timed(timed_call *call, void *state, size_t index) {
    double start = now();
    call(state, index);
    return 1e6 * (now() - start);
}

static void compare(const char *name, prt_config config, size_t n, size_t calls, timed_call *peer,
                    void *peer_state) {
    double *ours = must_allocate(calls, sizeof *ours),
           *theirs = must_allocate(calls, sizeof *theirs);
    double *f_hz = grid_for(&black_holes, n);
    prt_source *sources = sources_for(&black_holes, 64);
    config.max_frequencies = n;
    config.wait = PRT_WAIT_SPIN;
    our_call call = {must_create(config), black_holes.model, sources, 64, 0, NULL, n, {0}};
    call.output = buffer_output(call.ctx, 0);
    must_succeed(call.ctx, prt_set_frequencies(call.ctx, f_hz, n));
    double first = timed(call_ours, &call, 0);

    size_t length = 10000;
    if (!peer) {
        peer = empty_loop;
        peer_state = &length;
        length =
            (size_t)((double)length * time_call(call_ours, &call) / time_call(empty_loop, &length));
    }
    for (size_t i = 0; i < calls; i++) {
        ours[i] = timed(call_ours, &call, i);
        theirs[i] = timed(peer, peer_state, i);
    }
    printf("%s %6zu bins %7.2f", name, n, first);
    for (int k = 0; k < 2; k++)
        printf("   %7.2f %7.2f %7.2f", quantile(k ? theirs : ours, calls, 0.5),
               quantile(k ? theirs : ours, calls, 0.99), quantile(k ? theirs : ours, calls, 0.999));
    printf("\n");
    prt_destroy(call.ctx);
    free(ours), free(theirs), free(f_hz), free(sources);
}

int main(int argc, char **argv) {
    size_t calls = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000000;
    printf(
        "\nJitter over %zu calls, in us: our first call; our median, p99 and p99.9; the peer's\n",
        calls);
    prt_config config = prt_config_default();
    config.backend = PRT_BACKEND_CPU;
    compare("CPU", config, 1000, calls, NULL, NULL);
#ifdef WITH_CUDA
    cudaStream_t stream = NULL;
    if (!why_unavailable("cuda")
        && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess)
        compare("GPU", config_for("cuda"), 10000, calls, empty_launch, stream);
#endif
    return EXIT_SUCCESS;
}
