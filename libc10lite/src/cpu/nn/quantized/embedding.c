/* Looks up rows of a quantized table, and turns their codes into floats. */
#include "cpu/driver/tasks.h"
#include "cpu/nn/quantized/blocks.h"
#include "cpu/nn/quantized/rotation.h"
#include "cpu_kernels.h"

#include <inttypes.h>
#include <string.h>

typedef struct lookup {
    const c10l_tensor *blocks;
    const int64_t *indices;
    const c10l_tensor *result;
    int64_t depth;
} lookup;

/* The scale and the zero of one row, in a span of a block. */
typedef struct grid {
    float scale, zero;
} grid;

static grid grid_of_nibbles(const uint8_t *block, int64_t span, int64_t lane) {
    const uint16_t word = ((const uint16_t *)(block + c10i_scales_offset(4, span)))[lane];
    const int zero_steps = word & C10I_NIBBLE_MASK;
    return (grid){c10l_bfloat16_to_float((uint16_t)(word - zero_steps)),
                  C10I_LEAST_ZERO + C10I_ZERO_STEP * (float)zero_steps};
}

static void decode_block(float *values, const c10l_tensor *blocks, int64_t row, int64_t index) {
    enum { SPAN_WORDS = C10I_BLOCK_WORDS / C10I_NIBBLE_SPANS };
    const int bits = c10i_bits_of(blocks);
    const int64_t lane = row % C10I_GROUP_ROWS, group = row / C10I_GROUP_ROWS;
    const uint8_t *block = c10i_group_at(blocks, group) + index * c10i_block_bytes(bits);
    const float *row_scales = (const float *)(block + c10i_scales_offset(bits, 0));
    uint32_t words[C10I_BLOCK_WORDS];
    float scales[C10I_BLOCK_WORDS], zeros[C10I_BLOCK_WORDS];
    for (int64_t i = 0; i < C10I_BLOCK_WORDS; i++) {
        memcpy(&words[i], block + i * bits / 8 * C10I_LINE_BYTES + 4 * lane, sizeof *words);
        if (bits == 4)
            words[i] = words[i] >> (i % 2 * 4) & 0x0F0F0F0F;
        const grid own = bits == 8 ? (grid){row_scales[lane], C10I_ZERO_OF_BYTES}
                                   : grid_of_nibbles(block, i / SPAN_WORDS, lane);
        scales[i] = own.scale;
        zeros[i] = own.zero;
    }
    for (int byte = 0; byte < 4; byte++) {
        for (int64_t i = 0; i < C10I_BLOCK_WORDS; i++) {
            const int code = (int)(words[i] >> 8 * byte & 0xFF);
            values[c10i_coordinate_of(i, byte)] = ((float)code - zeros[i]) * scales[i];
        }
    }
    c10i_rotate_block_back(values, values);
}

static void decode_row(const void *context, int64_t position, void *scratch) {
    (void)scratch;
    const lookup *job = context;
    float values[C10I_STAGE_FLOATS];
    for (int64_t start = 0; start < job->depth; start += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, job->depth - start);
        for (int64_t i = 0; i < count; i += C10I_BLOCK_DEPTH)
            decode_block(values + i, job->blocks, job->indices[position],
                         (start + i) / C10I_BLOCK_DEPTH);
        c10i_store_run(job->result, position * job->depth + start, count, values, C10L_FLOAT32);
    }
}

c10l_status c10i_cpu_quantized_embedding(const c10l_plan *plan,
                                         const c10l_quantized_embedding_args *args) {
    enum { COST_OF_A_VALUE = 32 /* in multiply-adds, as a row lies scattered over its group */ };
    const c10l_tensor *result = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, result));
    C10I_STAGING(staging);
    const c10l_tensor *blocks = c10i_stage_blocks(&staging, args->weight);
    const c10l_tensor *indices = c10i_stage_copy(&staging, args->input, C10L_INT64);
    C10I_TRY(staging.status);
    const lookup job = {blocks, (const int64_t *)indices->data, result, args->depth};
    for (int64_t i = 0; i < indices->numel; i++) {
        if (job.indices[i] < 0 || job.indices[i] >= args->width)
            return c10l_fail(C10L_ERROR_INDEX,
                             "index %" PRId64 " is out of bounds for %" PRId64 " embeddings",
                             job.indices[i], args->width);
    }
    const c10i_tasks tasks = {decode_row, &job, indices->numel};
    return c10i_run_tasks(&tasks, c10i_threads_for(COST_OF_A_VALUE * (double)result->numel));
}
