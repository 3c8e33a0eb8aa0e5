/* One float32 training run ends with the same bits on every machine. Its sizes are large enough for
 * the kernels to split their work among three threads. */
#include "cpu/driver/choose_isa.h"
#include "support/instruction_sets.h"
#include "support/test.h"

#include <inttypes.h>
#include <string.h>

/* It changes only when a kernel's arithmetic does, and then on every instruction set alike. */
static const uint64_t RECORDED_HASH = 0x72b45f67e75fc8a6;

enum { STEPS = 2, BATCH = 4, LENGTH = 72, WIDTH = 128, HEADS = 4, FILTERS = 32, TAPS = 3 };
enum { TOKENS = 200, TOPICS = 1024 };
enum {
    TABLE,
    GAIN,
    SHIFT,
    QUERY,
    QUERY_BIAS,
    FILTER,
    FILTER_BIAS,
    TOKEN_HEAD,
    TOPIC_HEAD,
    WEIGHTS
};

static const struct {
    int64_t ndim, sizes[3];
} shapes[WEIGHTS] = {
    [TABLE] = {2, {TOKENS, WIDTH}},
    [GAIN] = {1, {WIDTH}},
    [SHIFT] = {1, {WIDTH}},
    [QUERY] = {2, {WIDTH, WIDTH}},
    [QUERY_BIAS] = {1, {WIDTH}},
    [FILTER] = {3, {FILTERS, WIDTH, TAPS}},
    [FILTER_BIAS] = {1, {FILTERS}},
    [TOKEN_HEAD] = {2, {TOKENS, FILTERS}},
    [TOPIC_HEAD] = {2, {TOPICS, WIDTH}},
};

static c10l_tensor *split_heads(c10l_tensor *x) {
    return MADE(c10l_transpose(MADE(c10l_view(x, INTS(BATCH, LENGTH, HEADS, -1))), 1, 2));
}

static c10l_tensor *attend(c10l_tensor *const *weights, c10l_tensor *x) {
    c10l_tensor *keys = MADE(c10l_layer_norm(x, INTS(WIDTH), weights[GAIN], weights[SHIFT], 1e-5));
    c10l_tensor *queries = MADE(c10l_linear(keys, weights[QUERY], weights[QUERY_BIAS]));
    c10l_tensor *heads = MADE(c10l_scaled_dot_product_attention_with(
        split_heads(queries), split_heads(keys), split_heads(x), C10L_NONE, 0, true, NULL, false));
    return MADE(c10l_reshape(MADE(c10l_transpose(heads, 1, 2)), INTS(BATCH, LENGTH, WIDTH)));
}

/* Gives a row of FILTERS numbers for each token. */
static c10l_tensor *convolve(c10l_tensor *const *weights, c10l_tensor *x) {
    c10l_tensor *channels = MADE(c10l_transpose(x, 1, 2));
    c10l_tensor *features = MADE(c10l_conv1d_with(channels, weights[FILTER], weights[FILTER_BIAS],
                                                  INTS(1), INTS(1), INTS(1), 1));
    return MADE(c10l_reshape(MADE(c10l_transpose(features, 1, 2)), INTS(-1, FILTERS)));
}

static c10l_tensor *loss_on_random_labels(c10l_tensor *rows, c10l_tensor *head) {
    c10l_tensor *logits = MADE(c10l_linear(rows, head, C10L_NONE));
    c10l_tensor *labels = MADE(c10l_randint(0, c10l_size(head, 0), INTS(c10l_size(rows, 0))));
    return MADE(c10l_cross_entropy(logits, labels));
}

static c10l_tensor *batch_loss(c10l_tensor *const *weights) {
    c10l_tensor *tokens = MADE(c10l_randint(0, TOKENS, INTS(BATCH, LENGTH)));
    c10l_tensor *x = MADE(c10l_embedding(tokens, weights[TABLE]));
    x = MADE(c10l_gelu(MADE(c10l_add(x, attend(weights, x)))));

    /* A product takes another path for many rows, for few, and for one. */
    c10l_tensor *last_rows = MADE(c10l_select(x, 1, -1));
    c10l_tensor *many = loss_on_random_labels(convolve(weights, x), weights[TOKEN_HEAD]);
    c10l_tensor *few = loss_on_random_labels(last_rows, weights[TOPIC_HEAD]);
    c10l_tensor *one =
        loss_on_random_labels(MADE(c10l_narrow(last_rows, 0, 0, 1)), weights[TOPIC_HEAD]);
    return MADE(c10l_add(many, MADE(c10l_add(few, one))));
}

/* FNV-1a, over each element's bits. */
static uint64_t hash_in(uint64_t hash, c10l_tensor *tensor) {
    const double *values = values_of(tensor);
    for (int64_t i = 0, count = c10l_numel(tensor); i < count; i++) {
        const float value = (float)values[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * 0x100000001b3U;
    }
    return hash;
}

static uint64_t hash_of_a_run(void) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_manual_seed(0);
    c10l_tensor *weights[WEIGHTS], *means[WEIGHTS], *mean_squares[WEIGHTS];
    for (int i = 0; i < WEIGHTS; i++) {
        weights[i] = MADE(c10l_normal_sized(0, 0.25, shapes[i].sizes, shapes[i].ndim));
        means[i] = MADE(c10l_zeros_like(weights[i]));
        mean_squares[i] = MADE(c10l_zeros_like(weights[i]));
        CHECK_OK(c10l_set_requires_grad(weights[i], true));
    }

    uint64_t hash = 0xcbf29ce484222325U;
    for (int step = 1; step <= STEPS; step++) {
        c10l_tensor *loss = batch_loss(weights);
        CHECK_OK(c10l_backward(loss));
        hash = hash_in(hash, loss);

        C10L_SCOPED(c10l_no_grad_begin());
        for (int i = 0; i < WEIGHTS; i++) {
            c10l_tensor *grad = MADE(c10l_grad(weights[i]));
            CHECK_OK(c10l_adam_step_with_(weights[i], means[i], mean_squares[i], C10L_NONE, grad,
                                          step, 0.01, 0.9, 0.95, 1e-8, 0.1, true, false));
            CHECK_OK(c10l_set_grad(weights[i], C10L_NONE));
            /* Adam's scaling can round away a gradient's last bits, so both count. */
            hash = hash_in(hash_in(hash, grad), weights[i]);
        }
    }
    return hash;
}

TEST(a_training_run_has_the_recorded_hash_on_each_instruction_set_at_1_to_3_threads) {
    for (c10i_isa isa = first_instruction_set(); isa < C10I_ISA_COUNT; isa++) {
        for (int32_t threads = 1; threads <= 3 && c10i_isa_supported(isa); threads++) {
            c10i_cpu_select(isa);
            CHECK_OK(c10l_set_num_threads(threads));
            const uint64_t hash = hash_of_a_run();
            if (hash != RECORDED_HASH)
                FAIL("%s on %d threads gives %#" PRIx64, c10i_isa_name(isa), threads, hash);
        }
    }
    c10i_cpu_select(c10i_isa_choose());
}
