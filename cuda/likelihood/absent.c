/* The likelihood's GPU side in a build without CUDA. */
#include "analysis/likelihood/state.h"

const likelihood_gpu *prt_likelihood_gpu(void) { return NULL; }
