#include "support/gate.h"
#include "support/test.h"

#include <pthread.h>

static c10l_status report_grad(void *context, void **result) {
    (void)context;
    CHECK(c10l_in_launch());
    *result = c10l_full(NULL, 0, C10L_TRUTH(c10l_is_grad_enabled()));
    return C10L_OK;
}

TEST(a_launch_carries_the_callers_state_unless_told_not_to) {
    allow_lasting_allocations(); /* in this file, the workers' own state */
    C10L_SCOPED(c10l_no_grad_begin());
    CHECK_VALUES(MADE(c10l_future_result(MADE(c10l_launch(report_grad, NULL, NULL)))), 0);
    CHECK_VALUES(MADE(c10l_future_result(MADE(c10l_launch_without_state(report_grad, NULL, NULL)))),
                 1);
    CHECK(!c10l_in_launch());
}

typedef struct tree {
    int depth;
    int children;
    int64_t timeout_ns;
    atomic_int *leaves;
} tree;

static c10l_status grow(void *context, void **result) {
    (void)result;
    tree below = *(tree *)context;
    if (below.depth-- == 0) {
        count_up(below.leaves);
        return C10L_OK;
    }
    c10l_future *children[2];
    for (int i = 0; i < below.children; i++)
        children[i] = c10l_launch_without_state(grow, &below, NULL);

    /* A child that runs on this very thread neither sees nor changes what is set here. */
    CHECK(c10l_is_grad_enabled() && c10l_last_error() == C10L_OK);
    c10l_set_grad_enabled(false);
    c10l_set_error(C10L_ERROR_IO, "pending");
    for (int i = 0; i < below.children; i++) {
        CHECK_OK(c10l_future_wait_for(children[i], below.timeout_ns));
        c10l_release(children[i]);
    }
    CHECK_ERROR(!c10l_is_grad_enabled(), C10L_ERROR_IO, "pending");
    return C10L_OK;
}

static int leaves_of(tree shape) {
    atomic_int leaves = 0;
    shape.leaves = &leaves;
    c10l_future *root = c10l_launch_without_state(grow, &shape, NULL);
    CHECK_OK(c10l_future_wait(root));
    c10l_release(root);
    return leaves;
}

TEST(launches_wait_for_launches_on_a_full_pool) {
    allow_lasting_allocations();
    for (int32_t size = 1; size <= 2; size++) {
        CHECK_OK(c10l_set_num_interop_threads(size));
        CHECK_EQ(leaves_of((tree){.depth = 8, .children = 2, .timeout_ns = -1}), 256);
        CHECK_EQ(leaves_of((tree){.depth = 100, .children = 1, .timeout_ns = -1}), 1);
        CHECK_EQ(leaves_of((tree){.depth = 4, .children = 2, .timeout_ns = INT64_MAX}), 16);
    }
}

TEST(the_pool_grows_and_shrinks_at_once) {
    allow_lasting_allocations();
    CHECK_OK(c10l_set_num_interop_threads(1));
    gate shared = {0};
    c10l_future *held[4];
    for (int i = 0; i < 4; i++)
        held[i] = MADE(c10l_launch(wait_at_gate, &shared, NULL));
    await_arrivals(&shared, 1);
    CHECK(c10l_future_cancel(held[3]));
    CHECK_OK(c10l_set_num_interop_threads(3));
    CHECK_EQ(c10l_get_num_interop_threads(), 3);
    await_arrivals(&shared, 3);
    atomic_store(&shared.open, true);
    for (int i = 0; i < 3; i++)
        CHECK_OK(c10l_future_wait(held[i]));
    CHECK_ERROR(c10l_set_num_interop_threads(0), C10L_ERROR_RUNTIME, "got 0");
}

static void *grow_trees(void *unused) {
    for (int round = 0; round < 30; round++)
        CHECK_EQ(
            leaves_of((tree){.depth = 3, .children = 2, .timeout_ns = round % 2 ? -1 : INT64_MAX}),
            8);
    return unused;
}

TEST(the_pool_is_resized_under_load) {
    allow_lasting_allocations();
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, grow_trees, NULL) == 0);
    for (int round = 0; round < 200; round++) {
        CHECK_OK(c10l_set_num_interop_threads(1 + (int32_t)random_below(4)));
        usleep(100);
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static c10l_status add_one(void *context, c10l_future *done, void **result) {
    (void)context;
    CHECK(c10l_future_is_done(done) && !c10l_is_multithreading_enabled());
    c10l_tensor *before = c10l_future_result(done);
    *result = before == C10L_NONE ? c10l_ones(NULL, 0) : c10l_add_scalar(before, C10L_INT(1));
    c10l_release(before);
    return *result ? C10L_OK : c10l_last_error();
}

TEST(a_long_chain_of_followers_runs_under_the_state_of_then) {
    allow_lasting_allocations();
    gate shared = {0};
    c10l_future *last = c10l_launch(wait_at_gate, &shared, NULL);
    C10L_SCOPED(c10l_multithreading_begin(false));
    for (int i = 0; i < 20000; i++) {
        c10l_future *next = c10l_future_then(last, add_one, NULL, NULL);
        c10l_release(last);
        last = next;
    }
    atomic_store(&shared.open, true);
    CHECK_VALUES(MADE(c10l_future_result(MADE(last))), 20000);

    c10l_future *late = MADE(c10l_future_then(last, add_one, NULL, NULL));
    CHECK(c10l_future_is_done(late));
    CHECK_VALUES(MADE(c10l_future_result(late)), 20001);
}

static c10l_status fail_with_cause(void *cause, void **result) {
    *result = c10l_ones(NULL, 0);
    c10l_set_error(C10L_ERROR_FOREIGN, "with a cause");
    c10l_set_error_cause(cause);
    return C10L_ERROR_FOREIGN;
}

TEST(an_error_and_its_cause_pass_down_a_chain) {
    allow_lasting_allocations();
    C10L_SCOPED(c10l_multithreading_begin(false));
    c10l_tensor *cause = MADE(c10l_ones(NULL, 0));
    c10l_future *failed = MADE(c10l_launch(fail_with_cause, cause, NULL));
    CHECK(!c10l_future_result(MADE(c10l_future_then(failed, add_one, NULL, NULL))));
    CHECK(c10l_defer(c10l_last_error_cause()) == cause);
    CHECK_ERROR(true, C10L_ERROR_FOREIGN, "with a cause");
    CHECK(!c10l_last_error_cause());
}
