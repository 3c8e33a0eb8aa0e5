/* scaled_dot_product_attention, made of public ops, which autograd records. It stores all scores,
 * so unlike FlashAttention its memory is quadratic in the length. Halves are computed in float32
 * throughout, as on the CPU. Tensors are deferred unless they are new, and NULL after a failure. */
#include "runtime/registry.h"

#include <c10lite/op_args.h>
#include <math.h>
#include <string.h>

typedef c10l_scaled_dot_product_attention_args attention_args;

/* A tensor with the same sizes and strides on the meta device. */
static c10l_tensor *on_meta(c10l_tensor *tensor, c10l_device device) {
    /* A tensor on another device stays there, and is refused for that. */
    if (tensor == C10L_NONE || c10l_tensor_device(tensor) != device)
        return tensor;
    const int64_t ndim = c10l_dim(tensor);
    int64_t span = 1;
    for (int64_t dim = 0; dim < ndim && c10l_numel(tensor) > 0; dim++)
        span += (c10l_size(tensor, dim) - 1) * c10l_stride(tensor, dim);
    const c10l_device meta = c10l_device_make(C10L_DEVICE_TYPE_META, -1);
    c10l_tensor *flat = c10l_defer(c10l_empty_with(&span, 1, c10l_tensor_dtype(tensor), meta));
    return c10l_defer(
        c10l_as_strided(flat, c10l_sizes(tensor), ndim, c10l_strides(tensor), ndim, NULL));
}

/* The meta device checks the arguments, and gives the result's shape and order of dimensions. */
static c10l_tensor *result_on_meta(const attention_args *args) {
    const c10l_device device = c10l_tensor_device(args->query);
    c10l_tensor *results[3];
    if (c10l_native_attention(on_meta(args->query, device), on_meta(args->key, device),
                              on_meta(args->value, device), on_meta(args->attn_mask, device),
                              args->dropout_p, args->is_causal, NULL, args->enable_gqa,
                              C10L_DEFAULT_GENERATOR, &results[0], &results[1],
                              &results[2]) != C10L_OK)
        return NULL;
    c10l_release(results[1]);
    c10l_release(results[2]);
    return c10l_defer(results[0]);
}

static c10l_dtype wide_dtype(const attention_args *args) {
    return c10l_promote_types(c10l_tensor_dtype(args->query), C10L_FLOAT32);
}

/* left @ right. `left` has the query's heads; in grouped-query attention, those of a group share a
 * head of `right` by broadcasting. */
static c10l_tensor *grouped_matmul(c10l_tensor *left, c10l_tensor *right,
                                   const attention_args *args) {
    right = c10l_defer(c10l_to(right, wide_dtype(args)));
    if (!left || !right)
        return NULL;
    if (!args->enable_gqa || c10l_size(left, -3) == c10l_size(right, -3))
        return c10l_defer(c10l_matmul(left, right));
    const int64_t groups[] = {c10l_size(right, -3), c10l_size(left, -3) / c10l_size(right, -3)};
    left = c10l_defer(c10l_unflatten(left, -3, groups, 2));
    right = c10l_defer(c10l_unsqueeze(right, -3));
    return c10l_defer(c10l_flatten_dims(c10l_defer(c10l_matmul(left, right)), -4, -3));
}

static c10l_tensor *scaled_query(const attention_args *args) {
    const double width = fmax((double)c10l_size(args->query, -1), 1);
    const double scale = args->scale.present ? args->scale.value : 1 / sqrt(width);
    c10l_tensor *query = c10l_defer(c10l_to(args->query, wide_dtype(args)));
    return c10l_defer(c10l_mul_scalar(query, C10L_FLOAT(scale)));
}

/* True where a key comes after the query. */
static c10l_tensor *causal_mask(const attention_args *args) {
    const int64_t sizes[] = {c10l_size(args->query, -2), c10l_size(args->key, -2)};
    const c10l_device device = c10l_tensor_device(args->query);
    return c10l_defer(c10l_triu(c10l_defer(c10l_ones_with(sizes, 2, C10L_BOOL, device)), 1));
}

/* The mask as a term of the scores. */
static c10l_tensor *bias_of(const attention_args *args) {
    c10l_tensor *mask = args->attn_mask;
    if (c10l_tensor_dtype(mask) != C10L_BOOL)
        return mask;
    c10l_tensor *excluded =
        c10l_defer(c10l_full_with(c10l_sizes(mask), c10l_dim(mask), C10L_FLOAT(-INFINITY),
                                  wide_dtype(args), c10l_tensor_device(mask)));
    return c10l_defer(c10l_masked_fill(excluded, mask, C10L_INT(0)));
}

/* True for a query whose keys are all masked. It reads the masks, which are often far smaller than
 * the scores. */
static c10l_tensor *queries_with_no_key(c10l_tensor *bias, c10l_tensor *is_later) {
    c10l_tensor *is_excluded = c10l_defer(c10l_eq_scalar(bias, C10L_FLOAT(-INFINITY)));
    if (is_later != C10L_NONE)
        is_excluded = c10l_defer(c10l_logical_or(is_excluded, is_later));
    return c10l_defer(c10l_all_dims(is_excluded, &(int64_t){-1}, 1, true));
}

/* Dropout. Each matrix of the result's batch has its own draws, also where they share their
 * weights. */
static c10l_tensor *dropped(c10l_tensor *weights, const attention_args *args,
                            const c10l_tensor *layout) {
    const int64_t ndim = c10l_dim(layout);
    int64_t sizes[C10L_MAX_DIMS];
    memcpy(sizes, c10l_sizes(layout), (size_t)ndim * sizeof *sizes);
    sizes[ndim - 1] = c10l_size(args->key, -2);
    weights = c10l_defer(c10l_expand(weights, sizes, ndim));
    return c10l_defer(c10l_dropout(weights, args->dropout_p, true));
}

/* Returns a step's output and releases its input at once, since a tensor of scores is large. */
static c10l_tensor *replacing(c10l_tensor *input, c10l_tensor *output) {
    c10l_release(input);
    return output;
}

static c10l_tensor *new_scores(const attention_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *keys = c10l_defer(c10l_transpose(args->key, -2, -1));
    return c10l_retain(grouped_matmul(scaled_query(args), keys, args));
}

static c10l_tensor *weights_of(const attention_args *args, c10l_tensor *bias,
                               c10l_tensor *is_later) {
    c10l_tensor *scores = new_scores(args);
    if (bias != C10L_NONE)
        scores = replacing(scores, c10l_add(scores, bias));
    if (is_later != C10L_NONE)
        scores = replacing(scores, c10l_masked_fill(scores, is_later, C10L_FLOAT(-INFINITY)));
    return c10l_defer(replacing(scores, c10l_softmax(scores, -1)));
}

static c10l_tensor *attend(const attention_args *args, const c10l_tensor *layout) {
    c10l_tensor *is_later = args->is_causal ? causal_mask(args) : C10L_NONE;
    c10l_tensor *bias = C10L_NONE;
    c10l_tensor *has_no_key = C10L_NONE;
    if (args->attn_mask != C10L_NONE) {
        bias = bias_of(args);
        has_no_key = queries_with_no_key(bias, is_later);
        /* The softmax of such a query would be NaN, and so would its derivatives. */
        bias = c10l_defer(c10l_masked_fill(bias, has_no_key, C10L_INT(0)));
    }
    c10l_tensor *weights = weights_of(args, bias, is_later);
    if (args->dropout_p > 0)
        weights = dropped(weights, args, layout);
    c10l_tensor *result = grouped_matmul(weights, args->value, args);
    if (has_no_key == C10L_NONE)
        return result;
    return c10l_defer(c10l_masked_fill(result, has_no_key, C10L_INT(0)));
}

/* The result with the dtype and the strides of `layout`. */
static c10l_tensor *laid_out(c10l_tensor *result, c10l_tensor *layout) {
    if (!result)
        return NULL;
    const c10l_dtype dtype = c10l_tensor_dtype(layout);
    if (c10l_is_contiguous(layout) && c10l_is_contiguous(result))
        return c10l_defer(c10l_to(result, dtype));
    c10l_tensor *copy = c10l_defer(c10l_empty_like_with(layout, dtype, c10l_tensor_device(result)));
    return c10l_copy_(copy, result) == C10L_OK ? copy : NULL;
}

static c10l_status attention(void *context, const c10l_op *op, c10l_keyset keys,
                             const c10l_value *values, c10l_value *results) {
    (void)context, (void)op, (void)keys;
    const attention_args args = {
        .query = values[0].tensor,
        .key = values[1].tensor,
        .value = values[2].tensor,
        .attn_mask = values[3].tag == C10L_TAG_NONE ? C10L_NONE : values[3].tensor,
        .dropout_p = values[4].real,
        .is_causal = values[5].integer != 0,
        .scale = {values[6].tag != C10L_TAG_NONE, values[6].real},
        .enable_gqa = values[7].integer != 0,
    };
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *layout = result_on_meta(&args);
    c10l_tensor *result = layout ? laid_out(attend(&args, layout), layout) : NULL;
    if (!result)
        return c10l_last_error();
    results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = c10l_retain(result)};
    return C10L_OK;
}

c10l_status cuda_register_attention(void) {
    return cuda_keep(c10l_register_kernel(c10l_op_find("scaled_dot_product_attention"),
                                          C10L_KEY_CUDA, attention, NULL, NULL));
}
