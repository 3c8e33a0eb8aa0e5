#include "cpu/driver/update.h"

#include "cpu/driver/cast.h"
#include "cpu/driver/walk.h"

#include <c10lite/parallel.h>
#include <stdalign.h>

enum {
    MAX_OPERANDS = C10L_MAX_OUTPUTS + 1,
    BUFFER_BYTES = 4096,
    GRAIN = 65536, /* in additions */
};

typedef struct buffer {
    alignas(C10I_CACHE_LINE) char bytes[BUFFER_BYTES];
} buffer;

typedef struct update {
    c10i_update_loop loop;
    const void *constants;
    c10l_dtype part_dtype; /* in memory */
    c10l_dtype loop_dtype;
    int64_t parts; /* of an element */
    int64_t item_size;
    int64_t block_length; /* the most elements that the loop takes at once */
    int32_t output_count;

    /* The outputs and then the input: more than one iterator holds, so each has its own. */
    c10l_iter operands[MAX_OPERANDS];
} update;

typedef struct span {
    int64_t begin;
    int64_t count;
} span;

static bool is_flat(const c10l_iter *operand) {
    return operand->ndim == 1 && operand->strides[0][0] == c10i_item_size(operand->dtypes[0]);
}

typedef enum direction { GATHER, SCATTER } direction;

static void move_strided(const c10l_iter *operand, span range, char *packed, direction way) {
    const int64_t size = c10i_item_size(operand->dtypes[0]);
    c10i_walk walk;
    c10i_walk_start(&walk, operand, range.begin, range.begin + range.count);
    while (c10i_walk_next(&walk)) {
        const c10i_block rows = {packed, size, walk.width * size};
        c10i_copy_block(way == GATHER ? rows : walk.blocks[0],
                        way == GATHER ? walk.blocks[0] : rows, walk.width, walk.height, size);
        packed += walk.width * walk.height * size;
    }
}

/* Where the elements are adjacent, in their own dtype: in the tensor if it can be. */
static char *packed_place(const update *job, const c10l_iter *operand, span range, buffer *spare) {
    return is_flat(operand) ? operand->data[0] + range.begin * job->item_size : spare->bytes;
}

static void *fetch(const update *job, const c10l_iter *operand, span range, buffer *stage,
                   buffer *scratch) {
    const bool converts = job->part_dtype != job->loop_dtype;
    char *packed = packed_place(job, operand, range, converts ? scratch : stage);
    if (!is_flat(operand))
        move_strided(operand, range, packed, GATHER);
    if (!converts)
        return packed;
    c10i_cast(stage->bytes, job->loop_dtype, packed, job->part_dtype, range.count * job->parts);
    return stage->bytes;
}

static void put_back(const update *job, const c10l_iter *operand, span range, buffer *stage,
                     buffer *scratch) {
    const bool converts = job->part_dtype != job->loop_dtype;
    char *packed = packed_place(job, operand, range, converts ? scratch : stage);
    if (converts)
        c10i_cast(packed, job->part_dtype, stage->bytes, job->loop_dtype, range.count * job->parts);
    if (!is_flat(operand))
        move_strided(operand, range, packed, SCATTER);
}

static c10l_status run_range(void *context, int64_t begin, int64_t end) {
    const update *job = context;
    buffer stages[MAX_OPERANDS];
    buffer scratch;
    for (span range = {begin, 0}; range.begin < end; range.begin += range.count) {
        range.count = c10i_min(job->block_length, end - range.begin);
        void *seen[MAX_OPERANDS] = {0};
        for (int32_t k = 0; k <= job->output_count; k++)
            seen[k] = fetch(job, &job->operands[k], range, &stages[k], &scratch);
        job->loop(seen, seen[job->output_count], job->constants, range.count * job->parts);
        for (int32_t k = 0; k < job->output_count; k++)
            put_back(job, &job->operands[k], range, &stages[k], &scratch);
    }
    return C10L_OK;
}

/* `order` lists the dimensions, innermost first. */
static void start_in_order(c10l_iter *operand, const c10l_tensor *tensor, const int8_t *order) {
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS];
    for (int32_t i = 0; i < tensor->ndim; i++) {
        sizes[tensor->ndim - 1 - i] = tensor->sizes[order[i]];
        strides[tensor->ndim - 1 - i] = tensor->strides[order[i]];
    }
    c10i_iter_start(operand, sizes, tensor->ndim);
    c10i_iter_add_strided(operand, tensor->data, tensor->dtype, strides, tensor->ndim);
    c10i_iter_merge(operand);
}

c10l_status c10i_update(const c10l_plan *plan, const c10l_tensor *input,
                        const c10i_update_job *job) {
    const bool is_complex = c10i_kind_of(input->dtype) == C10I_KIND_COMPLEX;
    update whole; /* not zeroed, since its iterators are large */
    whole.part_dtype = is_complex ? c10i_real_dtype(input->dtype) : input->dtype;
    whole.loop_dtype = whole.part_dtype == C10L_FLOAT64 ? C10L_FLOAT64 : C10L_FLOAT32;
    whole.loop = whole.loop_dtype == C10L_FLOAT64 ? job->f64 : job->f32;
    whole.constants = job->constants;
    whole.parts = is_complex ? 2 : 1;
    whole.item_size = c10i_item_size(input->dtype);
    whole.output_count = plan->output_count;

    int8_t order[C10L_MAX_DIMS];
    c10i_iter_start(&whole.operands[0], input->sizes, input->ndim);
    c10i_iter_add(&whole.operands[0], plan->outputs[0]);
    c10i_iter_order(&whole.operands[0], order);
    bool is_staged = whole.part_dtype != whole.loop_dtype;
    for (int32_t k = 0; k <= plan->output_count; k++) {
        start_in_order(&whole.operands[k], k < plan->output_count ? plan->outputs[k] : input,
                       order);
        is_staged |= !is_flat(&whole.operands[k]);
    }
    whole.block_length =
        is_staged ? BUFFER_BYTES / c10i_item_size(whole.loop_dtype) / whole.parts : input->numel;
    return c10l_parallel_for(0, input->numel, GRAIN / job->cost, run_range, &whole);
}
