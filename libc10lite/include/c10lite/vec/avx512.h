/* Registers of 16 lanes: AVX-512 F, BW, DQ and VL. portable.h says what each function means. */
#ifndef C10LITE_VEC_AVX512_H
#define C10LITE_VEC_AVX512_H

#include <c10lite/api.h>
#include <immintrin.h>

enum { REG_LANES = 16 };
typedef __m512 reg_f32;
typedef uint32_t reg_u32 __attribute__((vector_size(64)));
typedef __mmask16 reg_mask;

VEC_INLINE reg_f32 reg_splat(float value) {
    return _mm512_set1_ps(value);
}
VEC_INLINE reg_f32 reg_load(const float *from) {
    return _mm512_loadu_ps(from);
}
VEC_INLINE void reg_store(float *to, reg_f32 a) {
    _mm512_storeu_ps(to, a);
}

VEC_INLINE reg_f32 reg_load_first(const float *from, int count) {
    return _mm512_maskz_loadu_ps((reg_mask)((1U << count) - 1), from);
}
VEC_INLINE void reg_store_first(float *to, reg_f32 a, int count) {
    _mm512_mask_storeu_ps(to, (reg_mask)((1U << count) - 1), a);
}

VEC_INLINE reg_f32 reg_load_float16(const uint16_t *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i_u *)from));
}
VEC_INLINE void reg_store_float16(uint16_t *to, reg_f32 a) {
    _mm256_storeu_si256((__m256i_u *)to,
                        _mm512_maskz_cvtps_ph(0xFFFF, a, _MM_FROUND_TO_NEAREST_INT));
}
VEC_INLINE reg_u32 reg_load_u16(const uint16_t *from) {
    return (reg_u32)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i_u *)from));
}
VEC_INLINE void reg_store_u16(uint16_t *to, reg_u32 a) {
    _mm256_storeu_si256((__m256i_u *)to, _mm512_cvtepi32_epi16((__m512i)a));
}

VEC_INLINE reg_u32 reg_to_bits(reg_f32 a) {
    return (reg_u32)a;
}
VEC_INLINE reg_f32 reg_from_bits(reg_u32 a) {
    return (reg_f32)a;
}

VEC_INLINE reg_f32 reg_fma(reg_f32 a, reg_f32 b, reg_f32 c) {
    return _mm512_fmadd_ps(a, b, c);
}
VEC_INLINE reg_f32 reg_sqrt(reg_f32 a) {
    return _mm512_sqrt_ps(a);
}
VEC_INLINE reg_f32 reg_greater_or_second(reg_f32 a, reg_f32 b) {
    return _mm512_max_ps(a, b);
}
VEC_INLINE reg_f32 reg_less_or_second(reg_f32 a, reg_f32 b) {
    return _mm512_min_ps(a, b);
}

VEC_INLINE reg_mask reg_eq(reg_f32 a, reg_f32 b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
VEC_INLINE reg_mask reg_lt(reg_f32 a, reg_f32 b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
VEC_INLINE reg_mask reg_le(reg_f32 a, reg_f32 b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
VEC_INLINE reg_f32 reg_select(reg_mask mask, reg_f32 a, reg_f32 b) {
    return _mm512_mask_blend_ps(mask, b, a);
}
VEC_INLINE uint32_t reg_mask_to_bits(reg_mask mask) {
    return mask;
}
VEC_INLINE reg_mask reg_mask_from_bits(uint32_t bits) {
    return (reg_mask)bits;
}

VEC_INLINE reg_f32 reg_even_lanes(reg_f32 a, reg_f32 b) {
    const reg_u32 lanes = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return _mm512_permutex2var_ps(a, (__m512i)lanes, b);
}

VEC_INLINE float reg_sum(reg_f32 a) {
    const __m256 eight = _mm512_castps512_ps256(a) + _mm512_extractf32x8_ps(a, 1);
    const __m128 four = _mm256_castps256_ps128(eight) + _mm256_extractf128_ps(eight, 1);
    const __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
}

/* Transposes 4x4 blocks within each quarter of the registers, then transposes the blocks. */
VEC_INLINE void reg_transpose(reg_f32 *rows) {
    reg_f32 blocks[16];
    VEC_UNROLL
    for (int i = 0; i < 16; i += 4) {
        const reg_f32 low01 = _mm512_unpacklo_ps(rows[i], rows[i + 1]);
        const reg_f32 high01 = _mm512_unpackhi_ps(rows[i], rows[i + 1]);
        const reg_f32 low23 = _mm512_unpacklo_ps(rows[i + 2], rows[i + 3]);
        const reg_f32 high23 = _mm512_unpackhi_ps(rows[i + 2], rows[i + 3]);
        blocks[i] = _mm512_shuffle_ps(low01, low23, 0x44);
        blocks[i + 1] = _mm512_shuffle_ps(low01, low23, 0xEE);
        blocks[i + 2] = _mm512_shuffle_ps(high01, high23, 0x44);
        blocks[i + 3] = _mm512_shuffle_ps(high01, high23, 0xEE);
    }
    VEC_UNROLL
    for (int i = 0; i < 4; i++) {
        const reg_f32 even_top = _mm512_shuffle_f32x4(blocks[i], blocks[i + 4], 0x88);
        const reg_f32 odd_top = _mm512_shuffle_f32x4(blocks[i], blocks[i + 4], 0xDD);
        const reg_f32 even_bottom = _mm512_shuffle_f32x4(blocks[i + 8], blocks[i + 12], 0x88);
        const reg_f32 odd_bottom = _mm512_shuffle_f32x4(blocks[i + 8], blocks[i + 12], 0xDD);
        rows[i] = _mm512_shuffle_f32x4(even_top, even_bottom, 0x88);
        rows[i + 4] = _mm512_shuffle_f32x4(odd_top, odd_bottom, 0x88);
        rows[i + 8] = _mm512_shuffle_f32x4(even_top, even_bottom, 0xDD);
        rows[i + 12] = _mm512_shuffle_f32x4(odd_top, odd_bottom, 0xDD);
    }
}

#endif
