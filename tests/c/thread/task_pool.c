#include "support/gate.h"
#include "support/test.h"

#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>

static c10l_pool *pool_of(int32_t size) {
    c10l_pool *pool =
        c10l_pool_new(&(c10l_pool_options){.struct_size = sizeof(c10l_pool_options), .size = size});
    CHECK(pool);
    return pool;
}

static c10l_status make_ones(void *size, void **result) {
    *result = c10l_ones(size, 1);
    return *result ? C10L_OK : c10l_last_error();
}

TEST(a_task_gives_a_result_or_an_error_and_its_worker_lives_on) {
    c10l_pool *pool = pool_of(1);
    c10l_future *failed = MADE(c10l_pool_run(pool, make_ones, (int64_t[]){-1}, NULL));
    c10l_future *made = MADE(c10l_pool_run(pool, make_ones, (int64_t[]){2}, NULL));
    CHECK_VALUES(MADE(c10l_future_result(made)), 1, 1);
    for (int again = 0; again < 2; again++)
        CHECK_ERROR(!c10l_future_result(failed), C10L_ERROR_RUNTIME, "ones: negative size -1");
    c10l_pool_destroy(pool, false);
}

TEST(a_pool_knows_when_it_is_idle) {
    c10l_pool *pool = pool_of(3);
    CHECK_EQ(c10l_pool_idle_count(pool), 3);
    gate shared = {0};
    c10l_future *held = MADE(c10l_pool_run(pool, wait_at_gate, &shared, NULL));
    await_arrivals(&shared, 1);
    CHECK_EQ(c10l_pool_idle_count(pool), 2);
    CHECK_ERROR(c10l_pool_wait(pool, 1000000), C10L_ERROR_TIMEOUT, "not idle in time");
    CHECK_ERROR(c10l_future_wait_for(held, 0), C10L_ERROR_TIMEOUT, "not done in time");
    CHECK(!c10l_future_is_done(held) && !c10l_future_cancel(held));
    atomic_store(&shared.open, true);
    CHECK_OK(c10l_pool_wait(pool, INT64_MAX));
    CHECK(c10l_future_is_done(held) && c10l_future_result(held) == C10L_NONE);
    CHECK_EQ(c10l_pool_idle_count(pool), 3);
    c10l_pool_destroy(pool, false);
}

typedef struct workers {
    c10l_pool *pool;
    gate all_here;
    int initialized[3];
    int tasks[3];
    atomic_int deleted;
} workers;

static c10l_status init_worker(void *context, int32_t worker) {
    ((workers *)context)->initialized[worker]++;
    c10l_set_forward_grad_enabled(false);
    return C10L_OK;
}

static void note_deleted(void *context) {
    count_up(&((workers *)context)->deleted);
}

static c10l_status inspect_worker(void *context, int32_t worker, void **result) {
    workers *shared = context;
    char name[16];
    char expected[] = "a-long-\xC3\xA9\xC3\xA9\xC3\xA9-?";
    expected[sizeof expected - 2] = (char)('0' + worker);
    prctl(PR_GET_NAME, name);
    CHECK(strcmp(name, expected) == 0);
    CHECK(shared->initialized[worker] == 1 && c10l_pool_has_this_thread(shared->pool));
    CHECK_ERROR(c10l_pool_wait(shared->pool, 0), C10L_ERROR_RUNTIME, "own task");

    /* What init set holds, and nothing that an earlier task or the caller set does. */
    CHECK(!c10l_is_forward_grad_enabled() && c10l_is_grad_enabled() &&
          !c10l_is_flush_denormal_enabled());
    c10l_set_grad_enabled(false);
    c10l_set_flush_denormal(true);
    CHECK(c10l_inference_mode_begin(true));
    shared->tasks[worker]++;
    return wait_at_gate(&shared->all_here, result);
}

TEST(workers_have_names_indices_and_the_state_that_init_left) {
    workers shared = {0};
    C10L_SCOPED(c10l_no_grad_begin());
    shared.pool = c10l_pool_new(&(c10l_pool_options){
        .struct_size = sizeof(c10l_pool_options),
        .size = 3,
        .name = "a-long-\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9",
        .init = init_worker,
        .init_context = &shared,
        .init_deleter = note_deleted,
    });
    for (int i = 0; i < 30; i++)
        c10l_release(c10l_pool_run_indexed(shared.pool, inspect_worker, &shared, note_deleted));
    await_arrivals(&shared.all_here, 3);
    CHECK(shared.tasks[0] == 1 && shared.tasks[1] == 1 && shared.tasks[2] == 1);
    CHECK(!c10l_pool_has_this_thread(shared.pool));
    atomic_store(&shared.all_here.open, true);
    c10l_pool_destroy(shared.pool, false);
    CHECK_EQ(shared.tasks[0] + shared.tasks[1] + shared.tasks[2], 30);
    CHECK_EQ(shared.deleted, 31);
}

static c10l_status refuse_to_start(void *context, int32_t worker) {
    (void)context;
    return c10l_fail(C10L_ERROR_IO, "worker %d has no scratch file", worker);
}

TEST(a_failed_init_fails_the_tasks) {
    c10l_pool *pool = c10l_pool_new(&(c10l_pool_options){
        .struct_size = sizeof(c10l_pool_options), .size = 1, .init = refuse_to_start});
    atomic_int ran = 0;
    CHECK_ERROR(c10l_future_wait(MADE(c10l_pool_run(pool, count_up_task, &ran, NULL))),
                C10L_ERROR_IO, "worker 0 has no scratch file");
    CHECK_EQ(ran, 0);
    c10l_pool_destroy(pool, false);
}

TEST(shutting_down_finishes_or_cancels_the_queue) {
    for (int cancel = 0; cancel < 2; cancel++) {
        c10l_pool *pool = pool_of(1);
        gate shared = {0};
        atomic_int runs_and_deletes = 0;
        c10l_future *running = MADE(c10l_pool_run(pool, wait_at_gate, &shared, NULL));
        c10l_future *queued[5];
        for (int i = 0; i < 5; i++)
            queued[i] = MADE(c10l_pool_run(pool, count_up_task, &runs_and_deletes, count_up));
        await_arrivals(&shared, 1);
        CHECK(c10l_future_cancel(queued[2]) && !c10l_future_cancel(queued[2]));

        CHECK_OK(c10l_pool_shutdown(pool, cancel));
        CHECK_ERROR(!c10l_pool_run(pool, count_up_task, &runs_and_deletes, count_up),
                    C10L_ERROR_RUNTIME, "shut down");
        atomic_store(&shared.open, true);
        c10l_pool_destroy(pool, cancel);
        CHECK_OK(c10l_future_wait_for(running, 0));
        CHECK_EQ(runs_and_deletes, cancel ? 6 : 10);
        CHECK_ERROR(c10l_future_wait_for(queued[cancel ? 4 : 2], 0), C10L_ERROR_CANCELLED,
                    "cancelled");
    }
}

static c10l_status destroy_own_pool(void *pool, void **result) {
    (void)result;
    c10l_pool_destroy(pool, false);
    return C10L_OK;
}

TEST(a_pool_can_be_dropped_with_work_left_or_by_its_own_task) {
    atomic_int ran = 0;
    c10l_pool *pool = pool_of(2);
    for (int i = 0; i < 100; i++)
        c10l_release(c10l_pool_run(pool, count_up_task, &ran, NULL));
    c10l_future *last = MADE(c10l_pool_run(pool, destroy_own_pool, c10l_retain(pool), NULL));
    c10l_release(pool);
    CHECK_OK(c10l_future_wait(last));
    while (atomic_load(&ran) < 100)
        usleep(100);
}

TEST(bad_options_and_missing_threads_are_errors) {
    atomic_int deleted = 0;
    c10l_pool_options options = {
        .struct_size = sizeof options, .init_context = &deleted, .init_deleter = count_up};
    CHECK_ERROR(!c10l_pool_new(&options), C10L_ERROR_VALUE, "got 0");
    options.size = -1;
    options.has_numa_node = true;
    options.numa_node = 999;
    CHECK_ERROR(!c10l_pool_new(&options), C10L_ERROR_VALUE, "no NUMA node 999");
    options.has_numa_node = false;
    fail_thread_creation(true);
    CHECK_ERROR(!c10l_pool_new(&options), C10L_ERROR_RUNTIME, "cannot start a thread");
    fail_thread_creation(false);
    CHECK_EQ(deleted, 3);

    c10l_pool *pool = c10l_pool_new(&options);
    CHECK(c10l_pool_size(pool) >= 1);
    CHECK_ERROR(!c10l_pool_run(pool, NULL, &deleted, count_up), C10L_ERROR_VALUE, "'task' is NULL");
    c10l_pool_destroy(pool, true);
    CHECK_EQ(deleted, 5);
}

static void *submit_and_cancel(void *pool) {
    for (int i = 0; i < 1000; i++) {
        atomic_int steps = 0;
        c10l_future *future = c10l_pool_run(pool, count_up_task, &steps, count_up);
        const bool cancelled = i % 3 == 0 && c10l_future_cancel(future);
        CHECK_EQ(c10l_future_wait(future), cancelled ? C10L_ERROR_CANCELLED : C10L_OK);
        CHECK_EQ(steps, cancelled ? 1 : 2);
        c10l_release(future);
    }
    return NULL;
}

TEST(many_threads_submit_and_cancel) {
    c10l_pool *pool = pool_of(3);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, submit_and_cancel, pool) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    c10l_pool_destroy(pool, false);
}
