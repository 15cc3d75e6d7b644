/* For the suites that require calls to take no memory. */
#ifndef PRT_TEST_UNUSED_H
#define PRT_TEST_UNUSED_H

#include "allocations.h"
#include "harness.h"

static inline void assert_unused(usage used) {
    assert_int_equal(used.heap_calls, 0);
    assert_int_equal(used.mapping_calls, 0);
    /* An emulator faults as it translates, and the CUDA driver has threads of its own. */
    if (!getenv("PHENOMRT_EMULATED"))
        assert_int_equal(suite_is_cuda() ? used.own_page_faults : used.page_faults, 0);
}

#define REQUIRE_COUNTERS()                                                                         \
    if (!can_count_allocations())                                                                  \
    SKIP("valgrind and the sanitizers replace the allocator")

#endif
