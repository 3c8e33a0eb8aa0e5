/* Derivatives of your own: for one computation, or for every call of an op. */
#ifndef C10LITE_CUSTOM_FUNCTION_H
#define C10LITE_CUSTOM_FUNCTION_H

#include <c10lite/library.h>

/* Backward, `given` has the gradient of each output and `results` gets that of each input. Forward,
 * they are the tangents of the inputs and of the outputs. All is borrowed, and must not be written
 * to. `results` arrives as all NULL, which stands for zeros, and is filled with new references. */
typedef struct c10l_derivative_args {
    c10l_tensor *const *saved;
    int64_t saved_count;
    c10l_tensor *const *given;
    int64_t given_count;
    c10l_tensor **results;
    const bool *wanted; /* for each result */
    int64_t result_count;
} c10l_derivative_args;

/* It runs in a scope of its own, and in grad mode only if higher derivatives are wanted. */
typedef c10l_status (*c10l_derivative_fn)(void *context, const c10l_derivative_args *args);

typedef int32_t c10l_output_flags;
enum {
    C10L_OUTPUT_CONSTANT = 1, /* it has no gradient */
    C10L_OUTPUT_WRITTEN = 2,  /* it is an input that was changed in place */
};

/* A computation that has been done with grad mode and forward grad off. Any of its tensors may be
 * C10L_NONE. What is left zero has no effect. */
typedef struct c10l_custom_function {
    size_t struct_size; /* sizeof(c10l_custom_function) */
    const char *name;   /* of its node; it is copied */
    c10l_derivative_fn backward;
    c10l_derivative_fn forward; /* without it, an input with a tangent is an error */
    void *context;
    c10l_deleter deleter; /* frees `context` when the graph is done with it, or the call fails */

    c10l_tensor *const *inputs;
    int64_t input_count;
    c10l_tensor *const *outputs;
    int64_t output_count;
    const c10l_output_flags *output_flags;

    /* For `backward`. Inputs and outputs among them come back with their histories. */
    c10l_tensor *const *saved;
    int64_t saved_count;
    bool gives_none_for_zeros; /* in `given` */
} c10l_custom_function;

/* Makes the computation one node of the graph, and returns the outputs to go on with. Each is the
 * same tensor, unless that has a history already. */
C10L_API c10l_tensor_list *c10l_record_function(const c10l_custom_function *function);

/* The backward of an op. `args` are those of its call. In `derivative`, `saved` has the op's
 * results, and `results` has a place for each Tensor parameter, or each item of a list of them. */
typedef c10l_status (*c10l_op_derivative_fn)(void *context, const c10l_value *args,
                                             const c10l_derivative_args *derivative);

/* Sets the kernel of C10L_KEY_AUTOGRAD, for an op that writes to no argument, to one that saves all
 * arguments and results. Graphs that were recorded keep `context` alive. */
C10L_API c10l_registration *c10l_register_derivative(const c10l_op *op,
                                                     c10l_op_derivative_fn derivative,
                                                     void *context, c10l_deleter deleter);

#endif
