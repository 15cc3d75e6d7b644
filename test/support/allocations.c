#include "allocations.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long heap_calls, mapping_calls;

#ifndef PRT_SANITIZED
/* The CUDA driver's own background thread uses the heap ten times a second, whatever we do. */
static long counts(void) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    return strncmp(name, "cuda", 4) != 0;
}

/* NOLINTBEGIN: these names are glibc's. */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t);
void __libc_free(void *);

void *malloc(size_t size) {
    heap_calls += counts();
    return __libc_malloc(size);
}
void *calloc(size_t count, size_t size) {
    heap_calls += counts();
    return __libc_calloc(count, size);
}
void *realloc(void *old, size_t size) {
    heap_calls += counts();
    return __libc_realloc(old, size);
}
void *memalign(size_t alignment, size_t size) {
    heap_calls += counts();
    return __libc_memalign(alignment, size);
}
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    *result = memalign(alignment, size);
    return *result ? 0 : ENOMEM;
}

void free(void *memory) {
    heap_calls += memory ? counts() : 0;
    __libc_free(memory);
}

void *mmap(void *start, size_t bytes, int protection, int flags, int file, off_t offset) {
    mapping_calls += counts();
    return (void *)syscall(SYS_mmap, start, bytes, protection, flags, file, offset);
}

int munmap(void *start, size_t bytes) {
    mapping_calls += counts();
    return (int)syscall(SYS_munmap, start, bytes);
}
/* NOLINTEND */
#endif

bool can_count_allocations(void) {
    void *(*volatile allocate)(size_t) = malloc;
    void (*volatile release)(void *) = free;
    long before = heap_calls;
    release(allocate(1));
    return heap_calls > before;
}

usage usage_now(void) {
    struct rusage all, own;
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return (usage){heap_calls, mapping_calls, all.ru_minflt + all.ru_majflt,
                   own.ru_minflt + own.ru_majflt};
}

usage usage_since(usage before) {
    usage after = usage_now();
    return (usage){after.heap_calls - before.heap_calls, after.mapping_calls - before.mapping_calls,
                   after.page_faults - before.page_faults,
                   after.own_page_faults - before.own_page_faults};
}
