/* Attention on the device, where it is a composite. */
#include "gpu/check.h"

#include <math.h>

enum { QUERY, KEY, VALUE, MASK, GRAD };

typedef struct options {
    bool is_causal;
    const double *scale;
    bool enable_gqa;
    double dropout_p;
} options;

static c10l_tensor *new_attention(c10l_tensor *const *inputs, const options *with) {
    return c10l_scaled_dot_product_attention_with(inputs[QUERY], inputs[KEY], inputs[VALUE],
                                                  inputs[MASK], with->dropout_p, with->is_causal,
                                                  with->scale, with->enable_gqa);
}

static c10l_tensor *attention(c10l_tensor *const *inputs, const void *context) {
    return MADE(new_attention(inputs, context));
}

/* Of the one input that requires it. */
static c10l_tensor *gradient(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *output = attention(inputs, context);
    CHECK_OK(c10l_backward_with(&output, &inputs[GRAD], 1, NULL, 0, 0));
    int wanted = QUERY;
    while (!c10l_requires_grad(inputs[wanted]))
        wanted++;
    return MADE(c10l_grad(inputs[wanted]));
}

/* From -1 to 1, so that the softmax does not magnify the rounding of its scores. */
static c10l_tensor *small(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_mul_scalar(random_tensor(dtype, sizes, ndim), C10L_FLOAT(0.25)));
}

static c10l_tensor *floats(const int64_t *sizes, int64_t ndim) {
    return small(C10L_FLOAT32, sizes, ndim);
}

/* For 4 queries and 5 keys. Query 2 has no key, and nor has query 0 under a causal mask. */
static c10l_tensor *mask_of(c10l_dtype dtype) {
    c10l_tensor *flat =
        vector_of(C10L_BOOL, REALS(0, 1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1));
    c10l_tensor *mask = MADE(c10l_view(flat, INTS(4, 5)));
    if (dtype == C10L_BOOL)
        return mask;
    return MADE(c10l_where_scalar(mask, small(dtype, INTS(4, 5)), C10L_FLOAT(-INFINITY)));
}

TEST(attention_takes_masks_in_each_dtype) {
    for (int i = 0; i < 3; i++) {
        const c10l_dtype dtype = float_dtypes[i];
        c10l_tensor *masks[] = {C10L_NONE, mask_of(C10L_BOOL), mask_of(dtype), floats(INTS(5))};
        for (int k = 0; k < 2 * COUNT_OF(masks); k++) {
            const options with = {.is_causal = k % 2, .scale = k % 3 ? NULL : &(double){-0.7}};
            CHECK_LIKE_CPU(tolerance_of(dtype), attention, &with, small(dtype, INTS(2, 4, 6)),
                           small(dtype, INTS(2, 5, 6)), small(dtype, INTS(2, 5, 3)), masks[k / 2]);
        }
    }
}

TEST(attention_gives_zeros_for_a_query_with_no_key) {
    c10l_tensor *query = floats(INTS(2, 3));
    c10l_tensor *none = MADE(c10l_zeros_with(NULL, 0, C10L_BOOL, C10L_CPU));
    const options with = {0};
    CHECK_VALUES(CHECK_LIKE_CPU(0, attention, &with, query, query, floats(INTS(2, 1)), none), 0, 0);
    CHECK_VALUES(CHECK_LIKE_CPU(0, attention, &with, query, floats(INTS(0, 3)), floats(INTS(0, 1)),
                                C10L_NONE),
                 0, 0);
}

TEST(attention_of_halves_has_scores_beyond_their_range) {
    c10l_tensor *x = MADE(c10l_view(vector_of(C10L_FLOAT16, REALS(900, 0, 0, 800)), INTS(2, 2)));
    CHECK_VALUES(CHECK_LIKE_CPU(0, attention, &(options){0}, x, x, x, C10L_NONE), 900, 0, 0, 800);
}

TEST(attention_broadcasts_and_groups_heads) {
    const double tolerance = tolerance_of(C10L_FLOAT32);
    CHECK_LIKE_CPU(tolerance, attention, &(options){0}, floats(INTS(4, 6)), floats(INTS(2, 5, 6)),
                   floats(INTS(3, 1, 5, 2)), floats(INTS(3, 1, 1, 5)));
    CHECK_LIKE_CPU(tolerance, attention, &(options){.enable_gqa = true}, floats(INTS(2, 6, 4, 3)),
                   floats(INTS(2, 2, 5, 3)), floats(INTS(3, 5, 2)), floats(INTS(6, 4, 5)));
}

static c10l_tensor *attention_in_query_order(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *output = attention(inputs, context);
    CHECK(c10l_is_contiguous(MADE(c10l_transpose(output, 1, 2))));
    return output;
}

TEST(attention_follows_the_order_of_the_query) {
    for (int i = 0; i < 2; i++) {
        c10l_tensor *packed = small(float_dtypes[i], INTS(2, 4, 3, 2, 5));
        c10l_tensor *parts[3];
        for (int k = 0; k < 3; k++)
            parts[k] = MADE(c10l_transpose(MADE(c10l_select(packed, 2, k)), 1, 2));
        CHECK_LIKE_CPU(tolerance_of(float_dtypes[i]), attention_in_query_order,
                       &(options){.is_causal = true}, parts[0], parts[1], parts[2], C10L_NONE);
    }
}

TEST(attention_has_its_gradients) {
    const options with = {.is_causal = true, .enable_gqa = true};
    for (int i = 0; i < 8; i++) {
        const c10l_dtype dtype = i < 4 ? C10L_FLOAT32 : float_dtypes[1 + i % 2];
        c10l_tensor *query = MADE(c10l_transpose(small(dtype, INTS(4, 4, 3)), 0, 1));
        c10l_tensor *inputs[] = {MADE(c10l_detach(query)), small(dtype, INTS(2, 5, 3)),
                                 small(dtype, INTS(2, 5, 2)), mask_of(dtype)};
        CHECK_OK(c10l_set_requires_grad(inputs[i % 4], true));
        CHECK_LIKE_CPU(tolerance_of(dtype), gradient, &with, inputs[QUERY], inputs[KEY],
                       inputs[VALUE], inputs[MASK], small(dtype, INTS(4, 4, 2)));
    }
}

static c10l_tensor *on_device(c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, cuda_device(), false));
}

/* With equal scores and the identity as values, the result is the weights. */
TEST(attention_drops_weights_of_each_matrix_apart) {
    enum { KEYS = 16, COUNT = KEYS * KEYS };
    c10l_tensor *zeros = on_device(MADE(c10l_zeros(INTS(KEYS, 1))));
    c10l_tensor *identity =
        MADE(c10l_triu(MADE(c10l_tril(MADE(c10l_ones(INTS(2, KEYS, KEYS))), 0)), 0));
    c10l_tensor *inputs[] = {zeros, zeros, on_device(identity), C10L_NONE};
    c10l_manual_seed(1);
    c10l_tensor *output = attention(inputs, &(options){.dropout_p = 0.75});
    const double *weights =
        values_of(MADE(c10l_to_device(output, C10L_DTYPE_AUTO, C10L_CPU, false)));
    int kept = 0;
    int differing = 0;
    for (int i = 0; i < COUNT; i++) {
        CHECK(weights[i] == 0 || fabs(weights[i] - 4.0 / KEYS) < tolerance_of(C10L_FLOAT32));
        kept += weights[i] != 0;
        differing += weights[i] != weights[COUNT + i];
    }
    CHECK(kept > COUNT / 8 && kept < COUNT * 3 / 8 && differing > COUNT / 4);
}

TEST(attention_refuses_what_the_cpu_does) {
    c10l_tensor *x = on_device(floats(INTS(3, 4, 5)));
    c10l_tensor *two_heads = on_device(floats(INTS(2, 4, 5)));
    c10l_tensor *integers = on_device(counting(C10L_INT32, INTS(4, 4)));
    const struct {
        c10l_tensor *inputs[4];
        options with;
        const char *text;
    } cases[] = {
        {{x, integers, x, C10L_NONE}, {0}, "same dtype"},
        {{x, on_device(floats(INTS(4, 6))), x, C10L_NONE}, {0}, "same width"},
        {{x, two_heads, two_heads, C10L_NONE}, {.enable_gqa = true}, "must divide"},
        {{x, x, x, integers}, {0}, "attn_mask must be bool"},
        {{x, x, x, x}, {0}, "does not broadcast"},
        {{x, x, x, floats(NULL, 0)}, {0}, "same device"},
        {{x, floats(INTS(3, 4, 5)), x, C10L_NONE}, {0}, "same device"},
        {{x, x, x, C10L_NONE}, {.dropout_p = 2}, "dropout_p"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        CHECK_ERROR(!new_attention(cases[i].inputs, &cases[i].with), C10L_ERROR_RUNTIME,
                    cases[i].text);
}
