/* One call with arbitrary arguments, for the property tests and the fuzzer. */
#ifndef PRT_TEST_ARBITRARY_H
#define PRT_TEST_ARBITRARY_H

#include "sources.h"

enum { arbitrary_bins = 9 };

/* Any bytes make one. */
typedef struct {
    uint64_t choices; /* the model, the kind of grid and of call, and the output's options */
    prt_source source;
    double scale, f_hz[arbitrary_bins];
} arbitrary_call;

/* Valid values from the whole of each range, a few of them replaced by random bits. */
arbitrary_call draw_arbitrary_call(generator *g);

/* The contract: success with finite strain, or an error with a message and no other strain than
 * zeros. */
typedef enum { was_computed, was_refused, broke_the_contract } outcome;
outcome try_arbitrary_call(prt_context *ctx, const arbitrary_call *call);

#endif
