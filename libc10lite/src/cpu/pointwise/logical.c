/* Ops on truth values and on bits: the logical and bitwise ops, and the shifts. */
#include "cpu/pointwise/bytes.h"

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
C10I_DEFINE_BYTE_LOOP(bitwise_and, 2, 0)
C10I_DEFINE_KERNEL_WITH_BYTES(bitwise_and, bitwise_and_byte_loop, C10I_ALL_BYTES,
                              C10I_INT_LOOPS(bitwise_and), C10I_BOOL_LOOP(bitwise_and))

static inline int64_t bitwise_or_int(const int64_t *x) {
    return x[0] | x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_or, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_or, 2, 0)
C10I_DEFINE_BYTE_LOOP(bitwise_or, 2, 0)
C10I_DEFINE_KERNEL_WITH_BYTES(bitwise_or, bitwise_or_byte_loop, C10I_ALL_BYTES,
                              C10I_INT_LOOPS(bitwise_or), C10I_BOOL_LOOP(bitwise_or))

static inline int64_t bitwise_xor_int(const int64_t *x) {
    return x[0] ^ x[1];
}

C10I_DEFINE_INT_LOOPS(bitwise_xor, 2, 0)
C10I_DEFINE_BOOL_LOOP(bitwise_xor, 2, 0)
C10I_DEFINE_BYTE_LOOP(bitwise_xor, 2, 0)
C10I_DEFINE_KERNEL_WITH_BYTES(bitwise_xor, bitwise_xor_byte_loop, C10I_ALL_BYTES,
                              C10I_INT_LOOPS(bitwise_xor), C10I_BOOL_LOOP(bitwise_xor))

static inline int64_t left_shift_int(const int64_t *x) {
    return c10l_int_left_shift(x[0], x[1]);
}

static inline int64_t right_shift_int(const int64_t *x) {
    return c10l_int_right_shift(x[0], x[1]);
}

/* x86 cannot shift each byte by a count of its own, so this multiplies by a power of two, which the
 * bits of the count choose. */
C10I_INLINE uint8_t shift_byte(uint8_t value, uint8_t count, bool to_left) {
    const uint8_t *of = to_left ? (const uint8_t[]){1, 2, 4, 8, 16, 32, 64, 128}
                                : (const uint8_t[]){128, 64, 32, 16, 8, 4, 2, 1};
    const uint8_t pairs[] = {count & 1 ? of[1] : of[0], count & 1 ? of[3] : of[2],
                             count & 1 ? of[5] : of[4], count & 1 ? of[7] : of[6]};
    const uint8_t low = count & 2 ? pairs[1] : pairs[0];
    const uint8_t high = count & 2 ? pairs[3] : pairs[2];
    const uint8_t chosen = count & 4 ? high : low;
    const uint8_t factor = count < 8 ? chosen : 0;
    return (uint8_t)((uint16_t)(value * factor) >> (to_left ? 0 : 7));
}

C10I_SCALAR_LOOP(left_shift_byte_loop, uint8_t, uint8_t, uint8_t, +, shift_byte(x[0], x[1], true),
                 2, 0)
C10I_SCALAR_LOOP(right_shift_byte_loop, uint8_t, uint8_t, uint8_t, +, shift_byte(x[0], x[1], false),
                 2, 0)
C10I_DEFINE_INT_LOOPS(left_shift, 2, 0)
C10I_DEFINE_INT_LOOPS(right_shift, 2, 0)
C10I_DEFINE_KERNEL_WITH_BYTES(bitwise_left_shift, left_shift_byte_loop, C10I_ALL_BYTES,
                              C10I_INT_LOOPS(left_shift))

/* For a count that is one number, whose factor is then chosen once. */
static void right_shift_bytes_alike(void *out, const void *const *in, const void *constants,
                                    int64_t count) {
    (void)constants;
    const uint8_t *values = in[0];
    const uint8_t factor = shift_byte(128, *(const uint8_t *)in[1], false);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((uint8_t *)out)[i] = (uint8_t)((uint16_t)(values[i] * factor) >> 7);
}

c10l_status c10i_cpu_bitwise_right_shift(const c10l_plan *plan,
                                         const c10l_bitwise_right_shift_args *args) {
    static const c10i_loops loops = {C10I_INT_LOOPS(right_shift)};
    const c10i_loop byte_loop =
        args->other->ndim == 0 ? right_shift_bytes_alike : right_shift_byte_loop;
    return c10i_elementwise_or_bytes(plan, &loops, NULL, 0, byte_loop, C10I_UNSIGNED_BYTES);
}
