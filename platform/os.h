/* Memory and time. */
#ifndef PRT_PLATFORM_OS_H
#define PRT_PLATFORM_OS_H

#include <phenomrt/context.h>

/* Zeroed pages, aligned to PRT_ARENA_ALIGNMENT and huge where possible; NULL if refused. */
void *prt_os_map(size_t bytes);
void prt_os_unmap(void *start, size_t bytes);

/* Tells the kernel that new memory is about to be filled, so that it need not fault page by page.
 */
void prt_os_expect_writes(void *start, size_t bytes);

/* Returns 0 or an errno. */
int prt_os_lock(void *start, size_t bytes);
void prt_os_unlock(void *start, size_t bytes);

/* Faults in the library's code, and that much more of this thread's stack. */
void prt_os_touch_code_and_stack(size_t stack_bytes);

long prt_os_process_id(void);
double prt_os_seconds(void);

/* Sleeps for some tens of microseconds. */
void prt_os_nap(void);

/* Tells the processor that this is a spin loop. */
static inline void prt_os_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
