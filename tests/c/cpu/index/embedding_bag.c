/* embedding_bag and its gradient. */
#include "support/test.h"

typedef struct problem {
    c10l_tensor *table;
    c10l_tensor *indices;
    c10l_tensor *offsets;
    int64_t mode;
} problem;

/* The bags, and below them the table's gradient for half the sum of their squares. */
static c10l_tensor *there_and_back(void *context) {
    problem *p = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *results[4];
    if (c10l_embedding_bag_with(p->table, p->indices, p->offsets, false, p->mode, false, C10L_NONE,
                                false, &results[0], &results[1], &results[2], &results[3]))
        return NULL;
    for (int i = 0; i < COUNT_OF(results); i++)
        results[i] = c10l_defer(results[i]);
    c10l_tensor *bags = c10l_defer(c10l_detach(results[0]));
    c10l_tensor_list *grads =
        bags ? c10l_defer(c10l_gradients(results, &bags, 1, &p->table, 1, 0)) : NULL;
    return grads ? c10l_cat(TENSORS(bags, c10l_tensor_list_items(grads)[0]), 0) : NULL;
}

TEST(embedding_bag_has_the_same_bits_everywhere) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_FLOAT64};
    problem p = {.indices = MADE(c10l_abs(random_tensor(C10L_INT64, INTS(901)))),
                 .offsets = vector_of(C10L_INT32, REALS(0, 1, 1, 300, 333, 900))};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        p.table = random_tensor(dtypes[i], INTS(103, 541));
        CHECK_OK(c10l_set_requires_grad(p.table, true));
        for (p.mode = 0; p.mode < 3; p.mode++)
            CHECK_SAME_BITS_EVERYWHERE(there_and_back, &p);
    }
}

TEST(embedding_bag_survives_allocation_failures) {
    problem p = {MADE(c10l_t(counting(C10L_FLOAT32, INTS(2, 3)))),
                 vector_of(C10L_INT32, REALS(2, 0, 2)), vector_of(C10L_INT32, REALS(0, 1)), 1};
    CHECK_OK(c10l_set_requires_grad(p.table, true));
    CHECK_VALUES(MADE(there_and_back(&p)), 2, 5, 1, 4, 0.5, 2, 0, 0, 2.5, 7);
    CHECK_SURVIVES_ALLOCATION_FAILURES(there_and_back, &p);
}
