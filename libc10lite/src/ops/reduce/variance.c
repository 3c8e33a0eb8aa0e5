/* The shape functions of var and std. */
#include "ops/reduce/reduce.h"
#include "tensor/scalar.h"

/* Leaves the whole choice in `correction`, as a float. */
static c10l_status settle_correction(c10l_scalar *correction, bool *unbiased) {
    const bool is_given = correction->kind != C10L_SCALAR_NONE;
    if (is_given && !*unbiased)
        return c10l_fail(C10L_ERROR_TYPE, "give either unbiased or correction, not both");
    if (is_given)
        C10I_TRY(c10i_check_fits(correction, C10L_FLOAT64));
    *correction = *C10L_FLOAT(is_given ? c10i_scalar_to_double(correction) : *unbiased);
    *unbiased = true;
    return C10L_OK;
}

static c10l_status declare_spread(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                  bool keepdim, double correction) {
    c10l_dtype dtype = c10i_dtype_of_total(planner, self, C10L_DTYPE_AUTO);
    if (!c10l_dtype_is_complex(self->dtype))
        C10I_TRY(c10i_require_floating("the input", self->dtype));
    else if (!planner->targets[0])
        dtype = c10i_real_dtype(dtype);
    C10I_TRY(c10i_require_floating("the result", dtype));
    C10I_TRY(c10i_declare_any_total(planner, self, dims, keepdim, dtype));
    const int64_t results = planner->plan.outputs[0]->numel;
    const int64_t count = self->numel / c10i_max(results, 1);
    if (results > 0 && (double)count <= correction)
        c10i_warn("a variance of %lld elements with a correction of %g has no degrees of freedom",
                  (long long)count, correction);
    return C10L_OK;
}

c10l_status c10i_var_shape(c10i_planner *planner, c10l_var_args *args) {
    C10I_TRY(settle_correction(&args->correction, &args->unbiased));
    return declare_spread(planner, args->self, args->dim, args->keepdim, args->correction.real);
}

c10l_status c10i_std_shape(c10i_planner *planner, c10l_std_args *args) {
    C10I_TRY(settle_correction(&args->correction, &args->unbiased));
    return declare_spread(planner, args->self, args->dim, args->keepdim, args->correction.real);
}
