/* For authors of kernels: what a device kernel is given. By then the op's shape function has
 * checked the arguments and the outputs are allocated. */
#ifndef C10LITE_PLAN_H
#define C10LITE_PLAN_H

#include <c10lite/generator.h>
#include <c10lite/tensor.h>
#include <c10lite/value.h>

/* The field types of the argument structs in op_args.h. An absent optional list has NULL items.
 * A list of bools is a c10l_ints of zeros and ones, and an optional bool a c10l_optional_int. */
typedef struct c10l_ints {
    const int64_t *items;
    int64_t count;
} c10l_ints;

typedef struct c10l_floats {
    const double *items;
    int64_t count;
} c10l_floats;

typedef struct c10l_scalars {
    const c10l_scalar *items;
    int64_t count;
} c10l_scalars;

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
    /* For an elementwise op: bit k is set if operand k is a 0-d input. */
    uint32_t zero_dim_operands;

    /* On an accelerator, those of them that lie in host memory, and must be read before the kernel
     * returns. All other tensors are on the device. */
    uint32_t host_operands;
    void *stream; /* the back end's handle of the stream to queue the work on */

    int32_t output_count;
    c10l_tensor *outputs[C10L_MAX_OUTPUTS];
    c10l_iter iter;
} c10l_plan;

/* `args` points to the op's struct in op_args.h, and like the plan is valid during the call only. A
 * kernel that has queued nothing may return C10L_DECLINED, for a dtype that it lacks, say. The call
 * then goes to the fallback of the back end's key. */
typedef c10l_status (*c10l_device_kernel)(const c10l_plan *plan, const void *args);
enum { C10L_DECLINED = -1 };

/* Sets, for good, an accelerator's kernel for a built-in op that is no composite, in all its forms.
 * That of "copy_on_device_" must take any two tensors that have one dtype. */
C10L_API c10l_status c10l_register_device_kernel(c10l_device_type type, const char *op,
                                                 c10l_device_kernel kernel);

/* Sets the kernel of an internal op, which any release may change or drop. `schema` is the op's
 * C10L_SCHEMA_NAME from the internal_ops.h that the kernel was compiled against. If the library has
 * no op with that very schema, this fails with C10L_ERROR_NOT_IMPLEMENTED, and the back end can go
 * on without that kernel. */
C10L_API c10l_status c10l_register_internal_kernel(c10l_device_type type, const char *schema,
                                                   c10l_device_kernel kernel);

/* For a kernel's own steps, which no mode sees: an uninitialised tensor on the plan's device, which
 * may be released as soon as the work on it is queued; a tensor as a contiguous one of a dtype,
 * which may be itself; and an overwrite with broadcasting. C10L_NONE passes through the second. */
C10L_API c10l_tensor *c10l_plan_scratch(const c10l_plan *plan, const int64_t *sizes, int64_t ndim,
                                        c10l_dtype dtype);
C10L_API c10l_tensor *c10l_plan_contiguous(c10l_tensor *tensor, c10l_dtype dtype);
C10L_API c10l_status c10l_plan_copy(c10l_tensor *to, c10l_tensor *from);

/* Read and write one element in host memory. Storing converts as a cast between tensors does. */
C10L_API c10l_scalar c10l_element_load(const void *element, c10l_dtype dtype);
C10L_API void c10l_element_store(void *element, c10l_dtype dtype, const c10l_scalar *value);

#endif
