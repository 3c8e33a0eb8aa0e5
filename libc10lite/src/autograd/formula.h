/* What formulas are made of. A function that a formula calls runs in a scope, gets no NULL, and
 * returns a borrowed or deferred tensor. It uses public ops, so that it can be differentiated. */
#pragma once

#include "autograd/derivative.h"
#include "tensor/scalar.h"

#include <c10lite/guard.h>

/* Calls a built-in op and defers its results. */
c10l_status c10i_formula_op(int op, void *args, c10l_tensor **results);

/* Whether nothing will differentiate this backward, so that it may use kernels which have no
 * derivative. */
bool c10i_may_fuse(void);

/* A number as an operand. */
static inline c10l_tensor *c10i_number(c10l_scalar value) {
    return c10l_defer(c10l_tensor_from_number(&value));
}

static inline double c10i_real_part(c10l_scalar value) {
    return c10i_scalar_to_double(&value);
}

/* The index is one that the op has accepted, and may count from the end. The shape of a 0-d tensor
 * has the item 1. */
static inline int64_t c10i_item_at(c10l_ints list, int64_t index) {
    return list.count == 0 ? 1 : list.items[index < 0 ? index + list.count : index];
}

static inline bool c10i_is_text(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

/* Whether any gradient is wanted of the parameter, or of its items. */
bool c10i_is_wanted(const c10i_formula_call *call, int32_t param);
