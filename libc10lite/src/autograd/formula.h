/* What the formulas of derivatives are made of, beyond ops/core/formula.h. */
#pragma once

#include "autograd/derivative.h"
#include "ops/core/formula.h"

/* Whether nothing will differentiate this backward, so that it may use kernels which have no
 * derivative. */
bool c10i_may_fuse(void);

/* Hands a gradient to the engine, whose scope then owns a reference. C10L_NONE stands for none. */
static inline c10l_status c10i_give_gradient(c10l_tensor **place, c10l_tensor *gradient) {
    *place = c10l_defer(c10l_retain(gradient));
    return c10i_status_of(*place);
}

/* That of the first gradient which the formula was given. */
c10l_dtype c10i_gradient_dtype(const c10i_formula_call *call);

/* Whether any gradient is wanted of the parameter, or of its items. */
bool c10i_is_wanted(const c10i_formula_call *call, int32_t param);

/* Whether the engine will sum the parameter's gradient. */
bool c10i_is_broadcast(const c10i_formula_call *call, int32_t param);
