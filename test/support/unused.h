/* For the suites that require calls to take no memory. */
#ifndef PRT_TEST_UNUSED_H
#define PRT_TEST_UNUSED_H

#include "allocations.h"
#include "harness.h"

static inline void assert_unused(usage used) {
    assert_int_equal(used.heap_calls, 0);
    assert_int_equal(used.mapping_calls, 0);
    if (!getenv("PHENOMRT_EMULATED")) /* an emulator faults as it translates */
        assert_int_equal(used.page_faults, 0);
}

#define REQUIRE_COUNTERS()                                                                         \
    if (!can_count_allocations())                                                                  \
    SKIP("valgrind and the sanitizers replace the allocator")

#endif
