/* The losses that have elementwise kernels for their values and their gradients. */
#include "support/test.h"

typedef struct loss_call {
    c10l_tensor *(*loss)(c10l_tensor *input, c10l_tensor *target);
    c10l_tensor *input;
    c10l_tensor *target;
} loss_call;

static c10l_tensor *cross_entropies(c10l_tensor *input, c10l_tensor *target) {
    return c10l_binary_cross_entropy_with(input, target, C10L_NONE, 0);
}

static c10l_tensor *smooth_distances(c10l_tensor *input, c10l_tensor *target) {
    return c10l_smooth_l1_loss_with(input, target, 0, 0.3);
}

static c10l_tensor *losses_and_gradients(void *context) {
    const loss_call *call = context;
    c10l_tensor *losses = MADE(call->loss(call->input, call->target));
    c10l_tensor_list *found = MADE(c10l_gradients(&losses, &call->target, 1, &call->input, 1, 0));
    return c10l_stack(TENSORS(MADE(c10l_detach(losses)), c10l_tensor_list_items(found)[0]), 0);
}

TEST(pointwise_losses_have_the_same_bits_everywhere) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16};
    for (int i = 0; i < 2 * COUNT_OF(dtypes); i++) {
        loss_call call = {i % 2 ? cross_entropies : smooth_distances,
                          MADE(c10l_sigmoid(random_tensor(dtypes[i / 2], INTS(20011)))),
                          MADE(c10l_sigmoid(random_tensor(dtypes[i / 2], INTS(20011))))};
        CHECK_OK(c10l_set_requires_grad(call.input, true));
        CHECK_SHAPE(CHECK_SAME_BITS_EVERYWHERE(losses_and_gradients, &call), 2, 20011);
    }
}
