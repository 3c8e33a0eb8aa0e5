#include "support/test.h"

#include <pthread.h>

static c10l_tensor *leaf_of(const double *values, int64_t count) {
    c10l_tensor *leaf = vector_of(C10L_FLOAT64, values, count);
    CHECK_OK(c10l_set_requires_grad(leaf, true));
    return leaf;
}

TEST(backward_adds_to_the_gradients_of_leaves) {
    c10l_tensor *x = leaf_of(REALS(1, 2));
    CHECK(c10l_grad(x) == C10L_NONE);
    c10l_tensor *loss = MADE(c10l_dot(x, x));
    CHECK(c10l_is_leaf(x) && !c10l_is_leaf(loss));
    CHECK_OK(c10l_backward_with(&loss, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH));
    CHECK_OK(c10l_backward(loss));
    CHECK_VALUES(MADE(c10l_grad(x)), 4, 8);
    CHECK_ERROR(c10l_backward(loss), C10L_ERROR_RUNTIME, "DotBackward0: cannot go backward");
    CHECK_OK(c10l_set_grad(x, C10L_NONE));
    CHECK(c10l_grad(x) == C10L_NONE);
}

TEST(a_tensor_can_be_detached_in_place) {
    c10l_tensor *x = leaf_of(REALS(1, 2));
    c10l_tensor *state = MADE(c10l_mul(x, x));
    CHECK_OK(c10l_detach_(state));
    CHECK(c10l_is_leaf(state) && !c10l_requires_grad(state));
    CHECK_OK(c10l_backward(MADE(c10l_dot(state, x))));
    CHECK_VALUES(MADE(c10l_grad(x)), 1, 4);
    CHECK_OK(c10l_detach_(x));
    CHECK(!c10l_requires_grad(x));
    CHECK_ERROR(c10l_detach_(NULL), C10L_ERROR_VALUE, "tensor");
}

TEST(bad_arguments_are_errors) {
    c10l_tensor *x = leaf_of(REALS(1));
    CHECK_ERROR(c10l_backward(NULL), C10L_ERROR_VALUE, "outputs");
    CHECK_ERROR(c10l_backward_with(&x, NULL, -1, NULL, 0, 0), C10L_ERROR_VALUE, "-1 items");
    CHECK_ERROR(c10l_backward_with(&x, NULL, 1, NULL, 0, 64), C10L_ERROR_VALUE, "unknown flag");
    CHECK_ERROR(!c10l_gradients(&x, NULL, 1, NULL, 0, 0), C10L_ERROR_VALUE, "no inputs");
    CHECK_ERROR(!c10l_register_hook(x, NULL, NULL, NULL), C10L_ERROR_VALUE, "function");
    CHECK_ERROR(!c10l_node_input(MADE(c10l_grad_node(x, NULL)), 0, NULL), C10L_ERROR_INDEX,
                "AccumulateGrad has no input 0");
    CHECK_ERROR(c10l_exit_dual_level(), C10L_ERROR_RUNTIME, "no dual level");
}

TEST(a_deep_graph_runs_and_is_freed) {
    c10l_tensor *x = leaf_of(REALS(3));
    c10l_tensor *y = c10l_retain(x);
    for (int i = 0; i < 100000; i++) {
        c10l_tensor *next = c10l_neg(y);
        c10l_release(y);
        y = next;
    }
    CHECK_OK(c10l_backward(MADE(y)));
    CHECK_VALUES(MADE(c10l_grad(x)), 1);
}

static c10l_status double_it(void *context, c10l_tensor *grad, c10l_tensor **replacement) {
    (void)context;
    *replacement = c10l_mul_scalar(grad, C10L_INT(2));
    return *replacement ? C10L_OK : c10l_last_error();
}

/* A write through a view, a hook, a retained gradient and a second derivative. */
static c10l_tensor *second_derivative(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_clone(context));
    if (c10l_set_requires_grad(x, true) != C10L_OK)
        return NULL;
    c10l_tensor *y = c10l_defer(c10l_mul(x, x));
    if (c10l_mul_(c10l_defer(c10l_narrow(y, 0, 0, 1)), c10l_defer(c10l_narrow(x, 0, 0, 1))) ||
        c10l_retain_grad(y))
        return NULL;
    c10l_tensor *loss = c10l_defer(c10l_sum(c10l_defer(c10l_cat((c10l_tensor *[]){y, x}, 2, 0))));
    const c10l_tensor_list *first =
        c10l_defer(c10l_gradients(&loss, NULL, 1, &x, 1, C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH));
    c10l_tensor *total = c10l_defer(c10l_sum(c10l_defer(c10l_tensor_list_get(first, 0))));
    if (!total || !c10l_defer(c10l_register_hook(x, double_it, NULL, NULL)))
        return NULL;
    return c10l_backward(total) == C10L_OK ? c10l_grad(x) : NULL;
}

TEST(any_allocation_may_fail) {
    c10l_tensor *x = vector_of(C10L_FLOAT64, REALS(2, 3));
    CHECK_VALUES(MADE(second_derivative(x)), 24, 4);
    CHECK_SURVIVES_ALLOCATION_FAILURES(second_derivative, x);
}

static c10l_tensor *tangent_of_cube(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    CHECK_OK(c10l_enter_dual_level());
    c10l_tensor *x = c10l_defer(c10l_make_dual(context, c10l_defer(c10l_ones_like(context))));
    c10l_tensor *y = c10l_defer(c10l_mul(x, x));
    c10l_tensor *tangent = c10l_mul_(y, x) == C10L_OK ? c10l_tangent(y) : NULL;
    CHECK_OK(c10l_exit_dual_level());
    return tangent;
}

TEST(forward_mode) {
    c10l_tensor *x = leaf_of(REALS(2, 3));
    CHECK_VALUES(MADE(tangent_of_cube(x)), 12, 27);
    CHECK_SURVIVES_ALLOCATION_FAILURES(tangent_of_cube, x);
}

enum { THREADS = 4, ROUNDS = 200 };

/* `shared` has a leaf, a view of it, and a graph that all threads go through. */
static void *go_backward(void *shared) {
    c10l_tensor *const *tensors = shared;
    for (int i = 0; i < ROUNDS; i++) {
        C10L_SCOPED(c10l_scope_begin());
        CHECK_OK(c10l_backward(MADE(c10l_dot(tensors[0], tensors[1]))));
        CHECK_OK(c10l_backward_with(&tensors[2], NULL, 1, NULL, 0, C10L_RETAIN_GRAPH));
        c10l_hook_remove(
            MADE(c10l_register_hook(MADE(c10l_neg(tensors[0])), double_it, NULL, NULL)));
    }
    return NULL;
}

TEST(threads_share_leaves_and_graphs) {
    c10l_tensor *x = vector_of(C10L_FLOAT64, REALS(1, 2));
    c10l_tensor *early_view = MADE(c10l_view(x, INTS(2)));
    CHECK_OK(c10l_set_requires_grad(x, true));
    c10l_tensor *shared[] = {x, early_view, MADE(c10l_dot(x, x))};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, go_backward, (void *)shared), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK_VALUES(MADE(c10l_grad(x)), 4 * THREADS * ROUNDS, 8 * THREADS * ROUNDS);
}
