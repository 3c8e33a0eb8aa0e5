/* Recurrent layers and their gradients. */
#include "support/test.h"

enum { PARAM_COUNT = 8, FEATURES = 5 };

typedef struct layer {
    int64_t gates;
    c10l_tensor *input, *state, *params[PARAM_COUNT];
} layer;

static layer bidirectional_layer(int64_t gates, int64_t batch, int64_t width) {
    layer made = {gates, random_tensor(C10L_FLOAT32, INTS(5, batch, FEATURES)),
                  random_tensor(C10L_FLOAT32, INTS(2, batch, width))};
    for (int i = 0; i < PARAM_COUNT; i++) {
        const int64_t sizes[] = {gates * width, i % 4 == 0 ? FEATURES : width};
        c10l_tensor *values = random_tensor(C10L_FLOAT32, sizes, i % 4 < 2 ? 2 : 1);
        made.params[i] = MADE(c10l_mul_scalar(values, C10L_FLOAT(0.05)));
        CHECK_OK(c10l_set_requires_grad(made.params[i], true));
    }
    return made;
}

static c10l_tensor *gradient_of_hidden_weight(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    const layer *l = context;
    c10l_tensor *results[3] = {0};
    if (l->gates == 4)
        c10l_lstm_input(l->input, (c10l_tensor *[]){l->state, l->state}, 2, l->params, PARAM_COUNT,
                        true, 1, 0, false, true, false, &results[0], &results[1], &results[2]);
    else
        (l->gates == 3 ? c10l_gru_input : c10l_rnn_tanh_input)(l->input, l->state, l->params,
                                                               PARAM_COUNT, true, 1, 0, false, true,
                                                               false, &results[0], &results[1]);
    c10l_release(results[1]);
    c10l_release(results[2]);
    c10l_tensor *output = c10l_defer(results[0]);
    c10l_tensor *given = c10l_defer(c10l_detach(output));
    c10l_tensor_list *grads = c10l_defer(c10l_gradients(&output, &given, 1, &l->params[5], 1, 0));
    return c10l_tensor_list_get(grads, 0);
}

TEST(recurrent_layers_have_the_same_bits_everywhere) {
    for (int64_t gates = 1; gates <= 4; gates += 1 + (gates == 1)) {
        layer l = bidirectional_layer(gates, 11, gates == 1 ? 263 : 67);
        CHECK_SAME_BITS_EVERYWHERE(gradient_of_hidden_weight, &l);
    }
}

/* Its width leaves a short band, and a short step of depth, and is enough for threads to share. */
TEST(a_lone_sequence_has_the_same_bits_everywhere) {
    for (int64_t gates = 1; gates <= 4; gates += 1 + (gates == 1)) {
        layer l = bidirectional_layer(gates, 1, 263);
        CHECK_SAME_BITS_EVERYWHERE(gradient_of_hidden_weight, &l);
    }
}

TEST(recurrent_layers_survive_allocation_failures) {
    layer l = bidirectional_layer(4, 2, 3);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_of_hidden_weight, &l);
}
