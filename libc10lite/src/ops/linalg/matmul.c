/* Matrix products. A back end provides matmul and addmm, and the others are made of those. */
#include "bodies.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

c10l_status c10i_require_ndim(const char *name, c10l_tensor *tensor, int64_t ndim) {
    if (tensor->ndim == ndim)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must have %" PRId64 " dimensions, but has shape %s",
                     name, ndim, c10i_format_shape(tensor).chars);
}

/* Products do not promote, and a 0-d CPU tensor does not go with another device. */
c10l_status c10i_check_alike_factors(c10l_tensor *a, c10l_tensor *b) {
    if (a->dtype != b->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected the same dtype, but got %s and %s",
                         c10l_dtype_name(a->dtype), c10l_dtype_name(b->dtype));
    if (a->device != b->device)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected all tensors to be on the same device");
    return C10L_OK;
}

/* `b_dim` is the dimension of `b` that is summed over, counted from its end. */
c10l_status c10i_check_factors(c10l_tensor *a, c10l_tensor *b, int64_t b_dim) {
    if (a->ndim == 0 || b->ndim == 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "both factors need at least 1 dimension, but have shapes %s and %s",
                         c10i_format_shape(a).chars, c10i_format_shape(b).chars);
    const int64_t a_depth = a->sizes[a->ndim - 1];
    const int64_t b_depth = b->sizes[c10i_max(b->ndim + b_dim, 0)];
    if (a_depth != b_depth)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "shapes %s and %s cannot be multiplied: sizes %" PRId64 " and %" PRId64
                         " differ",
                         c10i_format_shape(a).chars, c10i_format_shape(b).chars, a_depth, b_depth);
    C10I_TRY(c10i_check_alike_factors(a, b));
    return c10i_require_dtype(a->dtype, C10I_NUMBERS | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128);
}

static c10l_status declare_product(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                   c10l_dtype dtype) {
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, sizes, ndim, dtype);
}

c10l_status c10i_matmul_shape(c10i_planner *planner, c10l_matmul_args *args) {
    c10l_tensor *a = args->self;
    c10l_tensor *b = args->other;
    C10I_TRY(c10i_check_factors(a, b, -2));
    c10i_shape shape;
    shape.ndim = 0;
    if (a->ndim > 2)
        C10I_TRY(c10i_broadcast(&shape, a->sizes, a->ndim - 2));
    if (b->ndim > 2)
        C10I_TRY(c10i_broadcast(&shape, b->sizes, b->ndim - 2));
    if (a->ndim > 1)
        shape.sizes[shape.ndim++] = a->sizes[a->ndim - 2];
    if (b->ndim > 1)
        shape.sizes[shape.ndim++] = b->sizes[b->ndim - 1];
    return declare_product(planner, shape.sizes, shape.ndim, a->dtype);
}

c10l_status c10i_addmm_shape(c10i_planner *planner, c10l_addmm_args *args) {
    C10I_TRY(c10i_require_ndim("mat1", args->mat1, 2));
    C10I_TRY(c10i_require_ndim("mat2", args->mat2, 2));
    C10I_TRY(c10i_check_factors(args->mat1, args->mat2, -2));
    C10I_TRY(c10i_check_alike_factors(args->self, args->mat1));
    const int64_t sizes[] = {args->mat1->sizes[0], args->mat2->sizes[1]};
    if (!c10i_expands_to(args->self, sizes, 2))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a term of shape %s cannot be added to a product of shape %s",
                         c10i_format_shape(args->self).chars, c10i_format_ints(sizes, 2).chars);
    const c10l_dtype dtype = args->mat1->dtype;
    const c10l_dtype factor_dtype = c10i_is_half(dtype) ? C10L_FLOAT32 : dtype;
    C10I_TRY(c10i_check_fits(&args->beta, factor_dtype));
    C10I_TRY(c10i_check_fits(&args->alpha, factor_dtype));
    return declare_product(planner, sizes, 2, dtype);
}
