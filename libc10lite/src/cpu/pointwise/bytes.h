/* Loops on bytes, for the ops that images and masks go through. Other ops widen them to int32. */
#pragma once

#include "cpu/driver/elementwise.h"

/* Defines name_byte_loop from the op's formula for integers. */
#define C10I_DEFINE_BYTE_LOOP(name, input_count, constant_count)                                   \
    C10I_SCALAR_LOOP(name##_byte_loop, uint8_t, uint8_t, int64_t, +, name##_int(x), input_count,   \
                     constant_count)

/* The dtypes that such a loop can serve: both, where the sign makes no difference to the bits. */
enum {
    C10I_UNSIGNED_BYTES = 1 << C10L_UINT8,
    C10I_ALL_BYTES = C10I_UNSIGNED_BYTES | 1 << C10L_INT8,
};

/* Runs the loop for a plan of bytes. The constants wrap. */
#define c10i_run_byte_loop C10I_FOR_THIS_ISA(c10i_run_byte_loop)
c10l_status c10i_run_byte_loop(const c10l_plan *plan, c10i_loop loop, const c10l_scalar *constants,
                               int constant_count);

/* As c10i_elementwise, but a plan with one of the `dtypes` gets `byte_loop`. */
C10I_INLINE c10l_status c10i_elementwise_or_bytes(const c10l_plan *plan, const c10i_loops *loops,
                                                  const c10l_scalar *constants, int constant_count,
                                                  c10i_loop byte_loop, uint32_t dtypes) {
    return c10i_is_among(plan->dtype, dtypes)
               ? c10i_run_byte_loop(plan, byte_loop, constants, constant_count)
               : c10i_elementwise(plan, loops, constants, constant_count);
}

/* As C10I_DEFINE_KERNEL. */
#define C10I_DEFINE_KERNEL_WITH_BYTES(name, byte_loop, dtypes, ...)                                \
    c10l_status c10i_cpu_##name(const c10l_plan *plan, const c10l_##name##_args *args) {           \
        (void)args;                                                                                \
        static const c10i_loops loops = {__VA_ARGS__};                                             \
        return c10i_elementwise_or_bytes(plan, &loops, NULL, 0, byte_loop, dtypes);                \
    }
