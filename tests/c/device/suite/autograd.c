#include "device/suite/fixture.h"

#include <pthread.h>
#include <unistd.h>

typedef struct sighting {
    pthread_t thread;
    c10l_stream stream;
    bool has_callers_state;
    c10l_status status; /* for the hook to return */
} sighting;

static c10l_status note(void *context, c10l_tensor *grad, c10l_tensor **replacement) {
    (void)replacement;
    sighting *seen = context;
    seen->thread = pthread_self();
    seen->stream = c10l_current_stream(c10l_tensor_device(grad));
    seen->has_callers_state = c10l_is_key_included(C10L_KEY_USER1);
    return seen->status ? c10l_fail(seen->status, "from the hook") : C10L_OK;
}

static c10l_tensor *watched(c10l_tensor *tensor, sighting *seen) {
    MADE(c10l_register_hook(tensor, note, seen, NULL));
    return tensor;
}

static c10l_tensor *as_leaf(c10l_tensor *tensor) {
    CHECK_OK(c10l_set_requires_grad(tensor, true));
    return tensor;
}

TWO_DEVICE_TEST(each_device_has_a_thread_unless_multithreading_is_off) {
    sighting seen[3] = {0};
    c10l_tensor *x = watched(as_leaf(vector_of(C10L_FLOAT32, REALS(3))), &seen[2]);
    c10l_tensor *y = x;
    for (int32_t index = 0; index < 2; index++) {
        y = moved_to(y, device_at(index));
        y = watched(MADE(c10l_mul(y, y)), &seen[index]);
    }
    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER1)));
    CHECK_OK(c10l_backward_with(&y, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH));
    CHECK_VALUES(MADE(c10l_grad(x)), 108);
    for (int i = 0; i < 3; i++) {
        CHECK(seen[i].has_callers_state);
        CHECK(!pthread_equal(seen[i].thread, seen[(i + 1) % 3].thread));
    }
    CHECK(pthread_equal(seen[2].thread, pthread_self()));

    seen[0].status = C10L_ERROR_INDEX;
    CHECK_ERROR(c10l_backward_with(&y, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH), C10L_ERROR_INDEX,
                "MulBackward0: from the hook");
    seen[0].status = C10L_OK;
    C10L_SCOPED(c10l_multithreading_begin(false));
    CHECK_OK(c10l_backward(y));
    CHECK_VALUES(MADE(c10l_grad(x)), 216);
    for (int i = 0; i < 3; i++)
        CHECK(pthread_equal(seen[i].thread, pthread_self()));
}

/* `x` times `by` on a stream, with the waits that a user must add. */
static c10l_tensor *scaled_on(c10l_stream stream, c10l_tensor *x, c10l_tensor *by) {
    C10L_SCOPED(c10l_stream_begin(stream));
    c10l_tensor *y = MADE(c10l_mul(x, by));
    CHECK_OK(c10l_stream_synchronize(stream));
    return y;
}

/* Whichever stream is held up, all that come after it must wait. */
DEVICE_TEST(backward_runs_on_the_forward_streams_and_orders_them) {
    const c10l_stream streams[] = {side_stream(0), side_stream(0), side_stream(0), side_stream(0)};
    const c10l_stream callers = streams[3];
    for (int i = 0; i < COUNT_OF(streams); i++)
        warm_caches(streams[i]);
    for (int held = 0; held < COUNT_OF(streams); held++) {
        C10L_SCOPED(c10l_stream_begin(callers));
        sighting seen = {0};
        const double value = held + 2; /* so that nothing left from the last round is right */
        c10l_tensor *by = floats_on(0, REALS(value));
        c10l_tensor *x = as_leaf(floats_on(0, REALS(1)));
        c10l_tensor *first = watched(scaled_on(streams[0], x, by), &seen);
        CHECK_OK(c10l_retain_grad(first));
        c10l_tensor *y = scaled_on(streams[2], scaled_on(streams[1], first, by), first);

        c10l_tensor *flag = hold(streams[held]);
        CHECK_OK(c10l_backward(y));
        CHECK_EQ(seen.stream, streams[0]);
        CHECK(!is_idle(callers) && !is_idle(streams[0]));
        /* What backward has freed meanwhile must not be reused under it. */
        for (int i = 0; i < COUNT_OF(streams); i++) {
            C10L_SCOPED(c10l_stream_begin(streams[i]));
            for (int k = 0; k < 4; k++)
                MADE(c10l_zeros_like(by));
        }
        let_go(flag);
        CHECK_VALUES(on_host(MADE(c10l_grad(x))), 2 * value * value * value);
        CHECK_VALUES(on_host(MADE(c10l_grad(first))), 2 * value * value);
        CHECK_OK(c10l_device_synchronize(device_at(0)));
    }
}

/* The sums hand one gradient to three nodes, of which one is held up while another gets more. */
DEVICE_TEST(a_gradient_that_another_stream_reads_is_not_added_to_in_place) {
    const c10l_stream usual = c10l_current_stream(device_at(0));
    const c10l_stream slow = side_stream(0);
    c10l_tensor *by = floats_on(0, REALS(5));
    c10l_tensor *x = as_leaf(floats_on(0, REALS(1)));
    c10l_tensor *other = as_leaf(floats_on(0, REALS(1)));
    c10l_tensor *used_twice = scaled_on(usual, other, by);
    c10l_tensor *second_use = scaled_on(usual, used_twice, by);
    c10l_tensor *y = MADE(c10l_add(MADE(c10l_add(scaled_on(slow, x, by), used_twice)), second_use));
    C10L_SCOPED(c10l_stream_begin(side_stream(0)));
    CHECK_OK(c10l_stream_synchronize(usual));
    c10l_tensor *flag = hold(slow);
    CHECK_OK(c10l_backward(y));
    /* Its work does not depend on the slow stream's, so it can run ahead. */
    CHECK_OK(c10l_stream_synchronize(usual));
    let_go(flag);
    CHECK_VALUES(on_host(MADE(c10l_grad(x))), 5);
    CHECK_VALUES(on_host(MADE(c10l_grad(other))), 30);
}

static c10l_status take_freed_memory(void *like, c10l_tensor *grad, c10l_tensor **replacement) {
    (void)grad, (void)replacement;
    c10l_tensor *taken[8];
    for (int i = 0; i < COUNT_OF(taken); i++)
        taken[i] = c10l_zeros_like(like);
    for (int i = 0; i < COUNT_OF(taken); i++)
        c10l_release(taken[i]);
    return c10l_stream_synchronize(c10l_current_stream(c10l_tensor_device(like)));
}

DEVICE_TEST(a_saved_tensor_of_another_stream_outlasts_the_kernel_that_reads_it) {
    const c10l_stream usual = c10l_current_stream(device_at(0));
    const c10l_stream slow = side_stream(0);
    c10l_tensor *one = floats_on(0, REALS(1));
    c10l_tensor *x = as_leaf(floats_on(0, REALS(1)));
    c10l_tensor *saved = c10l_add(one, one);
    c10l_tensor *results[] = {scaled_on(usual, as_leaf(floats_on(0, REALS(1))), one),
                              scaled_on(slow, x, saved)};
    c10l_release(saved);
    MADE(c10l_register_hook(results[0], take_freed_memory, one, NULL));
    /* The caller's stream takes the gradient of `x`, so the hook's must be another. */
    C10L_SCOPED(c10l_stream_begin(side_stream(0)));
    c10l_tensor *flag = hold(slow);
    CHECK_OK(c10l_backward_with(results, (c10l_tensor *[]){one, one}, 2, NULL, 0, 0));
    CHECK(!is_idle(slow));
    let_go(flag);
    CHECK_VALUES(on_host(MADE(c10l_grad(x))), 2);
}

DEVICE_TEST(the_caller_waits_for_the_streams_of_a_backward_that_fails) {
    const c10l_stream streams[] = {side_stream(0), side_stream(0)};
    sighting failing = {.status = C10L_ERROR_VALUE};
    c10l_tensor *x = as_leaf(floats_on(0, REALS(1)));
    c10l_tensor *by = floats_on(0, REALS(2));
    c10l_tensor *y = scaled_on(streams[1], watched(scaled_on(streams[0], x, by), &failing), by);
    c10l_tensor *flag = hold(streams[1]);
    CHECK_ERROR(c10l_backward(y), C10L_ERROR_VALUE, "from the hook");
    CHECK_OK(c10l_zero_(by));
    usleep(20000);
    CHECK(!is_idle(c10l_current_stream(device_at(0))));
    let_go(flag);
}

DEVICE_TEST(callers_on_two_streams_add_to_one_gradient) {
    const c10l_stream streams[] = {side_stream(0), side_stream(0)};
    c10l_tensor *x = as_leaf(floats_on(0, REALS(3)));
    warm_caches(streams[1]);
    c10l_tensor *flag = hold(streams[0]);
    for (int i = 0; i < 2; i++) {
        CHECK_OK(c10l_set_current_stream(streams[i]));
        CHECK_OK(c10l_backward(MADE(c10l_mul(x, x))));
    }
    CHECK(!is_idle(streams[1]));
    let_go(flag);
    CHECK_VALUES(on_host(MADE(c10l_grad(x))), 12);
}

typedef struct ending {
    c10l_tensor *leaves[2];
    int calls;
    c10l_status status;
} ending;

static c10l_status check_all_stored(void *context) {
    ending *end = context;
    end->calls++;
    for (int i = 0; i < 2; i++)
        CHECK_VALUES(on_host(MADE(c10l_grad(end->leaves[i]))), 3 * end->calls);
    return end->status ? c10l_fail(end->status, "from the end") : C10L_OK;
}

DEVICE_TEST(a_final_hook_runs_once_when_all_gradients_are_stored) {
    ending end = {{as_leaf(floats_on(0, REALS(3))), as_leaf(floats_on(0, REALS(3)))}};
    for (int i = 0; i < 2; i++)
        MADE(c10l_register_final_hook(end.leaves[i], check_all_stored, &end, NULL));
    c10l_tensor *y = scaled_on(side_stream(0), end.leaves[0], end.leaves[1]);
    MADE(c10l_gradients(&y, NULL, 1, end.leaves, 2, C10L_RETAIN_GRAPH));
    CHECK_OK(c10l_backward_with(&y, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH));
    CHECK_EQ(end.calls, 1);
    end.status = C10L_ERROR_VALUE;
    CHECK_ERROR(c10l_backward(y), C10L_ERROR_VALUE, "from the end");
}

static c10l_status start_another(void *other, c10l_tensor *grad, c10l_tensor **replacement) {
    (void)grad, (void)replacement;
    return c10l_backward(other);
}

TWO_DEVICE_TEST(a_backward_on_one_device_may_start_one_on_both) {
    c10l_tensor *x = as_leaf(floats_on(0, REALS(3)));
    c10l_tensor *inner = moved_to(MADE(c10l_mul(x, x)), device_at(1));
    c10l_tensor *outer = MADE(c10l_add(x, x));
    MADE(c10l_register_hook(outer, start_another, inner, NULL));
    CHECK_OK(c10l_backward(outer));
    CHECK_VALUES(on_host(MADE(c10l_grad(x))), 8);
}
