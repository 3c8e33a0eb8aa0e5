/* The change of basis that a span is stored in: fixed flips of sign, then the Walsh-Hadamard
 * transform. It keeps dot products, up to a factor of 32, and spreads an outlier over the whole
 * span, which would otherwise take the levels from all the rest. The flips do the same for a mean.
 */
#pragma once

#include "ops/nn/quantized/blocks.h"

#include <c10lite/vec.h>

enum { C10I_SPAN_REGS = C10I_SPAN_DEPTH / REG_LANES };

/* -1 for each bit of 0x9E3779B9. */
static const float c10i_span_signs[C10I_SPAN_DEPTH] = {
    -1, 1,  1,  -1, -1, -1, 1, -1, -1, 1,  1,  -1, -1, -1, -1, 1,
    -1, -1, -1, 1,  -1, -1, 1, 1,  1,  -1, -1, -1, -1, 1,  1,  -1,
};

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

/* Turns each pair of values at a distance of 16, then 8 and so on, into its sum and difference. */
C10I_INLINE void c10i_hadamard(reg_f32 span[C10I_SPAN_REGS]) {
    VEC_UNROLL
    for (int distance = C10I_SPAN_REGS / 2; distance > 0; distance /= 2) {
        VEC_UNROLL
        for (int i = 0; i < C10I_SPAN_REGS; i++) {
            if (i & distance) {
                const reg_f32 first = span[i - distance];
                span[i - distance] = first + span[i];
                span[i] = first - span[i];
            }
        }
    }
    VEC_UNROLL
    for (int stage = 1; stage <= __builtin_ctz(REG_LANES); stage++) {
        const int distance = REG_LANES >> stage;
        const reg_mask is_first = reg_mask_from_bits(0xFFFFU / ((1U << distance) + 1));
        const reg_f32 signs = reg_select(is_first, reg_splat(1), reg_splat(-1));
        VEC_UNROLL
        for (int i = 0; i < C10I_SPAN_REGS; i++)
            span[i] = reg_fma(span[i], signs, c10i_swap_lanes(span[i], distance));
    }
}

/* Both may work in place. One after the other, they multiply by 32. */
C10I_INLINE void c10i_rotate_span(float *to, const float *from) {
    reg_f32 span[C10I_SPAN_REGS];
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_SPAN_REGS; i++)
        span[i] = reg_load(from + i * REG_LANES) * reg_load(c10i_span_signs + i * REG_LANES);
    c10i_hadamard(span);
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_SPAN_REGS; i++)
        reg_store(to + i * REG_LANES, span[i]);
}

C10I_INLINE void c10i_rotate_span_back(float *to, const float *from) {
    reg_f32 span[C10I_SPAN_REGS];
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_SPAN_REGS; i++)
        span[i] = reg_load(from + i * REG_LANES);
    c10i_hadamard(span);
    VEC_UNROLL
    for (int64_t i = 0; i < C10I_SPAN_REGS; i++)
        reg_store(to + i * REG_LANES, span[i] * reg_load(c10i_span_signs + i * REG_LANES));
}
