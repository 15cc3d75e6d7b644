/** @file
 * Calls that return before the GPU has finished: jobs on the arena's streams, and results that stay
 * on the device. */
#ifndef PHENOMRT_PIPELINE_H
#define PHENOMRT_PIPELINE_H

#include "waveform.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Names a submitted job until its result has been collected. Never 0. */
typedef uint64_t prt_ticket;

/** Starts prt_waveform_into() on a free stream, or returns ::PRT_BUSY if `n_streams` jobs are
 * uncollected. The source is copied. The call returns at once when the GPU writes into a host
 * buffer or registered memory; any other job is done before it returns. Once a ticket is issued,
 * the source's status comes from prt_poll() or prt_wait(). */
prt_status prt_submit(prt_context *ctx, prt_model model, const prt_source *source,
                      const prt_output *output, prt_ticket *ticket);

/** prt_submit() for prt_waveform_batch(). Sources in host memory are copied. Sources in device
 * memory, and `statuses`, must stay until the job is collected. */
prt_status prt_submit_batch(prt_context *ctx, prt_model model, const prt_source *sources,
                            size_t count, const prt_output *output, prt_status *statuses,
                            prt_ticket *ticket);

/** Returns ::PRT_BUSY while the job runs. Otherwise collects it and returns its status. */
prt_status prt_poll(prt_context *ctx, prt_ticket ticket);

/** Waits for the job, collects it and returns its status. */
prt_status prt_wait(prt_context *ctx, prt_ticket ticket);

/** Waits for all the work that the context has put on the GPU, on any stream. Collects no job. */
prt_status prt_synchronize(prt_context *ctx);

/** Puts a batch on the caller's CUDA stream, and does not wait for that stream.
 *
 * Sources in device or pinned memory are read when the stream gets there. Sources in ordinary
 * memory are copied before the call returns; if the arena has no room because earlier copies are
 * still in use, the call returns ::PRT_BUSY, and prt_synchronize() makes room.
 *
 * The call can be captured in a CUDA graph, which is valid until the frequencies change. Its
 * sources must then be in device or pinned memory, and are read anew at each launch. Launching the
 * graph counts as a call on the context, so no other thread may be using it.
 * @param ctx A context with a GPU.
 * @param model The model.
 * @param sources The sources.
 * @param count Up to `max_batch`; may be 0.
 * @param output In device memory, aligned to the size of an element.
 * @param statuses In device or pinned memory; receives each source's status. If it is NULL, nothing
 * but its row of zeros tells of a source that failed.
 * @param stream A `cudaStream_t` of the context's device; NULL is the legacy default stream. */
prt_status prt_waveform_device(prt_context *ctx, prt_model model, const prt_source *sources,
                               size_t count, const prt_output *output, prt_status *statuses,
                               void *stream);

/** A source with its per-source work done, for device.cuh. Its contents are private. */
typedef struct prt_prepared {
#ifdef __cplusplus
    alignas(16)
#else
    _Alignas(16)
#endif
        double first_hz;     /**< Private. */
    double last_hz;          /**< Private. */
    double coefficients[94]; /**< Private. */
} prt_prepared;

/** A grid's tables in device memory, for device.cuh. Valid until the frequencies change. */
typedef struct prt_tables {
    size_t n;              /**< The number of bins. */
    double *f_hz;          /**< Their frequencies. Read only. */
    double *inverse_cbrt;  /**< Private. */
    double *log;           /**< Private. */
    double *inverse_root4; /**< Private. */
} prt_tables;

/** Like prt_waveform_device(), but stops after the per-source work, so that the caller's own kernel
 * can evaluate the strain with prt_device_strain(). A source that fails evaluates to zero.
 * @param ctx A context with a GPU.
 * @param model The model.
 * @param sources As for prt_waveform_device().
 * @param count Up to `max_batch`; may be 0.
 * @param prepared Receives `count` prepared sources, in device memory.
 * @param tables Receives the grid's description, in host memory, to be passed to the kernel.
 * @param statuses As for prt_waveform_device().
 * @param stream As for prt_waveform_device(). */
prt_status prt_prepare_device(prt_context *ctx, prt_model model, const prt_source *sources,
                              size_t count, prt_prepared *prepared, prt_tables *tables,
                              prt_status *statuses, void *stream);

#ifdef __cplusplus
}
#endif

#endif
