/* Attention, around its block sizes and in each dtype. */
#include "op_table.h"
#include "support/test.h"

#include <math.h>

enum { HEADS = 2, WIDTH = 5, VALUE_WIDTH = 3, MOST_KEYS = 800 };

/* The heads share one key and one value. */
typedef struct inputs {
    c10l_tensor *query;
    c10l_tensor *key;
    c10l_tensor *value;
    c10l_tensor *mask;
    bool is_causal;
} inputs;

static const double scale = 0.125;

static c10l_tensor *compute_attention(void *context) {
    const inputs *x = context;
    return c10l_scaled_dot_product_attention_with(x->query, x->key, x->value, x->mask, 0,
                                                  x->is_causal, &scale, true);
}

static inputs random_inputs(c10l_dtype dtype, int64_t queries, int64_t keys) {
    inputs x = {.mask = C10L_NONE};
    x.query = random_tensor(dtype, INTS(HEADS, queries, WIDTH));
    x.key = random_tensor(dtype, INTS(1, keys, WIDTH));
    x.value = random_tensor(dtype, INTS(1, keys, VALUE_WIDTH));
    return x;
}

/* The inputs are small enough for exp not to overflow. */
static void attend(double *result, const double *query, const double *key, const double *value,
                   const double *mask, int64_t keys) {
    double total = 0;
    for (int64_t j = 0; j < keys; j++) {
        double score = mask ? mask[j] : 0;
        for (int64_t k = 0; k < WIDTH; k++)
            score += scale * query[k] * key[j * WIDTH + k];
        const double weight = exp(score);
        total += weight;
        for (int64_t k = 0; k < VALUE_WIDTH; k++)
            result[k] += weight * value[j * VALUE_WIDTH + k];
    }
    for (int64_t k = 0; k < VALUE_WIDTH; k++)
        result[k] /= total;
}

/* A mask has 1 row or one for each query; 0 means none. */
static void check_attention(c10l_dtype dtype, int64_t queries, int64_t keys, int64_t mask_rows,
                            bool is_causal, double tolerance) {
    C10L_SCOPED(c10l_scope_begin());
    inputs x = random_inputs(dtype, queries, keys);
    x.is_causal = is_causal;
    if (mask_rows > 0)
        x.mask = random_tensor(dtype, INTS(mask_rows, keys));
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(compute_attention, &x));
    const double *query = values_of(x.query);
    const double *key = values_of(x.key);
    const double *value = values_of(x.value);
    const double *mask = mask_rows > 0 ? values_of(x.mask) : NULL;
    for (int64_t row = 0; row < HEADS * queries; row++) {
        const int64_t i = row % queries;
        double expected[VALUE_WIDTH] = {0};
        attend(expected, query + row * WIDTH, key, value, mask ? mask + i % mask_rows * keys : NULL,
               is_causal && i < keys ? i + 1 : keys);
        for (int64_t k = 0; k < VALUE_WIDTH; k++) {
            if (!(fabs(actual[row * VALUE_WIDTH + k] - expected[k]) <= tolerance))
                FAIL("%s, %d queries, %d keys: row %d has %.9g, not %.9g", c10l_dtype_name(dtype),
                     (int)queries, (int)keys, (int)row, actual[row * VALUE_WIDTH + k], expected[k]);
        }
    }
}

TEST(attention_around_its_block_sizes) {
    const int64_t keys[] = {1, 15, 16, 17, 383, 384, 385, MOST_KEYS};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        check_attention(C10L_FLOAT32, 1, keys[i], 0, false, 1e-5);
        check_attention(C10L_FLOAT32, 3, keys[i], 3, false, 1e-5);
    }
    for (int64_t queries = 127; queries <= 129; queries++)
        check_attention(C10L_FLOAT32, queries, 20, 1, true, 1e-5);
}

TEST(causal_attention_shared_among_threads) {
    check_attention(C10L_FLOAT32, 390, 400, 390, true, 1e-5);
}

/* Results are below 4, so the half types are off by at most half a unit in the last place there. */
TEST(attention_in_other_dtypes) {
    check_attention(C10L_FLOAT16, 26, 390, 26, false, 0x1p-10 + 1e-5);
    check_attention(C10L_BFLOAT16, 26, 390, 1, false, 0x1p-7 + 1e-5);
    check_attention(C10L_FLOAT64, 26, 390, 0, false, 1e-13);
}

TEST(a_query_with_no_key_gives_zeros) {
    inputs x = random_inputs(C10L_FLOAT32, 1, 4);
    x.value = counting(C10L_FLOAT32, INTS(1, 4, 2));
    x.mask = MADE(c10l_view(vector_of(C10L_BOOL, REALS(0, 0, 0, 0, 0, 0, 1, 0)), INTS(2, 1, 4)));
    CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(compute_attention, &x), 0, 0, 4, 5);
}

TEST(attention_survives_allocation_failures) {
    inputs x = random_inputs(C10L_FLOAT16, 30, 200);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_attention, &x);
}

/* Gives the output and the log-sum-exp side by side. */
static c10l_tensor *attend_with_dropout(void *context) {
    const inputs *x = context;
    c10l_tensor *made[3];
    c10l_generator_state after;
    c10l_manual_seed(7);
    const c10l_status status =
        c10l_native_attention(x->query, x->key, x->value, x->mask, 0.25, x->is_causal, &scale, true,
                              C10L_DEFAULT_GENERATOR, &made[0], &made[1], &made[2]);
    CHECK_OK(c10l_generator_get_state(C10L_DEFAULT_GENERATOR, &after));
    CHECK_EQ(after.draws, status == C10L_OK);
    if (status != C10L_OK)
        return NULL;
    CHECK_VALUES(made[2], 7, 0);
    c10l_tensor *column = c10l_unsqueeze(made[1], -1);
    c10l_tensor *joined = column ? c10l_cat(TENSORS(made[0], column), -1) : NULL;
    c10l_release(column);
    for (int i = 0; i < COUNT_OF(made); i++)
        c10l_release(made[i]);
    return joined;
}

TEST(attention_with_dropout_is_reproducible_and_a_failure_takes_no_draw) {
    inputs x = random_inputs(C10L_FLOAT32, 130, 387);
    CHECK_SAME_BITS_EVERYWHERE(attend_with_dropout, &x);
    x = random_inputs(C10L_FLOAT16, 30, 200);
    CHECK_SURVIVES_ALLOCATION_FAILURES(attend_with_dropout, &x);
}

static c10l_tensor *compute_fused(void *context) {
    const inputs *x = context;
    return c10i_fused_attention(x->query, x->key, x->value, x->mask, x->is_causal, NULL);
}

TEST(fused_attention_with_few_queries_and_many) {
    for (int64_t queries = 1; queries < 200; queries *= 11) {
        inputs x = {
            .query = random_tensor(C10L_FLOAT32, INTS(2, 6, queries, 20)),
            .key = MADE(c10l_transpose(random_tensor(C10L_FLOAT32, INTS(2, 2, 20, 150)), 2, 3)),
            .value = random_tensor(C10L_FLOAT32, INTS(2, 2, 150, 64)),
            .mask = random_tensor(C10L_FLOAT32, INTS(queries, 150)),
        };
        CHECK_SAME_BITS_EVERYWHERE(compute_fused, &x);
        if (queries == 1)
            CHECK_SURVIVES_ALLOCATION_FAILURES(compute_fused, &x);
    }
}

TEST(attention_refuses_bad_arguments) {
    const inputs x = random_inputs(C10L_FLOAT32, 2, 4);
    CHECK_ERROR(!c10l_scaled_dot_product_attention(x.query, x.value, x.value), C10L_ERROR_RUNTIME,
                "same width");
    CHECK_ERROR(!c10l_scaled_dot_product_attention_with(x.query, x.key, x.value, C10L_NONE, 1.5,
                                                        false, NULL, false),
                C10L_ERROR_RUNTIME, "dropout_p");
}
