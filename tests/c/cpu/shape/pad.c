/* Padding with a tensor's own elements, and its gradient. */
#include "support/test.h"

typedef struct problem {
    c10l_tensor *input;
    const char *mode;
} problem;

/* The gradient of half the sum of the squares, which has each element times the number of its
 * copies. */
static c10l_tensor *there_and_back(void *context) {
    problem *p = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *padded = c10l_defer(c10l_pad_with(p->input, INTS(2, 1, 1, -1), p->mode, NULL));
    c10l_tensor *grad = c10l_defer(c10l_detach(padded));
    c10l_tensor_list *grads =
        grad ? c10l_defer(c10l_gradients(&padded, &grad, 1, &p->input, 1, 0)) : NULL;
    return grads ? c10l_tensor_list_get(grads, 0) : NULL;
}

TEST(padding_has_the_same_bits_everywhere) {
    const char *const modes[] = {"reflect", "replicate", "circular"};
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_FLOAT64};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        problem p = {random_tensor(dtypes[i], INTS(7, 131, 157)), modes[i]};
        CHECK_OK(c10l_set_requires_grad(p.input, true));
        CHECK_SAME_BITS_EVERYWHERE(there_and_back, &p);
    }
}

TEST(padding_survives_allocation_failures) {
    problem p = {MADE(c10l_transpose(counting(C10L_FLOAT16, INTS(1, 3, 2)), 1, 2)), "reflect"};
    CHECK_OK(c10l_set_requires_grad(p.input, true));
    CHECK_VALUES(MADE(there_and_back(&p)), 0, 6, 8, 1, 9, 10);
    CHECK_SURVIVES_ALLOCATION_FAILURES(there_and_back, &p);
}
