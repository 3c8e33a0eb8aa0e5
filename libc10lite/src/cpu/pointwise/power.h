/* The float32 loop of pow, for the p-norms. */
#pragma once

#include "cpu/driver/isa.h"

#include <stdint.h>

/* Replaces each value with its power, as pow gives it. */
#define c10i_pow_floats C10I_FOR_THIS_ISA(c10i_pow_floats)
void c10i_pow_floats(float *values, int64_t count, float exponent);
