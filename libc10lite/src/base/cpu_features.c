/* Detects instruction sets and cache sizes, and accesses MXCSR (x86-64) or FPCR (AArch64). */
#include "base/cpu_features.h"

#include <stdatomic.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <xmmintrin.h>
#else
#include <sys/auxv.h>
#endif

const char *c10i_isa_name(c10i_isa isa) {
    static const char *const names[C10I_ISA_COUNT] = {"DEFAULT", "AVX2", "AVX512", "NEON"};
    return names[isa];
}

#if defined(__x86_64__)

enum { MXCSR_EXCEPTION_FLAGS = 0x3F, MXCSR_DEFAULT = 0x1F80 };

static bool has_f16c(void) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C) != 0;
}

bool c10i_isa_supported(c10i_isa isa) {
    __builtin_cpu_init();
    switch (isa) {
    case C10I_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && has_f16c();
    case C10I_ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    default:
        return isa == C10I_ISA_DEFAULT;
    }
}

bool c10i_isa_has_dot_products(c10i_isa isa) {
    enum { AVX512_VNNI = 1 << 11, AVX_VNNI = 1 << 4 };
    unsigned eax, ebx, ecx, edx;
    if (isa == C10I_ISA_AVX512)
        return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ecx & AVX512_VNNI) != 0;
    return isa == C10I_ISA_AVX2 && __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) &&
           (eax & AVX_VNNI) != 0;
}

uint64_t c10i_float_control(void) {
    return (_mm_getcsr() ^ MXCSR_DEFAULT) & ~(unsigned)MXCSR_EXCEPTION_FLAGS;
}

void c10i_set_float_control(uint64_t control) {
    if (control != c10i_float_control())
        _mm_setcsr((unsigned)control ^ MXCSR_DEFAULT);
}

#elif defined(__aarch64__)

bool c10i_isa_supported(c10i_isa isa) {
    return isa == C10I_ISA_DEFAULT || isa == C10I_ISA_NEON;
}

bool c10i_isa_has_dot_products(c10i_isa isa) {
    return isa == C10I_ISA_NEON && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
}

uint64_t c10i_float_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void c10i_set_float_control(uint64_t control) {
    if (control != c10i_float_control())
        __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

#else
#error "c10lite runs on x86-64 and AArch64"
#endif

int64_t c10i_second_level_cache_bytes(void) {
    static _Atomic int64_t known;
    /* Relaxed: every thread finds the same number. */
    int64_t bytes = atomic_load_explicit(&known, memory_order_relaxed);
    if (bytes > 0)
        return bytes;
#ifdef _SC_LEVEL2_CACHE_SIZE
    bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
    bytes = bytes > 0 ? bytes : 256 << 10;
    atomic_store_explicit(&known, bytes, memory_order_relaxed);
    return bytes;
}
