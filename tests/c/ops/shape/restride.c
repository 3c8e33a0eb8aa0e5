/* Giving a tensor another layout in place. */
#include "support/test.h"

static c10l_tensor *gradient_through_layouts(void *context) {
    c10l_tensor *x = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *y = c10l_defer(c10l_mul(x, x));
    if (!y || c10l_t_(y) || c10l_unsqueeze_(y, 0) || c10l_squeeze_dim_(y, 0))
        return NULL;
    y = c10l_defer(c10l_sum(c10l_defer(c10l_select(y, 0, 1))));
    c10l_tensor_list *grads = y ? c10l_defer(c10l_gradients(&y, NULL, 1, &x, 1, 0)) : NULL;
    return grads ? c10l_tensor_list_get(grads, 0) : NULL;
}

TEST(in_place_views_keep_the_history) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_OK(c10l_set_requires_grad(x, true));
    CHECK_VALUES(MADE(gradient_through_layouts(x)), 0, 2, 0, 0, 8, 0);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_through_layouts, x);
    CHECK_ERROR(c10l_t_(x), C10L_ERROR_RUNTIME, "leaf that requires grad");
    CHECK_SHAPE(x, 2, 3);
}

static c10l_tensor *grow_and_shrink(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_clone(context));
    return !x || c10l_resize_(x, INTS(5, 5)) || c10l_resize_(x, INTS(3)) ? NULL : c10l_retain(x);
}

TEST(resize_keeps_the_first_elements) {
    c10l_tensor *x = counting(C10L_INT16, INTS(2, 2));
    CHECK_VALUES(MADE(grow_and_shrink(x)), 0, 1, 2);
    CHECK_SURVIVES_ALLOCATION_FAILURES(grow_and_shrink, x);
}
