#include "device/suite/fixture.h"

#include <pthread.h>

static int32_t current(void) {
    return c10l_current_device(tested_type());
}

TWO_DEVICE_TEST(a_device_guard_restores_what_it_found) {
    {
        C10L_SCOPED(c10l_device_begin(device_at(1)));
        CHECK_EQ(current(), 1);
        CHECK_EQ(c10l_tensor_device(MADE(c10l_empty_with(INTS(1), C10L_INT8, device_at(-1)))),
                 device_at(1));
        {
            C10L_SCOPED(c10l_device_begin(device_at(-1)));
            CHECK_EQ(current(), 1);
            CHECK_OK(c10l_set_current_device(tested_type(), 0));
        }
        CHECK_EQ(current(), 1);
    }
    CHECK_EQ(current(), 0);
    CHECK_ERROR(!c10l_device_begin(device_at(15)), C10L_ERROR_RUNTIME, "there is no device");
    CHECK_ERROR(!c10l_device_begin(C10L_DEVICE_AUTO), C10L_ERROR_VALUE, "is not a device");
}

TWO_DEVICE_TEST(an_empty_guard_restores_nothing) {
    {
        C10L_SCOPED(c10l_tensor_device_begin(C10L_NONE));
        CHECK_OK(c10l_set_current_device(tested_type(), 1));
    }
    CHECK_EQ(current(), 1);
    C10L_SCOPED(c10l_tensor_device_begin(floats_on(0, REALS(1))));
    CHECK_EQ(current(), 0);
}

TWO_DEVICE_TEST(a_guard_can_be_aimed_again) {
    CHECK_OK(c10l_set_current_device(tested_type(), 1));
    const c10l_guard guard = c10l_optional_device_begin(C10L_DEVICE_AUTO);
    for (int32_t i = 0; i < 5; i++) {
        CHECK_OK(c10l_device_guard_reset(guard, device_at(i % 2)));
        CHECK_EQ(current(), i % 2);
    }
    CHECK_OK(c10l_device_guard_reset(guard, C10L_CPU));
    CHECK_EQ(current(), 1);

    const c10l_guard inner = c10l_device_begin(device_at(1));
    CHECK_OK(c10l_device_guard_reset(guard, device_at(0)));
    CHECK_EQ(current(), 1);
    CHECK_OK(c10l_guard_end(inner));
    CHECK_EQ(current(), 0);
    CHECK_OK(c10l_guard_end(guard));
    CHECK_EQ(current(), 1);

    const c10l_guard other = c10l_no_grad_begin();
    CHECK_ERROR(c10l_device_guard_reset(other, device_at(0)), C10L_ERROR_RUNTIME, "of this kind");
    CHECK_ERROR(c10l_device_guard_reset(guard, device_at(0)), C10L_ERROR_RUNTIME, "not a live one");
    CHECK_OK(c10l_guard_end(other));
}

static void *look_from_a_new_thread(void *unused) {
    CHECK_EQ(current(), 0);
    CHECK_EQ(c10l_current_stream(device_at(1)), c10l_default_stream(device_at(1)));
    return unused;
}

TWO_DEVICE_TEST(a_stream_guard_sets_and_restores_both_for_its_thread) {
    const c10l_stream stream = side_stream(1);
    {
        C10L_SCOPED(c10l_stream_begin(stream));
        CHECK_EQ(current(), 1);
        CHECK_EQ(c10l_current_stream(device_at(-1)), stream);
        CHECK_EQ(c10l_current_stream(device_at(0)), c10l_default_stream(device_at(0)));
        pthread_t thread;
        CHECK_EQ(pthread_create(&thread, NULL, look_from_a_new_thread, NULL), 0);
        pthread_join(thread, NULL);
    }
    look_from_a_new_thread(NULL);
    CHECK_ERROR(!c10l_stream_begin(stream + 200), C10L_ERROR_VALUE, "is not a stream");
}

static c10l_status note_device(void *seen, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    (void)op, (void)keys, (void)args, (void)results;
    *(int32_t *)seen = current();
    return c10l_fail(C10L_ERROR_VALUE, "noted");
}

TWO_DEVICE_TEST(a_kernel_runs_with_the_device_of_its_tensors) {
    int32_t seen = -1;
    MADE(c10l_register_kernel(c10l_op_find("neg"), tested_type(), note_device, &seen, NULL));
    CHECK_ERROR(!c10l_neg(floats_on(1, REALS(1))), C10L_ERROR_VALUE, "noted");
    CHECK_EQ(seen, 1);
    CHECK_EQ(current(), 0);
}

TWO_DEVICE_TEST(devices_do_not_mix_but_for_a_0d_cpu_tensor) {
    c10l_tensor *x = floats_on(0, REALS(1, 2));
    c10l_tensor *host = vector_of(C10L_FLOAT32, REALS(3, 4));
    c10l_tensor *three = MADE(c10l_select(host, 0, 0));
    CHECK_ERROR(!c10l_add(x, floats_on(1, REALS(1, 2))), C10L_ERROR_RUNTIME, ":0 and ");
    CHECK_ERROR(!c10l_atan2(host, x), C10L_ERROR_RUNTIME, "found cpu and ");
    CHECK_ERROR(c10l_add_(three, MADE(c10l_select(x, 0, 0))), C10L_ERROR_RUNTIME, "found cpu and ");
    CHECK_VALUES(on_host(MADE(c10l_fmod(three, x))), 0, 1);

    /* Its value is taken at the call. */
    c10l_tensor *flag = hold(c10l_current_stream(device_at(0)));
    c10l_tensor *product = MADE(c10l_mul(three, x));
    CHECK_OK(c10l_zero_(host));
    let_go(flag);
    CHECK_VALUES(on_host(product), 3, 6);
}
