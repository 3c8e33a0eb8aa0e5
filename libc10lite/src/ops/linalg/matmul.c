/* Matrix products. A back end provides matmul and addmm, and the others are made of those. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

#include <c10lite/guard.h>
#include <inttypes.h>

static c10l_status check_ndim(const char *name, const c10l_tensor *tensor, int32_t ndim) {
    if (tensor->ndim == ndim)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must have %d dimensions, but has shape %s", name, ndim,
                     c10i_format_shape(tensor).chars);
}

/* Products do not promote, and a 0-d CPU tensor does not go with another device. */
static c10l_status check_alike(const c10l_tensor *a, const c10l_tensor *b) {
    if (a->dtype != b->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected the same dtype, but got %s and %s",
                         c10l_dtype_name(a->dtype), c10l_dtype_name(b->dtype));
    if (a->device != b->device)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected all tensors to be on the same device");
    return C10L_OK;
}

/* `b_dim` is the dimension of `b` that is summed over, counted from its end. */
static c10l_status check_factors(const c10l_tensor *a, const c10l_tensor *b, int32_t b_dim) {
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
    C10I_TRY(check_alike(a, b));
    return c10i_require_dtype(a->dtype, C10I_NUMBERS);
}

static c10l_status declare_product(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                   c10l_dtype dtype) {
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, sizes, ndim, dtype);
}

c10l_status c10i_matmul_shape(c10i_planner *planner, c10l_matmul_args *args) {
    const c10l_tensor *a = args->self;
    const c10l_tensor *b = args->other;
    C10I_TRY(check_factors(a, b, -2));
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
    C10I_TRY(check_ndim("mat1", args->mat1, 2));
    C10I_TRY(check_ndim("mat2", args->mat2, 2));
    C10I_TRY(check_factors(args->mat1, args->mat2, -2));
    C10I_TRY(check_alike(args->self, args->mat1));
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

static c10l_status check_same_batch(const c10l_tensor *a, const c10l_tensor *b, int32_t ndim) {
    C10I_TRY(check_ndim("self", a, ndim));
    C10I_TRY(check_ndim("mat2", b, ndim));
    if (ndim == 3 && a->sizes[0] != b->sizes[0])
        return c10l_fail(C10L_ERROR_RUNTIME, "the batches of shapes %s and %s differ in length",
                         c10i_format_shape(a).chars, c10i_format_shape(b).chars);
    return check_factors(a, b, -2);
}

c10l_tensor *c10i_mm_composite(c10l_mm_args *args) {
    if (check_same_batch(args->self, args->mat2, 2) != C10L_OK)
        return NULL;
    return c10l_matmul(args->self, args->mat2);
}

c10l_tensor *c10i_bmm_composite(c10l_bmm_args *args) {
    if (check_same_batch(args->self, args->mat2, 3) != C10L_OK)
        return NULL;
    return c10l_matmul(args->self, args->mat2);
}

c10l_tensor *c10i_mv_composite(c10l_mv_args *args) {
    if (check_ndim("self", args->self, 2) || check_ndim("vec", args->vec, 1))
        return NULL;
    return c10l_matmul(args->self, args->vec);
}

c10l_tensor *c10i_dot_composite(c10l_dot_args *args) {
    if (check_ndim("self", args->self, 1) || check_ndim("tensor", args->tensor, 1))
        return NULL;
    return c10l_matmul(args->self, args->tensor);
}

c10l_tensor *c10i_outer_composite(c10l_outer_args *args) {
    if (check_ndim("self", args->self, 1) || check_ndim("vec2", args->vec2, 1))
        return NULL;
    C10L_SCOPED(c10l_scope_begin());
    return c10l_mul(c10l_defer(c10l_unsqueeze(args->self, 1)), args->vec2);
}

/* addmm on the rows of an input of any rank. Needs an open scope. */
static c10l_tensor *addmm_on_rows(c10l_tensor *bias, c10l_tensor *input, c10l_tensor *matrix) {
    if (input->ndim == 2)
        return c10l_addmm(bias, input, matrix);
    const int32_t last = input->ndim - 1;
    const int64_t flat[] = {c10i_product(input->sizes, last), input->sizes[last]};
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t dim = 0; dim < last; dim++)
        sizes[dim] = input->sizes[dim];
    sizes[last] = matrix->sizes[1];
    c10l_tensor *rows = c10l_defer(c10l_reshape(input, flat, 2));
    return c10l_view(c10l_defer(c10l_addmm(bias, rows, matrix)), sizes, input->ndim);
}

c10l_tensor *c10i_linear_composite(c10l_linear_args *args) {
    c10l_tensor *input = args->input;
    c10l_tensor *bias = args->bias;
    if ((args->weight->ndim != 1 && check_ndim("weight", args->weight, 2) != C10L_OK) ||
        check_factors(input, args->weight, -1) != C10L_OK ||
        (bias != C10L_NONE && check_alike(input, bias) != C10L_OK))
        return NULL;

    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *matrix = c10l_defer(c10l_t(args->weight));
    if (!matrix || bias == C10L_NONE)
        return c10l_matmul(input, matrix);
    if (matrix->ndim == 2 && (bias->ndim <= 1 || input->ndim == 2))
        return addmm_on_rows(bias, input, matrix);
    c10l_tensor *product = c10l_defer(c10l_matmul(input, matrix));
    return c10l_add_(product, bias) == C10L_OK ? c10l_retain(product) : NULL;
}
