/* The copies behind staging.h, for operands that a loop cannot take where they lie. */
#include "cpu/driver/staging.h"

#include "cpu/driver/walk.h"
#include "tensor/overlap.h"

/* A new temporary, or NULL after this failure or an earlier one. A NULL order is contiguous. */
static c10l_tensor *new_temporary(c10i_staging *staging, const int64_t *sizes, int64_t ndim,
                                  const int8_t *order, c10l_dtype dtype) {
    C10I_ASSERT(staging->count < C10I_MAX_TEMPORARIES);
    if (staging->status != C10L_OK)
        return NULL;
    c10l_tensor *temporary = order ? c10i_tensor_new_ordered(sizes, ndim, order, dtype, C10L_CPU)
                                   : c10i_tensor_new(sizes, ndim, dtype, C10L_CPU);
    staging->status = c10i_status_of(temporary);
    if (temporary)
        staging->temporaries[staging->count++] = temporary;
    return temporary;
}

static c10l_tensor *new_copy(c10i_staging *staging, c10l_tensor *tensor, const int8_t *order,
                             c10l_dtype dtype) {
    c10l_tensor *copy = new_temporary(staging, tensor->sizes, tensor->ndim, order, dtype);
    if (copy)
        staging->status = c10i_copy(copy, tensor);
    return copy;
}

c10l_tensor *c10i_stage_scratch(c10i_staging *staging, const int64_t *sizes, int64_t ndim,
                                c10l_dtype dtype) {
    return new_temporary(staging, sizes, ndim, NULL, dtype);
}

c10l_tensor *c10i_stage_copy(c10i_staging *staging, c10l_tensor *tensor, c10l_dtype dtype) {
    return tensor == C10L_NONE ? tensor : new_copy(staging, tensor, NULL, dtype);
}

static bool is_in_order(const c10l_tensor *tensor, const int8_t *order) {
    for (int64_t i = 0, stride = 1; i < tensor->ndim; stride *= tensor->sizes[order[i++]]) {
        if (tensor->sizes[order[i]] != 1 && tensor->strides[order[i]] != stride)
            return false;
    }
    return true;
}

c10l_tensor *c10i_stage_in_order(c10i_staging *staging, c10l_tensor *input, const int8_t *order) {
    if (input == C10L_NONE || (order ? is_in_order(input, order) : input->contiguous))
        return input;
    return new_copy(staging, input, order, input->dtype);
}

c10l_status c10i_stage_in_output(c10l_tensor **input, c10l_tensor *output) {
    C10I_ASSERT((*input)->dtype == output->dtype && (*input)->numel == output->numel);
    if (((*input)->contiguous && output->contiguous) || c10i_same_layout(*input, output))
        return C10L_OK;
    C10I_TRY(c10i_copy(output, *input));
    *input = output;
    return C10L_OK;
}

typedef enum direction { GATHER, SCATTER } direction;

static void move_strided(const c10l_iter *iter, int64_t at, int64_t count, char *packed,
                         direction way) {
    const int64_t size = c10i_item_size(iter->dtypes[0]);
    C10I_ASSERT(count * size <= C10I_STAGE_BYTES);
    c10i_walk walk;
    for (c10i_walk_start(&walk, iter, at, at + count); c10i_walk_next(&walk);) {
        const c10i_block rows = {packed, size, walk.width * size};
        c10i_copy_block(way == GATHER ? rows : walk.blocks[0],
                        way == GATHER ? walk.blocks[0] : rows, walk.width, walk.height, size);
        packed += walk.width * walk.height * size;
    }
}

void c10i_gather_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                         c10i_stage_buffer *buffer) {
    const int64_t values = count * operand->values_per_element;
    C10I_ASSERT(values * c10i_item_size(operand->loop_dtype) <= C10I_STAGE_BYTES);
    if (operand->stored_dtype == operand->loop_dtype) {
        move_strided(&operand->iter, at, count, buffer->bytes, GATHER);
        return;
    }
    c10i_stage_buffer unconverted;
    char *stored = operand->is_dense ? c10i_dense_run(operand, at) : unconverted.bytes;
    if (!operand->is_dense)
        move_strided(&operand->iter, at, count, stored, GATHER);
    c10i_cast(buffer->bytes, operand->loop_dtype, stored, operand->stored_dtype, values);
}

void c10i_scatter_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                          c10i_stage_buffer *buffer) {
    if (operand->stored_dtype == operand->loop_dtype) {
        move_strided(&operand->iter, at, count, buffer->bytes, SCATTER);
        return;
    }
    c10i_stage_buffer converted;
    char *stored = operand->is_dense ? c10i_dense_run(operand, at) : converted.bytes;
    c10i_cast(stored, operand->stored_dtype, buffer->bytes, operand->loop_dtype,
              count * operand->values_per_element);
    if (!operand->is_dense)
        move_strided(&operand->iter, at, count, stored, SCATTER);
}
