/* The six comparisons, and isclose. */
#include "cpu/pointwise/bytes.h"
#include "cpu/pointwise/complex_math.h"

#include <math.h>

#define DEFINE_COMPARISON(name, relation, complex_loops)                                           \
    C10I_SCALAR_LOOP(name##_f32, uint8_t, float, float, +, x[0] relation x[1], 2, 0)               \
    C10I_SCALAR_LOOP(name##_f64, uint8_t, double, double, +, x[0] relation x[1], 2, 0)             \
    C10I_SCALAR_LOOP(name##_i64, uint8_t, int64_t, int64_t, +, x[0] relation x[1], 2, 0)           \
    C10I_SCALAR_LOOP(name##_i32, uint8_t, int32_t, int32_t, +, x[0] relation x[1], 2, 0)           \
    C10I_SCALAR_LOOP(name##_bool, uint8_t, uint8_t, uint8_t, !!, x[0] relation x[1], 2, 0)         \
    C10I_SCALAR_LOOP(name##_byte, uint8_t, uint8_t, uint8_t, +, x[0] relation x[1], 2, 0)          \
    C10I_DEFINE_KERNEL_WITH_BYTES(name, name##_byte, C10I_UNSIGNED_BYTES, name##_f32, name##_f64,  \
                                  name##_i64, name##_i32, name##_bool, complex_loops,              \
                                  .gives_bool = true)

DEFINE_COMPARISON(eq, ==, &c10i_complex_eq)
DEFINE_COMPARISON(ne, !=, &c10i_complex_ne)
DEFINE_COMPARISON(lt, <, NULL)
DEFINE_COMPARISON(le, <=, NULL)
DEFINE_COMPARISON(gt, >, NULL)
DEFINE_COMPARISON(ge, >=, NULL)

enum { SELF, OTHER, RTOL, ATOL, EQUAL_NAN };

/* The formula of isclose has no branches, so that its loop is vectorized. */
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
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(isclose),
                                     .for_complex = &c10i_complex_isclose, .cost = 2,
                                     .gives_bool = true};
    const c10l_scalar constants[] = {*C10L_FLOAT(args->rtol), *C10L_FLOAT(args->atol),
                                     *C10L_TRUTH(args->equal_nan)};
    return c10i_elementwise(plan, &loops, constants, 3);
}
