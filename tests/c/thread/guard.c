#include "support/test.h"
#include "thread/guard_requests.h"

#include <pthread.h>
#include <sched.h>

static const c10l_keyset inplace_key = C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW);
static const c10l_keyset autograd_key = C10L_KEY_BIT(C10L_KEY_AUTOGRAD);

static void check_inference_state(bool on) {
    CHECK_EQ(c10l_is_inference_mode_enabled(), on);
    CHECK_EQ(c10l_is_grad_enabled(), !on);
    CHECK_EQ(c10l_is_forward_grad_enabled(), !on);
    CHECK_EQ(c10l_is_multithreading_enabled(), !on);
    CHECK(c10l_included_keys() == (on ? 0 : inplace_key));
    CHECK(c10l_excluded_keys() == (on ? autograd_key : 0));
}

TEST(inference_mode_switches_everything_together) {
    check_inference_state(false);
    const c10l_guard outer = c10l_inference_mode_begin(true);
    check_inference_state(true);
    const c10l_guard inner = c10l_inference_mode_begin(false);
    check_inference_state(false);
    CHECK_OK(c10l_guard_end(inner));
    check_inference_state(true);
    CHECK_OK(c10l_guard_end(outer));
    check_inference_state(false);
}

static bool grad_before_early_return(void) {
    C10L_SCOPED(c10l_no_grad_begin());
    C10L_SCOPED(c10l_scope_begin());
    if (c10l_defer(c10l_ones(INTS(3))))
        return c10l_is_grad_enabled();
    return true;
}

TEST(a_scoped_guard_ends_at_an_early_return) {
    const int64_t before = live_allocations();
    CHECK(!grad_before_early_return());
    CHECK(c10l_is_grad_enabled());
    CHECK_EQ(live_allocations(), before);
}

static void *end_foreign_guard(void *guard) {
    check_inference_state(false);
    C10L_SCOPED(c10l_no_grad_begin());
    CHECK(!c10l_guard_is_live(*(c10l_guard *)guard));
    CHECK_ERROR(c10l_guard_end(*(c10l_guard *)guard), C10L_ERROR_RUNTIME,
                "did not begin on this thread");
    return NULL;
}

static void run_on_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, argument) == 0);
    pthread_join(thread, NULL);
}

TEST(a_guard_ends_once_and_on_its_own_thread) {
    c10l_guard guard = c10l_inference_mode_begin(true);
    run_on_thread(end_foreign_guard, &guard);
    CHECK(c10l_guard_is_live(guard));
    CHECK_OK(c10l_guard_end(guard));
    CHECK_ERROR(c10l_guard_end(guard), C10L_ERROR_RUNTIME, "already ended");
    CHECK_ERROR(c10l_guard_end(0), C10L_ERROR_VALUE, "'guard' is NULL");
}

TEST(guards_nest_deeply) {
    enum { DEPTH = 3000 };
    static c10l_guard guards[DEPTH];
    for (int i = 0; i < DEPTH; i++)
        guards[i] = c10l_grad_mode_begin(i % 2);
    for (int i = DEPTH - 1; i >= 0; i--) {
        CHECK_EQ(c10l_is_grad_enabled(), i % 2);
        CHECK_OK(c10l_guard_end(guards[i]));
    }
}

/* With a walk over the newer guards for each, this would take 2^35 steps. */
static void *end_under_many_others(void *unused) {
    enum { COUNT = 1 << 18 };
    static c10l_guard older[COUNT];
    static c10l_guard newer[COUNT];
    for (int i = 0; i < COUNT; i++)
        older[i] = c10l_no_grad_begin();
    for (int i = 0; i < COUNT; i++)
        newer[i] = c10l_forward_grad_begin(false);
    for (int i = COUNT - 1; i >= 0; i--) {
        CHECK(!c10l_is_grad_enabled());
        CHECK_OK(c10l_guard_end(older[i]));
    }
    CHECK(c10l_is_grad_enabled());
    for (int i = 0; i < COUNT; i++) {
        CHECK(!c10l_is_forward_grad_enabled());
        CHECK_OK(c10l_guard_end(newer[i]));
    }
    check_inference_state(false);
    return unused;
}

TEST(a_guard_ends_quickly_under_many_others) {
    run_on_thread(end_under_many_others, NULL);
}

TEST(guards_that_keep_overlapping_do_not_pile_up) {
    c10l_guard guard = c10l_no_grad_begin();
    for (int i = 0; i < 1000; i++) {
        const c10l_guard next = c10l_no_grad_begin();
        CHECK_OK(c10l_guard_end(guard));
        CHECK(c10i_state()->entry_count < 10);
        guard = next;
    }
    CHECK_OK(c10l_guard_end(guard));
}

static void *request_end_twice(void *guard) {
    CHECK_OK(c10i_request_guard_end(*(c10l_guard *)guard));
    CHECK_OK(c10i_request_guard_end(*(c10l_guard *)guard));
    return NULL;
}

TEST(another_thread_may_ask_for_the_end_of_a_guard) {
    c10l_guard guard = c10l_inference_mode_begin(true);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, request_end_twice, &guard) == 0);
    while (c10l_is_inference_mode_enabled())
        sched_yield();
    pthread_join(thread, NULL);
    check_inference_state(false);
}

TEST(scopes_end_innermost_first) {
    c10l_tensor *x = MADE(c10l_ones(INTS(1)));
    const c10l_guard outer = c10l_scope_begin();
    c10l_defer(c10l_retain(x));
    const c10l_guard inner = c10l_scope_begin();
    c10l_defer(c10l_retain(x));
    CHECK_ERROR(c10l_guard_end(outer), C10L_ERROR_RUNTIME, "a scope inside this one is still open");
    CHECK_EQ(c10l_use_count(x), 3);
    CHECK_OK(c10l_guard_end(inner));
    CHECK_EQ(c10l_use_count(x), 2);
    CHECK_OK(c10l_guard_end(outer));
    CHECK_EQ(c10l_use_count(x), 1);
}

static void *defer_carelessly(void *tensor) {
    CHECK_ERROR(!c10l_defer(c10l_retain(tensor)), C10L_ERROR_RUNTIME, "no scope is open");
    fail_allocation_after(0);
    CHECK_ERROR(!c10l_scope_begin(), C10L_ERROR_OUT_OF_MEMORY, "out of memory");
    CHECK(c10l_scope_begin());
    fail_allocation_after(0);
    CHECK_ERROR(!c10l_defer(c10l_retain(tensor)), C10L_ERROR_OUT_OF_MEMORY, "out of memory");
    CHECK_EQ(c10l_use_count(tensor), 1);
    CHECK(c10l_defer(c10l_retain(tensor)));
    return NULL;
}

TEST(a_failed_defer_releases_and_so_does_the_end_of_a_thread) {
    c10l_tensor *x = MADE(c10l_ones(INTS(1)));
    run_on_thread(defer_carelessly, x);
    CHECK_EQ(c10l_use_count(x), 1);
}

TEST(only_some_keys_can_be_set) {
    CHECK_ERROR(!c10l_exclude_keys_begin(C10L_KEY_BIT(C10L_KEY_CPU)), C10L_ERROR_VALUE, "back end");
    CHECK_ERROR(!c10l_include_keys_begin(C10L_KEY_BIT(40)), C10L_ERROR_VALUE, "not a set of keys");
}

/* The rule itself, as a model: a field has the value of the newest live guard that sets it, or else
 * its base value, and a setter changes whichever of those is in effect. */
enum { GRAD, INFERENCE, FORWARD, THREADS, IN_INPLACE, IN_USER, OUT_AUTOGRAD, OUT_INPLACE, FIELDS };
enum { UNSET = -1, MAX_LIVE = 70 };

typedef struct layer {
    c10l_guard guard;
    int values[FIELDS];
} layer;

static int *value_in_effect(layer *layers, int count, int field) {
    while (layers[count - 1].values[field] == UNSET)
        count--;
    return &layers[count - 1].values[field];
}

static layer begin_random_guard(void) {
    const c10l_keyset user_key = C10L_KEY_BIT(C10L_KEY_USER0);
    const bool on = random_below(2);
    layer made;
    int *values = made.values;
    for (int field = 0; field < FIELDS; field++)
        values[field] = UNSET;
    switch (random_below(7)) {
    case 0:
        made.guard = c10l_grad_mode_begin(on);
        values[GRAD] = on;
        break;
    case 1:
        made.guard = c10l_forward_grad_begin(on);
        values[FORWARD] = on;
        break;
    case 2:
        made.guard = c10l_multithreading_begin(on);
        values[THREADS] = on;
        break;
    case 3:
        made.guard = c10l_include_keys_begin(on ? user_key : inplace_key);
        values[on ? IN_USER : IN_INPLACE] = true;
        break;
    case 4:
        made.guard = c10l_exclude_keys_begin(autograd_key | (on ? inplace_key : 0));
        values[OUT_AUTOGRAD] = true;
        values[OUT_INPLACE] = on ? true : UNSET;
        break;
    default:
        made.guard = c10l_inference_mode_begin(on);
        values[INFERENCE] = values[OUT_AUTOGRAD] = on;
        values[GRAD] = values[FORWARD] = values[THREADS] = values[IN_INPLACE] = !on;
    }
    return made;
}

static void set_random_field(layer *layers, int count) {
    const bool on = random_below(2);
    const int fields[] = {GRAD, FORWARD, THREADS};
    void (*const setters[])(bool) = {c10l_set_grad_enabled, c10l_set_forward_grad_enabled,
                                     c10l_set_multithreading_enabled};
    const uint64_t which = random_below(COUNT_OF(fields));
    setters[which](on);
    *value_in_effect(layers, count, fields[which]) = on;
}

static void *follow_the_model(void *unused) {
    layer layers[MAX_LIVE + 1] = {
        {.values = {[GRAD] = 1, [FORWARD] = 1, [THREADS] = 1, [IN_INPLACE] = 1}}};
    int count = 1;
    for (int step = 0; step < 100000; step++) {
        const uint64_t action = random_below(5);
        if (action == 0) {
            set_random_field(layers, count);
        } else if (action <= 2 && count <= MAX_LIVE) {
            layers[count++] = begin_random_guard();
        } else if (count > 1) {
            const int ending = 1 + (int)random_below((uint64_t)count - 1);
            CHECK_OK(c10l_guard_end(layers[ending].guard));
            count--;
            for (int i = ending; i < count; i++)
                layers[i] = layers[i + 1];
        }
        const bool actual[FIELDS] = {
            c10l_is_grad_enabled(),
            c10l_is_inference_mode_enabled(),
            c10l_is_forward_grad_enabled(),
            c10l_is_multithreading_enabled(),
            c10l_included_keys() & inplace_key,
            c10l_included_keys() & C10L_KEY_BIT(C10L_KEY_USER0),
            c10l_excluded_keys() & autograd_key,
            c10l_excluded_keys() & inplace_key,
        };
        for (int field = 0; field < FIELDS; field++) {
            if (actual[field] != *value_in_effect(layers, count, field))
                FAIL("field %d is wrong after step %d", field, step);
        }
    }
    return unused;
}

TEST(guards_that_end_in_any_order_follow_the_model) {
    run_on_thread(follow_the_model, NULL);
}
