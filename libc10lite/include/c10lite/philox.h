/* The random stream of one draw, in plain integer arithmetic that every back end must match. Users
 * rely on what a seed gives, so nothing here may change.
 *
 * A stream is a row of 32-bit words, four to a block. A block is Philox4x32-10 (Salmon, Moraes,
 * Dror and Shaw, 2011) with the seed as its key, and its own number and the draw's as its counter.
 * The value at row-major position i is made from word i, or from words 2i and 2i + 1 if it needs 64
 * bits. */
#ifndef C10LITE_PHILOX_H
#define C10LITE_PHILOX_H

#include <c10lite/convert.h>
#include <c10lite/generator.h>
#include <c10lite/plan.h>

#define C10L_PHILOX_FACTOR_0 0xD2511F53U
#define C10L_PHILOX_FACTOR_1 0xCD9E8D57U
#define C10L_PHILOX_KEY_STEP_0 0x9E3779B9U
#define C10L_PHILOX_KEY_STEP_1 0xBB67AE85U
enum { C10L_PHILOX_ROUNDS = 10, C10L_PHILOX_WORDS = 4 };

C10L_FORMULA void c10l_philox(uint32_t *words, c10l_generator_state state, uint64_t block) {
    uint32_t a = (uint32_t)block;
    uint32_t b = (uint32_t)(block >> 32);
    uint32_t c = (uint32_t)state.draws;
    uint32_t d = (uint32_t)(state.draws >> 32);
    for (uint32_t round = 0; round < C10L_PHILOX_ROUNDS; round++) {
        const uint32_t key_0 = (uint32_t)state.seed + round * C10L_PHILOX_KEY_STEP_0;
        const uint32_t key_1 = (uint32_t)(state.seed >> 32) + round * C10L_PHILOX_KEY_STEP_1;
        const uint64_t product_0 = (uint64_t)a * C10L_PHILOX_FACTOR_0;
        const uint64_t product_1 = (uint64_t)c * C10L_PHILOX_FACTOR_1;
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

C10L_FORMULA uint64_t c10l_wide_word(const uint32_t *pair) {
    return (uint64_t)pair[1] << 32 | pair[0];
}

/* From 0 to just below 1. */
C10L_FORMULA float c10l_fraction_f32(uint32_t word) {
    return (float)(int32_t)(word >> 8) * 0x1p-24F;
}

C10L_FORMULA double c10l_fraction_f64(const uint32_t *pair) {
    return (double)(int64_t)(c10l_wide_word(pair) >> 11) * 0x1p-53;
}

/* Above 0, so that it has a logarithm, and at most 1. */
C10L_FORMULA float c10l_positive_fraction_f32(uint32_t word) {
    return ((float)(int32_t)(word >> 1) + 0.5F) * 0x1p-31F;
}

/* From -1/2 to 1/2, and never 0. */
C10L_FORMULA float c10l_signed_fraction_f32(uint32_t word) {
    return (float)(int32_t)(word | 1) * 0x1p-32F;
}

/* A probability as a count of chances in 2^31, so that both 0 and 1 are exact. */
C10L_FORMULA uint32_t c10l_chances(double probability) {
    return (uint32_t)(probability * 0x1p31 + 0.5);
}

C10L_FORMULA bool c10l_happens(uint32_t word, uint32_t chances) {
    return word >> 1 < chances;
}

/* An integer below `range`, where 0 stands for 2^64, from the words at a position. It is the high
 * half of a product (Lemire, 2019). The few products that would make some results likelier are
 * tried again, from blocks far beyond those of any tensor. */
C10L_FORMULA uint64_t c10l_integer_below(uint64_t range, const uint32_t *pair,
                                         c10l_generator_state state, uint64_t position) {
    if (range == 0)
        return c10l_wide_word(pair);
    __uint128_t product = (__uint128_t)c10l_wide_word(pair) * range;
    for (uint64_t retry = 1; (uint64_t)product < range && (uint64_t)product < -range % range;
         retry++) {
        uint32_t words[C10L_PHILOX_WORDS];
        c10l_philox(words, state, retry << 56 | position);
        product = (__uint128_t)c10l_wide_word(words) * range;
    }
    return (uint64_t)(product >> 64);
}

/* multinomial's n weights are the leaves, n to 2n - 1, of a tree in which node i is the sum of
 * nodes 2i and 2i + 1. This finds the leaf at a fraction of the total weight. It never enters a
 * branch without weight, wherever rounding has left the target. */
C10L_FORMULA int64_t c10l_find_leaf(const double *tree, int64_t leaves, double fraction) {
    double target = fraction * tree[1];
    int64_t node = 1;
    while (node < leaves) {
        const double left = tree[2 * node];
        const bool goes_right = (target >= left) & (tree[2 * node + 1] > 0);
        target -= left * goes_right;
        node = 2 * node + goes_right;
    }
    return node;
}

C10L_FORMULA void c10l_remove_leaf(double *tree, int64_t node) {
    double sum = tree[node] = 0;
    for (; node > 1; node /= 2)
        tree[node / 2] = sum += tree[node ^ 1];
}

/* A floating-point dtype's nearest number, or the one that is a step (1 or -1) above that. */
static inline double c10l_representable(double value, c10l_dtype dtype, int step) {
    const uint64_t sign = UINT64_C(1) << (8 * c10l_dtype_size(dtype) - 1);
    const c10l_scalar scalar = {C10L_SCALAR_FLOAT, 0, value, 0};
    uint64_t bits = 0;
    c10l_element_store(&bits, dtype, &scalar);
    const int64_t rank = (bits & sign ? -(int64_t)(bits - sign) : (int64_t)bits) + step;
    bits = rank < 0 ? sign + (uint64_t)-rank : (uint64_t)rank;
    return c10l_element_load(&bits, dtype).real;
}

/* A uniform value is start + fraction * width. Rounding can carry that outside the range, so it is
 * clamped. */
typedef struct c10l_interval {
    double start;
    double width;
    double least;
    double most;
} c10l_interval;

static inline c10l_interval c10l_interval_of(double from, double to, c10l_dtype dtype) {
    const double nearest = c10l_representable(from, dtype, 0);
    c10l_interval range = {from, to - from, c10l_representable(from, dtype, nearest < from),
                           c10l_representable(to, dtype, -1)};
    if (range.least > range.most)
        range.least = range.most = nearest;
    return range;
}

#endif
