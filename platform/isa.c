/* Which instruction sets this processor runs. */
#include <phenomrt/context.h>

bool prt_isa_available(prt_isa isa) {
#ifdef __x86_64__
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == PRT_ISA_AVX2)
        return avx2;
    if (isa == PRT_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
#endif
    return isa == PRT_ISA_AUTO || isa == PRT_ISA_PORTABLE;
}

const char *prt_isa_name(prt_isa isa) {
    static const char *const names[] = {"auto", "portable", "avx2", "avx512"};
    return (unsigned)isa <= PRT_ISA_AVX512 ? names[isa] : NULL;
}
