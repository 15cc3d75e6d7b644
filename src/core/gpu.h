/* What the core knows of the GPU: its share of the arena, and the back end that cuda/ implements.
 */
#ifndef PRT_CORE_GPU_H
#define PRT_CORE_GPU_H

#include "job.h"

/* The most tiles on their way into ordinary memory at once. */
enum { ring_slots = 4 };

/* A stream, with what one batch needs. There is one more than there are submitted jobs, so that
 * other calls always find one. */
typedef struct {
    struct CUstream_st *stream;
    struct CUevent_st *done; /* follows the last use of the queue's memory, on whatever stream */
    bool pending;            /* `done` may not have happened yet */
    bool captured;           /* a graph uses the queue, so `done` can be recorded at any time */
    bool held;               /* by a submitted job */
    prt_source *sources;     /* pinned; max_batch of them, like `statuses` */
    prt_status *statuses;
    prt_prepared *prepared; /* on the device; prepared_capacity of them */
} gpu_queue;

typedef struct {
    prt_region region;
    bool ours_to_unpin;
} pinned_region;

typedef struct {
    char name[64];
    long process;
    int multiprocessors;
    void *driver, *cuda_context; /* the driver library, and the device's primary context */
    int (*push_context)(void *), (*pop_context)(void **);

    void *block; /* the device arena */
    bool owns_block;
    prt_tables tables;
    struct model_tables *model_tables;
    char *buffer; /* two arrays of buffer_bytes */
    size_t buffer_bytes;

    pinned_region pinned[PRT_MAX_REGISTERED + 1]; /* the host arena, then the caller's */
    size_t n_pinned;
    char *staging; /* pinned; strain passes through it into ordinary memory */
    size_t staging_bytes;
    struct CUevent_st *slot_filled[ring_slots];

    /* Orders the calls within one graph, which may be on parallel branches of it. */
    struct CUevent_st *last_captured;
    unsigned long long last_capture;

    gpu_queue *queues;
    size_t n_queues, prepared_capacity;
} gpu_state;

/* The device-side destinations of prt_waveform_device() and prt_prepare_device(). */
typedef struct {
    prt_prepared *prepared; /* if not NULL, the strain is not computed */
    prt_status *statuses;
    void *stream;
} device_request;

/* Each reports failure in the context's error. A job's grid has been checked. */
typedef struct {
    int (*count)(prt_message *why);
    /* Takes the device, and a device arena unless one is given. Close it even after a failure. */
    prt_status (*open)(prt_context *ctx);
    prt_status (*start)(prt_context *ctx,
                        const prt_config *config); /* once the arena is laid out */
    void (*close)(prt_context *ctx);

    prt_status (*tabulate)(prt_context *ctx);
    prt_status (*synchronize)(prt_context *ctx);
    prt_status (*is_pinned)(prt_context *ctx, const void *pointer, bool *pinned);
    /* Sets job->sources_on_device. */
    prt_status (*locate_sources)(prt_context *ctx, job *j);
    prt_status (*fetch_source)(prt_context *ctx, const prt_source *on_device, prt_source *copy);

    /* Runs a job into host memory. If `queue` is not NULL and the destination is pinned, they only
     * start it, and give the queue to collect. A batch leaves its statuses in job->gpu_statuses. */
    prt_status (*run_single)(prt_context *ctx, const job *j, const prt_prepared *prepared,
                             gpu_queue **queue);
    prt_status (*run_batch)(prt_context *ctx, job *j, gpu_queue **queue);
    /* Frees the queue, unless it returns PRT_BUSY. */
    prt_status (*collect)(prt_context *ctx, gpu_queue *queue, bool wait);

    prt_status (*enqueue)(prt_context *ctx, const job *j, const device_request *request);
} gpu_backend;

/* NULL in a build without CUDA. */
const gpu_backend *prt_gpu_backend(void);

#endif
