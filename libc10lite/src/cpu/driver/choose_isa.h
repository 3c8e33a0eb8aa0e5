/* The choice of the instruction set whose kernels the CPU back end runs. */
#pragma once

#include "base/cpu_features.h"

#include <c10lite/plan.h>

/* Whether both the build and the processor have the set. */
bool c10i_isa_is_usable(c10i_isa isa);

/* The set that C10LITE_CPU_CAPABILITY names, or else the best one that is usable. */
c10i_isa c10i_isa_choose(void);

/* A set's table of kernels. For a set that the build left out, every kernel refuses to run. */
const c10l_device_kernel *c10i_isa_kernels(c10i_isa isa);

/* Switches the CPU back end to the kernels of a supported instruction set. They use its dot
 * products if it has any, unless C10LITE_CPU_CAPABILITY names a set without "+dot". */
void c10i_cpu_select(c10i_isa isa);

/* Overrides that until the next switch. The selected set must have what is asked for. */
void c10i_cpu_use_dot_products(bool uses);
bool c10i_cpu_uses_dot_products(void);
