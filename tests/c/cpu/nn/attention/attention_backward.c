/* The fused gradient of attention. */
#include "support/test.h"

#include <math.h>

enum { HEADS = 4, KEY_HEADS = 2, WIDTH = 19, VALUE_WIDTH = 5, GRADIENTS = 4 };

typedef struct problem {
    c10l_tensor *grad, *query, *key, *value, *mask;
    c10l_tensor *output, *logsumexp, *random_state;
    double dropout_p;
    bool is_causal;
    bool with_mask_grad;
} problem;

static void run_forward(problem *x) {
    CHECK_OK(c10l_native_attention(x->query, x->key, x->value, x->mask, x->dropout_p, x->is_causal,
                                   NULL, true, C10L_DEFAULT_GENERATOR, &x->output, &x->logsumexp,
                                   &x->random_state));
    MADE(x->output);
    MADE(x->logsumexp);
    MADE(x->random_state);
}

static problem random_problem(c10l_dtype dtype, int64_t queries, int64_t keys, double dropout_p,
                              bool is_causal) {
    problem x = {.dropout_p = dropout_p, .is_causal = is_causal, .with_mask_grad = true};
    x.grad = random_tensor(dtype, INTS(HEADS, queries, VALUE_WIDTH));
    x.query = random_tensor(dtype, INTS(HEADS, queries, WIDTH));
    x.key = random_tensor(dtype, INTS(KEY_HEADS, keys, WIDTH));
    x.value = random_tensor(dtype, INTS(KEY_HEADS, keys, VALUE_WIDTH));
    x.mask = random_tensor(dtype, INTS(keys));
    run_forward(&x);
    return x;
}

/* Gives all the gradients in one vector. */
static c10l_tensor *compute_gradients(void *context) {
    const problem *x = context;
    c10l_tensor *made[GRADIENTS];
    if (c10l_native_attention_backward(x->grad, x->query, x->key, x->value, x->output, x->logsumexp,
                                       x->random_state, x->mask, x->dropout_p, x->is_causal, NULL,
                                       true, x->with_mask_grad, &made[0], &made[1], &made[2],
                                       &made[3]) != C10L_OK)
        return NULL;
    c10l_tensor *flat[GRADIENTS];
    for (int i = 0; i < GRADIENTS; i++)
        flat[i] = c10l_flatten(made[i]);
    c10l_tensor *joined = c10l_cat(flat, GRADIENTS, 0);
    for (int i = 0; i < GRADIENTS; i++) {
        c10l_release(flat[i]);
        c10l_release(made[i]);
    }
    return joined;
}

/* Both keys have the weight 1/2, and the gradients of their scores are -1 and 1. */
TEST(attention_backward_by_hand) {
    problem x = {.with_mask_grad = true};
    x.grad = MADE(c10l_view(vector_of(C10L_FLOAT64, REALS(2)), INTS(1, 1, 1)));
    x.query = MADE(c10l_view(vector_of(C10L_FLOAT64, REALS(3)), INTS(1, 1, 1)));
    x.key = MADE(c10l_view(vector_of(C10L_FLOAT64, REALS(0, 5)), INTS(1, 2, 1)));
    x.value = MADE(c10l_view(vector_of(C10L_FLOAT64, REALS(1, 3)), INTS(1, 2, 1)));
    x.mask = vector_of(C10L_FLOAT64, REALS(0, -15));
    run_forward(&x);
    const double expected[] = {5, -3, 3, 1, 1, -1, 1};
    c10l_tensor *gradients = MADE(compute_gradients(&x));
    CHECK_SHAPE(gradients, COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++)
        CHECK(fabs(values_of(gradients)[i] - expected[i]) < 1e-14);
}

TEST(attention_backward_has_the_same_bits_around_its_block_sizes) {
    const int64_t sizes[][2] = {{1, 1}, {31, 16}, {33, 47}, {97, 15}, {3, 192}, {5, 193}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        problem x = random_problem(C10L_FLOAT32, sizes[i][0], sizes[i][1], 0, i < 3);
        CHECK_SAME_BITS_EVERYWHERE(compute_gradients, &x);
    }
    problem x = random_problem(C10L_FLOAT32, 195, 199, 0.25, true);
    CHECK_SAME_BITS_EVERYWHERE(compute_gradients, &x);
}

TEST(attention_backward_has_the_same_bits_in_other_dtypes) {
    const c10l_dtype dtypes[] = {C10L_FLOAT16, C10L_BFLOAT16, C10L_FLOAT64};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        problem x = random_problem(dtypes[i], 21, 195, 0.25, false);
        CHECK_SAME_BITS_EVERYWHERE(compute_gradients, &x);
    }
}

TEST(attention_backward_survives_allocation_failures) {
    problem x = random_problem(C10L_FLOAT16, 30, 50, 0.25, true);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_gradients, &x);
}

static void check_refused(problem x, const char *text) {
    CHECK_ERROR(!compute_gradients(&x), C10L_ERROR_RUNTIME, text);
}

TEST(attention_backward_refuses_bad_arguments) {
    const problem good = random_problem(C10L_FLOAT32, 2, 3, 0, false);
    problem x = good;
    x.grad = good.query;
    check_refused(x, "grad must be");
    x = good;
    x.output = random_tensor(C10L_FLOAT16, INTS(HEADS, 2, VALUE_WIDTH));
    check_refused(x, "output must be");
    x = good;
    x.logsumexp = good.output;
    check_refused(x, "logsumexp must be");
    x = good;
    x.random_state = random_tensor(C10L_INT64, INTS(1));
    check_refused(x, "random_state must be");
    x = good;
    x.key = good.value;
    check_refused(x, "same width");
    x = good;
    x.mask = C10L_NONE;
    check_refused(x, "floating-point attn_mask");
    x.mask = random_tensor(C10L_BOOL, INTS(3));
    check_refused(x, "floating-point attn_mask");
}
