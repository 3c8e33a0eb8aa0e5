/* Registers of 8 lanes: AVX2 with FMA and F16C. portable.h says what each function means. */
#ifndef C10LITE_VEC_AVX2_H
#define C10LITE_VEC_AVX2_H

#include <c10lite/api.h>
#include <immintrin.h>

enum { REG_LANES = 8 };
typedef __m256 reg_f32;
typedef uint32_t reg_u32 __attribute__((vector_size(32)));
typedef __m256 reg_mask;

VEC_INLINE reg_f32 reg_splat(float value) {
    return _mm256_set1_ps(value);
}
VEC_INLINE reg_f32 reg_load(const float *from) {
    return _mm256_loadu_ps(from);
}
VEC_INLINE void reg_store(float *to, reg_f32 a) {
    _mm256_storeu_ps(to, a);
}

VEC_INLINE __m256i reg_first_lanes(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

VEC_INLINE reg_f32 reg_load_first(const float *from, int count) {
    return _mm256_maskload_ps(from, reg_first_lanes(count));
}
VEC_INLINE void reg_store_first(float *to, reg_f32 a, int count) {
    _mm256_maskstore_ps(to, reg_first_lanes(count), a);
}

VEC_INLINE reg_f32 reg_load_float16(const uint16_t *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i_u *)from));
}
VEC_INLINE void reg_store_float16(uint16_t *to, reg_f32 a) {
    _mm_storeu_si128((__m128i_u *)to, _mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT));
}
VEC_INLINE reg_u32 reg_load_u16(const uint16_t *from) {
    return (reg_u32)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i_u *)from));
}

VEC_INLINE void reg_store_u16(uint16_t *to, reg_u32 a) {
    const __m128i low = _mm256_castsi256_si128((__m256i)a);
    const __m128i high = _mm256_extracti128_si256((__m256i)a, 1);
    _mm_storeu_si128((__m128i_u *)to, _mm_packus_epi32(low, high));
}

VEC_INLINE reg_u32 reg_to_bits(reg_f32 a) {
    return (reg_u32)a;
}
VEC_INLINE reg_f32 reg_from_bits(reg_u32 a) {
    return (reg_f32)a;
}

VEC_INLINE reg_f32 reg_fma(reg_f32 a, reg_f32 b, reg_f32 c) {
    return _mm256_fmadd_ps(a, b, c);
}
VEC_INLINE reg_f32 reg_sqrt(reg_f32 a) {
    return _mm256_sqrt_ps(a);
}
VEC_INLINE reg_f32 reg_greater_or_second(reg_f32 a, reg_f32 b) {
    return _mm256_max_ps(a, b);
}
VEC_INLINE reg_f32 reg_less_or_second(reg_f32 a, reg_f32 b) {
    return _mm256_min_ps(a, b);
}

VEC_INLINE reg_mask reg_eq(reg_f32 a, reg_f32 b) {
    return _mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}
VEC_INLINE reg_mask reg_lt(reg_f32 a, reg_f32 b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
VEC_INLINE reg_mask reg_le(reg_f32 a, reg_f32 b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}
VEC_INLINE reg_f32 reg_select(reg_mask mask, reg_f32 a, reg_f32 b) {
#ifdef __clang__
    return _mm256_blendv_ps(b, a, mask);
#else
    /* For the intrinsic, GCC first compares the mask with zero again. */
    reg_f32 chosen;
    __asm__("vblendvps {%3, %2, %1, %0|%0, %1, %2, %3}"
            : "=x"(chosen)
            : "x"(b), "xm"(a), "x"(mask));
    return chosen;
#endif
}
VEC_INLINE uint32_t reg_mask_to_bits(reg_mask mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

VEC_INLINE reg_mask reg_mask_from_bits(uint32_t bits) {
    const reg_u32 lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return (reg_mask)((lane_bits & bits) == lane_bits);
}

VEC_INLINE reg_f32 reg_even_lanes(reg_f32 a, reg_f32 b) {
    return (reg_f32)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(a, b, 0x88), 0xD8);
}

VEC_INLINE float reg_sum(reg_f32 a) {
    const __m128 four = _mm256_castps256_ps128(a) + _mm256_extractf128_ps(a, 1);
    const __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
}

/* Transposes 4x4 blocks within each half of the registers, then swaps the blocks. */
VEC_INLINE void reg_transpose(reg_f32 *rows) {
    reg_f32 blocks[8];
    VEC_UNROLL
    for (int i = 0; i < 8; i += 4) {
        const reg_f32 low01 = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
        const reg_f32 high01 = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
        const reg_f32 low23 = _mm256_unpacklo_ps(rows[i + 2], rows[i + 3]);
        const reg_f32 high23 = _mm256_unpackhi_ps(rows[i + 2], rows[i + 3]);
        blocks[i] = _mm256_shuffle_ps(low01, low23, 0x44);
        blocks[i + 1] = _mm256_shuffle_ps(low01, low23, 0xEE);
        blocks[i + 2] = _mm256_shuffle_ps(high01, high23, 0x44);
        blocks[i + 3] = _mm256_shuffle_ps(high01, high23, 0xEE);
    }
    VEC_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2f128_ps(blocks[i], blocks[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(blocks[i], blocks[i + 4], 0x31);
    }
}

#endif
