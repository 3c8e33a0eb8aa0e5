/* Staging: gives a kernel's loops their operands dense, and in the dtype that they take. An operand
 * that is so already is used where it lies. Any other is copied, at one of two scales.
 *
 * A whole tensor goes to a temporary, which lives to the end of the C block:
 *
 *     C10I_STAGING(staging);
 *     job.input = c10i_stage_input(&staging, args->self, C10L_FLOAT32);
 *     job.output = c10i_stage_output(&staging, plan->outputs[0], C10L_FLOAT32);
 *     C10I_TRY(staging.status);
 *     C10I_TRY(run_loops(&job));
 *     return c10i_write_back(&staging);
 *
 * A run of elements goes through a small buffer of the caller's, which stays in the first-level
 * cache. That allocates nothing and cannot fail:
 *
 *     const float *in = c10i_read_floats(input, at, count, buffer);
 *     float *out = c10i_room_for_floats(output, at, buffer);
 *     compute(out, in, count);
 *     c10i_write_floats(output, at, count, out);
 */
#pragma once

#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/elements.h"
#include "ops/shape/copy.h"

/* Whole tensors. Each function returns a borrowed tensor, and lets C10L_NONE pass. After a failure
 * `status` has the error, and no result may be used. */

enum { C10I_MAX_TEMPORARIES = 8 /* more than any kernel stages */ };

typedef struct c10i_staging {
    c10l_status status;
    int32_t count;
    c10l_tensor *temporaries[C10I_MAX_TEMPORARIES];
    c10l_tensor *destinations[C10I_MAX_TEMPORARIES]; /* NULL unless it stands for an output */
} c10i_staging;

static inline void c10i_end_staging(c10i_staging *staging) {
    for (int32_t i = 0; i < staging->count; i++)
        c10l_release(staging->temporaries[i]);
}

#define C10I_STAGING(name) c10i_staging name __attribute__((cleanup(c10i_end_staging))) = {0}

/* An uninitialised contiguous tensor. */
#define c10i_stage_scratch C10I_FOR_THIS_ISA(c10i_stage_scratch)
c10l_tensor *c10i_stage_scratch(c10i_staging *staging, const int64_t *sizes, int64_t ndim,
                                c10l_dtype dtype);

/* A contiguous copy, even of a tensor that needs none. No other thread can change it. */
#define c10i_stage_copy C10I_FOR_THIS_ISA(c10i_stage_copy)
c10l_tensor *c10i_stage_copy(c10i_staging *staging, c10l_tensor *tensor, c10l_dtype dtype);

/* The input as a contiguous tensor of `dtype`. */
static inline c10l_tensor *c10i_stage_input(c10i_staging *staging, c10l_tensor *input,
                                            c10l_dtype dtype) {
    const bool is_ready = input == C10L_NONE || (input->contiguous && input->dtype == dtype);
    return is_ready ? input : c10i_stage_copy(staging, input, dtype);
}

/* The input as a contiguous tensor of its own dtype. */
static inline c10l_tensor *c10i_stage_contiguous(c10i_staging *staging, c10l_tensor *input) {
    return input == C10L_NONE ? input : c10i_stage_input(staging, input, input->dtype);
}

/* The input as a dense tensor with its dimensions in `order`, innermost first. A NULL order stands
 * for the contiguous one. */
#define c10i_stage_in_order C10I_FOR_THIS_ISA(c10i_stage_in_order)
c10l_tensor *c10i_stage_in_order(c10i_staging *staging, c10l_tensor *input, const int8_t *order);

/* Gives `*input` the layout of a dense output of its shape and dtype, with no temporary: if need be
 * it is copied to the output. For loops that read each element before they write it. */
#define c10i_stage_in_output C10I_FOR_THIS_ISA(c10i_stage_in_output)
c10l_status c10i_stage_in_output(c10l_tensor **input, c10l_tensor *output);

/* A contiguous tensor of `dtype` for the loops to write. c10i_write_back passes it on. */
static inline c10l_tensor *c10i_stage_output(c10i_staging *staging, c10l_tensor *output,
                                             c10l_dtype dtype) {
    if (output == C10L_NONE || (output->contiguous && output->dtype == dtype))
        return output;
    c10l_tensor *temporary = c10i_stage_scratch(staging, output->sizes, output->ndim, dtype);
    if (temporary)
        staging->destinations[staging->count - 1] = output;
    return temporary;
}

/* Copies each temporary that stands for an output to that output. */
static inline c10l_status c10i_write_back(const c10i_staging *staging) {
    C10I_ASSERT(staging->status == C10L_OK);
    for (int32_t i = 0; i < staging->count; i++) {
        if (staging->destinations[i])
            C10I_TRY(c10i_copy(staging->destinations[i], staging->temporaries[i]));
    }
    return C10L_OK;
}

/* Runs of `count` elements that are adjacent in a tensor, from offset `at` on. */

/* The usual length of a buffer. At 4 KiB, several fit the first-level cache. The kernels that sum
 * buffer by buffer owe their order of summation to it. */
enum { C10I_STAGE_FLOATS = 1024 };

/* Converts a run to `dtype`, always into the buffer. */
static inline void c10i_load_run(void *buffer, c10l_dtype dtype, const c10l_tensor *tensor,
                                 int64_t at, int64_t count) {
    c10i_cast(buffer, dtype, c10i_element_at(tensor, at), tensor->dtype, count);
}

/* Converts a buffer of `dtype` into a run. */
static inline void c10i_store_run(const c10l_tensor *tensor, int64_t at, int64_t count,
                                  const void *buffer, c10l_dtype dtype) {
    c10i_cast(c10i_element_at(tensor, at), tensor->dtype, buffer, dtype, count);
}

/* A run as floats: in the tensor if that is float32, and else in the buffer. */
static inline const float *c10i_read_floats(const c10l_tensor *tensor, int64_t at, int64_t count,
                                            float *buffer) {
    if (tensor->dtype == C10L_FLOAT32)
        return (const float *)tensor->data + at;
    c10i_load_run(buffer, C10L_FLOAT32, tensor, at, count);
    return buffer;
}

/* Where to put results before c10i_write_floats. */
static inline float *c10i_room_for_floats(const c10l_tensor *tensor, int64_t at, float *buffer) {
    return tensor->dtype == C10L_FLOAT32 ? (float *)tensor->data + at : buffer;
}

static inline void c10i_write_floats(const c10l_tensor *tensor, int64_t at, int64_t count,
                                     const float *room) {
    if (tensor->dtype != C10L_FLOAT32)
        c10i_store_run(tensor, at, count, room, C10L_FLOAT32);
}

/* Runs of an operand with any strides, from position `at` on in the order of its iterator. */

/* The most bytes in such a run, as stored or as the loop takes it. */
enum { C10I_STAGE_BYTES = C10I_STAGE_FLOATS * sizeof(float) };

typedef struct c10i_stage_buffer {
    _Alignas(C10I_CACHE_LINE) char bytes[C10I_STAGE_BYTES];
} c10i_stage_buffer;

/* The loop sees real values: a complex element is two. */
typedef struct c10i_staged_operand {
    c10l_dtype stored_dtype; /* of one value */
    c10l_dtype loop_dtype;
    int64_t values_per_element;
    bool is_dense;
    c10l_iter iter; /* with this one operand */
} c10i_staged_operand;

/* Fills in the rest of an operand whose `iter` has been built. */
static inline void c10i_describe_operand(c10i_staged_operand *operand, c10l_dtype loop_dtype) {
    const c10l_iter *iter = &operand->iter;
    C10I_ASSERT(iter->operand_count == 1);
    const bool is_complex = c10i_is_among(iter->dtypes[0], C10I_CPU_COMPLEX);
    operand->stored_dtype = is_complex ? c10i_real_dtype(iter->dtypes[0]) : iter->dtypes[0];
    operand->loop_dtype = loop_dtype;
    operand->values_per_element = is_complex ? 2 : 1;
    operand->is_dense = iter->ndim == 1 && iter->strides[0][0] == c10i_item_size(iter->dtypes[0]);
}

/* Whether the loop can work on the operand where it lies, in runs of any length. */
static inline bool c10i_is_direct(const c10i_staged_operand *operand) {
    return operand->is_dense && operand->stored_dtype == operand->loop_dtype;
}

static inline char *c10i_dense_run(const c10i_staged_operand *operand, int64_t at) {
    return operand->iter.data[0] + at * operand->iter.strides[0][0];
}

/* Both copy a run between an operand that is not direct and a buffer. */
#define c10i_gather_operand C10I_FOR_THIS_ISA(c10i_gather_operand)
#define c10i_scatter_operand C10I_FOR_THIS_ISA(c10i_scatter_operand)
void c10i_gather_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                         c10i_stage_buffer *buffer);
void c10i_scatter_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                          c10i_stage_buffer *buffer);

/* Where to put results before c10i_write_operand. */
static inline void *c10i_room_for_operand(const c10i_staged_operand *operand, int64_t at,
                                          c10i_stage_buffer *buffer) {
    return c10i_is_direct(operand) ? c10i_dense_run(operand, at) : buffer->bytes;
}

/* A run as adjacent values of the loop's dtype, in the place that c10i_room_for_operand gives. */
static inline void *c10i_read_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                                      c10i_stage_buffer *buffer) {
    if (!c10i_is_direct(operand))
        c10i_gather_operand(operand, at, count, buffer);
    return c10i_room_for_operand(operand, at, buffer);
}

static inline void c10i_write_operand(const c10i_staged_operand *operand, int64_t at, int64_t count,
                                      c10i_stage_buffer *buffer) {
    if (!c10i_is_direct(operand))
        c10i_scatter_operand(operand, at, count, buffer);
}
