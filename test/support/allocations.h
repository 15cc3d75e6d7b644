/* Counts what the whole process asks of the heap and the kernel, by standing in for the C library's
 * functions. Link the `allocations` library to use it. */
#ifndef PRT_TEST_ALLOCATIONS_H
#define PRT_TEST_ALLOCATIONS_H

#include <stdbool.h>

typedef struct {
    long heap_calls;    /* malloc and its relatives, and free */
    long mapping_calls; /* mmap and munmap */
    long page_faults;
    long own_page_faults; /* of the calling thread */
} usage;

/* False under valgrind and the sanitizers, which have their own allocators. */
bool can_count_allocations(void);

usage usage_now(void);
usage usage_since(usage before);

#endif
