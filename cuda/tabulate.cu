/* The work on a new grid. */
#include "kernels.h"
#include "model/bin.h"

static __global__ void tabulate(const tabulate_arguments a) {
    size_t i = (size_t)blockIdx.x * tabulate_threads + threadIdx.x;
    if (i >= a.tables.n)
        return;
    bin b = bin_at(a.f_hz[i]);
    a.tables.f_hz[i] = b.f;
    a.tables.inverse_cbrt[i] = b.w;
    a.tables.log[i] = b.log;
    a.tables.inverse_root4[i] = b.q;
}

const void *prt_tabulate_kernel(void) { return (const void *)tabulate; }
