/* Registers of 4 lanes: NEON on AArch64. portable.h says what each function means. */
#ifndef C10LITE_VEC_NEON_H
#define C10LITE_VEC_NEON_H

#include <arm_neon.h>
#include <c10lite/api.h>

enum { REG_LANES = 4 };
typedef float32x4_t reg_f32;
typedef uint32x4_t reg_u32;
typedef uint32x4_t reg_mask;

VEC_INLINE reg_f32 reg_splat(float value) {
    return vdupq_n_f32(value);
}
VEC_INLINE reg_f32 reg_load(const float *from) {
    return vld1q_f32(from);
}
VEC_INLINE void reg_store(float *to, reg_f32 a) {
    vst1q_f32(to, a);
}

VEC_INLINE reg_f32 reg_load_first(const float *from, int count) {
    const reg_f32 lanes = {from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                           count > 3 ? from[3] : 0};
    return lanes;
}

VEC_INLINE void reg_store_first(float *to, reg_f32 a, int count) {
    VEC_UNROLL
    for (int i = 0; i < REG_LANES; i++) {
        if (i < count)
            to[i] = a[i];
    }
}

VEC_INLINE reg_f32 reg_load_float16(const uint16_t *from) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
}
VEC_INLINE void reg_store_float16(uint16_t *to, reg_f32 a) {
    vst1_u16(to, vreinterpret_u16_f16(vcvt_f16_f32(a)));
}
VEC_INLINE reg_u32 reg_load_u16(const uint16_t *from) {
    return vmovl_u16(vld1_u16(from));
}
VEC_INLINE void reg_store_u16(uint16_t *to, reg_u32 a) {
    vst1_u16(to, vmovn_u32(a));
}

VEC_INLINE reg_u32 reg_to_bits(reg_f32 a) {
    return vreinterpretq_u32_f32(a);
}
VEC_INLINE reg_f32 reg_from_bits(reg_u32 a) {
    return vreinterpretq_f32_u32(a);
}

VEC_INLINE reg_f32 reg_fma(reg_f32 a, reg_f32 b, reg_f32 c) {
    return vfmaq_f32(c, a, b);
}
VEC_INLINE reg_f32 reg_sqrt(reg_f32 a) {
    return vsqrtq_f32(a);
}

/* Not vmaxq and vminq, which treat NaN and zeros in their own way. */
VEC_INLINE reg_f32 reg_greater_or_second(reg_f32 a, reg_f32 b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
VEC_INLINE reg_f32 reg_less_or_second(reg_f32 a, reg_f32 b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

VEC_INLINE reg_mask reg_eq(reg_f32 a, reg_f32 b) {
    return vceqq_f32(a, b);
}
VEC_INLINE reg_mask reg_lt(reg_f32 a, reg_f32 b) {
    return vcltq_f32(a, b);
}
VEC_INLINE reg_mask reg_le(reg_f32 a, reg_f32 b) {
    return vcleq_f32(a, b);
}
VEC_INLINE reg_f32 reg_select(reg_mask mask, reg_f32 a, reg_f32 b) {
    return vbslq_f32(mask, a, b);
}

VEC_INLINE uint32_t reg_mask_to_bits(reg_mask mask) {
    const reg_u32 lane_bits = {1, 2, 4, 8};
    return vaddvq_u32(mask & lane_bits);
}

VEC_INLINE reg_mask reg_mask_from_bits(uint32_t bits) {
    const reg_u32 lane_bits = {1, 2, 4, 8};
    return vtstq_u32(vdupq_n_u32(bits), lane_bits);
}

VEC_INLINE reg_f32 reg_even_lanes(reg_f32 a, reg_f32 b) {
    return vuzp1q_f32(a, b);
}

VEC_INLINE float reg_sum(reg_f32 a) {
    return vaddv_f32(vget_low_f32(a) + vget_high_f32(a));
}

VEC_INLINE void reg_transpose(reg_f32 *rows) {
    const reg_f32 low02 = vzip1q_f32(rows[0], rows[2]);
    const reg_f32 high02 = vzip2q_f32(rows[0], rows[2]);
    const reg_f32 low13 = vzip1q_f32(rows[1], rows[3]);
    const reg_f32 high13 = vzip2q_f32(rows[1], rows[3]);
    rows[0] = vzip1q_f32(low02, low13);
    rows[1] = vzip2q_f32(low02, low13);
    rows[2] = vzip1q_f32(high02, high13);
    rows[3] = vzip2q_f32(high02, high13);
}

#endif
