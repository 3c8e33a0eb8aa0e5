/* Loops for elementwise formulas that are long. Those of elementwise.h hold a second copy of the
 * formula for the last elements; these pad them to a whole vector, and are half the size. */
#pragma once

#include "cpu/driver/unary_kernel.h"

C10I_INLINE void c10i_whole_vectors(float *out, const void *const *in, const float *constants,
                                    int64_t count, vec_f32 (*formula)(const vec_f32 *),
                                    int input_count, int constant_count) {
    vec_f32 x[C10I_MAX_TERMS];
    for (int k = 0; k < constant_count; k++)
        x[input_count + k] = vec_splat(constants[k]);
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        for (int k = 0; k < input_count; k++)
            x[k] = vec_load((const float *)in[k] + i);
        vec_store(out + i, formula(x));
    }
}

/* As C10I_DEFINE_FLOAT_LOOPS. */
#define C10I_DEFINE_LONG_LOOPS(name, input_count, constant_count)                                  \
    static void name##_f32_loop(void *out, const void *const *in, const void *constants,           \
                                int64_t count) {                                                   \
        const int64_t whole = count & -VEC_LANES;                                                  \
        if (whole < count)                                                                         \
            c10i_run_padded(name##_f32_loop, out, in, input_count, constants, whole, count);       \
        c10i_whole_vectors(out, in, constants, whole, name##_f32, input_count, constant_count);    \
    }                                                                                              \
    C10I_SCALAR_LOOP(name##_f64_loop, double, double, double, +, name##_f64(x), input_count,       \
                     constant_count)

/* The kernel of an op with one input and no constants. After the two formulas, which are
 * expressions in `x`, come more members of its c10i_loops. */
#define C10I_DEFINE_LONG_FUNCTION(name, of_vector, of_double, ...)                                 \
    C10I_DEFINE_UNARY_FORMULAS(name, of_vector, of_double)                                         \
    C10I_DEFINE_LONG_LOOPS(name, 1, 0)                                                             \
    C10I_DEFINE_KERNEL(name, C10I_FLOAT_LOOPS(name), __VA_ARGS__)
