/* Rotates the input of a quantized product and rounds it to 8 bits. Spans go in batches, so that
 * one transposition serves all their sums across lanes, and no step waits for the one before. */
#include "cpu/driver/cast.h"
#include "cpu/nn/quantized/dot.h"
#include "cpu/nn/quantized/panel.h"
#include "cpu/nn/quantized/rotation.h"

#include <c10lite/convert.h>

typedef struct batch {
    _Alignas(C10I_CACHE_LINE) float rotated[VEC_LANES][C10I_SPAN_DEPTH];
    float lanes[VEC_LANES][VEC_LANES]; /* for each span, a vector that is yet to be reduced */
    c10i_input_span *spans[VEC_LANES];
    int64_t count;
} batch;

/* Adding this rounds a small float to an integer, which is then in its lowest bits. */
static const float ROUNDER = 0x1.8p23F;

/* Keeps the reciprocal of a scale finite. A span below it counts as zeros. */
static const float LEAST_MAGNITUDE = 0x1p-118F;

/* The sum or the maximum of each span's lanes. */
static vec_f32 reduce_lanes(const batch *self, bool is_sum) {
    _Alignas(C10I_CACHE_LINE) float by_lane[VEC_LANES][VEC_LANES];
    vec_transpose_block(by_lane[0], VEC_LANES, self->lanes[0], VEC_LANES);
    vec_f32 sum = vec_zero(), maximum = vec_zero();
    C10I_INDEPENDENT
    for (int i = 0; i < VEC_LANES; i++) {
        sum = vec_add(sum, vec_load(by_lane[i]));
        maximum = vec_greater_or_second(vec_load(by_lane[i]), maximum);
    }
    return is_sum ? sum : maximum;
}

/* Stores 16 codes, and returns them as floats. */
static inline vec_f32 round_half(int8_t *codes, const float *values, float inverse) {
    const vec_f32 shifted =
        vec_add(vec_mul(vec_load(values), vec_splat(inverse)), vec_splat(ROUNDER));
    VEC_FOR_PARTS (i)
        dot_store_bytes(codes + i * REG_LANES, reg_to_bits(shifted.part[i]));
    return vec_sub(shifted, vec_splat(ROUNDER));
}

/* A value that is not finite makes a NaN of its code, and so of the sum and of the scale. */
static void round_batch(batch *self) {
    const int64_t count = self->count;
    const vec_f32 largest = reduce_lanes(self, false);
    const vec_mask is_zero = vec_lt(largest, vec_splat(LEAST_MAGNITUDE));
    float inverses[VEC_LANES];
    vec_store(inverses, vec_div(vec_splat(127), vec_select(is_zero, vec_splat(127), largest)));
    for (int64_t i = 0; i < count; i++) {
        int8_t *codes = self->spans[i]->codes;
        const float *values = self->rotated[i];
        vec_store(self->lanes[i],
                  vec_add(round_half(codes, values, inverses[i]),
                          round_half(codes + VEC_LANES, values + VEC_LANES, inverses[i])));
    }
    const vec_f32 minus_sum = vec_neg(reduce_lanes(self, true));
    float scales[VEC_LANES], minus_sums[VEC_LANES], shifted_sums[VEC_LANES];
    vec_store(scales,
              vec_fma(minus_sum, vec_zero(),
                      vec_mul(vec_select(is_zero, vec_zero(), largest), vec_splat(1.0F / 127))));
    vec_store(minus_sums, minus_sum);
    vec_store(shifted_sums, vec_add(minus_sum, vec_splat(ROUNDER)));
    for (int64_t i = 0; i < count; i++) {
        self->spans[i]->scale = scales[i];
        self->spans[i]->minus_sum = minus_sums[i];
        self->spans[i]->centering =
            (int16_t)c10l_float_to_bits(shifted_sums[i]) * C10I_ZERO_OF_BYTES;
    }
    self->count = 0;
}

static inline void add_to_batch(batch *self, c10i_input_span *span, const float *values) {
    const int64_t i = self->count++;
    float *rotated = self->rotated[i];
    c10i_rotate_span(rotated, values);
    vec_store(self->lanes[i], vec_greater_or_second(vec_abs(vec_load(rotated)),
                                                    vec_abs(vec_load(rotated + VEC_LANES))));
    self->spans[i] = span;
}

void c10i_round_input(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const c10i_rounded_input job = *(const c10i_rounded_input *)context;
    batch pending;
    pending.count = 0;
    memset(pending.lanes, 0, sizeof pending.lanes);
    for (int64_t row = begin; row < end; row++) {
        c10i_input_span *spans = job.spans + c10i_input_span_index(row, 0, job.span_count);
        for (int64_t span = 0; span < job.span_count; span++) {
            const int64_t column = c10i_min(span * C10I_SPAN_DEPTH, job.depth);
            const float *values = job.values + row * job.depth + column;
            float padded[C10I_SPAN_DEPTH];
            if (job.depth - column < C10I_SPAN_DEPTH) {
                memset(padded, 0, sizeof padded);
                values = memcpy(padded, values, (size_t)(job.depth - column) * sizeof *values);
            }
            add_to_batch(&pending, spans + span * C10I_BAND_ROWS, values);
            if (pending.count == VEC_LANES)
                round_batch(&pending);
        }
    }
    if (pending.count > 0)
        round_batch(&pending);
}
