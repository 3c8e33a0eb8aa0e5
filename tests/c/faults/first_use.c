/* Faults in what a process does once: starting threads, loading a module, making its streams.
 * These cases run first, since a child of a fork cannot use a device that its parent has used. */
#include "support/faults.h"

static c10l_tensor *sum_in_parallel(void *unused) {
    (void)unused;
    c10l_tensor *ones = c10l_ones(INTS(1 << 19));
    c10l_tensor *sum = c10l_sum(ones);
    c10l_release(ones);
    return sum;
}

static c10l_tensor *number(double value) {
    return MADE(c10l_select(vector_of(C10L_FLOAT32, &value, 1), 0, 0));
}

TEST(the_intra_op_pool_makes_do_with_the_threads_that_it_gets) {
    CHECK_FIRST_USE_SURVIVES(FAULT_THREAD, C10L_OK, sum_in_parallel, number(1 << 19));
    CHECK_FIRST_USE_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, sum_in_parallel,
                             number(1 << 19));
}

static c10l_status sum_as_a_task(void *unused, void **result) {
    *result = sum_in_parallel(unused);
    return *result ? C10L_OK : c10l_last_error();
}

static c10l_tensor *result_of_launch(c10l_task_fn task) {
    c10l_future *future = c10l_launch(task, NULL, NULL);
    c10l_tensor *result = c10l_future_result(future);
    c10l_release(future);
    return result;
}

static c10l_status launch_another(void *unused, void **result) {
    (void)unused;
    *result = result_of_launch(sum_as_a_task);
    return *result ? C10L_OK : c10l_last_error();
}

static c10l_tensor *launch_twice(void *unused) {
    (void)unused;
    return result_of_launch(launch_another);
}

TEST(the_first_launch_may_fail) {
    CHECK_FIRST_USE_SURVIVES(FAULT_THREAD, C10L_ERROR_RUNTIME, launch_twice, number(1 << 19));
    CHECK_FIRST_USE_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, launch_twice,
                             number(1 << 19));
}

static c10l_tensor *moved_to(c10l_tensor *tensor, const char *device) {
    if (!tensor)
        return NULL;
    return c10l_defer(c10l_to_device(tensor, C10L_DTYPE_AUTO, c10l_device_parse(device), false));
}

/* The gradient of sum(-x * x) at 3, over two devices, a side stream and the CPU fallback. */
static c10l_tensor *differentiate_on_sim(void *unused) {
    (void)unused;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_tensor_from_data(&(float){3}, NULL, 0, C10L_FLOAT32));
    if (c10l_set_requires_grad(x, true) != C10L_OK)
        return NULL;
    const c10l_guard side = c10l_stream_begin(c10l_stream_from_pool(c10l_device_parse("sim:0"), 0));
    if (!side)
        return NULL;
    c10l_tensor *y = moved_to(x, "sim:0");
    y = moved_to(c10l_defer(c10l_mul(y, y)), "sim:1");
    CHECK_OK(c10l_guard_end(side));
    return c10l_backward(c10l_defer(c10l_neg(y))) == C10L_OK ? c10l_grad(x) : NULL;
}

TEST(a_module_that_fails_to_load_is_loaded_again) {
    CHECK_FIRST_USE_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, differentiate_on_sim,
                             number(-6));
}

TEST(backward_does_without_the_thread_of_a_device) {
    CHECK_FIRST_USE_SURVIVES(FAULT_THREAD, C10L_OK, differentiate_on_sim, number(-6));
}

/* The calls of a loaded module are not wrapped, so this program has a copy of sim linked in. */
static c10l_tensor *differentiate_on_linked_sim(void *unused) {
    static bool is_registered;
    is_registered = is_registered || c10l_library_init() == C10L_OK;
    return is_registered ? differentiate_on_sim(unused) : NULL;
}

TEST(the_back_end_itself_may_get_no_memory_or_thread) {
    CHECK_FIRST_USE_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY,
                             differentiate_on_linked_sim, number(-6));
    CHECK_FIRST_USE_SURVIVES(FAULT_THREAD, C10L_ERROR_RUNTIME, differentiate_on_linked_sim,
                             number(-6));
}
