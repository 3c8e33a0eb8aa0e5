/* One boxed call, with the checks that hold for every op. */
#pragma once

#include "calls/operands.h"

/* On success the results are deferred. With C10LITE_FUZZ_TRACE set, it first prints the call. */
bool checked_call(const c10l_op *op, const c10l_value *args, operands *made, c10l_value *results);

/* How far the checked calls of an op have got. One that asked for a LAPACK, on a machine that has
 * none, had valid arguments but ran no kernel. So that outranks a success on the meta device. */
typedef enum reach { UNREACHED, SUCCEEDED, LACKS_LAPACK } reach;

reach reach_of(const c10l_op *op);
