/* The filter's GPU side in a build without CUDA. */
#include "analysis/filter/state.h"

const filter_side *prt_filter_gpu_side(void) { return NULL; }
