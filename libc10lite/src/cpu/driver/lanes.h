/* Steps on the lanes of one vector that many kernels share: partial loads and stores, and
 * horizontal reductions. */
#pragma once

#include "base/common.h"

#include <c10lite/convert.h>
#include <c10lite/vec.h>
#include <math.h>

/* Put before a short loop, so that the compiler vectorizes it and does not unroll it first. */
#define C10I_KEEP_LOOP _Pragma("GCC unroll 1")

enum { C10I_ALL_LANES = (1 << VEC_LANES) - 1 };

/* As vec_load_first and vec_store_first, for any positive count. */
VEC_INLINE vec_f32 c10i_load_up_to(const float *from, int64_t count) {
    return count >= VEC_LANES ? vec_load(from) : vec_load_first(from, count);
}

VEC_INLINE void c10i_store_up_to(float *to, vec_f32 a, int64_t count) {
    if (count >= VEC_LANES)
        vec_store(to, a);
    else
        vec_store_first(to, a, count);
}

/* Takes the bits of floats to integers in the same order, and back. */
static inline int32_t c10i_ordered_bits(int32_t bits) {
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

/* As with vec_maximum, NaN wins and -0 is less than +0. */
VEC_INLINE float c10i_largest_lane(vec_f32 a) {
    if (vec_mask_to_bits(vec_eq(a, a)) != C10I_ALL_LANES)
        return NAN;
    union {
        float values[VEC_LANES];
        int32_t bits[VEC_LANES];
    } lanes;
    vec_store(lanes.values, a);
    int32_t largest = INT32_MIN;
    C10I_KEEP_LOOP
    for (int i = 0; i < VEC_LANES; i++) {
        const int32_t ordered = c10i_ordered_bits(lanes.bits[i]);
        largest = ordered > largest ? ordered : largest;
    }
    return c10l_float_from_bits((uint32_t)c10i_ordered_bits(largest));
}

VEC_INLINE float c10i_smallest_lane(vec_f32 a) {
    return -c10i_largest_lane(vec_neg(a));
}

/* Joins `count` lanes, a power of two, as a tree: lane i with lane i + count / 2, and so on. */
VEC_INLINE float c10i_fold_halves(float *lanes, int count, float (*join)(float, float)) {
    VEC_UNROLL
    for (int half = count / 2; half > 0; half /= 2) {
        VEC_UNROLL
        for (int i = 0; i < half; i++)
            lanes[i] = join(lanes[i], lanes[i + half]);
    }
    return lanes[0];
}

static inline float c10i_less_or_second(float a, float b) {
    return a < b ? a : b;
}

static inline float c10i_greater_or_second(float a, float b) {
    return a > b ? a : b;
}

/* The largest or smallest lane by the processor's own comparison. That is quicker than
 * c10i_largest_lane, but may lose a NaN or the sign of a zero. */
VEC_INLINE float c10i_quick_extreme_lane(vec_f32 a, bool smallest) {
    reg_f32 folded = a.part[0];
    for (int i = 1; i < VEC_PARTS; i++)
        folded = smallest ? reg_less_or_second(folded, a.part[i])
                          : reg_greater_or_second(folded, a.part[i]);
    float lanes[REG_LANES];
    reg_store(lanes, folded);
    return smallest ? c10i_fold_halves(lanes, REG_LANES, c10i_less_or_second)
                    : c10i_fold_halves(lanes, REG_LANES, c10i_greater_or_second);
}
