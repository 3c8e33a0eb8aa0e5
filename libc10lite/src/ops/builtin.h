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
    c10i_form form;
    c10l_status (*shape)(c10i_planner *planner, void *args);
    int kernel_index;
    c10l_status (*composite)(void *args, c10l_value *results);
} c10i_builtin_op;

/* Both are generated, and indexed by C10I_OP_*. */
extern c10l_op c10i_ops[];
extern const c10i_builtin_op c10i_builtin_ops[];

typedef c10l_status (*c10i_device_kernel)(const c10l_plan *plan, const void *args);

/* Once, at load. */
void c10i_publish_builtin_ops(void);

/* Gives a back end its kernels. The array is indexed by C10I_KERNEL_* and lives forever. */
void c10i_set_device_kernels(c10l_device_type type, const c10i_device_kernel *kernels);
