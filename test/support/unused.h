/* For the suites that require calls to take no memory. */
#ifndef PRT_TEST_UNUSED_H
#define PRT_TEST_UNUSED_H

#include "allocations.h"
#include "harness.h"

typedef struct {
    size_t device_bytes;
    usage host;
} holdings;

/* Asking the device comes first here and last below, so that it is not counted. */
static inline holdings holdings_now(void) {
    size_t device_bytes = device_bytes_in_use(suite_config());
    return (holdings){device_bytes, usage_now()};
}

static inline void assert_nothing_taken(holdings before) {
    usage used = usage_since(before.host);
    assert_int_equal(device_bytes_in_use(suite_config()), before.device_bytes);
    assert_int_equal(used.heap_calls, 0);
    assert_int_equal(used.mapping_calls, 0);
    /* An emulator faults as it translates, and the CUDA driver has threads of its own. */
    if (!getenv("PHENOMRT_EMULATED"))
        assert_int_equal(suite_is_cuda() ? used.own_page_faults : used.page_faults, 0);
}

#define REQUIRE_COUNTERS()                                                                         \
    if (!can_count_allocations() || getenv("PHENOMRT_SERIALISED"))                                 \
    SKIP("valgrind and the sanitizers replace the allocator, or allocate as they watch")

#endif
