#include "cpu/driver/choose_isa.h"

#include "cpu/driver/isa.h"

#include <c10lite/cpu.h>

static _Atomic c10i_isa selected;

void c10i_cpu_select(c10i_isa isa) {
    static const c10l_device_kernel *const kernels[C10I_ISA_COUNT] = {
        [C10I_ISA_DEFAULT] = c10i_cpu_kernels_default,
#if defined(__x86_64__)
        [C10I_ISA_AVX2] = c10i_cpu_kernels_avx2,
        [C10I_ISA_AVX512] = c10i_cpu_kernels_avx512,
#else
        [C10I_ISA_NEON] = c10i_cpu_kernels_neon,
#endif
    };
    c10i_set_cpu_kernels(kernels[isa]);
    atomic_store(&selected, isa);
}

const char *c10l_cpu_capability(void) {
    return c10i_isa_name(atomic_load(&selected));
}
