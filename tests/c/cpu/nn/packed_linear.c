/* Linear layers with packed weights, on each instruction set and with too little memory. */
#include "op_table.h"
#include "ops/nn/activation_kind.h"
#include "support/test.h"

enum { DEPTH = 270, WIDTH = 115 };

typedef struct layer {
    c10l_tensor *input;
    c10l_tensor *weight;
    c10l_tensor *bias;
    c10l_tensor *residual;
    int64_t activation;
} layer;

static c10l_tensor *compute_layer(void *context) {
    const layer *x = context;
    c10l_tensor *packed = c10i_pack_linear(x->weight);
    if (!packed)
        return NULL;
    c10l_tensor *result = c10i_packed_linear_with(x->input, packed, WIDTH, x->bias, x->activation,
                                                  packed, C10L_NONE, x->residual);
    c10l_release(packed);
    return result;
}

static layer random_layer(int64_t rows) {
    return (layer){
        .input = MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(DEPTH, rows)))),
        .weight = random_tensor(C10L_FLOAT32, INTS(WIDTH, DEPTH)),
        .bias = random_tensor(C10L_FLOAT32, INTS(WIDTH)),
        .residual = random_tensor(C10L_FLOAT32, INTS(rows, WIDTH)),
        .activation = rows % C10I_ACTIVATION_COUNT,
    };
}

TEST(packed_layers_have_the_same_bits_everywhere) {
    const int64_t rows[] = {1, 2, 3, 4, 5, 6, 7, 23, 150};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        layer x = random_layer(rows[i]);
        CHECK_SAME_BITS_EVERYWHERE(compute_layer, &x);
    }
}

TEST(packed_layers_survive_allocation_failures) {
    layer x = random_layer(40);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_layer, &x);
}
