#include "derivatives.h"
#include "device/registry.h"

#include <math.h>

static c10l_tensor *only_where(c10l_tensor *takes_part, c10l_tensor *scores) {
    return c10l_defer(c10l_where(takes_part, scores, c10i_number(*C10L_FLOAT(-INFINITY))));
}

c10l_tensor *c10i_masked_scores(c10l_tensor *scores, c10l_tensor *mask, bool is_causal) {
    if (mask != C10L_NONE)
        scores = mask->dtype == C10L_BOOL ? only_where(mask, scores)
                                          : c10l_defer(c10l_add(scores, mask));
    if (!scores || !is_causal)
        return scores;
    const int64_t *sizes = scores->sizes + scores->ndim - 2;
    c10l_tensor *all_keys = c10l_defer(c10l_ones_with(sizes, 2, C10L_BOOL, scores->device));
    return only_where(c10l_defer(c10l_tril(all_keys, 0)), scores);
}

/* Repeats each head of keys or values for its group of queries. */
c10l_tensor *c10i_repeated_heads(c10l_tensor *input, int64_t query_heads) {
    const int64_t heads = input->sizes[input->ndim - 3];
    if (heads == query_heads)
        return input;
    c10l_tensor *single = c10l_defer(c10l_unsqueeze(input, -3));
    if (!single)
        return NULL;
    int64_t sizes[C10L_MAX_DIMS];
    memcpy(sizes, single->sizes, (size_t)single->ndim * sizeof *sizes);
    sizes[single->ndim - 3] = query_heads / heads;
    c10l_tensor *groups = c10l_defer(c10l_expand(single, sizes, single->ndim));
    return c10l_defer(c10l_flatten_dims(groups, -4, -3));
}

/* What the forward's dropout multiplied each weight by. No generator of the user's takes a draw. */
c10l_tensor *c10i_replayed_dropout(const c10l_tensor *weights, double p,
                                   c10l_tensor *random_state) {
    c10l_tensor *ones =
        c10l_defer(c10l_ones_with(weights->sizes, weights->ndim, weights->dtype, weights->device));
    if (!ones || c10i_device_type(weights->device) == C10L_DEVICE_TYPE_META)
        return ones;
    c10l_generator_state state;
    c10l_generator *generator = c10l_defer(c10l_generator_new(0));
    if (!generator || c10l_tensor_to_data(random_state, &state, C10L_INT64) != C10L_OK ||
        c10l_generator_set_state(generator, &state) != C10L_OK)
        return NULL;
    return c10l_defer(c10l_dropout_with(ones, p, true, generator));
}
