/* The loops of div with no rounding mode, which c10i_combine_arrays runs too. */
#pragma once

#include "cpu/driver/elementwise.h"

#define c10i_true_division C10I_FOR_THIS_ISA(c10i_true_division)
extern const c10i_loops c10i_true_division;
