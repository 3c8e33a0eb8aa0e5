/* Registers of one lane, in plain C. This is the reference that the others match bit for bit. */
#ifndef C10LITE_VEC_PORTABLE_H
#define C10LITE_VEC_PORTABLE_H

#include <c10lite/convert.h>
#include <math.h>

enum { REG_LANES = 1 };
typedef float reg_f32;
typedef uint32_t reg_u32;
typedef bool reg_mask;

static inline reg_f32 reg_splat(float value) {
    return value;
}
static inline reg_f32 reg_load(const float *from) {
    return *from;
}
static inline void reg_store(float *to, reg_f32 a) {
    *to = a;
}

/* `count` is from 1 to REG_LANES. */
static inline reg_f32 reg_load_first(const float *from, int count) {
    (void)count;
    return *from;
}
static inline void reg_store_first(float *to, reg_f32 a, int count) {
    (void)count;
    *to = a;
}

static inline reg_f32 reg_load_float16(const uint16_t *from) {
    return c10l_float16_to_float(*from);
}
static inline void reg_store_float16(uint16_t *to, reg_f32 a) {
    *to = c10l_float_to_float16(a);
}
static inline reg_u32 reg_load_u16(const uint16_t *from) {
    return *from;
}
static inline void reg_store_u16(uint16_t *to, reg_u32 a) {
    *to = (uint16_t)a;
}

static inline reg_u32 reg_to_bits(reg_f32 a) {
    return c10l_float_to_bits(a);
}
static inline reg_f32 reg_from_bits(reg_u32 a) {
    return c10l_float_from_bits(a);
}

static inline reg_f32 reg_fma(reg_f32 a, reg_f32 b, reg_f32 c) {
    return fmaf(a, b, c);
}
static inline reg_f32 reg_sqrt(reg_f32 a) {
    return sqrtf(a);
}
static inline reg_f32 reg_greater_or_second(reg_f32 a, reg_f32 b) {
    return a > b ? a : b;
}
static inline reg_f32 reg_less_or_second(reg_f32 a, reg_f32 b) {
    return a < b ? a : b;
}

static inline reg_mask reg_eq(reg_f32 a, reg_f32 b) {
    return a == b;
}
static inline reg_mask reg_lt(reg_f32 a, reg_f32 b) {
    return a < b;
}
static inline reg_mask reg_le(reg_f32 a, reg_f32 b) {
    return a <= b;
}
static inline reg_f32 reg_select(reg_mask mask, reg_f32 a, reg_f32 b) {
    return mask ? a : b;
}
static inline uint32_t reg_mask_to_bits(reg_mask mask) {
    return mask;
}
static inline reg_mask reg_mask_from_bits(uint32_t bits) {
    return bits & 1;
}

/* Lanes 0, 2, 4 and so on of `a` followed by `b`. */
static inline reg_f32 reg_even_lanes(reg_f32 a, reg_f32 b) {
    (void)b;
    return a;
}

static inline float reg_sum(reg_f32 a) {
    return a;
}
static inline void reg_transpose(reg_f32 *rows) {
    (void)rows;
}

#endif
