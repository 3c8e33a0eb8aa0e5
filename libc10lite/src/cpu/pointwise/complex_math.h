/* The complex loops that are compiled once, and work in double, for kernels in other files. */
#pragma once

#include "cpu/driver/unary_kernel.h"

extern const c10i_complex_loops c10i_complex_sqrt;
extern const c10i_complex_loops c10i_complex_rsqrt;
extern const c10i_complex_loops c10i_complex_exp;
extern const c10i_complex_loops c10i_complex_exp2;
extern const c10i_complex_loops c10i_complex_expm1;
extern const c10i_complex_loops c10i_complex_log;
extern const c10i_complex_loops c10i_complex_log2;
extern const c10i_complex_loops c10i_complex_log10;
extern const c10i_complex_loops c10i_complex_log1p;
extern const c10i_complex_loops c10i_complex_sin;
extern const c10i_complex_loops c10i_complex_cos;
extern const c10i_complex_loops c10i_complex_tan;
extern const c10i_complex_loops c10i_complex_asin;
extern const c10i_complex_loops c10i_complex_acos;
extern const c10i_complex_loops c10i_complex_atan;
extern const c10i_complex_loops c10i_complex_sinh;
extern const c10i_complex_loops c10i_complex_cosh;
extern const c10i_complex_loops c10i_complex_tanh;
extern const c10i_complex_loops c10i_complex_asinh;
extern const c10i_complex_loops c10i_complex_acosh;
extern const c10i_complex_loops c10i_complex_atanh;
extern const c10i_complex_loops c10i_complex_sigmoid;
extern const c10i_complex_loops c10i_complex_silu;
extern const c10i_complex_loops c10i_complex_reciprocal;
extern const c10i_complex_loops c10i_complex_square;
extern const c10i_complex_loops c10i_complex_pow;
extern const c10i_complex_loops c10i_complex_logaddexp;
extern const c10i_complex_loops c10i_complex_lerp;
extern const c10i_complex_loops c10i_complex_addcmul;
extern const c10i_complex_loops c10i_complex_addcdiv;
extern const c10i_complex_loops c10i_complex_isnan;
extern const c10i_complex_loops c10i_complex_isinf;
extern const c10i_complex_loops c10i_complex_isfinite;
extern const c10i_complex_loops c10i_complex_isclose;

/* log(exp(a) + exp(b)), with no overflow. */
double _Complex c10i_complex_log_of_sum(double _Complex a, double _Complex b);

/* As C10I_DEFINE_FLOAT_FUNCTION, for a function that also has one of the loops above. */
#define C10I_DEFINE_INEXACT_FUNCTION(name, of_vector, of_double, element_cost)                     \
    C10I_DEFINE_UNARY_LOOPS(name, of_vector, of_double)                                            \
    C10I_DEFINE_KERNEL(name, C10I_FLOAT_LOOPS(name), .for_complex = &c10i_complex_##name,          \
                       .cost = (element_cost))
