/* Kernels that stand in for a caller's, for tests that are written in C. */
#ifndef PRT_TEST_DEVICE_KERNELS_H
#define PRT_TEST_DEVICE_KERNELS_H

#include <phenomrt/phenomrt.h>

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Occupies a stream until the pinned flag is not 0, or for ten seconds. */
void hold_stream(const volatile int *release, cudaStream_t stream);

void launch_nothing(cudaStream_t stream);

/* Makes the device fault, which leaves it unusable for the rest of the process. */
void crash_device(void);

/* Stores the rows of h+ followed by those of hx, through device.cuh. */
void evaluate_prepared(prt_model model, const prt_prepared *prepared, size_t count,
                       prt_tables tables, void *strain, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
