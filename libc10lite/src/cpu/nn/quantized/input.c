/* Rotates the input of a quantized product and rounds it to 8 bits. Blocks go in batches, so that
 * one transposition serves all their sums across lanes, and no step waits for the one before. */
#include "cpu/driver/cast.h"
#include "cpu/nn/quantized/panel.h"
#include "cpu/nn/quantized/rotation.h"

#include <c10lite/convert.h>

typedef struct batch {
    _Alignas(C10I_CACHE_LINE) float rotated[VEC_LANES][C10I_BLOCK_DEPTH];
    float lanes[VEC_LANES][VEC_LANES]; /* for each block, a vector that is yet to be reduced */
    c10i_input_block *blocks[VEC_LANES];
    int64_t count;
} batch;

/* Adding this rounds a small float to an integer, which is then in its lowest bits. */
static const float ROUNDER = 0x1.8p23F;

/* Keeps the reciprocal of a scale finite. A block below it counts as zeros. */
static const float LEAST_MAGNITUDE = 0x1p-118F;

/* For each half of the words, the sum or the maximum of each block's lanes. */
static void reduce_lanes(vec_f32 halves[C10I_NIBBLE_SPANS], const batch *self, bool is_sum) {
    enum { HALF = VEC_LANES / C10I_NIBBLE_SPANS };
    _Alignas(C10I_CACHE_LINE) float by_lane[VEC_LANES][VEC_LANES];
    vec_transpose_block(by_lane[0], VEC_LANES, self->lanes[0], VEC_LANES);
    for (int half = 0; half < C10I_NIBBLE_SPANS; half++) {
        vec_f32 sum = vec_zero(), maximum = vec_zero();
        C10I_INDEPENDENT
        for (int i = half * HALF; i < (half + 1) * HALF; i++) {
            sum = vec_add(sum, vec_load(by_lane[i]));
            maximum = vec_greater_or_second(vec_load(by_lane[i]), maximum);
        }
        halves[half] = is_sum ? sum : maximum;
    }
}

/* Stores a block's codes, and returns the sum of each word's. */
static inline vec_f32 round_block(uint32_t *words, const float *values, float inverse) {
    vec_u32 packed = vec_splat_u32(0);
    vec_f32 sums = vec_zero();
    VEC_UNROLL
    for (int byte = 0; byte < 4; byte++) {
        const vec_f32 shifted = vec_fma(vec_load(values + c10i_coordinate_of(0, byte)),
                                        vec_splat(inverse), vec_splat(ROUNDER));
        const vec_u32 code = vec_and_u32(vec_to_bits(shifted), vec_splat_u32(0xFF));
        packed = vec_or_u32(packed, vec_shift_left_u32(code, 8 * byte));
        sums = vec_add(sums, vec_sub(shifted, vec_splat(ROUNDER)));
    }
    VEC_FOR_PARTS (i)
        memcpy(words + i * REG_LANES, &packed.part[i], sizeof packed.part[i]);
    return sums;
}

/* A value that is not finite makes a NaN of its code, and so of the sum and of the scale. */
static void round_batch(batch *self) {
    const int64_t count = self->count;
    vec_f32 halves[C10I_NIBBLE_SPANS];
    reduce_lanes(halves, self, false);
    const vec_f32 largest = vec_greater_or_second(halves[0], halves[1]);
    const vec_mask is_zero = vec_lt(largest, vec_splat(LEAST_MAGNITUDE));
    float inverses[VEC_LANES];
    vec_store(inverses, vec_div(vec_splat(127), vec_select(is_zero, vec_splat(127), largest)));
    for (int64_t i = 0; i < count; i++)
        vec_store(self->lanes[i],
                  round_block(self->blocks[i]->words, self->rotated[i], inverses[i]));
    reduce_lanes(halves, self, true);
    const vec_f32 sum = vec_add(halves[0], halves[1]);
    float scales[VEC_LANES], sums[C10I_NIBBLE_SPANS][VEC_LANES], shifted_sums[VEC_LANES];
    vec_store(scales,
              vec_fma(sum, vec_zero(),
                      vec_mul(vec_select(is_zero, vec_zero(), largest), vec_splat(1.0F / 127))));
    vec_store(sums[0], halves[0]);
    vec_store(sums[1], halves[1]);
    vec_store(shifted_sums, vec_add(sum, vec_splat(ROUNDER)));
    for (int64_t i = 0; i < count; i++) {
        __asm__(""); /* or gcc makes scatters of the stores, which are slower */
        c10i_input_block *block = self->blocks[i];
        block->scale = scales[i];
        block->minus_sums[0] = -sums[0][i];
        block->minus_sums[1] = -sums[1][i];
        block->centering = (int16_t)c10l_float_to_bits(shifted_sums[i]) * -C10I_ZERO_OF_BYTES;
    }
    self->count = 0;
}

/* The magnitude of a byte of each word, of the next, or of their sum. The scale maps the largest
 * to 127, which costs half a bit, and lets a pair of products be summed in 16 bits. */
static inline vec_f32 pair_magnitudes(const float *values, int byte) {
    const vec_f32 first = vec_load(values + c10i_coordinate_of(0, byte));
    const vec_f32 second = vec_load(values + c10i_coordinate_of(0, byte + 1));
    return vec_greater_or_second(vec_greater_or_second(vec_abs(first), vec_abs(second)),
                                 vec_abs(vec_add(first, second)));
}

static inline void add_to_batch(batch *self, c10i_input_block *block, const float *values) {
    const int64_t i = self->count++;
    float *rotated = self->rotated[i];
    c10i_rotate_block(rotated, values);
    vec_store(self->lanes[i],
              vec_greater_or_second(pair_magnitudes(rotated, 0), pair_magnitudes(rotated, 2)));
    self->blocks[i] = block;
}

void c10i_round_input(c10i_input_block *blocks, const float *values, int64_t rows, int64_t depth) {
    const int64_t block_count = c10i_ceil_div(depth, C10I_BLOCK_DEPTH);
    batch pending;
    pending.count = 0;
    memset(pending.lanes, 0, sizeof pending.lanes);
    for (int64_t row = 0; row < rows; row++) {
        c10i_input_block *first = blocks + c10i_input_block_index(row, 0, block_count);
        for (int64_t block = 0; block < block_count; block++) {
            const int64_t column = block * C10I_BLOCK_DEPTH;
            const float *from = values + row * depth + column;
            c10i_prefetch_bytes((uintptr_t)from + C10I_STREAM_AHEAD,
                                C10I_BLOCK_DEPTH * sizeof *from);
            float padded[C10I_BLOCK_DEPTH];
            if (depth - column < C10I_BLOCK_DEPTH) {
                memset(padded, 0, sizeof padded);
                from = memcpy(padded, from, (size_t)(depth - column) * sizeof *from);
            }
            add_to_batch(&pending, first + block * C10I_BAND_ROWS, from);
            if (pending.count == VEC_LANES)
                round_batch(&pending);
        }
    }
    if (pending.count > 0)
        round_batch(&pending);
}
