/* The precision of a formula's arithmetic. codegen/formula_precision.py chooses the wide steps. */
#pragma once

#include "dispatch/value.h"

/* More than the tensors that any formula reads twice. One beyond these is converted at each use. */
enum { C10I_MAX_WIDE_COPIES = 8 };

/* Of one run of a formula. A tensor is converted once, so that its gradients are summed before they
 * are rounded. Both tensors of each pair are owned. */
typedef struct c10i_precision {
    c10l_dtype dtype; /* of the result. Unless it is floating-point or complex, nothing widens. */
    int count;
    struct {
        c10l_tensor *narrow, *wide;
    } copies[C10I_MAX_WIDE_COPIES];
} c10i_precision;

/* The dtype that a composite's tensors promote to, or else the one that was `chosen`. */
c10l_dtype c10i_dtype_of_operands(c10l_dtype chosen, c10l_tensor *const *tensors, int count);

/* For the end of the formula, and after each write, which may outdate a copy. */
void c10i_drop_wide_copies(c10i_precision *precision);

/* As c10i_call_into, after it has replaced the tensors in `args` by wide ones. An integer or bool
 * tensor is left alone unless its parameter has a bit in `promoted`. An op on numbers alone is
 * computed in double, and gives a number. With a NULL `precision` nothing is replaced. */
c10l_status c10i_call_wide(c10i_precision *precision, c10l_value *slots, int op, void *args,
                           uint32_t promoted);

/* Rounds a composite's result, if it is what wide steps made of a half type. */
c10l_status c10i_round_result(const c10i_precision *precision, c10l_value *result);
