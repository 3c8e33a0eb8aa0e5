#pragma once

#include "cpu/index/picks.h"

/* Adds `factor` times each value to the picked element, or multiplies that by the value, in order.
 * The factor has the values' dtype, which is bool, an integer, float32 or float64. */
#define c10i_combine_picks C10I_FOR_THIS_ISA(c10i_combine_picks)
void c10i_combine_picks(const c10i_transfer *transfer, c10i_update update,
                        const c10l_scalar *factor);

/* Converts each element, from a half type to float32 or back. */
#define c10i_convert_picks C10I_FOR_THIS_ISA(c10i_convert_picks)
void c10i_convert_picks(const c10i_transfer *transfer);
