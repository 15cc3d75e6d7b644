/* A libFuzzer target: any bytes as a call's arguments must give an error or finite strain. */
#include "arbitrary.h"
#include "backends.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static prt_context *ctx;
    if (!ctx) {
        prt_config config = prt_config_default();
        config.backend = PRT_BACKEND_CPU;
        ctx = must_create(config);
    }
    /* The first bytes seed a plausible call, and the rest flip its bits. */
    generator g = {0};
    if (size < sizeof g)
        return 0;
    memcpy(&g, data, sizeof g);
    arbitrary_call call = draw_arbitrary_call(&g);
    for (size_t i = 0; i < size - sizeof g && i < sizeof call; i++)
        ((uint8_t *)&call)[i] ^= data[sizeof g + i];
    if (try_arbitrary_call(ctx, &call) == broke_the_contract)
        abort();
    return 0;
}
