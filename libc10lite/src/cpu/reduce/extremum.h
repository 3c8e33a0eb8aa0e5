/* The reducers of amax and amin, which the infinity norms share. */
#pragma once

#include "cpu/driver/reduce.h"

/* Both are indexed by c10i_wide_type. */
#define c10i_largest C10I_FOR_THIS_ISA(c10i_largest)
#define c10i_smallest C10I_FOR_THIS_ISA(c10i_smallest)
extern const c10i_reducer c10i_largest[C10I_WIDE_COUNT];
extern const c10i_reducer c10i_smallest[C10I_WIDE_COUNT];
