/* The back end of a build without CUDA. */
#include "core/gpu.h"

const gpu_backend *prt_gpu_backend(void) { return NULL; }
