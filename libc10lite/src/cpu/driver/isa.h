/* Keeps apart the copies of the kernels. Each file in the build's `kernel_sources` is compiled once
 * per instruction set, with C10I_ISA_SUFFIX naming it. A symbol that such a file shares with
 * another goes through C10I_FOR_THIS_ISA, so that the copies cannot collide or be mixed. */
#pragma once

#include "ops/core/builtin.h"

#include <c10lite/guard.h>

#define C10I_FOR_THIS_ISA(name) C10L_PASTE(name, C10I_ISA_SUFFIX)

extern const c10l_device_kernel c10i_cpu_kernels_default[];
extern const c10l_device_kernel c10i_cpu_kernels_avx2[];
extern const c10l_device_kernel c10i_cpu_kernels_avx512[];
extern const c10l_device_kernel c10i_cpu_kernels_neon[];
