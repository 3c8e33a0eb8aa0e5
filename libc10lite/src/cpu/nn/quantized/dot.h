/* Exact sums of products of bytes, on each instruction set. A lane of a register holds four codes
 * of one row of weights, which are unsigned, and four of the input, which are signed. The
 * sum of the input's first two is from -128 to 128, and so is that of its last two.
 *
 * dot_bytes adds each lane's four products to its sum. Where DOT_CENTERS is true, it first takes
 * 128 from each weight. dot_nibbles does the same for weights below 16, to sums in a form of its
 * own that holds one span. dot_nibble_sums turns those into 32 bits. */
#pragma once

#include "base/common.h"

#include <c10lite/vec.h>

#if defined(C10L_VEC_PORTABLE)

enum { DOT_CENTERS = false };
#define DOT_NIBBLES_AS_BYTES

static inline reg_u32 dot_bytes(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    for (int shift = 0; shift < 32; shift += 8)
        sums += (uint32_t)((uint8_t)(weights >> shift) * (int8_t)(inputs >> shift));
    return sums;
}

static inline reg_f32 dot_to_float(reg_u32 sums) {
    return (float)(int32_t)sums;
}

#elif defined(__aarch64__)

enum { DOT_CENTERS = true };

C10I_INLINE reg_u32 dot_nibbles(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    const int8x16_t a = (int8x16_t)weights, b = (int8x16_t)inputs;
#ifdef C10I_DOT_PRODUCTS
    return (reg_u32)vdotq_s32((int32x4_t)sums, a, b);
#else
    const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    return (reg_u32)vpadalq_s16((int32x4_t)sums, vpaddq_s16(low, vmull_high_s8(a, b)));
#endif
}

C10I_INLINE reg_u32 dot_nibble_sums(reg_u32 sums) {
    return sums;
}

C10I_INLINE reg_u32 dot_bytes(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    return dot_nibbles(sums, weights ^ 0x80808080U, inputs);
}

C10I_INLINE reg_f32 dot_to_float(reg_u32 sums) {
    return vcvtq_f32_s32((int32x4_t)sums);
}

#else

#ifdef __AVX512F__
typedef __m512i dot_ints;
#define DOT_X86(name) _mm512_##name
#else
typedef __m256i dot_ints;
#define DOT_X86(name) _mm256_##name
#endif

C10I_INLINE reg_f32 dot_to_float(reg_u32 sums) {
    __asm__("" : "+v"(sums)); /* or gcc copies the sums in the loop that makes them */
    return DOT_X86(cvtepi32_ps)((dot_ints)sums);
}

enum { DOT_CENTERS = false };

#ifdef C10I_DOT_PRODUCTS

#define DOT_NIBBLES_AS_BYTES

/* With the intrinsic, gcc copies each sum to another register and back. */
C10I_INLINE reg_u32 dot_bytes(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
#ifdef __AVX512F__
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(weights), "v"(inputs));
#else
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(weights), "x"(inputs));
#endif
    return sums;
}

#else

/* The sums have 16 bits, and each gets 8 pairs of products of at most 15 * 128. */
C10I_INLINE reg_u32 dot_nibbles(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    const dot_ints pairs = DOT_X86(maddubs_epi16)((dot_ints)weights, (dot_ints)inputs);
    __asm__("vpaddw %1, %0, %0" : "+v"(sums) : "v"(pairs)); /* as above */
    return sums;
}

C10I_INLINE reg_u32 dot_nibble_sums(reg_u32 sums) {
    return (reg_u32)DOT_X86(madd_epi16)((dot_ints)sums, DOT_X86(set1_epi16)(1));
}

/* A pair of products is at most 255 * 128, so it does not saturate. */
C10I_INLINE reg_u32 dot_bytes(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    const dot_ints pairs = DOT_X86(maddubs_epi16)((dot_ints)weights, (dot_ints)inputs);
    __asm__("vpaddd %1, %0, %0" : "+v"(sums) : "v"(dot_nibble_sums((reg_u32)pairs)));
    return sums;
}

#endif
#endif

#ifdef DOT_NIBBLES_AS_BYTES
C10I_INLINE reg_u32 dot_nibbles(reg_u32 sums, reg_u32 weights, reg_u32 inputs) {
    return dot_bytes(sums, weights, inputs);
}

C10I_INLINE reg_u32 dot_nibble_sums(reg_u32 sums) {
    return sums;
}
#endif
