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

static void decode_span(float *values, const c10l_tensor *blocks, int64_t row, int64_t span) {
    const int bits = c10i_bits_of(blocks);
    const int64_t lane = row % C10I_GROUP_ROWS;
    const uint8_t *group = c10i_group_at(blocks, row / C10I_GROUP_ROWS);
    const uint8_t *line = group + c10i_codes_offset(bits, span) + 4 * lane;
    uint32_t words[C10I_SPAN_DEPTH / 4];
    for (int64_t i = 0; i < C10I_SPAN_DEPTH / 4; i++) {
        memcpy(&words[i], line + i * bits / 8 * C10I_LINE_BYTES, sizeof *words);
        if (bits == 4)
            words[i] = words[i] >> (i % 2 * 4) & 0x0F0F0F0F;
    }
    const uint16_t word = ((const uint16_t *)(group + c10i_scales_offset(bits, span)))[lane];
    const int zero_steps = bits == 8 ? 0 : word & C10I_NIBBLE_MASK;
    const float zero =
        bits == 8 ? C10I_ZERO_OF_BYTES : C10I_LEAST_ZERO + C10I_ZERO_STEP * (float)zero_steps;
    const float scale = c10l_bfloat16_to_float((uint16_t)(word - zero_steps));
    const uint8_t *codes = (const uint8_t *)words;
    for (int64_t i = 0; i < C10I_SPAN_DEPTH; i++)
        values[i] = ((float)codes[i] - zero) * scale;
    c10i_rotate_span_back(values, values);
}

static void decode_row(const void *context, int64_t position, void *scratch) {
    (void)scratch;
    const lookup *job = context;
    float values[C10I_STAGE_FLOATS];
    for (int64_t start = 0; start < job->depth; start += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, job->depth - start);
        for (int64_t i = 0; i < count; i += C10I_SPAN_DEPTH)
            decode_span(values + i, job->blocks, job->indices[position],
                        (start + i) / C10I_SPAN_DEPTH);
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
