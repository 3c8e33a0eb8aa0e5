/* Tells whether a write through indices hits some element hundreds of times. */
#pragma once

#include "cpu/index/indexed.h"

/* It goes by a fixed sample, so the answer depends on the move alone. 256 hits are seldom seen,
 * 1,000 most of the time, and 2,000 are missed less than once in 10,000 times. */
#define c10i_find_long_repeats C10I_FOR_THIS_ISA(c10i_find_long_repeats)
c10l_status c10i_find_long_repeats(const c10i_indexed_move *move, bool *found);
