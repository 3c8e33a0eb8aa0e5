/* Short ways to write an elementwise op that has one input and no constants. */
#pragma once

#include "cpu/driver/elementwise.h"

/* Both formulas are expressions in `x`. */
#define C10I_DEFINE_UNARY_FORMULAS(name, of_vector, of_double)                                     \
    VEC_INLINE vec_f32 name##_f32(const vec_f32 *terms) {                                          \
        const vec_f32 x = terms[0];                                                                \
        return (of_vector);                                                                        \
    }                                                                                              \
    static inline double name##_f64(const double *terms) {                                         \
        const double x = terms[0];                                                                 \
        return (of_double);                                                                        \
    }

#define C10I_DEFINE_UNARY_LOOPS(name, of_vector, of_double)                                        \
    C10I_DEFINE_UNARY_FORMULAS(name, of_vector, of_double)                                         \
    C10I_DEFINE_FLOAT_LOOPS(name, 1, 0)

/* A whole kernel, for an op that computes in floating point only. The cost is as in
 * c10i_map_job. */
#define C10I_DEFINE_FLOAT_FUNCTION(name, of_vector, of_double, element_cost)                       \
    C10I_DEFINE_UNARY_LOOPS(name, of_vector, of_double)                                            \
    C10I_DEFINE_KERNEL(name, C10I_FLOAT_LOOPS(name), .cost = (element_cost))
