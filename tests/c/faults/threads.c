/* Launches, pools and new threads, while memory or the creation of threads fails. */
#include "support/faults.h"

#include <pthread.h>

static c10l_status negate(void *tensor, void **result) {
    *result = c10l_neg(tensor);
    return *result ? C10L_OK : c10l_last_error();
}

static c10l_status add_to_result(void *tensor, c10l_future *done, void **result) {
    c10l_tensor *earlier = c10l_future_result(done);
    *result = c10l_add(earlier, tensor);
    c10l_release(earlier);
    return *result ? C10L_OK : c10l_last_error();
}

/* Takes over the future. */
static c10l_tensor *result_of(c10l_future *future) {
    c10l_tensor *result = c10l_future_result(future);
    c10l_release(future);
    return result;
}

static c10l_status launch_another(void *tensor, void **result) {
    *result = result_of(c10l_launch_without_state(negate, c10l_retain(tensor), c10l_release));
    return *result ? C10L_OK : c10l_last_error();
}

static c10l_tensor *launch_a_chain(void *tensor) {
    c10l_future *first = c10l_launch(launch_another, c10l_retain(tensor), c10l_release);
    c10l_future *second = c10l_future_then(first, add_to_result, c10l_retain(tensor), c10l_release);
    if (!second)
        c10l_future_wait(first); /* so that it does not run on into the next attempt */
    c10l_release(first);
    return result_of(second);
}

TEST(launches_nest_and_chain) {
    allow_lasting_allocations(); /* the worker's state */
    const int32_t usual_count = c10l_get_num_interop_threads();
    CHECK_OK(c10l_set_num_interop_threads(1));
    CHECK_SURVIVES_ALLOCATION_FAILURES(launch_a_chain, counting(C10L_FLOAT32, INTS(3)));
    CHECK_OK(c10l_set_num_interop_threads(usual_count));
}

static c10l_status switch_grad_off(void *context, int32_t worker) {
    (void)context, (void)worker;
    return c10l_no_grad_begin() ? C10L_OK : c10l_last_error();
}

static c10l_tensor *run_in_a_new_pool(void *tensor) {
    c10l_pool *pool = c10l_pool_new(&(c10l_pool_options){.struct_size = sizeof(c10l_pool_options),
                                                         .size = 3,
                                                         .init = switch_grad_off,
                                                         .init_context = c10l_retain(tensor),
                                                         .init_deleter = c10l_release});
    c10l_tensor *result = result_of(c10l_pool_run(pool, negate, c10l_retain(tensor), c10l_release));
    c10l_pool_destroy(pool, false);
    return result;
}

TEST(a_pool_starts_runs_and_ends) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_in_a_new_pool, x);
    CHECK_SURVIVES(FAULT_THREAD, C10L_ERROR_RUNTIME, run_in_a_new_pool, x);
    CHECK_EQ(c10l_use_count(x), 1);
}

typedef struct errand {
    c10l_tensor *tensor;
    c10l_status status;
} errand;

/* Like a thread of Python's, it has no scope of its own. */
static void *multiply_with_no_scope(void *context) {
    errand *job = context;
    job->tensor = c10l_matmul(job->tensor, job->tensor);
    job->status = c10l_last_error();
    return NULL;
}

static c10l_tensor *multiply_on_a_new_thread(void *tensor) {
    errand job = {tensor};
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, multiply_with_no_scope, &job), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    if (!job.tensor)
        c10l_set_error(job.status, "from the thread");
    return job.tensor;
}

TEST(a_thread_may_have_no_memory_for_its_first_scope) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(multiply_on_a_new_thread, counting(C10L_FLOAT32, INTS(3)));
}

/* On the threads of the intra-op pool, with results that are mapped, one of them in huge pages. */
static c10l_tensor *sum_of_large_tensors(void *tensor) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *product = c10l_defer(c10l_matmul(tensor, c10l_defer(c10l_t(tensor))));
    return c10l_sum(c10l_defer(c10l_softmax(product, 1)));
}

TEST(parallel_kernels_may_get_no_mapping) {
    CHECK_SURVIVES(FAULT_MAPPING, C10L_ERROR_OUT_OF_MEMORY, sum_of_large_tensors,
                   random_tensor(C10L_FLOAT32, INTS(730, 30)));
}
