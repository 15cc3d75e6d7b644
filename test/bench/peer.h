/* LALSimulation as the peer. */
#ifndef PRT_BENCH_PEER_H
#define PRT_BENCH_PEER_H

#include "oracle.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The counterpart of call_ours(), for one source. */
static void call_lal(void *state, size_t index) {
    const our_call *c = state;
    if (!oracle_sequence(c->model, &c->sources[index % c->n_sources], c->f_hz, c->n, NULL))
        must_succeed(NULL, PRT_ERROR_PARAMETER);
}

static void require_one_thread(void) {
    const char *threads = getenv("OMP_NUM_THREADS");
    if (threads && strcmp(threads, "1") == 0)
        return;
    (void)fprintf(stderr, "set OMP_NUM_THREADS=1, so that LALSimulation uses one thread\n");
    exit(EXIT_FAILURE);
}

#endif
