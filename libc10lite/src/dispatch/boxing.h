/* Between an op's typed struct and boxed values, and the checks of both against the schema. */
#pragma once

#include "dispatch/op.h"
#include "dispatch/value.h"
#include "tensor/reassign.h"

#include <c10lite/plan.h>

/* Room for the typed struct of any op. */
typedef struct c10i_args_buffer {
    c10l_scalar largest_field[C10L_MAX_PARAMS];
} c10i_args_buffer;

/* One argument, borrowed, however the call holds it. */
c10l_value c10i_call_arg(const c10i_call *call, int32_t index);

/* A bool, an int or a float where one holds it. Otherwise the value borrows `scalar`. */
c10l_value c10i_box_scalar(const c10l_scalar *scalar);

/* Stores a checked value as the C type that a struct has for the parameter. It borrows lists. */
void c10i_unbox_field(const c10l_param *param, const c10l_value *value, void *field);

/* Fills a built-in op's struct from checked values, whose lists it borrows. */
void c10i_unbox(const c10l_op *op, const c10l_value *values, void *args);

/* Checks a caller's value, converts it where the schema allows (an int for a float, say), adds its
 * keys to `*keys`, and notes its tensors as in use. */
c10l_status c10i_accept_arg(const c10l_op *op, const c10l_param *param, c10l_value *value,
                            const c10i_use_scope *uses, c10l_keyset *keys);

/* c10i_accept_arg for each field of a typed struct. */
c10l_status c10i_accept_typed_args(const c10l_op *op, const void *args, const c10i_use_scope *uses,
                                   c10l_keyset *keys);

/* Checks what a boxed kernel gave, and notes its tensors as in use. */
c10l_status c10i_accept_results(const c10l_op *op, c10l_value *results, const c10i_use_scope *uses);
