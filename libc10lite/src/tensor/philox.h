/* The random stream of one draw, in plain integer arithmetic that every back end must match. Users
 * rely on what a seed gives, so nothing here may change.
 *
 * A stream is a row of 32-bit words, four to a block. A block is Philox4x32-10 (Salmon, Moraes,
 * Dror and Shaw, 2011) with the seed as its key, and its own number and the draw's as its counter.
 * The value at row-major position i is made from word i, or from words 2i and 2i + 1 if it needs 64
 * bits. */
#pragma once

#include <c10lite/generator.h>

/* A compiler for another device defines this to add its qualifiers. */
#ifndef C10I_PHILOX_FUNCTION
#define C10I_PHILOX_FUNCTION static inline
#endif

#define C10I_PHILOX_FACTOR_0 0xD2511F53U
#define C10I_PHILOX_FACTOR_1 0xCD9E8D57U
#define C10I_PHILOX_KEY_STEP_0 0x9E3779B9U
#define C10I_PHILOX_KEY_STEP_1 0xBB67AE85U
enum { C10I_PHILOX_ROUNDS = 10, C10I_PHILOX_WORDS = 4 };

C10I_PHILOX_FUNCTION void c10i_philox(uint32_t *words, c10l_generator_state state, uint64_t block) {
    uint32_t a = (uint32_t)block;
    uint32_t b = (uint32_t)(block >> 32);
    uint32_t c = (uint32_t)state.draws;
    uint32_t d = (uint32_t)(state.draws >> 32);
    for (uint32_t round = 0; round < C10I_PHILOX_ROUNDS; round++) {
        const uint32_t key_0 = (uint32_t)state.seed + round * C10I_PHILOX_KEY_STEP_0;
        const uint32_t key_1 = (uint32_t)(state.seed >> 32) + round * C10I_PHILOX_KEY_STEP_1;
        const uint64_t product_0 = (uint64_t)a * C10I_PHILOX_FACTOR_0;
        const uint64_t product_1 = (uint64_t)c * C10I_PHILOX_FACTOR_1;
        a = (uint32_t)(product_1 >> 32) ^ b ^ key_0;
        b = (uint32_t)product_1;
        c = (uint32_t)(product_0 >> 32) ^ d ^ key_1;
        d = (uint32_t)product_0;
    }
    words[0] = a;
    words[1] = b;
    words[2] = c;
    words[3] = d;
}

C10I_PHILOX_FUNCTION uint64_t c10i_wide_word(const uint32_t *pair) {
    return (uint64_t)pair[1] << 32 | pair[0];
}

/* From 0 to just below 1. */
C10I_PHILOX_FUNCTION float c10i_fraction_f32(uint32_t word) {
    return (float)(int32_t)(word >> 8) * 0x1p-24F;
}

C10I_PHILOX_FUNCTION double c10i_fraction_f64(const uint32_t *pair) {
    return (double)(int64_t)(c10i_wide_word(pair) >> 11) * 0x1p-53;
}

/* A probability as a count of chances in 2^31, so that both 0 and 1 are exact. */
C10I_PHILOX_FUNCTION uint32_t c10i_chances(double probability) {
    return (uint32_t)(probability * 0x1p31 + 0.5);
}

C10I_PHILOX_FUNCTION bool c10i_happens(uint32_t word, uint32_t chances) {
    return word >> 1 < chances;
}

/* An integer below `range`, where 0 stands for 2^64, from the words at a position. It is the high
 * half of a product (Lemire, 2019). The few products that would make some results likelier are
 * tried again, from blocks far beyond those of any tensor. */
C10I_PHILOX_FUNCTION uint64_t c10i_integer_below(uint64_t range, const uint32_t *pair,
                                                 c10l_generator_state state, uint64_t position) {
    if (range == 0)
        return c10i_wide_word(pair);
    __uint128_t product = (__uint128_t)c10i_wide_word(pair) * range;
    for (uint64_t retry = 1; (uint64_t)product < range && (uint64_t)product < -range % range;
         retry++) {
        uint32_t words[C10I_PHILOX_WORDS];
        c10i_philox(words, state, retry << 56 | position);
        product = (__uint128_t)c10i_wide_word(words) * range;
    }
    return (uint64_t)(product >> 64);
}
