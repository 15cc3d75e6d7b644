#include "loops.h"

const cpu_kernels *PER_ISA(kernels)(void) {
    static const cpu_kernels kernels = {PRT_LANES,        PER_ISA(ascending), PER_ISA(tabulate),
                                        PER_ISA(prepare), PER_ISA(store),     PER_ISA(copy)};
    return &kernels;
}
