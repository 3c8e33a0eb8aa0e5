/* One boxed call, with the checks that hold for every op. */
#pragma once

#include "calls/operands.h"

/* On success the results are deferred. With C10LITE_FUZZ_TRACE set, it first prints the call. */
bool checked_call(const c10l_op *op, const c10l_value *args, operands *made, c10l_value *results);

/* Whether any checked call of the op has succeeded. */
bool has_succeeded(const c10l_op *op);
