#include "pool.h"

#include "os.h"

#include <link.h>
#include <signal.h>

static int add_thread_local_bytes(struct dl_phdr_info *object, size_t size, void *total) {
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += object->dlpi_phdr[i].p_memsz;
    return 0;
}

/* The C library puts the whole program's thread-local variables on each thread's stack. The sum is
 * rounded coarsely, so that loading a library between sizing and init is unlikely to change it. */
size_t prt_pool_stack_bytes(void) {
    const size_t step = 256 << 10, own = 128 << 10;
    size_t bytes = own;
    dl_iterate_phdr(add_thread_local_bytes, &bytes);
    return (bytes + step - 1) / step * step;
}

static bool is_idle(thread_pool *pool) { return pool->unclaimed == 0 && !pool->closing; }

static bool is_working(thread_pool *pool) { return pool->unfinished != 0; }

static void wait_while(thread_pool *pool, bool (*condition)(thread_pool *),
                       pthread_cond_t *signal) {
    const double brief_s = 200e-6;
    double give_up = prt_os_seconds() + (pool->wait == PRT_WAIT_BLOCK ? 0 : brief_s);
    while (pool->wait == PRT_WAIT_SPIN || prt_os_seconds() < give_up) {
        if (!condition(pool))
            return;
        prt_os_relax();
    }
    pthread_mutex_lock(&pool->mutex);
    while (condition(pool))
        pthread_cond_wait(signal, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

static void wake(thread_pool *pool, pthread_cond_t *signal) {
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&pool->mutex);
}

/* The job is read only after a claim, and cannot end before that task does. So a worker that wakes
 * late does no harm, and nobody waits for it. */
static void run_tasks(thread_pool *pool) {
    size_t left = pool->unclaimed, done = 0;
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->function(pool->job, pool->tasks - left);
        done++;
        left = pool->unclaimed;
    }
    if (done > 0 && atomic_fetch_sub(&pool->unfinished, done) == done)
        wake(pool, &pool->work_done);
}

static void *work(void *argument) {
    thread_pool *pool = argument;
    if (atomic_fetch_sub(&pool->unfinished, 1) == 1)
        wake(pool, &pool->work_done);
    while (!pool->closing) {
        wait_while(pool, is_idle, &pool->work_posted);
        run_tasks(pool);
    }
    return NULL;
}

static int start_worker(thread_pool *pool, size_t stack_bytes) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    error = pthread_attr_setstack(&attributes, pool->stacks + (size_t)pool->started * stack_bytes,
                                  stack_bytes);
    if (!error)
        error = pthread_create(&pool->threads[pool->started], &attributes, work, pool);
    pthread_attr_destroy(&attributes);
    pool->started += !error;
    return error;
}

int prt_pool_start(thread_pool *pool, int workers, prt_wait_mode wait) {
    pool->process = prt_os_process_id();
    pool->wait = wait;
    pool->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->work_posted = pool->work_done = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->unfinished = (size_t)workers; /* each reports that it is running */

    /* Workers inherit a full mask, so the program's signal handlers never run on their stacks. */
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int error = 0;
    while (!error && pool->started < workers)
        error = start_worker(pool, pool->stack_bytes);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (!error)
        wait_while(pool, is_working, &pool->work_done);
    return error;
}

static bool has_workers(const thread_pool *pool) {
    return pool->started > 0 && pool->process == prt_os_process_id();
}

void prt_pool_stop(thread_pool *pool) {
    if (!has_workers(pool))
        return;
    pool->closing = true;
    wake(pool, &pool->work_posted);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
}

void prt_pool_run(thread_pool *pool, task_function *function, void *job, size_t tasks) {
    if (tasks < 2 || !has_workers(pool)) {
        for (size_t task = 0; task < tasks; task++)
            function(job, task);
        return;
    }
    pool->function = function;
    pool->job = job;
    pool->tasks = tasks;
    pool->unfinished = tasks;
    pool->unclaimed = tasks;
    wake(pool, &pool->work_posted);
    run_tasks(pool);
    wait_while(pool, is_working, &pool->work_done);
}
