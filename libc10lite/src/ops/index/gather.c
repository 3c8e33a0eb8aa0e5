/* Ops that read the elements that indices pick. */
#include "ops/index/indexing.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/overlap.h"

#include <c10lite/forward_ad.h>
#include <c10lite/grad_mode.h>
#include <inttypes.h>

static c10l_status declare_result(c10i_planner *planner, const c10i_gather *gather) {
    return c10i_declare_uncast_output(planner, gather->shape.sizes, gather->shape.ndim,
                                      gather->source->dtype);
}

c10l_status c10i_index_shape(c10i_planner *planner, c10l_index_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index(&gather, args->self, args->indices));
    return declare_result(planner, &gather);
}

c10l_status c10i_index_select_shape(c10i_planner *planner, c10l_index_select_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args->self, args->dim, args->index));
    return declare_result(planner, &gather);
}

c10l_status c10i_gather_shape(c10i_planner *planner, c10l_gather_args *args) {
    if (args->sparse_grad)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "sparse gradients are not implemented");
    c10i_gather gather;
    C10I_TRY(c10i_describe_gather(&gather, args->self, args->dim, args->index));
    const c10l_tensor *out = planner->targets[0];
    if (out) {
        C10I_TRY(c10i_check_out_is_apart(out, args->index->numel, args->self));
        if (!c10i_same_elements(out, args->index))
            C10I_TRY(c10i_check_out_is_apart(out, args->index->numel, args->index));
    }
    return declare_result(planner, &gather);
}

static c10l_status check_padding(c10l_optional_int padding, int64_t rows) {
    if (padding.present && (padding.value < -rows || padding.value >= rows))
        return c10l_fail(C10L_ERROR_INDEX,
                         "padding_idx %" PRId64 " is out of bounds for %" PRId64 " embeddings",
                         padding.value, rows);
    return C10L_OK;
}

static c10l_status check_embedding(c10i_gather *gather, const c10l_tensor *weight,
                                   const c10l_tensor *input, c10l_optional_int padding) {
    C10I_TRY(c10i_describe_embedding(gather, weight, input));
    return check_padding(padding, weight->sizes[0]);
}

c10l_status c10i_embedding_lookup_shape(c10i_planner *planner, c10l_embedding_lookup_args *args) {
    c10i_gather gather;
    C10I_TRY(check_embedding(&gather, args->weight, args->input, args->padding_idx));
    return declare_result(planner, &gather);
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

/* A row that comes twice is written twice, with the same values. */
static c10l_status limit_row_norms(const c10l_embedding_args *args) {
    c10i_gather gather;
    C10I_TRY(check_embedding(&gather, args->weight, args->input, args->padding_idx));
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *weight = c10l_defer(c10l_detach(args->weight));
    C10I_TRY(c10i_status_of(weight));
    const c10l_dtype wide = c10i_is_half(weight->dtype) ? C10L_FLOAT32 : weight->dtype;
    c10l_tensor *limit = c10l_defer(c10l_tensor_from_number(C10L_FLOAT(args->max_norm.value)));
    c10l_tensor *one = c10l_defer(c10l_tensor_from_number(C10L_INT(1)));
    c10l_tensor *ids = c10l_defer(c10l_flatten(args->input));
    c10l_tensor *rows = c10l_defer(c10l_index_select(weight, 0, ids));
    c10l_tensor *norms = c10l_defer(c10l_norm_dims(rows, C10L_FLOAT(args->norm_type),
                                                   (const int64_t[]){1}, 1, true, C10L_DTYPE_AUTO));
    norms = c10l_defer(c10l_to(norms, wide));
    c10l_tensor *divisors = c10l_defer(c10l_add_scalar(norms, C10L_FLOAT(1e-7)));
    c10l_tensor *shrink = c10l_defer(c10l_div(limit, divisors));
    c10l_tensor *scales = c10l_defer(c10l_where(c10l_defer(c10l_gt(norms, limit)), shrink, one));
    C10I_TRY(c10l_mul_(rows, scales));
    return c10l_index_put_(weight, &ids, 1, rows);
}

static c10l_tensor *look_up(const c10l_embedding_args *args, c10l_tensor *weight) {
    const int64_t *padding = args->padding_idx.present ? &args->padding_idx.value : NULL;
    return c10l_embedding_lookup(args->input, weight, padding, args->scale_grad_by_freq,
                                 args->sparse);
}

/* The options change the gradient but not the tangent, so that cannot come from the gradient. */
static c10l_tensor *look_up_dual(const c10l_embedding_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *primal = c10l_defer(look_up(args, c10l_defer(c10l_primal(args->weight))));
    c10l_tensor *tangent = c10l_defer(look_up(args, c10l_defer(c10l_tangent(args->weight))));
    return primal && tangent ? c10l_make_dual(primal, tangent) : NULL;
}

c10l_tensor *c10i_embedding_composite(c10l_embedding_args *args) {
    if (args->max_norm.present && limit_row_norms(args) != C10L_OK)
        return NULL;
    if (c10l_has_tangent(args->weight) && c10l_is_forward_grad_enabled())
        return look_up_dual(args);
    return look_up(args, args->weight);
}
