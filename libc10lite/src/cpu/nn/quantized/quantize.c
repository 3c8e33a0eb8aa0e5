/* Rounds a matrix to blocks. The rows of a group are the lanes of a vector, so that each finds its
 * own scale with no sum across lanes. */
#include "cpu/driver/tasks.h"
#include "cpu/nn/quantized/blocks.h"
#include "cpu/nn/quantized/rotation.h"
#include "cpu_kernels.h"

#include <c10lite/vec.h>
#include <math.h>

typedef struct quantizer {
    const c10l_tensor *weight;
    const c10l_tensor *blocks;
} quantizer;

enum { SPAN_DEPTH = C10I_BLOCK_DEPTH / C10I_NIBBLE_SPANS };

/* The values of one block, for each row of a group. */
typedef struct block_values {
    _Alignas(C10I_CACHE_LINE) float at[C10I_BLOCK_DEPTH][C10I_GROUP_ROWS];
} block_values;

/* For each row, the values that its codes stand for. */
typedef struct grid {
    vec_f32 scale;
    vec_f32 zero;
} grid;

/* For each row, what a grid must cover. */
typedef struct range {
    vec_f32 lowest, highest, poison;
} range;

/* Adding this rounds a small float to an integer, which is then in its lowest bits. */
static const float ROUNDER = 0x1.8p23F;

/* Keeps reciprocals finite, and the kernels' products clear of denormals. */
static const float LEAST_SCALE = 0x1p-100F;

/* What lies outside the matrix is zero. */
static void read_block(block_values *values, const c10l_tensor *weight, int64_t row,
                       int64_t column) {
    const int64_t rows = c10i_min(C10I_GROUP_ROWS, weight->sizes[0] - row);
    const int64_t columns = c10i_min(C10I_BLOCK_DEPTH, weight->sizes[1] - column);
    const int64_t first = row * weight->strides[0] + column * weight->strides[1];
    const bool is_whole = rows == C10I_GROUP_ROWS && columns == C10I_BLOCK_DEPTH;
    if (!is_whole)
        *values = (block_values){0};
    if (weight->strides[1] != 1) {
        for (int64_t i = 0; i < columns; i++)
            c10i_load_run(values->at[i], C10L_FLOAT32, weight, first + i * weight->strides[1],
                          rows);
        return;
    }
    float staged[C10I_GROUP_ROWS][C10I_BLOCK_DEPTH];
    const float *from = staged[0];
    int64_t stride = C10I_BLOCK_DEPTH;
    if (is_whole && weight->dtype == C10L_FLOAT32) {
        from = (const float *)weight->data + first;
        stride = weight->strides[0];
    } else {
        memset(staged, 0, sizeof staged);
        for (int64_t i = 0; i < rows; i++)
            c10i_load_run(staged[i], C10L_FLOAT32, weight, first + i * weight->strides[0], columns);
    }
    C10I_INDEPENDENT
    for (int64_t i = 0; i < C10I_BLOCK_DEPTH; i += VEC_LANES)
        vec_transpose_block(values->at[i], C10I_GROUP_ROWS, from + i, stride);
}

/* c10i_rotate_block and a division by 64, on each row. */
static void rotate(block_values *values) {
    C10I_INDEPENDENT
    for (int i = 0; i < C10I_BLOCK_DEPTH; i++) {
        const vec_f32 factor = vec_splat(c10i_block_signs[i] / C10I_BLOCK_DEPTH);
        vec_store(values->at[i], vec_mul(vec_load(values->at[i]), factor));
    }
    for (int distance = C10I_BLOCK_DEPTH / 2; distance > 0; distance /= 2) {
        for (int i = distance; i < C10I_BLOCK_DEPTH; i = (i + 1) | distance) {
            const vec_f32 first = vec_load(values->at[i - distance]);
            const vec_f32 second = vec_load(values->at[i]);
            vec_store(values->at[i - distance], vec_add(first, second));
            vec_store(values->at[i], vec_sub(first, second));
        }
    }
}

static inline vec_f32 value_of_code(const block_values *values, int code) {
    return vec_load(values->at[c10i_coordinate_of(code >> 2, code & 3)]);
}

static inline vec_f32 clamp(vec_f32 x, vec_f32 least, vec_f32 most) {
    return vec_less_or_second(vec_greater_or_second(x, least), most);
}

static inline vec_f32 nearest(vec_f32 x) {
    return vec_sub(vec_add(x, vec_splat(ROUNDER)), vec_splat(ROUNDER));
}

/* The scale that is `steps` above the one below `wanted`, among those that keep `kept_bits`. */
static inline vec_f32 stored_scale(vec_f32 wanted, int kept_bits, int steps) {
    const vec_u32 bits = vec_to_bits(vec_greater_or_second(wanted, vec_splat(LEAST_SCALE)));
    const vec_u32 kept = vec_shift_right_u32(bits, 32 - kept_bits);
    const vec_u32 moved = vec_add_u32(kept, vec_splat_u32((uint32_t)steps));
    return vec_from_bits(vec_shift_left_u32(moved, 32 - kept_bits));
}

/* The sum of the squared errors on a grid of 4 bits, in squared steps. */
static vec_f32 error_on(const block_values *values, int span, const grid *trial) {
    const vec_f32 inverse = vec_div(vec_splat(1), trial->scale);
    vec_f32 sum = vec_zero();
    C10I_INDEPENDENT
    for (int i = span * SPAN_DEPTH; i < (span + 1) * SPAN_DEPTH; i++) {
        const vec_f32 exact = vec_fma(value_of_code(values, i), inverse, trial->zero);
        const vec_f32 code = clamp(nearest(exact), vec_zero(), vec_splat(C10I_NIBBLE_MASK));
        const vec_f32 error = vec_sub(code, exact);
        sum = vec_fma(error, error, sum);
    }
    return sum;
}

/* Tries the scales around the one that just covers the range, each with the zeros that center it
 * best. A span of zeros comes out exact, since one of those is whole. */
static grid search_grid(const block_values *values, int span, vec_f32 lowest, vec_f32 highest) {
    enum { SCALE_BITS = 12, SCALES = 4, ZEROS = 4 };
    const float most_zero = C10I_LEAST_ZERO + C10I_NIBBLE_MASK * C10I_ZERO_STEP;
    const float middle_code = C10I_NIBBLE_MASK / 2.0F;
    const vec_f32 middle = vec_mul(vec_add(lowest, highest), vec_splat(0.5F));
    const vec_f32 one_sided =
        vec_greater_or_second(vec_div(highest, vec_splat(C10I_NIBBLE_MASK - C10I_LEAST_ZERO)),
                              vec_div(lowest, vec_splat(-most_zero)));
    const vec_f32 covering =
        vec_greater_or_second(vec_div(vec_sub(highest, lowest), vec_splat(C10I_NIBBLE_MASK)),
                              vec_greater_or_second(one_sided, vec_splat(LEAST_SCALE)));

    grid best = {vec_splat(1), vec_splat(C10I_LEAST_ZERO)};
    vec_f32 least_error = vec_splat(INFINITY);
    C10I_INDEPENDENT
    for (int trial = 0; trial < SCALES * ZEROS; trial++) {
        const vec_f32 scale = stored_scale(covering, SCALE_BITS, trial / ZEROS - SCALES / 2);
        const vec_f32 centered = vec_sub(vec_splat(middle_code), vec_div(middle, scale));
        const vec_f32 steps = vec_fma(centered, vec_splat(1 / C10I_ZERO_STEP),
                                      vec_splat((float)(trial % ZEROS) - ZEROS / 2.0F));
        const vec_f32 zero = clamp(vec_mul(nearest(steps), vec_splat(C10I_ZERO_STEP)),
                                   vec_splat(C10I_LEAST_ZERO), vec_splat(most_zero));
        const vec_f32 unit = vec_div(scale, covering);
        const vec_f32 error =
            vec_mul(error_on(values, span, &(grid){scale, zero}), vec_mul(unit, unit));
        const vec_mask is_better = vec_lt(error, least_error);
        least_error = vec_select(is_better, error, least_error);
        best.scale = vec_select(is_better, scale, best.scale);
        best.zero = vec_select(is_better, zero, best.zero);
    }
    return best;
}

/* Takes in the values of a span. A value that is not finite makes a NaN of the poison. */
static void widen(range *self, const block_values *values, int span) {
    range wider = *self;
    C10I_INDEPENDENT
    for (int i = span * SPAN_DEPTH; i < (span + 1) * SPAN_DEPTH; i++) {
        const vec_f32 value = value_of_code(values, i);
        wider.lowest = vec_less_or_second(value, wider.lowest);
        wider.highest = vec_greater_or_second(value, wider.highest);
        wider.poison = vec_fma(value, vec_zero(), wider.poison);
    }
    *self = wider;
}

static inline vec_f32 poisoned(vec_f32 scale, const range *covered) {
    return vec_select(vec_eq(covered->poison, covered->poison), scale, vec_splat(NAN));
}

static inline vec_u32 to_code(vec_f32 x) {
    return vec_and_u32(vec_to_bits(vec_add(x, vec_splat(ROUNDER))), vec_splat_u32(0xFF));
}

static void write_codes(uint8_t *block, int span, const block_values *values, const grid *chosen,
                        int bits) {
    const vec_f32 inverse = vec_div(vec_splat(1), chosen->scale);
    const vec_f32 most = vec_splat((float)((1 << bits) - 1));
    const int codes_per_line = 32 / bits, lines = SPAN_DEPTH / codes_per_line;
    for (int line = span * lines; line < (span + 1) * lines; line++) {
        vec_u32 codes = vec_splat_u32(0);
        for (int i = 0; i < codes_per_line; i++) {
            const vec_f32 value = value_of_code(values, line * codes_per_line + i);
            const vec_f32 code = clamp(vec_fma(value, inverse, chosen->zero), vec_zero(), most);
            codes = vec_or_u32(codes, vec_shift_left_u32(to_code(code), i % 4 * 8 + i / 4 * 4));
        }
        memcpy(block + (int64_t)line * C10I_LINE_BYTES, &codes, sizeof codes);
    }
}

static void write_nibbles(uint8_t *block, int span, const block_values *values) {
    range covered = {0};
    widen(&covered, values, span);
    grid chosen = search_grid(values, span, covered.lowest, covered.highest);
    chosen.scale = poisoned(chosen.scale, &covered);
    write_codes(block, span, values, &chosen, 4);
    const vec_u32 zero = to_code(
        vec_div(vec_sub(chosen.zero, vec_splat(C10I_LEAST_ZERO)), vec_splat(C10I_ZERO_STEP)));
    const vec_u32 words = vec_or_u32(vec_shift_right_u32(vec_to_bits(chosen.scale), 16), zero);
    uint16_t *scales = (uint16_t *)(block + c10i_scales_offset(4, span));
    VEC_FOR_PARTS (i)
        reg_store_u16(scales + i * REG_LANES, words.part[i]);
}

static void write_bytes(uint8_t *block, const block_values *values) {
    range covered = {0};
    for (int span = 0; span < C10I_NIBBLE_SPANS; span++)
        widen(&covered, values, span);
    const vec_f32 largest = vec_greater_or_second(vec_neg(covered.lowest), covered.highest);
    const vec_f32 scale =
        vec_greater_or_second(vec_div(largest, vec_splat(127)), vec_splat(LEAST_SCALE));
    const grid chosen = {poisoned(scale, &covered), vec_splat(C10I_ZERO_OF_BYTES)};
    for (int span = 0; span < C10I_NIBBLE_SPANS; span++)
        write_codes(block, span, values, &chosen, 8);
    vec_store((float *)(block + c10i_scales_offset(8, 0)), chosen.scale);
}

static void quantize_group(const void *context, int64_t group, void *scratch) {
    (void)scratch;
    const quantizer *job = context;
    const int bits = c10i_bits_of(job->blocks);
    for (int64_t index = 0; index < job->blocks->sizes[1]; index++) {
        uint8_t *block = c10i_group_at(job->blocks, group) + index * c10i_block_bytes(bits);
        block_values values;
        read_block(&values, job->weight, group * C10I_GROUP_ROWS, index * C10I_BLOCK_DEPTH);
        rotate(&values);
        if (bits == 8)
            write_bytes(block, &values);
        for (int span = 0; bits == 4 && span < C10I_NIBBLE_SPANS; span++)
            write_nibbles(block, span, &values);
    }
}

c10l_status c10i_cpu_quantize_weight(const c10l_plan *plan, const c10l_quantize_weight_args *args) {
    enum { COST_OF_A_VALUE = 32 /* in multiply-adds */ };
    c10l_tensor *weight = args->weight;
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, weight));
    C10I_STAGING(staging);
    if (weight->strides[0] != 1 && weight->strides[1] != 1)
        weight = c10i_stage_copy(&staging, weight, weight->dtype);
    C10I_TRY(staging.status);
    const quantizer job = {weight, plan->outputs[0]};
    const c10i_tasks tasks = {quantize_group, &job, job.blocks->sizes[0]};
    return c10i_run_tasks(&tasks, c10i_threads_for(COST_OF_A_VALUE * (double)weight->numel));
}
