#include "ops/elementwise.h"
#include "ops/random.h"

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

/* Kernels always get a scale. */
c10l_status c10i_native_attention_shape(c10i_planner *planner, attention_args *args) {
    C10I_TRY(check_inputs(args));
    C10I_TRY(c10i_check_probability("dropout_p", args->dropout_p));
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(broadcast_batch(&shape, args->query, args));
    C10I_TRY(broadcast_batch(&shape, args->key, args));
    C10I_TRY(broadcast_batch(&shape, args->value, args));
    shape.sizes[shape.ndim++] = size_from_end(args->query, 2);
    shape.sizes[shape.ndim++] = size_from_end(args->key, 2);
    if (args->attn_mask != C10L_NONE)
        C10I_TRY(check_mask(args->attn_mask, args->query, &shape));
    shape.sizes[shape.ndim - 1] = size_from_end(args->value, 1);

    if (!args->scale.present) {
        const int64_t width = c10i_max(size_from_end(args->query, 1), 1);
        args->scale = (c10l_optional_float){true, 1 / sqrt((double)width)};
    }
    planner->plan.dtype = args->query->dtype;
    const c10l_dtype sum_dtype = c10l_promote_types(args->query->dtype, C10L_FLOAT32);
    C10I_TRY(c10i_declare_output(planner, shape.sizes, shape.ndim, args->query->dtype));
    C10I_TRY(c10i_declare_output(planner, shape.sizes, shape.ndim - 1, sum_dtype));
    return c10i_declare_output(planner, &(int64_t){2}, 1, C10L_INT64);
}

c10l_tensor *
c10i_scaled_dot_product_attention_composite(c10l_scaled_dot_product_attention_args *args) {
    c10l_tensor *output;
    c10l_tensor *logsumexp;
    c10l_tensor *random_state;
    if (c10l_native_attention(args->query, args->key, args->value, args->attn_mask, args->dropout_p,
                              args->is_causal, args->scale.present ? &args->scale.value : NULL,
                              args->enable_gqa, C10L_DEFAULT_GENERATOR, &output, &logsumexp,
                              &random_state) != C10L_OK)
        return NULL;
    c10l_release(logsumexp);
    c10l_release(random_state);
    return output;
}
