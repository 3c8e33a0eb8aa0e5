/* The shape functions of embedding's lookup and gradient, and the steps that its body leaves to C.
 */
#include "bodies.h"
#include "ops/index/indexing.h"
#include "ops/pointwise/elementwise.h"

#include <c10lite/forward_ad.h>

static c10l_status check_padding(c10l_optional_int padding, int64_t rows) {
    if (padding.present && (padding.value < -rows || padding.value >= rows))
        return c10l_fail(C10L_ERROR_INDEX,
                         "padding_idx %" PRId64 " is out of bounds for %" PRId64 " embeddings",
                         padding.value, rows);
    return C10L_OK;
}

static c10l_status describe(c10i_gather *gather, const c10l_tensor *weight,
                            const c10l_tensor *input, c10l_optional_int padding) {
    C10I_TRY(c10i_describe_embedding(gather, weight, input));
    return check_padding(padding, weight->sizes[0]);
}

c10l_status c10i_embedding_lookup_shape(c10i_planner *planner, c10l_embedding_lookup_args *args) {
    c10i_gather gather;
    C10I_TRY(describe(&gather, args->weight, args->input, args->padding_idx));
    return c10i_declare_uncast_output(planner, gather.shape.sizes, gather.shape.ndim,
                                      args->weight->dtype);
}

c10l_status c10i_embedding_dense_backward_shape(c10i_planner *planner,
                                                c10l_embedding_dense_backward_args *args) {
    const c10l_tensor *grad = args->grad_output;
    const c10l_tensor *indices = args->indices;
    C10I_TRY(c10i_require_dtype(grad->dtype, C10I_FLOATS));
    C10I_TRY(c10i_check_integer_indices(indices, C10L_ERROR_RUNTIME));
    if (grad->ndim != indices->ndim + 1 || !c10i_has_shape(indices, grad->sizes, indices->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "grad_output of shape %s must have a row for each of indices of shape %s",
                         c10i_format_shape(grad).chars, c10i_format_shape(indices).chars);
    const int64_t sizes[] = {args->num_weights, grad->sizes[indices->ndim]};
    if (sizes[0] < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "num_weights is negative: %" PRId64, sizes[0]);
    if (sizes[0] == 0 && grad->numel > 0)
        return c10l_fail(C10L_ERROR_INDEX, "any index is out of bounds for 0 embeddings");
    C10I_TRY(check_padding(args->padding_idx, sizes[0]));
    return c10i_declare_output(planner, sizes, 2, grad->dtype);
}

c10l_status c10i_check_embedding(c10l_tensor *weight, c10l_tensor *input,
                                 c10l_optional_int padding) {
    c10i_gather gather;
    return describe(&gather, weight, input, padding);
}

c10l_tensor *c10i_primal_of(c10l_tensor *dual) {
    return c10l_defer(c10l_primal(dual));
}

c10l_tensor *c10i_tangent_of(c10l_tensor *dual) {
    return c10l_defer(c10l_tangent(dual));
}

c10l_tensor *c10i_dual_of(c10l_tensor *primal, c10l_tensor *tangent) {
    return c10l_defer(c10l_make_dual(primal, tangent));
}
