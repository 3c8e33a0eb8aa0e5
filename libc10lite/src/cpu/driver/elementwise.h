/* Elementwise kernels. An op gives its formula for one element, over an array that holds its inputs
 * and then its constants:
 *
 *   vec_f32 name_f32(const vec_f32 *x)   for float32, and for half types, which are widened to it
 *   double  name_f64(const double *x)
 *   int64_t name_int(const int64_t *x)   for integers, whose result wraps, and for bool
 *
 * The macros below make loops of them, and c10i_elementwise runs the right one. */
#pragma once

#include "cpu/driver/arrays.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/map.h"
#include "cpu/pointwise/complex.h"
#include "cpu_kernels.h"

#include <c10lite/vec.h>

enum { C10I_MAX_CONSTANTS = 4, C10I_MAX_TERMS = C10L_MAX_OPERANDS - 1 + C10I_MAX_CONSTANTS };

typedef struct c10i_loops {
    c10i_loop f32;
    c10i_loop f64;
    c10i_loop i64;
    c10i_loop i32; /* narrower integers too */
    c10i_loop boolean;
    const c10i_complex_loops *for_complex;
    int64_t cost;    /* as in c10i_map_job */
    bool gives_bool; /* whatever the inputs are */
} c10i_loops;

/* Runs the loop for the plan's dtype over its iterator, or fails if there is none. The constants
 * are converted straight to the loop's type. */
#define c10i_elementwise C10I_FOR_THIS_ISA(c10i_elementwise)
c10l_status c10i_elementwise(const c10l_plan *plan, const c10i_loops *loops,
                             const c10l_scalar *constants, int constant_count);

/* Runs the loops over arrays of `length` elements, with no tensors and no plan. The first array is
 * the result. The inputs are converted to its dtype, or to float32 if that is a half type. */
#define c10i_elementwise_arrays C10I_FOR_THIS_ISA(c10i_elementwise_arrays)
c10l_status c10i_elementwise_arrays(const c10i_array *arrays, int array_count, int64_t length,
                                    const c10i_loops *loops, const c10l_scalar *constants,
                                    int constant_count);

/* Runs a float32 loop on the elements from `first` to `count`, which are fewer than a vector. */
#define c10i_run_padded C10I_FOR_THIS_ISA(c10i_run_padded)
void c10i_run_padded(c10i_loop loop, float *out, const void *const *in, int input_count,
                     const void *constants, int64_t first, int64_t count);

C10I_INLINE void c10i_vector_loop(float *out, const void *const *in, const float *constants,
                                  int64_t count, vec_f32 (*formula)(const vec_f32 *),
                                  int input_count, int constant_count) {
    const float *inputs[C10L_MAX_OPERANDS];
    vec_f32 x[C10I_MAX_TERMS];
    for (int k = 0; k < input_count; k++)
        inputs[k] = in[k];
    for (int k = 0; k < constant_count; k++)
        x[input_count + k] = vec_splat(constants[k]);

    int64_t i = 0;
    for (; i + VEC_LANES <= count; i += VEC_LANES) {
        for (int k = 0; k < input_count; k++)
            x[k] = vec_load(inputs[k] + i);
        vec_store(out + i, formula(x));
    }
    if (i < count) {
        for (int k = 0; k < input_count; k++)
            x[k] = vec_load_first(inputs[k] + i, count - i);
        vec_store_first(out + i, formula(x), count - i);
    }
}

/* A loop for the compiler to vectorize. `read` takes an element to a term, and `result` is an
 * expression in the terms `x`. */
#define C10I_SCALAR_LOOP(name, out_type, in_type, term_type, read, result, input_count,            \
                         constant_count)                                                           \
    static void name(void *out, const void *const *in, const void *constants, int64_t count) {     \
        const in_type *inputs[C10L_MAX_OPERANDS];                                                  \
        in_type fixed[C10I_MAX_CONSTANTS];                                                         \
        for (int k = 0; k < (input_count); k++)                                                    \
            inputs[k] = in[k];                                                                     \
        for (int k = 0; k < (constant_count); k++)                                                 \
            fixed[k] = ((const in_type *)constants)[k];                                            \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++) {                                                      \
            term_type x[C10I_MAX_TERMS];                                                           \
            for (int k = 0; k < (input_count); k++)                                                \
                x[k] = read(inputs[k][i]);                                                         \
            for (int k = 0; k < (constant_count); k++)                                             \
                x[(input_count) + k] = fixed[k];                                                   \
            ((out_type *)out)[i] = (out_type)(result);                                             \
        }                                                                                          \
    }

#define C10I_DEFINE_FLOAT_LOOPS(name, input_count, constant_count)                                 \
    static void name##_f32_loop(void *out, const void *const *in, const void *constants,           \
                                int64_t count) {                                                   \
        c10i_vector_loop(out, in, constants, count, name##_f32, input_count, constant_count);      \
    }                                                                                              \
    C10I_SCALAR_LOOP(name##_f64_loop, double, double, double, +, name##_f64(x), input_count,       \
                     constant_count)

#define C10I_DEFINE_INT_LOOPS(name, input_count, constant_count)                                   \
    C10I_SCALAR_LOOP(name##_i64_loop, int64_t, int64_t, int64_t, +, name##_int(x), input_count,    \
                     constant_count)                                                               \
    C10I_SCALAR_LOOP(name##_i32_loop, int32_t, int32_t, int64_t, +, name##_int(x), input_count,    \
                     constant_count)

#define C10I_DEFINE_BOOL_LOOP(name, input_count, constant_count)                                   \
    C10I_SCALAR_LOOP(name##_bool_loop, uint8_t, uint8_t, int64_t, !!, name##_int(x) != 0,          \
                     input_count, constant_count)

/* The members of a c10i_loops, for what the matching C10I_DEFINE_ macro defined. */
#define C10I_FLOAT_LOOPS(name) .f32 = name##_f32_loop, .f64 = name##_f64_loop
#define C10I_INT_LOOPS(name) .i64 = name##_i64_loop, .i32 = name##_i32_loop
#define C10I_BOOL_LOOP(name) .boolean = name##_bool_loop

/* The kernel of an op that has no constants. After the name come the members of its c10i_loops. */
#define C10I_DEFINE_KERNEL(name, ...)                                                              \
    c10l_status c10i_cpu_##name(const c10l_plan *plan, const c10l_##name##_args *args) {           \
        (void)args;                                                                                \
        static const c10i_loops loops = {__VA_ARGS__};                                             \
        return c10i_elementwise(plan, &loops, NULL, 0);                                            \
    }

/* As vec_maximum and vec_minimum: NaN wins, and -0 is less than +0. */
static inline double c10i_maximum_f64(double a, double b) {
    return a != a || a > b || (a == b && __builtin_signbit(b)) ? a : b;
}

static inline double c10i_minimum_f64(double a, double b) {
    return a != a || a < b || (a == b && __builtin_signbit(a)) ? a : b;
}
