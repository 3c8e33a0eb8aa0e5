#pragma once

#include "cpu/index/indexed.h"

/* Adds `factor` times each value to the picked element, or multiplies that by the value, in order.
 * The factor has the values' dtype, which is bool, an integer, float32 or float64. */
#define c10i_accumulate_indexed C10I_FOR_THIS_ISA(c10i_accumulate_indexed)
void c10i_accumulate_indexed(const c10i_indexed_move *move, c10i_update update,
                             const c10l_scalar *factor);

/* Converts each element, from a half type to float32 or back. */
#define c10i_convert_indexed C10I_FOR_THIS_ISA(c10i_convert_indexed)
void c10i_convert_indexed(const c10i_indexed_move *move);
