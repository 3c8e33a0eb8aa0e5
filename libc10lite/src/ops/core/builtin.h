/* The built-in ops: what the generator says about each, and how they are run. */
#pragma once

#include "dispatch/op.h"

#include <c10lite/plan.h>

typedef struct c10i_planner c10i_planner;

typedef enum c10i_form { C10I_FORM_PLAIN, C10I_FORM_INPLACE, C10I_FORM_OUT } c10i_form;

/* An op has a shape function and a kernel per back end, or else is a composite. */
typedef struct c10i_builtin_op {
    c10l_schema schema;
    const char *short_name;
    const uint16_t *offsets;
    size_t args_size;
    c10i_form form;
    bool is_internal;
    bool writes_by_steps; /* see c10l_op */
    c10l_status (*shape)(c10i_planner *planner, void *args);
    int kernel_index;
    c10l_status (*composite)(void *args, c10l_value *results);
} c10i_builtin_op;

/* These are generated. The ops are indexed by C10I_OP_*, and the kernels by C10I_KERNEL_*. */
extern const int c10i_op_count;
extern c10l_op c10i_ops[];
extern const c10i_builtin_op c10i_builtin_ops[];
extern _Atomic(c10l_device_kernel) c10i_device_kernels[][C10L_MAX_DEVICE_TYPES];

/* Once, at load. */
void c10i_publish_builtin_ops(void);

/* The array is indexed by C10I_KERNEL_*. */
void c10i_set_cpu_kernels(const c10l_device_kernel *kernels);

bool c10i_has_device_kernel(c10l_device_type type, int kernel_index);
