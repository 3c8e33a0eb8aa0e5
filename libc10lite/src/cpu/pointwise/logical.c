/* Ops on truth values and bits, and isclose. */
#include "cpu/driver/elementwise.h"

#include <c10lite/formulas.h>
#include <math.h>

#define DEFINE_LOGICAL(name, formula, input_count)                                                 \
    C10I_SCALAR_LOOP(name##_bool_loop, uint8_t, uint8_t, uint8_t, !!, formula, input_count, 0)     \
    c10l_status c10i_cpu_##name(const c10l_plan *plan, const c10l_##name##_args *args) {           \
        (void)args;                                                                                \
        static const c10i_loops loops = {C10I_BOOL_LOOP(name)};                                    \
        return c10i_elementwise(plan, &loops, NULL, 0);                                            \
    }

DEFINE_LOGICAL(logical_and, x[0] & x[1], 2)
DEFINE_LOGICAL(logical_or, x[0] | x[1], 2)
DEFINE_LOGICAL(logical_xor, x[0] ^ x[1], 2)
DEFINE_LOGICAL(logical_not, !x[0], 1)

static inline int64_t left_shift_int(const int64_t *x) {
    return c10l_int_left_shift(x[0], x[1]);
}

static inline int64_t right_shift_int(const int64_t *x) {
    return c10l_int_right_shift(x[0], x[1]);
}

C10I_DEFINE_INT_LOOPS(left_shift, 2, 0)
C10I_DEFINE_INT_LOOPS(right_shift, 2, 0)

c10l_status c10i_cpu_bitwise_left_shift(const c10l_plan *plan,
                                        const c10l_bitwise_left_shift_args *args) {
    (void)args;
    static const c10i_loops loops = {C10I_INT_LOOPS(left_shift)};
    return c10i_elementwise(plan, &loops, NULL, 0);
}

c10l_status c10i_cpu_bitwise_right_shift(const c10l_plan *plan,
                                         const c10l_bitwise_right_shift_args *args) {
    (void)args;
    static const c10i_loops loops = {C10I_INT_LOOPS(right_shift)};
    return c10i_elementwise(plan, &loops, NULL, 0);
}

enum { SELF, OTHER, RTOL, ATOL, EQUAL_NAN };

/* It has no branches, so that it is vectorized. */
#define DEFINE_ISCLOSE(name, type, magnitude)                                                      \
    static inline int name(const type *x) {                                                        \
        const type gap = magnitude(x[SELF] - x[OTHER]);                                            \
        const int is_near = (gap < INFINITY) & (gap <= x[ATOL] + magnitude(x[RTOL] * x[OTHER]));   \
        const int both_nan = (x[SELF] != x[SELF]) & (x[OTHER] != x[OTHER]);                        \
        return (x[SELF] == x[OTHER]) | is_near | (both_nan & (x[EQUAL_NAN] != 0));                 \
    }                                                                                              \
    C10I_SCALAR_LOOP(name##_loop, uint8_t, type, type, +, name(x), 2, 3)

DEFINE_ISCLOSE(isclose_f32, float, fabsf)
DEFINE_ISCLOSE(isclose_f64, double, fabs)

c10l_status c10i_cpu_isclose(const c10l_plan *plan, const c10l_isclose_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(isclose), .cost = 2, .gives_bool = true};
    const c10l_scalar constants[] = {*C10L_FLOAT(args->rtol), *C10L_FLOAT(args->atol),
                                     *C10L_TRUTH(args->equal_nan)};
    return c10i_elementwise(plan, &loops, constants, 3);
}
