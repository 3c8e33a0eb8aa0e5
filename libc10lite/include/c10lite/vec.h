/* Vectors of 16 floats, for writing a kernel once.
 *
 * The compiler's flags choose the instruction set: AVX-512, AVX2 with FMA and F16C, NEON, or plain
 * C (also by defining C10L_VEC_PORTABLE). A vector has 16 lanes on all of them, in as many
 * registers as that takes, and each function gives the same bits on all of them, NaN payloads
 * aside. Compile with -ffp-contract=off to keep that so. */
#ifndef C10LITE_VEC_H
#define C10LITE_VEC_H

#include <c10lite/api.h>
#include <string.h>

#if !defined(__AVX2__) && !defined(__aarch64__) && !defined(C10L_VEC_PORTABLE)
#define C10L_VEC_PORTABLE
#endif

#if defined(C10L_VEC_PORTABLE) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define VEC_INLINE static inline
#define VEC_UNROLL
#else
#define VEC_INLINE static inline __attribute__((always_inline))
#define VEC_UNROLL _Pragma("GCC unroll 16")
#endif

#if defined(C10L_VEC_PORTABLE)
#include <c10lite/vec/portable.h>
#elif defined(__aarch64__)
#include <c10lite/vec/neon.h>
#elif defined(__AVX512F__) && defined(__AVX512DQ__)
#include <c10lite/vec/avx512.h>
#elif defined(__FMA__) && defined(__F16C__)
#include <c10lite/vec/avx2.h>
#else
#error "c10lite/vec.h needs -mfma and -mf16c with -mavx2"
#endif

enum { VEC_LANES = 16, VEC_PARTS = VEC_LANES / REG_LANES };

typedef struct vec_f32 {
    reg_f32 part[VEC_PARTS];
} vec_f32;

/* The bits of floats, or integers that wrap around. */
typedef struct vec_u32 {
    reg_u32 part[VEC_PARTS];
} vec_u32;

typedef struct vec_mask {
    reg_mask part[VEC_PARTS];
} vec_mask;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared */
#define VEC_FOR_PARTS(i)                                                                           \
    VEC_UNROLL                                                                                     \
    for (int i = 0; (i) < VEC_PARTS; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Defines a function whose result's part `i` is the expression. */
#define VEC_DEFINE(type, signature, expression)                                                    \
    VEC_INLINE type signature {                                                                    \
        type result;                                                                               \
        VEC_FOR_PARTS (i)                                                                          \
            result.part[i] = (expression);                                                         \
        return result;                                                                             \
    }

/* clang-format off */
VEC_DEFINE(vec_f32, vec_splat(float value), reg_splat(value))

VEC_DEFINE(vec_f32, vec_add(vec_f32 a, vec_f32 b), a.part[i] + b.part[i])
VEC_DEFINE(vec_f32, vec_sub(vec_f32 a, vec_f32 b), a.part[i] - b.part[i])
VEC_DEFINE(vec_f32, vec_mul(vec_f32 a, vec_f32 b), a.part[i] * b.part[i])
VEC_DEFINE(vec_f32, vec_div(vec_f32 a, vec_f32 b), a.part[i] / b.part[i])
VEC_DEFINE(vec_f32, vec_neg(vec_f32 a), -a.part[i])
VEC_DEFINE(vec_f32, vec_abs(vec_f32 a), reg_from_bits(reg_to_bits(a.part[i]) & 0x7FFFFFFFU))
VEC_DEFINE(vec_f32, vec_sqrt(vec_f32 a), reg_sqrt(a.part[i]))

/* a * b + c, rounded once. */
VEC_DEFINE(vec_f32, vec_fma(vec_f32 a, vec_f32 b, vec_f32 c),
           reg_fma(a.part[i], b.part[i], c.part[i]))

/* a > b ? a : b and a < b ? a : b. They are quick, but drop a NaN in `a`. */
VEC_DEFINE(vec_f32, vec_greater_or_second(vec_f32 a, vec_f32 b),
           reg_greater_or_second(a.part[i], b.part[i]))
VEC_DEFINE(vec_f32, vec_less_or_second(vec_f32 a, vec_f32 b),
           reg_less_or_second(a.part[i], b.part[i]))

/* Comparisons are false for NaN. */
VEC_DEFINE(vec_mask, vec_eq(vec_f32 a, vec_f32 b), reg_eq(a.part[i], b.part[i]))
VEC_DEFINE(vec_mask, vec_lt(vec_f32 a, vec_f32 b), reg_lt(a.part[i], b.part[i]))
VEC_DEFINE(vec_mask, vec_le(vec_f32 a, vec_f32 b), reg_le(a.part[i], b.part[i]))

/* mask ? a : b */
VEC_DEFINE(vec_f32, vec_select(vec_mask mask, vec_f32 a, vec_f32 b),
           reg_select(mask.part[i], a.part[i], b.part[i]))

/* Bit k stands for lane k. */
VEC_DEFINE(vec_mask, vec_mask_from_bits(uint32_t bits), reg_mask_from_bits(bits >> (i * REG_LANES)))

VEC_DEFINE(vec_u32, vec_to_bits(vec_f32 a), reg_to_bits(a.part[i]))
VEC_DEFINE(vec_f32, vec_from_bits(vec_u32 a), reg_from_bits(a.part[i]))
VEC_DEFINE(vec_u32, vec_splat_u32(uint32_t value), reg_to_bits(reg_splat(0)) + value)
VEC_DEFINE(vec_u32, vec_add_u32(vec_u32 a, vec_u32 b), a.part[i] + b.part[i])
VEC_DEFINE(vec_u32, vec_sub_u32(vec_u32 a, vec_u32 b), a.part[i] - b.part[i])
VEC_DEFINE(vec_u32, vec_and_u32(vec_u32 a, vec_u32 b), a.part[i] & b.part[i])
VEC_DEFINE(vec_u32, vec_or_u32(vec_u32 a, vec_u32 b), a.part[i] | b.part[i])
VEC_DEFINE(vec_u32, vec_shift_left_u32(vec_u32 a, int count), a.part[i] << count)
VEC_DEFINE(vec_u32, vec_shift_right_u32(vec_u32 a, int count), a.part[i] >> count)
/* clang-format on */

VEC_INLINE vec_f32 vec_zero(void) {
    return vec_splat(0);
}

VEC_INLINE uint32_t vec_mask_to_bits(vec_mask mask) {
    uint32_t bits = 0;
    VEC_FOR_PARTS (i)
        bits |= reg_mask_to_bits(mask.part[i]) << (i * REG_LANES);
    return bits;
}

/* The first `count` lanes, from 0 to 16. */
VEC_INLINE vec_mask vec_first_lanes(int64_t count) {
    return vec_mask_from_bits((1U << count) - 1);
}

/* The maximum and minimum of IEEE 754-2019: NaN wins, and -0 is less than +0. */
VEC_INLINE vec_f32 vec_maximum(vec_f32 a, vec_f32 b) {
    const vec_f32 tied = vec_from_bits(vec_and_u32(vec_to_bits(a), vec_to_bits(b)));
    const vec_f32 larger = vec_select(vec_eq(a, b), tied, vec_greater_or_second(a, b));
    return vec_select(vec_eq(a, a), larger, a);
}

VEC_INLINE vec_f32 vec_minimum(vec_f32 a, vec_f32 b) {
    const vec_f32 tied = vec_from_bits(vec_or_u32(vec_to_bits(a), vec_to_bits(b)));
    const vec_f32 smaller = vec_select(vec_eq(a, b), tied, vec_less_or_second(a, b));
    return vec_select(vec_eq(a, a), smaller, a);
}

/* Negates `a` where `sign` has its sign bit set. */
VEC_INLINE vec_f32 vec_times_sign(vec_f32 a, vec_f32 sign) {
    const vec_u32 sign_bit = vec_and_u32(vec_to_bits(sign), vec_splat_u32(0x80000000));
    return vec_from_bits(vec_add_u32(vec_to_bits(a), sign_bit));
}

VEC_INLINE vec_f32 vec_copysign(vec_f32 magnitude, vec_f32 sign) {
    return vec_times_sign(vec_abs(magnitude), sign);
}

/* Rounds to the nearest integer, with ties to even. From 2^23 on, a float has no fraction. */
VEC_INLINE vec_f32 vec_round(vec_f32 a) {
    const vec_f32 limit = vec_splat(0x1p23F);
    const vec_f32 rounded = vec_sub(vec_add(vec_abs(a), limit), limit);
    return vec_select(vec_lt(vec_abs(a), limit), vec_times_sign(rounded, a), a);
}

VEC_INLINE vec_f32 vec_floor(vec_f32 a) {
    const vec_f32 nearest = vec_round(a);
    return vec_select(vec_lt(a, nearest), vec_sub(nearest, vec_splat(1)), nearest);
}

/* The sum of the lanes, in one order everywhere: it adds lane k to lane k + 8, then to k + 4, k + 2
 * and k + 1. */
VEC_INLINE float vec_sum(vec_f32 a) {
    for (int half = VEC_PARTS / 2; half > 0; half /= 2) {
        for (int i = 0; i < half; i++)
            a.part[i] = a.part[i] + a.part[i + half];
    }
    return reg_sum(a.part[0]);
}

#include <c10lite/vec/math.h>
#include <c10lite/vec/memory.h>

#endif
