/* Connectionist temporal classification, with its first two derivatives. */
#include "support/test.h"

typedef struct ctc_call {
    c10l_tensor *log_probs;
    c10l_tensor *targets;
    int order; /* of the derivative */
} ctc_call;

enum { STEPS = 71, BATCH = 3, CLASSES = 19, LABELS = 21 };

static c10l_tensor *run_ctc(void *context) {
    const ctc_call *call = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = call->log_probs;
    c10l_tensor *result =
        c10l_defer(c10l_ctc_loss_intlist(x, call->targets, INTS(STEPS, 50, 9), INTS(LABELS, 8, 0)));
    for (int i = 0; i < call->order; i++) {
        c10l_tensor *loss = c10l_defer(c10l_sum(c10l_defer(c10l_square(result))));
        c10l_tensor_list *found = c10l_defer(
            c10l_gradients(&loss, NULL, 1, &x, 1, C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH));
        result = found ? c10l_tensor_list_items(found)[0] : NULL;
    }
    return c10l_detach(result);
}

static ctc_call call_for(c10l_dtype dtype, int order) {
    c10l_tensor *log_probs =
        MADE(c10l_log_softmax(random_tensor(dtype, INTS(STEPS, BATCH, CLASSES)), 2));
    CHECK_OK(c10l_set_requires_grad(log_probs, true));
    c10l_tensor *targets = counting(C10L_INT64, INTS(BATCH, LABELS));
    for (int i = 0; i < BATCH * LABELS; i++)
        ((int64_t *)c10l_data(targets))[i] = 1 + (int64_t)random_below(CLASSES - 1);
    return (ctc_call){log_probs, targets, order};
}

TEST(ctc_loss_has_the_same_bits_everywhere) {
    for (int order = 0; order <= 2; order++) {
        ctc_call call = call_for(C10L_FLOAT32, order);
        c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_ctc, &call);
        CHECK_VALUES(MADE(c10l_all(MADE(c10l_isfinite(result)))), 1);
    }
}

TEST(ctc_loss_survives_allocation_failures) {
    ctc_call call = call_for(C10L_BFLOAT16, 1);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_ctc, &call);
}
