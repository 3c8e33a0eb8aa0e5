/* The change of basis that a block is stored in: fixed flips of sign, then the Walsh-Hadamard
 * transform. It keeps dot products, up to a factor of 64, and spreads an outlier over the whole
 * block, which would otherwise take the levels from all the rest. The flips do the same for a mean.
 */
#pragma once

#include "ops/nn/quantized/blocks.h"

#include <c10lite/vec.h>

enum { C10I_BLOCK_REGS = C10I_BLOCK_DEPTH / REG_LANES };

/* -1 for each bit of 0x9E3779B97F4A7C15. */
static const float c10i_block_signs[C10I_BLOCK_DEPTH] = {
    -1, 1,  -1, 1,  -1, 1,  1,  1,  1,  1,  -1, -1, -1, -1, -1, 1,  1,  -1, 1,  -1, 1, 1,
    -1, 1,  -1, -1, -1, -1, -1, -1, -1, 1,  -1, 1,  1,  -1, -1, -1, 1,  -1, -1, 1,  1, -1,
    -1, -1, -1, 1,  -1, -1, -1, 1,  -1, -1, 1,  1,  1,  -1, -1, -1, -1, 1,  1,  -1,
};

/* The coordinate that a byte of a word of codes stands for. With this order, four vectors of
 * coordinates make a vector of words, and nothing crosses lanes. */
static inline int64_t c10i_coordinate_of(int64_t word, int64_t byte) {
    return byte * C10I_BLOCK_WORDS + word;
}

/* Swaps the lanes whose numbers differ in the bit `distance`, which is below REG_LANES. */
C10I_INLINE reg_f32 c10i_swap_lanes(reg_f32 a, int distance) {
#if defined(C10L_VEC_PORTABLE)
    (void)distance;
    return a;
#elif defined(__aarch64__)
    return distance == 1 ? vrev64q_f32(a) : vextq_f32(a, a, 2);
#elif defined(__AVX512F__)
    return distance == 1   ? _mm512_permute_ps(a, 0xB1)
           : distance == 2 ? _mm512_permute_ps(a, 0x4E)
           : distance == 4 ? _mm512_shuffle_f32x4(a, a, 0xB1)
                           : _mm512_shuffle_f32x4(a, a, 0x4E);
#else
    return distance == 1   ? _mm256_permute_ps(a, 0xB1)
           : distance == 2 ? _mm256_permute_ps(a, 0x4E)
                           : _mm256_permute2f128_ps(a, a, 1);
#endif
}

/* Turns each pair of values at a distance of 32, then 16 and so on, into its sum and difference. */
C10I_INLINE void c10i_hadamard(reg_f32 block[C10I_BLOCK_REGS]) {
    VEC_UNROLL
    for (int distance = C10I_BLOCK_REGS / 2; distance > 0; distance /= 2) {
        VEC_UNROLL
        for (int i = 0; i < C10I_BLOCK_REGS; i++) {
            if (i & distance) {
                const reg_f32 first = block[i - distance];
                block[i - distance] = first + block[i];
                block[i] = first - block[i];
            }
        }
    }
    VEC_UNROLL
    for (int stage = 1; stage <= __builtin_ctz(REG_LANES); stage++) {
        const int distance = REG_LANES >> stage;
        const reg_mask is_first = reg_mask_from_bits(0xFFFFU / ((1U << distance) + 1));
        const reg_f32 signs = reg_select(is_first, reg_splat(1), reg_splat(-1));
        VEC_UNROLL
        for (int i = 0; i < C10I_BLOCK_REGS; i++)
            block[i] = reg_fma(block[i], signs, c10i_swap_lanes(block[i], distance));
    }
}

/* Both may work in place. One after the other, they multiply by 64. */
C10I_INLINE void c10i_rotate_block(float *to, const float *from) {
    reg_f32 block[C10I_BLOCK_REGS];
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_BLOCK_REGS; i++)
        block[i] = reg_load(from + i * REG_LANES) * reg_load(c10i_block_signs + i * REG_LANES);
    c10i_hadamard(block);
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_BLOCK_REGS; i++)
        reg_store(to + i * REG_LANES, block[i]);
}

C10I_INLINE void c10i_rotate_block_back(float *to, const float *from) {
    reg_f32 block[C10I_BLOCK_REGS];
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_BLOCK_REGS; i++)
        block[i] = reg_load(from + i * REG_LANES);
    c10i_hadamard(block);
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_BLOCK_REGS; i++)
        reg_store(to + i * REG_LANES, block[i] * reg_load(c10i_block_signs + i * REG_LANES));
}
