/* For authors of kernels: what a device kernel is given. By then the op's shape function has
 * checked the arguments and the outputs are allocated. */
#ifndef C10LITE_PLAN_H
#define C10LITE_PLAN_H

#include <c10lite/generator.h>
#include <c10lite/tensor.h>

/* The field types of the argument structs in op_args.h. An absent optional list has NULL items. */
typedef struct c10l_ints {
    const int64_t *items;
    int64_t count;
} c10l_ints;

typedef struct c10l_tensors {
    c10l_tensor *const *items;
    int64_t count;
} c10l_tensors;

typedef struct c10l_optional_int {
    bool present;
    int64_t value;
} c10l_optional_int;

typedef struct c10l_optional_float {
    bool present;
    double value;
} c10l_optional_float;

enum { C10L_MAX_OPERANDS = 4, C10L_MAX_OUTPUTS = 4 };

/* A walk over operands that have been broadcast to one shape. Dimension 0 is the innermost;
 * dimensions are sorted by stride and merged where every operand allows it. There is always at
 * least one. Operand 0 is the output, where there is one. */
typedef struct c10l_iter {
    int32_t ndim;
    int32_t operand_count;
    int64_t numel;
    char *data[C10L_MAX_OPERANDS];
    c10l_dtype dtypes[C10L_MAX_OPERANDS];
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS][C10L_MAX_OPERANDS]; /* in bytes; 0 where broadcast */
} c10l_iter;

/* A kernel is called only if some output has elements. An elementwise kernel walks `iter`, whose
 * operands may have any dtype and layout. Any other gets contiguous outputs that overlap no input,
 * but for one that updates part of `self`, such as scatter. Its output may have any layout, and is
 * either `self`, which may overlap the other inputs, or is to be filled from `self` first. The
 * outputs of an optimizer's step are the written arguments that are present, in any layout. */
typedef struct c10l_plan {
    c10l_device device;
    c10l_dtype dtype;        /* what the inputs are converted to */
    c10l_dtype result_dtype; /* what an elementwise op gives, before conversion to its output */
    uint64_t reduced_dims;   /* for a reduction: bit d is set if dimension d is reduced */
    uint32_t
        zero_dim_operands; /* for an elementwise op: bit k is set if operand k is a 0-d input */
    int32_t output_count;
    c10l_tensor *outputs[C10L_MAX_OUTPUTS];
    c10l_iter iter;
} c10l_plan;

#endif
