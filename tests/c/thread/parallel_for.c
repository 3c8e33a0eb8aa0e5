#include "support/test.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SLOTS = 1000 };

/* Plain increments, so that the sanitizer sees two threads given one index. */
static c10l_status count_visits(void *visits, int64_t begin, int64_t end) {
    CHECK(begin < end);
    for (int64_t i = begin; i < end; i++)
        ((int *)visits)[i]++;
    return C10L_OK;
}

static void check_each_index_runs_once(int64_t begin, int64_t end, int64_t grain) {
    int visits[SLOTS] = {0};
    CHECK_OK(c10l_parallel_for(begin, end, grain, count_visits, visits));
    for (int64_t i = 0; i < SLOTS; i++)
        CHECK_EQ(visits[i], i >= begin && i < end);
}

TEST(each_index_runs_exactly_once) {
    for (int round = 0; round < 2000; round++) {
        if (round % 100 == 0)
            CHECK_OK(c10l_set_num_threads(1 + (int32_t)random_below(6)));
        const int64_t begin = (int64_t)random_below(SLOTS / 2);
        const int64_t end = (int64_t)random_below(SLOTS);
        check_each_index_runs_once(begin, end, (int64_t)random_below(50));
    }
}

/* No body returns until `count` of them have started, so each is on a thread of its own. */
typedef struct meeting {
    int count;
    atomic_int arrived;
    atomic_int thread_nums; /* a bit each */
    c10l_status (*then)(int64_t index);
} meeting;

static c10l_status meet(void *context, int64_t begin, int64_t end) {
    meeting *shared = context;
    CHECK(end == begin + 1 && c10l_in_parallel_region());
    atomic_fetch_or(&shared->thread_nums, 1 << c10l_get_thread_num());
    atomic_fetch_add(&shared->arrived, 1);
    while (atomic_load(&shared->arrived) < shared->count)
        sched_yield();
    return shared->then ? shared->then(begin) : C10L_OK;
}

static c10l_status on_each_thread(c10l_status (*then)(int64_t index)) {
    meeting shared = {.count = c10l_get_num_threads(), .then = then};
    const c10l_status status = c10l_parallel_for(0, shared.count, 1, meet, &shared);
    CHECK_EQ(shared.thread_nums, (1 << shared.count) - 1);
    CHECK(!c10l_in_parallel_region());
    return status;
}

TEST(sleeping_and_parked_workers_wake_up) {
    const int32_t counts[] = {4, 2, 2, 5, 3, 5};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        CHECK_OK(c10l_set_num_threads(counts[i]));
        CHECK_OK(on_each_thread(NULL));
        usleep(5000);
    }
}

static bool rounds_upward(void) {
    const volatile float tiny = 1e-20F;
    return 1 + tiny > 1;
}

static c10l_status expect_callers_state(int64_t index) {
    (void)index;
    CHECK(c10l_is_inference_mode_enabled() && rounds_upward());
    c10l_tensor *made = c10l_ones(INTS(100000));
    CHECK(c10l_is_inference(made));
    c10l_release(made);
    return C10L_OK;
}

static c10l_status expect_default_state(int64_t index) {
    (void)index;
    CHECK(!c10l_is_inference_mode_enabled() && !rounds_upward());
    return C10L_OK;
}

TEST(bodies_run_under_the_callers_state) {
    const c10l_guard mode = c10l_inference_mode_begin(true);
    fesetround(FE_UPWARD);
    CHECK_OK(on_each_thread(expect_callers_state));
    fesetround(FE_TONEAREST);
    CHECK_OK(c10l_guard_end(mode));
    CHECK_OK(on_each_thread(expect_default_state));
    allow_lasting_allocations(); /* the workers' own state */
}

static c10l_status expect_whole_range(void *calls, int64_t begin, int64_t end) {
    CHECK(begin == 0 && end == 100);
    ++*(int *)calls;
    return C10L_OK;
}

static c10l_status nest(int64_t index) {
    (void)index;
    int calls = 0;
    CHECK_OK(c10l_parallel_for(0, 100, 1, expect_whole_range, &calls));
    CHECK_EQ(calls, 1);
    return C10L_OK;
}

TEST(small_and_nested_loops_run_inline) {
    int calls = 0;
    CHECK_OK(c10l_parallel_for(0, 100, 100, expect_whole_range, &calls));
    CHECK_OK(c10l_parallel_for(5, 5, 1, expect_whole_range, &calls));
    CHECK_EQ(calls, 1);
    CHECK_OK(on_each_thread(nest));
}

static c10l_status fail_on_a_worker(int64_t index) {
    return index == 2 ? c10l_fail(C10L_ERROR_INDEX, "from chunk %d", (int)index) : C10L_OK;
}

static c10l_status fail_silently(int64_t index) {
    return index == 1 ? C10L_ERROR_VALUE : C10L_OK;
}

TEST(a_workers_error_reaches_the_caller) {
    CHECK_ERROR(on_each_thread(fail_on_a_worker), C10L_ERROR_INDEX, "from chunk 2");
    CHECK_ERROR(on_each_thread(fail_silently), C10L_ERROR_VALUE, "set no message");
    CHECK_OK(on_each_thread(NULL));
}

TEST(bad_arguments_are_refused) {
    CHECK_ERROR(c10l_parallel_for(0, 1, -1, count_visits, NULL), C10L_ERROR_VALUE, "grain of -1");
    CHECK_ERROR(c10l_parallel_for(INT64_MIN, 1, 1, count_visits, NULL), C10L_ERROR_VALUE,
                "cannot split");
    CHECK_ERROR(c10l_parallel_for(0, 1, 1, NULL, NULL), C10L_ERROR_VALUE, "'fn' is NULL");
    CHECK_ERROR(c10l_set_num_threads(0), C10L_ERROR_RUNTIME, "got 0");
    CHECK_EQ(c10l_get_num_threads(), 3);
}

static void *call_until_stopped(void *stop) {
    for (int round = 0; round < 200 || !atomic_load((atomic_bool *)stop); round++) {
        check_each_index_runs_once(0, SLOTS, 10);
        c10l_release(c10l_empty(INTS(100000)));
    }
    return NULL;
}

static void under_load(int callers, void (*action)(void)) {
    atomic_bool stop = false;
    pthread_t threads[8];
    for (int i = 0; i < callers; i++)
        CHECK(pthread_create(&threads[i], NULL, call_until_stopped, &stop) == 0);
    action();
    atomic_store(&stop, true);
    for (int i = 0; i < callers; i++)
        pthread_join(threads[i], NULL);
}

static void resize_often(void) {
    for (int round = 0; round < 300; round++) {
        CHECK_OK(c10l_set_num_threads(1 + (int32_t)random_below(6)));
        check_each_index_runs_once(0, SLOTS, 10);
    }
}

TEST(many_callers_share_the_pool_while_it_is_resized) {
    under_load(8, resize_often);
}

TEST(work_goes_on_when_no_thread_can_be_created) {
    CHECK_OK(c10l_set_num_threads(64));
    fail_thread_creation(true);
    check_each_index_runs_once(0, SLOTS, 1);
    fail_thread_creation(false);
}
