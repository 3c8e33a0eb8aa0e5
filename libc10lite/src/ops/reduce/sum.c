/* The shape functions of sums, means, norms, products, counts, any and all. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"
#include "tensor/scalar.h"

#include <math.h>

c10l_status c10i_sum_shape(c10i_planner *planner, c10l_sum_args *args) {
    const c10l_dtype dtype = c10i_dtype_of_total(planner, args->self, args->dtype);
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS | C10I_COMPLEXES));
    return c10i_declare_any_total(planner, args->self, args->dim, args->keepdim, dtype);
}

c10l_status c10i_sum_of_numbers_shape(c10i_planner *planner, c10l_sum_of_numbers_args *args) {
    C10I_TRY(c10i_require_floating("the input", args->self->dtype));
    return c10i_declare_total(planner, args->self, args->dim, args->keepdim, args->self->dtype);
}

c10l_status c10i_mean_shape(c10i_planner *planner, c10l_mean_args *args) {
    if (args->dtype == C10L_DTYPE_AUTO && !c10l_dtype_is_complex(args->self->dtype))
        C10I_TRY(c10i_require_floating("with no dtype, the input", args->self->dtype));
    const c10l_dtype dtype = c10i_dtype_of_total(planner, args->self, args->dtype);
    if (!c10l_dtype_is_complex(dtype))
        C10I_TRY(c10i_require_floating("the result", dtype));
    return c10i_declare_any_total(planner, args->self, args->dim, args->keepdim, dtype);
}

/* Leaves `p` as a float. */
static c10l_status check_order(c10l_scalar *p) {
    if (p->kind == C10L_SCALAR_COMPLEX)
        return c10l_fail(C10L_ERROR_RUNTIME, "p cannot be the complex number %s",
                         c10i_format_scalar(p).chars);
    const double order = p->kind == C10L_SCALAR_NONE ? 2 : c10i_scalar_to_double(p);
    *p = *C10L_FLOAT(order);
    return C10L_OK;
}

c10l_status c10i_norm_shape(c10i_planner *planner, c10l_norm_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_dtype dtype = args->dtype == C10L_DTYPE_AUTO ? self->dtype : args->dtype;
    const bool is_complex = c10l_dtype_is_complex(dtype);
    const c10l_dtype length_dtype = is_complex ? c10i_real_dtype(dtype) : dtype;
    if (!c10l_dtype_is_complex(self->dtype))
        C10I_TRY(c10i_require_floating("the input", self->dtype));
    C10I_TRY(c10i_require_floating("dtype", length_dtype));
    if (is_complex && !c10l_dtype_is_complex(self->dtype))
        return c10l_fail(C10L_ERROR_RUNTIME, "dtype cannot be %s for an input of %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(self->dtype));
    if (c10l_promote_types(self->dtype, dtype) != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "dtype %s cannot hold every value of the input's %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(self->dtype));
    C10I_TRY(check_order(&args->p));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, args->dim));
    if (isinf(args->p.real) || args->p.real < 0)
        C10I_TRY(c10i_require_elements(planner, self, C10L_ERROR_RUNTIME));
    planner->plan.dtype = length_dtype;
    return c10i_declare_reduced(planner, self, args->keepdim, length_dtype);
}

c10l_status c10i_prod_shape(c10i_planner *planner, c10l_prod_args *args) {
    const c10l_dtype dtype = c10i_dtype_of_total(planner, args->self, args->dtype);
    const c10l_ints dims = {&args->dim.value, args->dim.present};
    if (c10l_dtype_is_complex(dtype))
        return c10i_declare_any_total(planner, args->self, dims, args->keepdim, dtype);
    return c10i_declare_total(planner, args->self, dims, args->keepdim, dtype);
}

c10l_status c10i_count_nonzero_shape(c10i_planner *planner, c10l_count_nonzero_args *args) {
    if (c10l_dtype_is_complex(args->self->dtype))
        return c10i_declare_any_total(planner, args->self, args->dim, false, C10L_INT64);
    return c10i_declare_total(planner, args->self, args->dim, false, C10L_INT64);
}

/* As in PyTorch, an empty list means no dimension here, though it means all of them to a sum. */
static c10l_status declare_truth(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                 bool keepdim) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS | C10I_COMPLEXES));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    if (dims.items && dims.count == 0)
        planner->plan.reduced_dims = 0;
    const c10l_tensor *model = planner->targets[0] ? planner->targets[0] : self;
    planner->plan.dtype = C10L_BOOL;
    return c10i_declare_reduced(planner, self, keepdim,
                                model->dtype == C10L_UINT8 ? C10L_UINT8 : C10L_BOOL);
}

c10l_status c10i_any_shape(c10i_planner *planner, c10l_any_args *args) {
    return declare_truth(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_all_shape(c10i_planner *planner, c10l_all_args *args) {
    return declare_truth(planner, args->self, args->dim, args->keepdim);
}
