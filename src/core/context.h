/* The context's fields. Everything that it points to is in its arena. */
#ifndef PRT_CORE_CONTEXT_H
#define PRT_CORE_CONTEXT_H

#include "component.h"
#include "cpu/kernels.h"
#include "gpu.h"
#include "grid.h"
#include "job.h"
#include "pool.h"

/* A submitted job, until it is collected. */
typedef struct {
    prt_ticket ticket; /* 0 if the slot is free */
    gpu_queue *queue;  /* NULL if the job ended during its submission */
    job job;
    prt_status status; /* of a job that has ended, like `why` */
    prt_message why;
} submission;

struct prt_context {
    prt_config
        config; /* with the instruction set resolved, and no pointer to the caller's memory */
    prt_arena_bytes size;
    bool owns_memory, locked;
    prt_message error;

    const cpu_kernels *kernels;
    const struct model_tables *model_tables;
    struct model_tables *tables_room; /* where init builds them */
    double *init_scratch;
    frequency_grid grid;
    char *buffers; /* two arrays of buffer_bytes for each stream */
    size_t buffer_bytes;

    prt_thresholds thresholds[PRT_MODEL_COUNT];
    prt_backend last_backend;
    submission *submissions; /* one for each stream */
    prt_ticket last_ticket;

    context_part parts[part_count];

    const gpu_backend *gpu_backend; /* NULL without a GPU */
    gpu_state gpu;
    thread_pool pool;
};

/* With no streams there is still one buffer, and room for one submitted job. */
static inline size_t stream_count(const prt_config *config) {
    return config->n_streams > 0 ? (size_t)config->n_streams : 1;
}

/* Every public call on a context starts with this. */
prt_status prt_enter(prt_context *ctx);

/* For the calls that only a GPU can serve. */
prt_status prt_require_gpu(prt_context *ctx);

#endif
