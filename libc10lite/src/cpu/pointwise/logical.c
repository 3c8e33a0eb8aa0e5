/* Ops on truth values and on bits: the logical and bitwise ops, and the shifts. */
#include "cpu/driver/elementwise.h"

#include <c10lite/formulas.h>

#define DEFINE_LOGICAL(name, formula, input_count)                                                 \
    C10I_SCALAR_LOOP(name##_bool_loop, uint8_t, uint8_t, uint8_t, !!, formula, input_count, 0)     \
    C10I_DEFINE_KERNEL(name, C10I_BOOL_LOOP(name))

DEFINE_LOGICAL(logical_and, x[0] & x[1], 2)
DEFINE_LOGICAL(logical_or, x[0] | x[1], 2)
DEFINE_LOGICAL(logical_xor, x[0] ^ x[1], 2)
DEFINE_LOGICAL(logical_not, !x[0], 1)

static inline int64_t bitwise_not_int(const int64_t *x) {
    return ~x[0];
}

C10I_DEFINE_INT_LOOPS(bitwise_not, 1, 0)
C10I_DEFINE_KERNEL(bitwise_not, C10I_INT_LOOPS(bitwise_not), .boolean = logical_not_bool_loop)

static inline int64_t bitwise_and_int(const int64_t *x) {
    return x[0] & x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_and, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_and, 2, 0)
C10I_DEFINE_KERNEL(bitwise_and, C10I_INT_LOOPS(bitwise_and), C10I_BOOL_LOOP(bitwise_and))

static inline int64_t bitwise_or_int(const int64_t *x) {
    return x[0] | x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_or, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_or, 2, 0)
C10I_DEFINE_KERNEL(bitwise_or, C10I_INT_LOOPS(bitwise_or), C10I_BOOL_LOOP(bitwise_or))

static inline int64_t bitwise_xor_int(const int64_t *x) {
    return x[0] ^ x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_xor, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_xor, 2, 0)
C10I_DEFINE_KERNEL(bitwise_xor, C10I_INT_LOOPS(bitwise_xor), C10I_BOOL_LOOP(bitwise_xor))

static inline int64_t left_shift_int(const int64_t *x) {
    return c10l_int_left_shift(x[0], x[1]);
}

static inline int64_t right_shift_int(const int64_t *x) {
    return c10l_int_right_shift(x[0], x[1]);
}

C10I_DEFINE_INT_LOOPS(left_shift, 2, 0)
C10I_DEFINE_INT_LOOPS(right_shift, 2, 0)
C10I_DEFINE_KERNEL(bitwise_left_shift, C10I_INT_LOOPS(left_shift))
C10I_DEFINE_KERNEL(bitwise_right_shift, C10I_INT_LOOPS(right_shift))
