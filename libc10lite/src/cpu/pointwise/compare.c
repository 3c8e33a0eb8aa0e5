#include "cpu/driver/elementwise.h"

#define DEFINE_COMPARISON(name, relation, complex_loops)                                           \
    C10I_SCALAR_LOOP(name##_f32, uint8_t, float, float, +, x[0] relation x[1], 2, 0)               \
    C10I_SCALAR_LOOP(name##_f64, uint8_t, double, double, +, x[0] relation x[1], 2, 0)             \
    C10I_SCALAR_LOOP(name##_i64, uint8_t, int64_t, int64_t, +, x[0] relation x[1], 2, 0)           \
    C10I_SCALAR_LOOP(name##_i32, uint8_t, int32_t, int32_t, +, x[0] relation x[1], 2, 0)           \
    C10I_SCALAR_LOOP(name##_bool, uint8_t, uint8_t, uint8_t, !!, x[0] relation x[1], 2, 0)         \
    c10l_status c10i_cpu_##name(const c10l_plan *plan, const c10l_##name##_args *args) {           \
        (void)args;                                                                                \
        static const c10i_loops loops = {                                                          \
            name##_f32,  name##_f64,    name##_i64,         name##_i32,                            \
            name##_bool, complex_loops, .gives_bool = true,                                        \
        };                                                                                         \
        return c10i_elementwise(plan, &loops, NULL, 0);                                            \
    }

DEFINE_COMPARISON(eq, ==, &c10i_complex_eq)
DEFINE_COMPARISON(ne, !=, &c10i_complex_ne)
DEFINE_COMPARISON(lt, <, NULL)
DEFINE_COMPARISON(le, <=, NULL)
DEFINE_COMPARISON(gt, >, NULL)
DEFINE_COMPARISON(ge, >=, NULL)
