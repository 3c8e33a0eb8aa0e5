/* What compiled formulas are made of: the bodies of composites, and derivatives.
 *
 * A formula keeps all that it makes in slots, an array of owning values that is cleared at its end.
 * Everything else in it is borrowed. Storing to a slot frees what an earlier turn of a loop left.
 *
 * A C function that a formula calls gets no NULL. If it stands as a statement, it returns a status.
 * Otherwise it runs in a scope, and returns a borrowed or deferred tensor. It uses public ops, so
 * that it can be differentiated. */
#pragma once

#include "device/registry.h"
#include "dispatch/value.h"
#include "op_table.h"
#include "ops/core/precision.h"
#include "ops/core/widening.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <c10lite/autograd.h>
#include <c10lite/forward_ad.h>
#include <c10lite/grad_mode.h>
#include <c10lite/guard.h>
#include <inttypes.h>
#include <math.h>

/* Calls a built-in op, whose results go to as many slots. */
c10l_status c10i_call_into(c10l_value *slots, int op, void *args);

/* These make a number an operand. */
c10l_status c10i_hold_number(c10l_value *slot, c10l_scalar number);
c10l_status c10i_hold_bool(c10l_value *slot, bool number);
c10l_status c10i_hold_int(c10l_value *slot, int64_t number);
c10l_status c10i_hold_float(c10l_value *slot, double number);

/* Stores an owning copy, which may be of what the slot holds. C10L_NONE is stored as None. */
c10l_status c10i_hold_copy(c10l_value *slot, c10l_value borrowed);

/* Makes an empty list with room for `capacity` items, which c10i_append_item fills. */
c10l_status c10i_hold_list(c10l_value *slot, c10l_tag tag, int64_t capacity);
void c10i_append_item(c10l_value *list, const void *item);

static inline c10l_tensor *c10i_held_tensor(const c10l_value *slot) {
    return slot->tag == C10L_TAG_TENSOR ? slot->tensor : C10L_NONE;
}

/* Leaves the slot empty. */
static inline c10l_value c10i_take(c10l_value *slot) {
    const c10l_value taken = *slot;
    *slot = (c10l_value){0};
    return taken;
}

/* Python's operators on ints. An overflow is an error, as is a division by zero. */
c10l_status c10i_int_arithmetic(int64_t *result, int64_t left, char sign, int64_t right);

/* '+', '-' or '*' on real numbers. As in Python, the result is an int unless one is a float. */
c10l_status c10i_scalar_arithmetic(c10l_scalar *result, c10l_scalar left, char sign,
                                   c10l_scalar right);

/* Python's rules for a position in a list, and for the bounds of a slice. */
c10l_status c10i_wrap_position(int64_t *position, int64_t count);

static inline int64_t c10i_clamp_bound(int64_t bound, int64_t count) {
    return bound < 0 ? c10i_max(bound + count, 0) : c10i_min(bound, count);
}

/* The number of items in range(start, stop, step). */
c10l_status c10i_range_length(int64_t *length, int64_t start, int64_t stop, int64_t step);

c10l_status c10i_fail_absent(const char *expression) C10I_COLD;

static inline bool c10i_is_text(const char *text, const char *expected) {
    return text && expected ? strcmp(text, expected) == 0 : text == expected;
}

static inline bool c10i_same_ints(c10l_ints a, c10l_ints b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.items, b.items, (size_t)a.count * sizeof *a.items) == 0);
}

/* The functions that formulas have built in, as codegen/formula_builtins.py lists them. One that
 * can fail stores its result through its first argument. */
c10l_status c10i_builtin_real(double *result, c10l_scalar number);
c10l_status c10i_builtin_wrap_dim(int64_t *result, int64_t dim, int64_t ndim);
c10l_status c10i_builtin_item(c10l_scalar *result, const c10l_tensor *tensor);
c10l_status c10i_builtin_int(int64_t *result, const c10l_tensor *tensor);
c10l_status c10i_builtin_truncate(int64_t *result, double value);
c10l_status c10i_builtin_bool(bool *result, const c10l_tensor *tensor);
c10l_status c10i_builtin_prod(int64_t *result, c10l_ints factors);
c10l_status c10i_builtin_result_type(c10l_dtype *result, c10l_tensors operands);
c10l_status c10i_builtin_broadcast(c10l_value *slot, c10l_ints a, c10l_ints b);

static inline bool c10i_builtin_expands_to(const c10l_tensor *tensor, c10l_ints shape) {
    return c10i_expands_to(tensor, shape.items, shape.count);
}

static inline c10l_dtype c10i_builtin_real_dtype(c10l_dtype dtype) {
    return c10l_dtype_is_complex(dtype) ? c10i_real_dtype(dtype) : dtype;
}

static inline bool c10i_builtin_is_dual(const c10l_tensor *tensor) {
    return c10l_has_tangent(tensor) && c10l_is_forward_grad_enabled();
}

/* A number as a deferred operand, for a C function. */
static inline c10l_tensor *c10i_number(c10l_scalar value) {
    return c10l_defer(c10l_tensor_from_number(&value));
}

/* A number as the dtype holds it, so with no fraction for an integer. A real one stays a double. */
c10l_status c10i_builtin_as_factor(c10l_scalar *result, c10l_scalar number, c10l_dtype dtype);

/* Unlike ==, it takes a complex number. */
static inline bool c10i_builtin_equals(c10l_scalar number, double real) {
    const bool is_real = number.kind != C10L_SCALAR_COMPLEX || number.imag == 0;
    return is_real && c10i_scalar_to_double(&number) == real;
}

static inline c10l_scalar c10i_builtin_conjugate(c10l_scalar number) {
    number.imag = -number.imag;
    return number;
}
