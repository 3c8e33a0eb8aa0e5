/* The shape functions of scaled dot-product attention, its gradients and rotary embeddings. */
#include "ops/nn/attention/attention.h"

#include "ops/create/random.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/iter.h"

#include <math.h>

typedef c10l_native_attention_args attention_args;

static int64_t size_from_end(const c10l_tensor *tensor, int32_t back) {
    return tensor->sizes[tensor->ndim - back];
}

static c10l_status fail_shapes(const attention_args *args, const char *rule) {
    return c10l_fail(C10L_ERROR_RUNTIME, "%s, but query, key and value have shapes %s, %s and %s",
                     rule, c10i_format_shape(args->query).chars, c10i_format_shape(args->key).chars,
                     c10i_format_shape(args->value).chars);
}

static c10l_status check_inputs(const attention_args *args) {
    const c10l_tensor *query = args->query;
    const c10l_tensor *key = args->key;
    const c10l_tensor *value = args->value;
    if (key->dtype != query->dtype || value->dtype != query->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "query, key and value must have the same dtype, but have %s, %s and %s",
                         c10l_dtype_name(query->dtype), c10l_dtype_name(key->dtype),
                         c10l_dtype_name(value->dtype));
    C10I_TRY(c10i_require_dtype(query->dtype, C10I_FLOATS));
    const int64_t ndim = c10i_min(query->ndim, c10i_min(key->ndim, value->ndim));
    if (ndim < 2)
        return fail_shapes(args, "each input needs at least 2 dimensions");
    if (ndim < 3 && args->enable_gqa)
        return c10l_fail(C10L_ERROR_INDEX, "enable_gqa needs inputs with a dimension of heads");
    if (size_from_end(query, 1) != size_from_end(key, 1))
        return fail_shapes(args, "queries and keys must have the same width");
    if (size_from_end(key, 2) != size_from_end(value, 2))
        return fail_shapes(args, "there must be as many values as keys");
    return C10L_OK;
}

/* With grouped queries, an input's heads are repeated to match those of the query. */
static c10l_status broadcast_batch(c10i_shape *batch, const c10l_tensor *input,
                                   const attention_args *args) {
    if (!args->enable_gqa)
        return c10i_broadcast(batch, input->sizes, input->ndim - 2);
    const int64_t heads = size_from_end(input, 3);
    const int64_t query_heads = size_from_end(args->query, 3);
    if (heads != query_heads && (heads == 0 || query_heads % heads != 0))
        return fail_shapes(args, "the heads of key and value must divide those of query");
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t dim = 0; dim < input->ndim - 3; dim++)
        sizes[dim] = input->sizes[dim];
    sizes[input->ndim - 3] = query_heads;
    return c10i_broadcast(batch, sizes, input->ndim - 2);
}

static c10l_status check_mask(const c10l_tensor *mask, const c10l_tensor *query,
                              const c10i_shape *scores) {
    if (mask->dtype != C10L_BOOL && mask->dtype != C10L_FLOAT32 && mask->dtype != query->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "attn_mask must be bool, float32 or the query's %s, but is %s",
                         c10l_dtype_name(query->dtype), c10l_dtype_name(mask->dtype));
    if (mask->device != query->device)
        return c10l_fail(C10L_ERROR_RUNTIME, "attn_mask must be on the same device as query");
    if (!c10i_expands_to(mask, scores->sizes, scores->ndim))
        return c10l_fail(
            C10L_ERROR_RUNTIME, "attn_mask of shape %s does not broadcast to scores of shape %s",
            c10i_format_shape(mask).chars, c10i_format_ints(scores->sizes, scores->ndim).chars);
    return C10L_OK;
}

/* Finds the output's shape, and fills in the scale, so that kernels always get one. */
static c10l_status check_attention(attention_args *args, c10i_shape *shape) {
    C10I_TRY(check_inputs(args));
    C10I_TRY(c10i_check_probability("dropout_p", args->dropout_p));
    shape->ndim = 0;
    C10I_TRY(broadcast_batch(shape, args->query, args));
    C10I_TRY(broadcast_batch(shape, args->key, args));
    C10I_TRY(broadcast_batch(shape, args->value, args));
    shape->sizes[shape->ndim++] = size_from_end(args->query, 2);
    shape->sizes[shape->ndim++] = size_from_end(args->key, 2);
    if (args->attn_mask != C10L_NONE)
        C10I_TRY(check_mask(args->attn_mask, args->query, shape));
    shape->sizes[shape->ndim - 1] = size_from_end(args->value, 1);

    if (!args->scale.present) {
        const int64_t width = c10i_max(size_from_end(args->query, 1), 1);
        args->scale = (c10l_optional_float){true, 1 / sqrt((double)width)};
    }
    return C10L_OK;
}

/* The query's order of dimensions for a result with `ndim` of them, but with the last innermost. */
static void find_order(const c10l_tensor *query, int32_t ndim, int8_t *order) {
    c10l_iter rows;
    c10i_iter_start(&rows, query->sizes, query->ndim - 1);
    c10i_iter_add_strided(&rows, query->data, query->dtype, query->strides, query->ndim - 1);
    c10i_iter_order(&rows, order + 1);
    order[0] = (int8_t)(ndim - 1);
    for (int32_t i = 1; i < ndim; i++)
        order[i] = (int8_t)(i < query->ndim ? order[i] + ndim - query->ndim : ndim - 1 - i);
}

static c10l_dtype sum_dtype_of(const c10l_tensor *query) {
    return c10l_promote_types(query->dtype, C10L_FLOAT32);
}

c10l_status c10i_native_attention_shape(c10i_planner *planner, attention_args *args) {
    const c10l_tensor *query = args->query;
    c10i_shape shape;
    C10I_TRY(check_attention(args, &shape));
    int8_t order[C10L_MAX_DIMS];
    find_order(query, shape.ndim, order);
    planner->plan.dtype = query->dtype;
    C10I_TRY(c10i_declare_ordered_output(planner, shape.sizes, shape.ndim, order, query->dtype));
    C10I_TRY(c10i_declare_output(planner, shape.sizes, shape.ndim - 1, sum_dtype_of(query)));
    return c10i_declare_output(planner, &(int64_t){2}, 1, C10L_INT64);
}

static c10l_status check_like_result(const char *name, const c10l_tensor *tensor,
                                     const int64_t *sizes, int32_t ndim, c10l_dtype dtype) {
    if (tensor->dtype != dtype || !c10i_has_shape(tensor, sizes, ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be %s of shape %s, but is %s of shape %s",
                         name, c10l_dtype_name(dtype), c10i_format_ints(sizes, ndim).chars,
                         c10l_dtype_name(tensor->dtype), c10i_format_shape(tensor).chars);
    return C10L_OK;
}

static c10l_status check_results(const c10l_native_attention_backward_args *args,
                                 const c10i_shape *shape) {
    const c10l_dtype dtype = args->query->dtype;
    C10I_TRY(check_like_result("grad", args->grad, shape->sizes, shape->ndim, dtype));
    C10I_TRY(check_like_result("output", args->output, shape->sizes, shape->ndim, dtype));
    C10I_TRY(check_like_result("logsumexp", args->logsumexp, shape->sizes, shape->ndim - 1,
                               sum_dtype_of(args->query)));
    const int64_t words = args->random_state->numel == 3 ? 3 : 2;
    return check_like_result("random_state", args->random_state, &words, 1, C10L_INT64);
}

/* Puts the sizes of the input's matrices after those of the batch. */
static void take_matrix_sizes(c10i_shape *shape, const c10l_tensor *input) {
    for (int32_t back = 1; back <= 2; back++)
        shape->sizes[shape->ndim - back] = back <= input->ndim ? size_from_end(input, back) : 1;
}

/* A gradient that has yet to be summed is not rounded to a half type. */
static c10l_status declare_gradient(c10i_planner *planner, const c10l_tensor *input,
                                    c10i_shape *shape, const int8_t *order) {
    take_matrix_sizes(shape, input);
    const bool is_whole = c10i_has_shape(input, shape->sizes, shape->ndim);
    return c10i_declare_ordered_output(planner, shape->sizes, shape->ndim, order,
                                       is_whole ? input->dtype : sum_dtype_of(input));
}

static c10l_status declare_mask_gradient(c10i_planner *planner,
                                         const c10l_native_attention_backward_args *args,
                                         c10i_shape *shape) {
    if (!args->with_mask_grad)
        return c10i_declare_output(planner, &(int64_t){0}, 1, sum_dtype_of(args->query));
    if (args->attn_mask == C10L_NONE || args->attn_mask->dtype == C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "with_mask_grad needs a floating-point attn_mask");
    take_matrix_sizes(shape, args->attn_mask);
    return c10i_declare_output(planner, shape->sizes, shape->ndim, sum_dtype_of(args->query));
}

c10l_status c10i_native_attention_backward_shape(c10i_planner *planner,
                                                 c10l_native_attention_backward_args *args) {
    attention_args forward = c10i_attention_forward_args(args);
    c10i_shape shape;
    C10I_TRY(check_attention(&forward, &shape));
    C10I_TRY(check_results(args, &shape));
    args->scale = forward.scale;
    int8_t order[C10L_MAX_DIMS];
    find_order(args->query, shape.ndim, order);
    planner->plan.dtype = args->query->dtype;

    c10i_shape groups = shape;
    if (args->enable_gqa)
        groups.sizes[shape.ndim - 3] /= c10i_heads_in_group(&forward);
    C10I_TRY(declare_gradient(planner, args->query, &shape, order));
    C10I_TRY(declare_gradient(planner, args->key, &groups, order));
    C10I_TRY(declare_gradient(planner, args->value, &groups, order));
    return declare_mask_gradient(planner, args, &shape);
}

static c10l_status check_float32(const char *name, const c10l_tensor *tensor) {
    if (tensor->dtype != C10L_FLOAT32)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be float32, but is %s", name,
                         c10l_dtype_name(tensor->dtype));
    return C10L_OK;
}

c10l_status c10i_fused_attention_shape(c10i_planner *planner, c10l_fused_attention_args *args) {
    attention_args general = c10i_general_attention_args(args);
    if (args->query->ndim != 4 || args->key->ndim != 4 || args->value->ndim != 4)
        return fail_shapes(&general, "each input needs 4 dimensions");
    C10I_TRY(check_float32("query", args->query));
    c10i_shape shape;
    C10I_TRY(check_attention(&general, &shape));
    args->scale = general.scale;
    planner->plan.dtype = C10L_FLOAT32;
    return c10i_declare_ordered_output(planner, shape.sizes, 4, (int8_t[]){3, 1, 2, 0},
                                       C10L_FLOAT32);
}

static c10l_status check_rotation(const char *name, const c10l_tensor *factors,
                                  const c10l_tensor *self) {
    if (!c10i_expands_to(factors, self->sizes, self->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s of shape %s does not broadcast to shape %s", name,
                         c10i_format_shape(factors).chars, c10i_format_shape(self).chars);
    return check_float32(name, factors);
}

c10l_status c10i_rotary_embedding_shape(c10i_planner *planner, c10l_rotary_embedding_args *args) {
    const c10l_tensor *self = args->self;
    if (self->ndim == 0 || size_from_end(self, 1) % 2 != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the last dimension of self must have an even size, but its shape is %s",
                         c10i_format_shape(self).chars);
    C10I_TRY(check_float32("self", self));
    C10I_TRY(check_rotation("cos", args->cos, self));
    C10I_TRY(check_rotation("sin", args->sin, self));
    int8_t order[C10L_MAX_DIMS];
    find_order(self, self->ndim, order);
    planner->plan.dtype = C10L_FLOAT32;
    return c10i_declare_ordered_output(planner, self->sizes, self->ndim, order, C10L_FLOAT32);
}
