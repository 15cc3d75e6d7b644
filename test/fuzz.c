/* A libFuzzer target: any bytes as a call's arguments must give an error or finite results. */
#include "arbitrary.h"
#include "backends.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static prt_context *ctx;

static void destroy(void) { prt_destroy(ctx); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static outcome (*const calls[])(prt_context *, chance *) = {
        try_arbitrary_waveform, try_arbitrary_likelihood, try_arbitrary_filter};
    if (!ctx) {
        prt_likelihood_limits likelihood = arbitrary_likelihood_limits();
        prt_filter_limits filter = arbitrary_filter_limits();
        prt_config config = prt_config_default();
        config.backend = PRT_BACKEND_CPU;
        config.likelihood = &likelihood;
        config.filter = &filter;
        ctx = must_create(config);
        if (atexit(destroy) != 0)
            abort();
    }
    /* The first bytes seed a plausible call, and the rest flip its bits. */
    if (size < sizeof(generator))
        return 0;
    chance c = {{0}, data + sizeof(generator), size - sizeof(generator)};
    memcpy(&c.g, data, sizeof c.g);
    if (calls[random_bits(&c.g) % 3](ctx, &c) == broke_the_contract)
        abort();
    return 0;
}
