/* Writes through indices that do arithmetic on the way, where indexed.h only copies. */
#pragma once

#include "cpu/index/indexed.h"

/* Adds `factor` times each value to the element that it is indexed to, or multiplies that element
 * by the value, or keeps the extreme of the two, in order. The values are bool, float32, float64 or
 * in C10I_CPU_INTEGERS, and the factor is converted to their dtype. Float32 values may also be
 * added to float64 elements. */
#define c10i_accumulate_indexed C10I_FOR_THIS_ISA(c10i_accumulate_indexed)
void c10i_accumulate_indexed(const c10i_indexed_move *move, c10i_update update,
                             const c10l_scalar *factor);

/* The same sums and products for complex64 and complex128, where only the elements are indexed. */
void c10i_accumulate_complex(const c10i_indexed_move *move, c10i_update update,
                             const c10l_scalar *factor);

/* Converts each indexed element, from a half type to float32 or float64, from float32 to float64,
 * or back. */
#define c10i_convert_indexed C10I_FOR_THIS_ISA(c10i_convert_indexed)
void c10i_convert_indexed(const c10i_indexed_move *move);
