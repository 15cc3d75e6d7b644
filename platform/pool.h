/* Worker threads on stacks from the arena. OpenMP would allocate, and hang after a fork. */
#ifndef PRT_PLATFORM_POOL_H
#define PRT_PLATFORM_POOL_H

#include <phenomrt/context.h>

#include <pthread.h>
#include <stdatomic.h>

typedef void task_function(void *job, size_t task);

typedef struct {
    pthread_t *threads; /* the arena's layout sets these three */
    char *stacks;
    size_t stack_bytes;
    int started;
    long process; /* a forked child has none of the workers */
    prt_wait_mode wait;
    pthread_mutex_t mutex;
    pthread_cond_t work_posted, work_done;

    _Alignas(64) task_function *function;
    void *job;
    size_t tasks;
    atomic_size_t unclaimed;
    atomic_bool closing;
    _Alignas(64) atomic_size_t unfinished;
} thread_pool;

size_t prt_pool_stack_bytes(void);

/* Returns 0 or an errno. Either way the pool must be stopped. */
int prt_pool_start(thread_pool *pool, int workers, prt_wait_mode wait);
void prt_pool_stop(thread_pool *pool);

/* Runs every task, on the workers and this thread, and returns when all are done. */
void prt_pool_run(thread_pool *pool, task_function *function, void *job, size_t tasks);

/* Keeps the least of the values that any task gives. */
static inline void lower_to(atomic_size_t *least, size_t value) {
    size_t seen = *least;
    while (value < seen && !atomic_compare_exchange_weak(least, &seen, value)) {
    }
}

#endif
