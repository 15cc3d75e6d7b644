/* One call's work, checked and ready for either back end. */
#ifndef PRT_CORE_JOB_H
#define PRT_CORE_JOB_H

#include "grid.h"
#include "sizes.h"

#include <string.h>

struct own_angles;

typedef struct {
    recipe recipe;
    const prt_source *sources;
    size_t count;
    bool sources_on_device;
    prt_output output;    /* with its stride filled in */
    bool pinned;          /* the GPU can write straight into it */
    prt_status *statuses; /* the caller's, or NULL */
    const prt_status *gpu_statuses;
} job;

/* The same output, starting at a later row and bin. */
static inline prt_output output_from(const prt_output *output, size_t row, size_t column) {
    prt_output from = *output;
    size_t offset = (row * output->stride + column) * element_size(output);
    from.h_plus = (char *)output->h_plus + offset;
    from.h_cross = output->h_cross ? (char *)output->h_cross + offset : NULL;
    return from;
}

static inline void zero_bins(const prt_output *row, size_t begin, size_t end) {
    if (begin >= end)
        return;
    prt_output from = output_from(row, 0, begin);
    memset(from.h_plus, 0, (end - begin) * element_size(row));
    if (from.h_cross)
        memset(from.h_cross, 0, (end - begin) * element_size(row));
}

/* Enters the context and checks a call's arguments, but not the values in its sources. */
prt_status prt_begin_job(prt_context *ctx, job *j, prt_model model, const prt_source *sources,
                         size_t count, const prt_output *output);

/* The same for a call that stores no strain. */
prt_status prt_begin_job_without_output(prt_context *ctx, job *j, prt_model model,
                                        const prt_source *sources, size_t count);

/* The CPU's side, in cpu_jobs.c. */

/* Checks and prepares up to widest_vector sources. One that fails gets an empty band. */
void prt_prepare_sources(const prt_context *ctx, const recipe *r, const prt_source *sources,
                         size_t count, const struct own_angles *own, prt_prepared *prepared,
                         fault *faults);

/* Batches keep only statuses, so a source that failed in one is checked again for its message. */
void prt_explain_source(const prt_context *ctx, const recipe *r, const prt_source *source,
                        prt_message *reason);

/* Stores `bins` of one row: the strain inside `band`, and zeros outside it. */
void prt_store_bins(const prt_context *ctx, prt_model model, const prt_prepared *prepared,
                    bin_range band, const prt_output *row, bin_range bins, bool streaming);

void prt_cpu_run_single(prt_context *ctx, const job *j, const prt_prepared *prepared);

/* Returns the index of the first source that failed, or the count. */
size_t prt_cpu_run_batch(prt_context *ctx, const job *j);

#endif
