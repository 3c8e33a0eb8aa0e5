/* The built-in ops: what the generator says about each, and how they are run. */
#pragma once

#include "dispatch/op.h"

#include <c10lite/plan.h>

typedef struct c10i_planner c10i_planner;

typedef enum c10i_form { C10I_FORM_PLAIN, C10I_FORM_INPLACE, C10I_FORM_OUT } c10i_form;

typedef c10l_status (*c10i_shape_function)(c10i_planner *planner, void *args);
typedef c10l_status (*c10i_composite_function)(void *args, c10l_value *results);

/* An op has a shape function and a kernel per back end, or else is a composite. This holds
 * positions in the arrays below, since a pointer would take 32 bytes of the file with its
 * relocation. */
typedef struct c10i_builtin_op {
    uint32_t name, short_name, text; /* in c10i_op_texts */
    uint16_t params, results;        /* in c10i_params */
    uint16_t offsets;                /* in c10i_op_offsets */
    uint16_t args_size;
    union {
        uint16_t kernel_index; /* also that of its shape function */
        uint16_t composite_index;
    };
    uint8_t param_count, result_count;
    uint8_t form; /* a c10i_form */
    bool has_kernel;
    bool is_internal;
    bool writes_by_steps; /* see c10l_op */
} c10i_builtin_op;

/* These are generated. The ops and schemas are indexed by C10I_OP_*, and the shape functions and
 * kernels by C10I_KERNEL_*. What is not const is filled at load. */
extern const int c10i_op_count;
extern const c10i_builtin_op c10i_builtin_ops[];
extern c10l_op c10i_ops[];
extern c10l_schema c10i_schemas[];
extern const char c10i_op_texts[];
extern const uint16_t c10i_op_offsets[];
extern const c10i_shape_function c10i_shape_functions[];
extern const c10i_composite_function c10i_composites[];
extern _Atomic(c10l_device_kernel) c10i_device_kernels[][C10L_MAX_DEVICE_TYPES];

/* Each of c10i_params is a copy of the distinct one whose position c10i_param_lists has. */
extern const int c10i_param_count;
extern c10l_param c10i_params[];
extern const uint16_t c10i_param_lists[];
extern const c10l_param c10i_distinct_params[];

/* Once, at load. */
void c10i_publish_builtin_ops(void);

/* The array is indexed by C10I_KERNEL_*. */
void c10i_set_cpu_kernels(const c10l_device_kernel *kernels);

bool c10i_has_device_kernel(c10l_device_type type, int kernel_index);
