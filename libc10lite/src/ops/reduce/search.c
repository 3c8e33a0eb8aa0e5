/* The shape function of the search in sorted rows. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

#include <inttypes.h>

c10l_status c10i_insertion_points_shape(c10i_planner *planner, c10l_insertion_points_args *args) {
    const c10l_tensor *sorted = args->sorted;
    const c10l_tensor *values = args->values;
    C10I_TRY(c10i_require_dtype(sorted->dtype, C10I_REALS));
    C10I_TRY(c10i_require_dtype(values->dtype, 1U << sorted->dtype));
    if (sorted->ndim != 1)
        C10I_TRY(c10i_require_same_rows("the sorted sequence", sorted, "the input", values));
    const int64_t length = sorted->sizes[sorted->ndim - 1];
    if (args->out_int32 && length > INT32_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "int32 cannot hold the places among %" PRId64 " values", length);
    planner->plan.dtype = sorted->dtype;
    return c10i_declare_output(planner, values->sizes, values->ndim,
                               args->out_int32 ? C10L_INT32 : C10L_INT64);
}
