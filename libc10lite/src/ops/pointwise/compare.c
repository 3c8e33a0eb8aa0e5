#include "ops/pointwise/elementwise.h"

#include <c10lite/compare.h>

static c10l_status declare_comparison(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other,
                                      uint32_t allowed) {
    c10l_tensor *const inputs[] = {self, other};
    const c10l_dtype dtype = c10l_result_type(inputs, 2);
    C10I_TRY(c10i_require_dtype(dtype, allowed));
    return c10i_declare_elementwise(planner, inputs, 2, dtype, C10L_BOOL);
}

c10l_status c10i_eq_shape(c10i_planner *planner, c10l_eq_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_ALL_DTYPES);
}

c10l_status c10i_ne_shape(c10i_planner *planner, c10l_ne_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_ALL_DTYPES);
}

c10l_status c10i_lt_shape(c10i_planner *planner, c10l_lt_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_le_shape(c10i_planner *planner, c10l_le_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_gt_shape(c10i_planner *planner, c10l_gt_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_ge_shape(c10i_planner *planner, c10l_ge_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

static c10l_status check_arguments(const char *name, const c10l_tensor *self,
                                   const c10l_tensor *other, const bool *result) {
    if (!c10i_is_object(self))
        return c10i_null_argument(name, "self");
    if (!c10i_is_object(other))
        return c10i_null_argument(name, "other");
    return result ? C10L_OK : c10i_null_argument(name, "result");
}

/* Releases `verdicts`, which is NULL if the op that made it failed. */
static c10l_status all_hold(const char *name, c10l_tensor *verdicts, bool *result) {
    c10l_tensor *verdict = c10l_all(verdicts);
    int64_t value = 0;
    const c10l_status status = c10l_item_int64(verdict, &value);
    c10l_release(verdict);
    c10l_release(verdicts);
    if (status == C10L_OK)
        *result = value != 0;
    else
        c10i_error_add_context(name);
    return status;
}

c10l_status c10l_equal(c10l_tensor *self, c10l_tensor *other, bool *result) {
    C10I_TRY(check_arguments("equal", self, other, result));
    if (c10i_same_shape(self, other))
        return all_hold("equal", c10l_eq(self, other), result);
    *result = false;
    return C10L_OK;
}

c10l_status c10l_allclose(c10l_tensor *self, c10l_tensor *other, double rtol, double atol,
                          bool equal_nan, bool *result) {
    C10I_TRY(check_arguments("allclose", self, other, result));
    return all_hold("allclose", c10l_isclose_within(self, other, rtol, atol, equal_nan), result);
}
