#include "os.h"

#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { page_bytes = 4096 };

void *prt_os_map(size_t bytes) {
    /* Linux may promise more than it has, and would kill the process when the pages are touched. */
    if (bytes / (size_t)sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES))
        return NULL;
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    (void)madvise(start, bytes, MADV_HUGEPAGE); /* only a hint */
    return start;
}

void prt_os_unmap(void *start, size_t bytes) { (void)munmap(start, bytes); }

int prt_os_lock(void *start, size_t bytes) { return mlock(start, bytes) == 0 ? 0 : errno; }

void prt_os_unlock(void *start, size_t bytes) { (void)munlock(start, bytes); }

void prt_os_expect_writes(void *start, size_t bytes) {
    const size_t huge_page_bytes = (size_t)2 << 20, skipped = -(uintptr_t)start % page_bytes;
    if (bytes < 32 * (size_t)page_bytes)
        return;
    char *first = (char *)start + skipped;
    bytes = (bytes - skipped) / page_bytes * page_bytes;
    if (bytes >= 2 * huge_page_bytes)
        (void)madvise(first, bytes, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
    unsigned char resident = 0;
    if (mincore(first + bytes - page_bytes, page_bytes, &resident) == 0 && !(resident & 1))
        (void)madvise(first, bytes, MADV_POPULATE_WRITE);
#endif
}

/* The library is static, so its code is somewhere in the program's, which may be huge. The linker
 * keeps an archive's members together, and ours are well within this distance of each other. */
enum { code_reach_bytes = 2 << 20 };

__attribute__((no_sanitize("address", "thread"))) static int
touch_segments(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    uintptr_t here = (uintptr_t)prt_os_touch_code_and_stack;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & (PF_R | PF_W)) != PF_R)
            continue;
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (here > code_reach_bytes && start < here - code_reach_bytes)
            start = here - code_reach_bytes;
        for (uintptr_t at = start; at < end && at < here + code_reach_bytes; at += page_bytes)
            (void)*(const volatile char *)at; /* NOLINT(performance-no-int-to-ptr) */
    }
    return 0;
}

void prt_os_touch_code_and_stack(size_t stack_bytes) {
    volatile char stack[stack_bytes];
    for (size_t at = 0; at < sizeof stack; at += page_bytes)
        stack[at] = 0;
    dl_iterate_phdr(touch_segments, NULL);
}

long prt_os_process_id(void) { return getpid(); }

double prt_os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void prt_os_nap(void) { (void)nanosleep(&(struct timespec){0, 10000}, NULL); }
