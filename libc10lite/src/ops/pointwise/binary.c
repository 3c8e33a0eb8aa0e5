/* The shape functions of arithmetic on two or three tensors. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

static c10l_status declare_pair(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other,
                                uint32_t allowed) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){self, other}, 2, allowed);
}

c10l_status c10i_add_shape(c10i_planner *planner, c10l_add_args *args) {
    C10I_TRY(declare_pair(planner, args->self, args->other, C10I_REALS | C10I_COMPLEXES));
    return c10i_check_factor("alpha", &args->alpha, planner->plan.dtype);
}

c10l_status c10i_sub_shape(c10i_planner *planner, c10l_sub_args *args) {
    if (args->self->dtype == C10L_BOOL || args->other->dtype == C10L_BOOL)
        return c10l_fail(
            C10L_ERROR_NOT_IMPLEMENTED,
            "bool tensors cannot be subtracted; use ^ or ~ to combine or invert masks");
    C10I_TRY(declare_pair(planner, args->self, args->other, C10I_NUMBERS | C10I_COMPLEXES));
    return c10i_check_factor("alpha", &args->alpha, planner->plan.dtype);
}

c10l_status c10i_mul_shape(c10i_planner *planner, c10l_mul_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS | C10I_COMPLEXES);
}

c10l_status c10i_maximum_shape(c10i_planner *planner, c10l_maximum_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_minimum_shape(c10i_planner *planner, c10l_minimum_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

static c10l_status require_dtype_of_self(const char *name, const c10l_tensor *tensor,
                                         const c10l_tensor *self) {
    if (tensor->dtype == self->dtype)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have the input's dtype %s, but it has %s",
                     name, c10l_dtype_name(self->dtype), c10l_dtype_name(tensor->dtype));
}

c10l_status c10i_lerp_shape(c10i_planner *planner, c10l_lerp_args *args) {
    C10I_TRY(require_dtype_of_self("end", args->end, args->self));
    if (args->weight->ndim > 0)
        C10I_TRY(require_dtype_of_self("weight", args->weight, args->self));
    if (args->weight->is_number)
        C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_FLOATS | C10I_COMPLEXES));
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->end, args->weight}, 3,
                                 C10I_FLOATS | C10I_COMPLEXES);
}

/* Half types take `value` as a float32. */
static c10l_status declare_scaled_term(c10i_planner *planner, c10l_tensor *const *inputs,
                                       const c10l_scalar *value) {
    C10I_TRY(c10i_declare_promoted(planner, inputs, 3, C10I_NUMBERS | C10I_COMPLEXES));
    const c10l_dtype dtype = planner->plan.dtype;
    return c10i_check_fits(value, c10i_is_half(dtype) ? C10L_FLOAT32 : dtype);
}

c10l_status c10i_addcmul_shape(c10i_planner *planner, c10l_addcmul_args *args) {
    c10l_tensor *const inputs[] = {args->self, args->tensor1, args->tensor2};
    return declare_scaled_term(planner, inputs, &args->value);
}

c10l_status c10i_addcdiv_shape(c10i_planner *planner, c10l_addcdiv_args *args) {
    if (c10i_kind_of(args->tensor1->dtype) < C10I_KIND_FLOAT &&
        c10i_kind_of(args->tensor2->dtype) < C10I_KIND_FLOAT)
        return c10l_fail(
            C10L_ERROR_RUNTIME, "tensor1 or tensor2 must be floating point, but they are %s and %s",
            c10l_dtype_name(args->tensor1->dtype), c10l_dtype_name(args->tensor2->dtype));
    c10l_tensor *const inputs[] = {args->self, args->tensor1, args->tensor2};
    return declare_scaled_term(planner, inputs, &args->value);
}

c10l_status c10i_fmax_shape(c10i_planner *planner, c10l_fmax_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_fmin_shape(c10i_planner *planner, c10l_fmin_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}
