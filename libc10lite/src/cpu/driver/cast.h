/* Converts runs of elements between dtypes. */
#pragma once

#include "cpu/driver/isa.h"

/* Converts `count` adjacent elements between any two dtypes of C10I_CPU_STORABLE, by the rules in
 * convert.h. The two ranges are identical, or do not overlap. */
#define c10i_cast C10I_FOR_THIS_ISA(c10i_cast)
void c10i_cast(void *to, c10l_dtype to_dtype, const void *from, c10l_dtype from_dtype,
               int64_t count);

/* Put before a loop whose iterations are independent, for the compiler to vectorize. gcc is kept
 * from also unrolling the loop over the last few elements, which would double the code. */
#if defined(__clang__)
#define C10I_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define C10I_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
