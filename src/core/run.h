/* Runs a job on the back end that suits it. With `queue` not NULL the GPU may only start the job,
 * and `*queue` is then what to collect. */
#ifndef PRT_CORE_RUN_H
#define PRT_CORE_RUN_H

#include "context.h"

prt_status prt_run_single(prt_context *ctx, const job *j, const struct own_angles *own,
                          gpu_queue **queue);
prt_status prt_run_batch(prt_context *ctx, job *j, gpu_queue **queue);

/* Hands over the statuses of a batch that the GPU has finished. */
prt_status prt_conclude_gpu_batch(prt_context *ctx, const job *j);

#endif
