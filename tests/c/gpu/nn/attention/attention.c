/* Attention on the device. */
#include "gpu/samples.h"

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

/* Everything that a call gives, in one vector: the output, and the gradients of the inputs that
 * require one. */
static c10l_tensor *output_and_gradients(c10l_tensor *const *inputs, const void *context) {
    c10l_manual_seed(5);
    c10l_tensor *output = attention(inputs, context);
    CHECK_OK(c10l_backward_with(&output, &inputs[GRAD], 1, NULL, 0, 0));
    c10l_tensor *parts[GRAD + 1] = {MADE(c10l_reshape(output, INTS(c10l_numel(output))))};
    int count = 1;
    for (int i = QUERY; i < GRAD; i++) {
        if (inputs[i] == C10L_NONE || !c10l_requires_grad(inputs[i]))
            continue;
        c10l_tensor *grad = MADE(c10l_grad(inputs[i]));
        parts[count++] = MADE(c10l_reshape(grad, INTS(c10l_numel(grad))));
    }
    return MADE(c10l_cat(parts, count, 0));
}

static c10l_tensor *learned(c10l_tensor *tensor) {
    if (tensor == C10L_NONE || c10l_tensor_dtype(tensor) == C10L_BOOL)
        return tensor;
    tensor = MADE(c10l_detach(tensor));
    CHECK_OK(c10l_set_requires_grad(tensor, true));
    return tensor;
}

/* A gradient sums hundreds of terms, in another order than the CPU's. */
static void check_training(options with, c10l_tensor *query, c10l_tensor *key, c10l_tensor *value,
                           c10l_tensor *mask) {
    const c10l_dtype dtype = c10l_tensor_dtype(query);
    c10l_tensor *output = attention((c10l_tensor *[]){query, key, value, mask}, &with);
    CHECK_LIKE_CPU(dtype == C10L_FLOAT32 ? 5e-6 : tolerance_of(dtype), output_and_gradients, &with,
                   learned(query), learned(key), learned(value), learned(mask),
                   small(dtype, c10l_sizes(output), c10l_dim(output)));
}

/* Hides about a quarter of the keys. */
static c10l_tensor *random_mask(const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_gt_scalar(floats(sizes, ndim), C10L_FLOAT(-0.5)));
}

/* A causal call of this size has blocks of 256 rows. Those of three heads end within a query. */
TEST(attention_crosses_blocks_of_queries) {
    for (int i = 0; i < 3; i++) {
        const c10l_dtype dtype = float_dtypes[i];
        const options with = {
            .is_causal = true, .enable_gqa = true, .dropout_p = i == 1 ? 0 : 0.25};
        const int64_t keys = (int64_t[]){181, 200, 90}[i];
        check_training(with, small(dtype, INTS(6, 175, 3)), small(dtype, INTS(2, keys, 3)),
                       small(dtype, INTS(2, keys, 2)),
                       i == 0 ? random_mask(INTS(175, keys)) : C10L_NONE);
    }
}

/* The scores of one matrix are two blocks, and only one matrix has room at a time. Rows this long
 * take more than a warp. */
TEST(attention_crosses_blocks_and_passes_of_long_rows) {
    check_training((options){.dropout_p = 0.5}, floats(INTS(2, 260, 2)), floats(INTS(2, 601, 2)),
                   floats(INTS(601, 1)), floats(INTS(2, 1, 601)));
}

/* Two matrices have room at a time, so the last pass is short. Each factor has to be copied. */
TEST(attention_copies_factors_for_each_pass) {
    c10l_tensor *keys = MADE(c10l_transpose(floats(INTS(3, 2, 400)), 1, 2));
    check_training((options){0}, MADE(c10l_transpose(floats(INTS(3, 2, 256)), 1, 2)), keys, keys,
                   C10L_NONE);
}

TEST(attention_sums_the_gradient_of_a_mask_over_blocks) {
    const options with = {.is_causal = true, .enable_gqa = true};
    c10l_tensor *masks[] = {floats(INTS(3, 90, 7)), floats(INTS(7)), floats(INTS(90, 1)),
                            floats(INTS(2, 3, 1, 1))};
    for (int i = 0; i < COUNT_OF(masks); i++)
        check_training(with, floats(INTS(2, 3, 90, 2)), floats(INTS(2, 1, 7, 2)),
                       floats(INTS(1, 7, 2)), masks[i]);
}

TEST(attention_takes_any_layout) {
    const options with = {.dropout_p = 0.25, .scale = &(double){0.02}};
    for (int i = 0; i < LAYOUTS; i++) {
        c10l_tensor *inputs[4];
        for (int k = 0; k < 4; k++)
            inputs[k] = laid_out((sample_layout)((i + k) % LAYOUTS), C10L_FLOAT32,
                                 (int64_t[]){2, 3, 5, k == MASK ? 5 : 4}, 4);
        check_training(with, inputs[QUERY], inputs[KEY], inputs[VALUE], inputs[MASK]);
    }
}

TEST(attention_trains_with_heads_that_are_grouped_unevenly) {
    check_training((options){.enable_gqa = true, .dropout_p = 0.5}, floats(INTS(2, 12, 3, 4)),
                   floats(INTS(1, 2, 5, 4)), floats(INTS(2, 3, 5, 2)), random_mask(INTS(12, 1, 5)));
}

TEST(attention_trains_with_any_size_of_zero) {
    for (int i = 0; i < 10; i++) {
        int64_t sizes[] = {2, 3, 4, 5, 6}; /* batch, queries, keys, width, and that of values */
        sizes[i / 2] = 0;
        check_training((options){.is_causal = i % 2, .dropout_p = 0.5},
                       floats(INTS(sizes[0], sizes[1], sizes[3])),
                       floats(INTS(sizes[0], sizes[2], sizes[3])),
                       floats(INTS(sizes[0], sizes[2], sizes[4])), floats(INTS(sizes[1], 1)));
    }
}

TEST(attention_trains_with_extreme_masks_and_dropout) {
    c10l_tensor *x = floats(INTS(4, 3));
    c10l_tensor *rows = vector_of(C10L_FLOAT32, REALS(0, -1e9, -INFINITY, 1e9));
    check_training((options){0}, x, x, x, MADE(c10l_view(rows, INTS(4, 1))));
    check_training((options){.dropout_p = 1}, x, x, x, C10L_NONE);
    check_training((options){.scale = &(double){0}}, x, x, x, C10L_NONE);
    rows = vector_of(C10L_FLOAT32, REALS(0, NAN, 0, INFINITY));
    CHECK_LIKE_CPU(tolerance_of(C10L_FLOAT32), attention, &(options){0}, x, x, x,
                   MADE(c10l_view(rows, INTS(4, 1))));
}

/* The gradient of the values for the second matrix alone, by the dropout of the whole batch. */
static c10l_tensor *gradient_of_a_part(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    c10l_tensor *x = inputs[0], *results[3], *grads[4];
    c10l_manual_seed(5);
    CHECK_OK(c10l_native_attention(x, x, x, C10L_NONE, 0.5, false, NULL, false,
                                   C10L_DEFAULT_GENERATOR, &results[0], &results[1], &results[2]));
    c10l_tensor *output = MADE(c10l_select(MADE(results[0]), 0, 1));
    c10l_tensor *logsumexp = MADE(c10l_select(MADE(results[1]), 0, 1));
    c10l_tensor *state = MADE(c10l_cat((c10l_tensor *[]){MADE(results[2]), inputs[1]}, 2, 0));
    x = MADE(c10l_select(x, 0, 1));
    CHECK_OK(c10l_native_attention_backward(x, x, x, x, output, logsumexp, state, C10L_NONE, 0.5,
                                            false, NULL, false, false, &grads[0], &grads[1],
                                            &grads[2], &grads[3]));
    for (int i = 0; i < COUNT_OF(grads); i++)
        MADE(grads[i]);
    return grads[VALUE];
}

TEST(attention_replays_the_dropout_of_a_part_of_the_batch) {
    CHECK_LIKE_CPU(tolerance_of(C10L_FLOAT32), gradient_of_a_part, NULL, floats(INTS(2, 5, 3)),
                   vector_of(C10L_INT64, REALS(1)));
}

static int64_t peak_bytes_of_training(int64_t length) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = learned(on_device(floats(INTS(length, 1))));
    c10l_memory_stats stats;
    CHECK_OK(c10l_reset_peak_memory_stats(cuda_device()));
    output_and_gradients((c10l_tensor *[]){x, x, x, C10L_NONE, MADE(c10l_detach(x))},
                         &(options){.is_causal = true});
    CHECK_OK(c10l_device_memory_stats(cuda_device(), &stats));
    return stats.requested_bytes.peak;
}

/* Each step adds the same, whatever the BLAS's workspace takes. Were the scores stored, the second
 * would add 1.4 times as much as the first. */
TEST(attention_takes_memory_that_is_linear_in_the_length) {
    enum { STEP = 300 };
    int64_t peaks[3];
    for (int i = 0; i < COUNT_OF(peaks); i++)
        peaks[i] = peak_bytes_of_training((int64_t)(i + 2) * STEP);
    const int64_t first = peaks[1] - peaks[0], second = peaks[2] - peaks[1];
    CHECK(first > 0 && second < first + first / 10);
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
