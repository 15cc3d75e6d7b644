/* A fixed-rate loop. At each tick it submits a batch, and works on the previous batch while that is
 * computed. A tick's latency runs from when it was due until its own batch is in memory, and its
 * deadline is the next tick. Usage: pipeline [TICKS_PER_SECOND [TICKS]] */
#include <phenomrt/phenomrt.h>

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { n = 2048, batch = 16, streams = 2 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void check(const prt_context *ctx, prt_status status) {
    if (status == PRT_OK)
        return;
    (void)fprintf(stderr, "%s\n", prt_last_error(ctx));
    exit(1);
}

static prt_context *create(void) {
    prt_message why;
    prt_config config = prt_config_default();
    config.max_frequencies = n;
    config.max_batch = config.buffer_rows = batch;
    config.n_streams = streams;
    config.wait = PRT_WAIT_SPIN;
    config.lock_memory = true;
    config.why = &why;
    prt_context *ctx = NULL;
    if (prt_create(&config, &ctx) != PRT_OK) {
        (void)fprintf(stderr, "%s\n", why.text);
        exit(1);
    }
    check(ctx,
          prt_set_uniform_grid(ctx, &(prt_uniform_grid){.delta_f_hz = 0.25, .f_min_hz = 20}, n));
    return ctx;
}

/* Stands for the pipeline's own work. */
static double power_in(const double complex *strain) {
    double power = 0;
    for (int i = 0; i < batch * n; i++)
        power += creal(strain[i]) * creal(strain[i]) + cimag(strain[i]) * cimag(strain[i]);
    return power;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void report(double *latency, size_t ticks, double period) {
    qsort(latency, ticks, sizeof *latency, ascending);
    size_t missed = 0;
    while (missed < ticks && latency[ticks - 1 - missed] > period)
        missed++;
    printf("latency in us: median %.0f, p99 %.0f, p99.9 %.0f, worst %.0f\n",
           1e6 * latency[ticks / 2], 1e6 * latency[ticks * 99 / 100],
           1e6 * latency[ticks * 999 / 1000], 1e6 * latency[ticks - 1]);
    printf("%zu of %zu deadlines missed, at one every %.0f us\n", missed, ticks, 1e6 * period);
}

int main(int argc, char **argv) {
    double rate = argc > 1 ? strtod(argv[1], NULL) : 1000;
    size_t ticks = argc > 2 ? strtoul(argv[2], NULL, 10) : 2000;
    double *latency = rate > 0 && ticks > 0 ? calloc(ticks, sizeof *latency) : NULL;
    if (!latency) {
        (void)fprintf(stderr, "usage: pipeline [TICKS_PER_SECOND [TICKS]]\n");
        return 1;
    }
    prt_context *ctx = create();
    prt_output buffers[streams] = {{0}};
    for (int i = 0; i < streams; i++)
        check(ctx, prt_host_buffer(ctx, i, &buffers[i].h_plus, &buffers[i].h_cross));

    double start = seconds(), power = 0;
    for (size_t tick = 0; tick < ticks; tick++) {
        double due = start + (double)tick / rate;
        while (seconds() < due) {
        }
        prt_source sources[batch];
        for (int i = 0; i < batch; i++)
            sources[i] = (prt_source){.mass1_msun = 20 + i,
                                      .mass2_msun = 10 + (double)(tick % 10),
                                      .spin1 = {0.3, 0, 0.1},
                                      .distance_mpc = 400};
        prt_ticket ticket = 0;
        check(ctx, prt_submit_batch(ctx, PRT_IMRPHENOMPV2, sources, batch, &buffers[tick % streams],
                                    NULL, &ticket));
        if (tick > 0)
            power += power_in(buffers[(tick - 1) % streams].h_plus);
        check(ctx, prt_wait(ctx, ticket));
        latency[tick] = seconds() - due;
    }
    printf("%d waveforms of %d bins a tick; summed power %.6e\n", batch, n, power);
    report(latency, ticks, 1 / rate);
    prt_destroy(ctx);
    free(latency);
    return 0;
}
