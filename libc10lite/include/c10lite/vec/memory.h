/* Part of vec.h: loads and stores. None needs more than an element's alignment, and none touches a
 * byte outside the elements that it names. */
#ifndef C10LITE_VEC_MEMORY_H
#define C10LITE_VEC_MEMORY_H

#include <c10lite/vec.h>

/* clang-format off */
VEC_DEFINE(vec_f32, vec_load(const float *from), reg_load(from + i * REG_LANES))
VEC_DEFINE(vec_f32, vec_load_float16(const uint16_t *from), reg_load_float16(from + i * REG_LANES))
VEC_DEFINE(vec_f32, vec_load_bfloat16(const uint16_t *from),
           reg_from_bits(reg_load_u16(from + i * REG_LANES) << 16))
/* clang-format on */

VEC_INLINE void vec_store(float *to, vec_f32 a) {
    VEC_FOR_PARTS (i)
        reg_store(to + i * REG_LANES, a.part[i]);
}

/* The stores of half types round to nearest, with ties to even. */
VEC_INLINE void vec_store_float16(uint16_t *to, vec_f32 a) {
    VEC_FOR_PARTS (i)
        reg_store_float16(to + i * REG_LANES, a.part[i]);
}

VEC_INLINE void vec_store_bfloat16(uint16_t *to, vec_f32 a) {
    /* Rounding could carry a NaN's payload into infinity. */
    const vec_f32 plain_nan = vec_from_bits(vec_splat_u32(0x7FC00000));
    const vec_u32 bits = vec_to_bits(vec_select(vec_eq(a, a), a, plain_nan));
    VEC_FOR_PARTS (i)
        reg_store_u16(to + i * REG_LANES,
                      (bits.part[i] + 0x7FFFU + (bits.part[i] >> 16 & 1U)) >> 16);
}

/* The first `count` lanes, from 0 to 16. Loading sets the others to zero. */
VEC_INLINE vec_f32 vec_load_first(const float *from, int64_t count) {
    vec_f32 result = vec_zero();
    VEC_FOR_PARTS (i) {
        const int left = (int)count - i * REG_LANES;
        if (left > 0)
            result.part[i] =
                reg_load_first(from + i * REG_LANES, left < REG_LANES ? left : REG_LANES);
    }
    return result;
}

VEC_INLINE void vec_store_first(float *to, vec_f32 a, int64_t count) {
    VEC_FOR_PARTS (i) {
        const int left = (int)count - i * REG_LANES;
        if (left > 0)
            reg_store_first(to + i * REG_LANES, a.part[i], left < REG_LANES ? left : REG_LANES);
    }
}

/* Transposes a block of 16 by 16. The strides are from row to row, in floats. */
VEC_INLINE void vec_transpose_block(float *to, int64_t to_stride, const float *from,
                                    int64_t from_stride) {
    for (int64_t row = 0; row < VEC_LANES; row += REG_LANES) {
        for (int64_t column = 0; column < VEC_LANES; column += REG_LANES) {
            reg_f32 square[REG_LANES];
            VEC_UNROLL
            for (int i = 0; i < REG_LANES; i++)
                square[i] = reg_load(from + (row + i) * from_stride + column);
            reg_transpose(square);
            VEC_UNROLL
            for (int i = 0; i < REG_LANES; i++)
                reg_store(to + (column + i) * to_stride + row, square[i]);
        }
    }
}

#endif
