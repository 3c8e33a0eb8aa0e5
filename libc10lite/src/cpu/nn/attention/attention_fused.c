/* The kernel of fused_attention: it forms blocks of queries, and finds the keys that each sees. */
#include "cpu/nn/attention/attention_fused.h"
#include "cpu/driver/dtypes.h"

#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/attention/attention_scores.h"
#include "cpu_kernels.h"
#include "ops/nn/attention/attention.h"
#include "tensor/shape.h"

/* The heads of a group share their keys and values. Its queries are counted head by head within
 * each position, so that those of a block see about the same keys. */
typedef struct attention {
    c10l_native_attention_args args;
    const c10l_tensor *output;
    float *logsumexp;
    int64_t heads; /* in a group */
    int64_t positions;
    int64_t keys;
    int64_t blocks; /* in a group */
} attention;

void c10i_load_mask(float *to, const c10i_query_block *block, const c10i_query *query,
                    int64_t first, int64_t count) {
    const c10i_matrix row = {query->mask, block->mask_dtype, 0, block->mask_stride};
    c10i_load_matrix(to, C10L_FLOAT32, count, c10i_matrix_at(row, 0, first), 1, count);
    for (int64_t j = 0; j < count && row.dtype == C10L_BOOL; j += VEC_LANES) {
        const vec_mask is_hidden = vec_eq(c10i_load_up_to(to + j, count - j), vec_zero());
        c10i_store_up_to(to + j, vec_select(is_hidden, vec_splat(-INFINITY), vec_zero()),
                         count - j);
    }
}

static bool all_are(const float *values, float value) {
    return vec_mask_to_bits(vec_eq(vec_load(values), vec_splat(value))) == C10I_ALL_LANES;
}

static void narrow_by_floats(c10i_query *query, int64_t stride) {
    const float *mask = (const float *)query->mask;
    int64_t clear = 0;
    int64_t end = query->end;
    while (stride == 1 && clear + VEC_LANES <= end && all_are(mask + clear, 0))
        clear += VEC_LANES;
    while (clear < end && mask[clear * stride] == 0)
        clear++;
    while (stride == 1 && clear + VEC_LANES <= end && all_are(mask + end - VEC_LANES, -INFINITY))
        end -= VEC_LANES;
    while (clear < end && mask[(end - 1) * stride] == -INFINITY)
        end--;
    query->clear = clear;
    query->end = end;
}

static bool are_false(const char *bools, size_t count) {
    static const char zeros[C10I_CACHE_LINE];
    return memcmp(bools, zeros, count) == 0;
}

static void narrow_by_bools(c10i_query *query, int64_t stride) {
    const char *mask = query->mask;
    int64_t clear = 0;
    int64_t end = query->end;
    if (stride == 1) {
        const char *hidden = memchr(mask, 0, (size_t)end);
        clear = hidden ? hidden - mask : end;
    }
    while (clear < end && mask[clear * stride])
        clear++;
    while (stride == 1 && clear < end) {
        const int64_t count = c10i_min(C10I_CACHE_LINE, end - clear);
        if (!are_false(mask + end - count, (size_t)count))
            break;
        end -= count;
    }
    while (clear < end && !mask[(end - 1) * stride])
        end--;
    query->clear = clear;
    query->end = end;
}

/* Narrows each query's keys, which start as all that causality allows, to what its mask shows. */
static void find_visible_keys(c10i_query_block *block, bool is_causal) {
    block->clear = INT64_MAX;
    block->end = 0;
    block->has_holes = false;
    for (int64_t i = 0; i < block->count; i++) {
        c10i_query *query = &block->queries[i];
        if (query->mask && !is_causal && i > 0 && query->mask == query[-1].mask) {
            query->clear = query[-1].clear;
            query->end = query[-1].end;
        } else if (query->mask && block->mask_dtype == C10L_BOOL) {
            narrow_by_bools(query, block->mask_stride);
        } else if (query->mask) {
            narrow_by_floats(query, block->mask_stride);
        }
        block->clear = c10i_min(block->clear, query->clear);
        block->end = c10i_max(block->end, query->end);
        block->has_holes |= query->clear < query->end;
    }
}

/* A tensor's matrices for the heads of a group. The strides are in bytes. */
typedef struct group_rows {
    char *data;
    int64_t head_stride;
    int64_t position_stride;
} group_rows;

static group_rows rows_of(const attention *job, const c10l_tensor *tensor, int64_t first_head) {
    if (tensor == C10L_NONE || tensor->numel == 0)
        return (group_rows){0};
    const c10i_matrix first = c10i_matrix_in_batch(job->output, tensor, first_head);
    const int32_t dim = tensor->ndim - 3;
    const int64_t size = c10i_item_size(tensor->dtype);
    const int64_t head_stride = dim >= 0 && tensor->sizes[dim] > 1 ? tensor->strides[dim] : 0;
    return (group_rows){(char *)first.data, head_stride * size, first.row_stride * size};
}

static void *row_at(group_rows rows, int64_t head, int64_t position) {
    return rows.data ? rows.data + head * rows.head_stride + position * rows.position_stride : NULL;
}

static c10i_float_rows shared_rows(const attention *job, const c10l_tensor *tensor, int64_t head) {
    const c10i_matrix matrix = c10i_matrix_in_batch(job->output, tensor, head);
    return (c10i_float_rows){(const float *)matrix.data, matrix.row_stride};
}

static void list_queries(const attention *job, c10i_query_block *block, int64_t first_head,
                         int64_t first) {
    const group_rows queries = rows_of(job, job->args.query, first_head);
    const group_rows masks = rows_of(job, job->args.attn_mask, first_head);
    const group_rows outputs = rows_of(job, job->output, first_head);
    int64_t head = first % job->heads;
    int64_t position = first / job->heads;
    for (int64_t i = 0; i < block->count; i++) {
        const int64_t end = job->args.is_causal ? c10i_min(position + 1, job->keys) : job->keys;
        const int64_t row = (first_head + head) * job->positions + position;
        block->queries[i] = (c10i_query){
            .data = row_at(queries, head, position),
            .mask = row_at(masks, head, position),
            .clear = end,
            .end = end,
            .output = row_at(outputs, head, position),
            .logsumexp = job->logsumexp ? job->logsumexp + row : NULL,
        };
        if (++head == job->heads) {
            head = 0;
            position++;
        }
    }
}

static void attend_block(const void *context, int64_t task, void *scratch) {
    const attention *job = context;
    const c10l_native_attention_args *args = &job->args;
    const int64_t first_head = task / job->blocks * job->heads;
    /* The blocks share whole vectors of queries evenly. Under a causal mask the last take longest,
     * so they go first. */
    const int64_t queries = job->heads * job->positions;
    const int64_t vectors = c10i_ceil_div(queries, VEC_LANES);
    const int64_t index = job->blocks - 1 - task % job->blocks;
    const int64_t extra = vectors % job->blocks;
    const int64_t first = (index * (vectors / job->blocks) + c10i_min(index, extra)) * VEC_LANES;

    c10i_query_block block;
    block.count = c10i_min((vectors / job->blocks + (index < extra)) * VEC_LANES, queries - first);
    block.keys = shared_rows(job, args->key, first_head);
    block.values = shared_rows(job, args->value, first_head);
    block.width = args->key->sizes[args->key->ndim - 1];
    block.value_width = args->value->sizes[args->value->ndim - 1];
    block.scale = (float)args->scale.value;
    const c10i_matrix mask =
        args->attn_mask == C10L_NONE ? (c10i_matrix){0} : c10i_matrix_of(args->attn_mask);
    block.mask_dtype = mask.dtype;
    block.mask_stride = mask.column_stride;
    list_queries(job, &block, first_head, first);
    find_visible_keys(&block, args->is_causal);
    if (block.count <= C10I_FEW_QUERIES && block.value_width % VEC_LANES == 0)
        c10i_attend_few(&block, scratch);
    else
        c10i_attend_many(&block, scratch);
}

/* The input with adjacent elements in each row. Rows that lie far apart crowd into a few sets of
 * the caches, so those that are read often are brought together. */
static c10l_tensor *stage_rows(c10i_staging *staging, c10l_tensor *input, int64_t readings) {
    enum { MANY_READINGS = 8 };
    const c10i_matrix matrix = c10i_matrix_of(input);
    const int64_t width = input->sizes[input->ndim - 1];
    const bool is_ready = (matrix.column_stride == 1 || width == 1) &&
                          (readings < MANY_READINGS || matrix.row_stride <= width);
    return is_ready ? input : c10i_stage_contiguous(staging, input);
}

c10l_status c10i_attend_fused(const c10l_native_attention_args *args, const c10l_tensor *output,
                              float *logsumexp) {
    enum { ROWS_PER_LOAD = 8, WIDTH_PER_EXP = 16 }; /* what memory and exp cost, in multiply-adds */
    attention job = {
        .args = *args,
        .output = output,
        .logsumexp = logsumexp,
        .heads = c10i_heads_in_group(args),
        .positions = output->sizes[output->ndim - 2],
        .keys = args->key->sizes[args->key->ndim - 2],
    };
    job.blocks = c10i_ceil_div(job.heads * job.positions, C10I_BLOCK_QUERIES);
    C10I_STAGING(staging);
    job.args.query = stage_rows(&staging, args->query, 1);
    job.args.key = stage_rows(&staging, args->key, job.blocks);
    job.args.value = stage_rows(&staging, args->value, job.blocks);
    C10I_TRY(staging.status);

    const int64_t width = args->key->sizes[args->key->ndim - 1];
    const int64_t value_width = output->sizes[output->ndim - 1];
    const int64_t groups = c10i_product(output->sizes, output->ndim - 2) / job.heads;
    const c10i_tasks tasks = {attend_block, &job, groups * job.blocks,
                              c10i_attention_scratch(width, value_width) * (int64_t)sizeof(float)};
    const double scores =
        (double)groups * (double)(job.heads * job.positions + ROWS_PER_LOAD) * (double)job.keys;
    return c10i_run_tasks(&tasks,
                          c10i_threads_for(scores * (double)(width + value_width + WIDTH_PER_EXP)));
}

c10l_status c10i_cpu_fused_attention(const c10l_plan *plan, const c10l_fused_attention_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->query, args->key, args->value));
    const c10l_native_attention_args general = c10i_general_attention_args(args);
    return c10i_attend_fused(&general, plan->outputs[0], NULL);
}
