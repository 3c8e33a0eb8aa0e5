#pragma once

#include "base/cpu_features.h"

/* Switches the CPU back end to the kernels of a supported instruction set. */
void c10i_cpu_select(c10i_isa isa);
