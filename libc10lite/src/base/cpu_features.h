/* What the processor can do, and its floating-point control word. */
#pragma once

#include "base/common.h"

/* In rising order within each architecture. */
typedef enum c10i_isa {
    C10I_ISA_DEFAULT,
    C10I_ISA_AVX2,
    C10I_ISA_AVX512,
    C10I_ISA_NEON,
    C10I_ISA_COUNT,
} c10i_isa;

const char *c10i_isa_name(c10i_isa isa);
bool c10i_isa_supported(c10i_isa isa);

/* Whether a supported set also has dot products of bytes: AVX-VNNI, AVX-512 VNNI or NEON's sdot. */
bool c10i_isa_has_dot_products(c10i_isa isa);

/* The size of one core's L2 cache, or a cautious 256 KiB where the system does not tell. */
int64_t c10i_second_level_cache_bytes(void);

/* The calling thread's rounding and denormal settings, without the sticky exception flags. The
 * default is 0. */
uint64_t c10i_float_control(void);
void c10i_set_float_control(uint64_t control);

/* The bits of the control word that treat denormal inputs and results as zero. */
#if defined(__x86_64__)
enum { C10I_FLUSH_DENORMALS = 0x8040 };
#else
enum { C10I_FLUSH_DENORMALS = 1 << 24 };
#endif
