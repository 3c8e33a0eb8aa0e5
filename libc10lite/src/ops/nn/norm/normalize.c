#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"

static c10l_status declare_softmax(c10i_planner *planner, const c10l_tensor *self, int64_t *dim,
                                   c10l_dtype wanted) {
    const c10l_dtype dtype = wanted == C10L_DTYPE_AUTO ? self->dtype : wanted;
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, dtype);
}

c10l_status c10i_softmax_shape(c10i_planner *planner, c10l_softmax_args *args) {
    return declare_softmax(planner, args->self, &args->dim, args->dtype);
}

c10l_status c10i_log_softmax_shape(c10i_planner *planner, c10l_log_softmax_args *args) {
    return declare_softmax(planner, args->self, &args->dim, args->dtype);
}

static c10l_tensor *norm_at_least(c10l_tensor *input, double p, int64_t dim, bool keepdim,
                                  double eps) {
    c10l_tensor *norm = c10l_norm_dims(input, C10L_FLOAT(p), &dim, 1, keepdim, C10L_DTYPE_AUTO);
    c10i_advance(&norm, c10l_clamp(norm, C10L_FLOAT(eps), NULL));
    return norm;
}

c10l_tensor *c10i_normalize_composite(c10l_normalize_args *args) {
    c10l_tensor *result = norm_at_least(args->input, args->p, args->dim, true, args->eps);
    c10i_advance(&result, c10l_div(args->input, result));
    return result;
}

static c10l_status check_cosine(const c10l_cosine_similarity_args *args, c10l_dtype dtype,
                                c10i_shape *shape) {
    C10I_TRY(c10i_require_dtype(dtype, C10I_ALL_DTYPES));
    if (c10i_kind_of(dtype) != C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the inputs' common dtype must be floating point, but is %s",
                         c10l_dtype_name(dtype));
    if (!(args->eps >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "eps cannot be negative, but is %g", args->eps);
    shape->ndim = 0;
    C10I_TRY(c10i_broadcast(shape, args->x1->sizes, args->x1->ndim));
    return c10i_broadcast(shape, args->x2->sizes, args->x2->ndim);
}

/* Dividing the sums instead of the inputs spares two passes. */
c10l_tensor *c10i_cosine_similarity_composite(c10l_cosine_similarity_args *args) {
    c10l_tensor *inputs[] = {args->x1, args->x2};
    const c10l_dtype dtype = c10l_result_type(inputs, 2);
    c10i_shape shape;
    if (check_cosine(args, dtype, &shape) != C10L_OK)
        return NULL;
    for (int i = 0; i < 2; i++) {
        inputs[i] = c10l_to(inputs[i], c10i_widened_dtype(dtype));
        c10i_advance(&inputs[i], c10l_expand(inputs[i], shape.sizes, shape.ndim));
    }
    c10l_tensor *result = c10l_mul(inputs[0], inputs[1]);
    c10i_advance(&result, c10l_sum_dims(result, &args->dim, 1, false, C10L_DTYPE_AUTO));
    for (int i = 0; i < 2; i++) {
        c10i_advance(&inputs[i], norm_at_least(inputs[i], 2, args->dim, false, args->eps));
        c10i_advance(&result, c10l_div(result, inputs[i]));
        c10l_release(inputs[i]);
    }
    return c10i_rounded_to(result, dtype);
}
