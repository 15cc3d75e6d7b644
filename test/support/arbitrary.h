/* Calls with arbitrary arguments, for the property tests and the fuzzer. Each draws valid values
 * from the whole of their ranges, spoils some, and checks the contract: success with finite
 * results, or an error with a message and no other results than zeros. */
#ifndef PRT_TEST_ARBITRARY_H
#define PRT_TEST_ARBITRARY_H

#include "sources.h"

#include <phenomrt/filter.h>

/* Where the arguments come from. The fuzzer also flips bits of its own choice. */
typedef struct {
    generator g;
    const uint8_t *flips;
    size_t n_flips;
} chance;

typedef enum { was_computed, was_refused, broke_the_contract } outcome;

outcome try_arbitrary_waveform(prt_context *ctx, chance *c);

prt_likelihood_limits arbitrary_likelihood_limits(void);
outcome try_arbitrary_likelihood(prt_context *ctx, chance *c);

/* These two are in the library `arbitrary_filter`. */
prt_filter_limits arbitrary_filter_limits(void);
outcome try_arbitrary_filter(prt_context *ctx, chance *c);

prt_source arbitrary_source(generator *g, prt_model model);

/* Replaces a few words of a struct by random bits or extreme numbers. */
void spoil(chance *c, void *arguments, size_t bytes);

/* A call's first word chooses among its options, and from this bit up its model. */
enum { first_model_bit = 16 };
prt_model model_chosen_by(uint64_t choices);

/* What a call that returned `status` amounts to, given whether its results were as promised. */
outcome judge(const prt_context *ctx, prt_status status, bool as_promised);

/* Whether a number is finite after success, and zero after an error. */
bool fits(prt_status status, double value);

#endif
