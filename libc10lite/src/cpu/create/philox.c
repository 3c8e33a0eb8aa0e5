/* Many blocks of Philox at once. Compilers vectorize the plain formula well for NEON, but not for
 * x86, where a register here holds whole blocks and one instruction makes both products of each. */
#include "cpu/create/philox.h"

#include <c10lite/vec.h>

#if defined(__AVX2__) && !defined(C10L_VEC_PORTABLE)

/* Word 0 of each block is the low half of an even lane, and word 2 that of an odd one. */
typedef uint64_t reg_u64 __attribute__((vector_size(sizeof(reg_u32))));

/* AT_ONCE registers go through the rounds together, to hide the latency of the multiplications. */
enum { WIDE_LANES = REG_LANES / 2, REG_BLOCKS = REG_LANES / C10L_PHILOX_WORDS, AT_ONCE = 4 };

_Static_assert(C10I_BATCH_WORDS % (AT_ONCE * REG_LANES) == 0, "a batch must be whole steps");

VEC_INLINE reg_u64 in_each_block(uint64_t even, uint64_t odd) {
    reg_u64 lanes = {0};
    for (int i = 0; i < WIDE_LANES; i++)
        lanes[i] = i % 2 ? odd : even;
    return lanes;
}

/* Multiplies the low halves of the lanes, and reverses the four words of each block. */
VEC_INLINE reg_u64 reversed_products(reg_u64 a, reg_u64 b) {
#ifdef C10LITE_VEC_AVX512_H
    return (reg_u64)_mm512_shuffle_epi32(_mm512_mul_epu32((__m512i)a, (__m512i)b), _MM_PERM_ABCD);
#else
    return (reg_u64)_mm256_shuffle_epi32(_mm256_mul_epu32((__m256i)a, (__m256i)b), 0x1B);
#endif
}

static void make_blocks(uint32_t *words, c10l_generator_state state, uint64_t first,
                        int64_t count) {
    const reg_u64 factors = in_each_block(C10L_PHILOX_FACTOR_0, C10L_PHILOX_FACTOR_1);
    const reg_u32 key_steps =
        (reg_u32)in_each_block(C10L_PHILOX_KEY_STEP_0, C10L_PHILOX_KEY_STEP_1);
    const reg_u32 seed = (reg_u32)in_each_block((uint32_t)state.seed, state.seed >> 32);
    reg_u64 counters = in_each_block(first, state.draws);
    for (int i = 0; i < REG_BLOCKS; i++)
        counters[2 * i] += (uint64_t)i;

    for (int64_t done = 0; done < count; done += AT_ONCE * REG_BLOCKS) {
        reg_u64 blocks[AT_ONCE];
        VEC_UNROLL
        for (int k = 0; k < AT_ONCE; k++, counters += in_each_block(REG_BLOCKS, 0))
            blocks[k] = counters;
        reg_u32 keys = seed;
        VEC_UNROLL
        for (int round = 0; round < C10L_PHILOX_ROUNDS; round++, keys += key_steps) {
            VEC_UNROLL
            for (int k = 0; k < AT_ONCE; k++)
                blocks[k] = reversed_products(blocks[k], factors) ^ blocks[k] >> 32 ^ (reg_u64)keys;
        }
        VEC_UNROLL
        for (int k = 0; k < AT_ONCE; k++)
            memcpy(words + done * C10L_PHILOX_WORDS + k * REG_LANES, &blocks[k], sizeof *blocks);
    }
}

#else

static void make_blocks(uint32_t *words, c10l_generator_state state, uint64_t first,
                        int64_t count) {
    for (int64_t i = 0; i < count; i++)
        c10l_philox(words + i * C10L_PHILOX_WORDS, state, first + (uint64_t)i);
}

#endif

const uint32_t *c10i_random_words(uint32_t *buffer, c10l_generator_state state, uint64_t first,
                                  int64_t count) {
    const int64_t skipped = (int64_t)(first % C10L_PHILOX_WORDS);
    make_blocks(buffer, state, first / C10L_PHILOX_WORDS,
                c10i_ceil_div(skipped + count, C10L_PHILOX_WORDS));
    return buffer + skipped;
}
