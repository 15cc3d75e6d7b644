/* The choice between the CPU and the GPU. */
#ifndef PRT_CORE_CHOICE_H
#define PRT_CORE_CHOICE_H

#include "context.h"

static inline prt_thresholds prt_constant_thresholds(size_t work) {
    return (prt_thresholds){work, work, work, work};
}

prt_thresholds prt_default_thresholds(const prt_context *ctx, prt_model model);

/* Each returns PRT_BACKEND_CPU or PRT_BACKEND_CUDA. */
prt_backend prt_choose_for_single(const prt_context *ctx, const job *j,
                                  const prt_prepared *prepared);
prt_backend prt_choose_for_batch(const prt_context *ctx, const job *j);

#endif
