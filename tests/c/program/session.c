/* Sessions: their state, their own weights, threads and devices. */
#include "device/suite/fixture.h"
#include "program/files.h"

#include <pthread.h>

static c10l_tensor *pair(double first, double second) {
    return vector_of(C10L_FLOAT32, REALS(first, second));
}

TEST(a_session_keeps_its_state_until_a_reset) {
    c10l_program *program = load_copy(accumulator_file, false);
    c10l_session *first = MADE(c10l_session_new(program)),
                 *second = MADE(c10l_session_new(program));
    c10l_release(program);
    MADE(run_on(first, pair(1, 2)));
    CHECK_VALUES(MADE(run_on(first, pair(1, 2))), 12, 24);
    CHECK_VALUES(MADE(run_on(second, pair(1, 2))), 11, 22);

    c10l_tensor *earlier = MADE(c10l_session_weight(first, "inner.total"));
    CHECK_OK(c10l_session_reset(first));
    CHECK_VALUES(MADE(run_on(first, pair(0, 0))), 10, 20);
    CHECK_VALUES(earlier, 12, 24);
}

TEST(a_refused_run_changes_nothing) {
    c10l_session *session = MADE(c10l_session_new(MADE(load_copy(accumulator_file, false))));
    CHECK_ERROR(!c10l_session_run(session, NULL, 0), C10L_ERROR_TYPE, "1 input");
    CHECK_ERROR(!c10l_session_run(session, TENSORS(pair(1, 2), pair(1, 2))), C10L_ERROR_TYPE,
                "not 2");
    CHECK_ERROR(!run_on(session, counting(C10L_FLOAT32, INTS(1))), C10L_ERROR_RUNTIME,
                "dimension 0");
    CHECK_ERROR(!run_on(session, counting(C10L_INT64, INTS(2))), C10L_ERROR_TYPE, "int64");
    CHECK_ERROR(!run_on(session, C10L_NONE), C10L_ERROR_VALUE, "");
    CHECK_VALUES(MADE(c10l_session_weight(session, "inner.total")), 10, 20);
}

TEST(one_session_may_use_another_weight) {
    c10l_program *program = MADE(load_copy(linear_file, false));
    c10l_session *changed = MADE(c10l_session_new(program)),
                 *plain = MADE(c10l_session_new(program));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(1, 2)), *bias = pair(0, 0);
    CHECK_OK(c10l_session_set_weight(changed, "fc.bias", bias));
    CHECK_ERROR(c10l_session_set_weight(changed, "fc.bias", x), C10L_ERROR_RUNTIME, "fc.bias");
    CHECK_ERROR(c10l_session_set_weight(changed, "absent", x), C10L_ERROR_VALUE, "absent");
    CHECK(MADE(c10l_session_weight(changed, "fc.bias")) == bias);
    CHECK_VALUES(MADE(run_on(changed, x)), 2, 4);
    CHECK_VALUES(MADE(run_on(plain, x)), 12, 24);
    CHECK_OK(c10l_session_reset(changed));
    CHECK_VALUES(MADE(run_on(changed, x)), 12, 24);
}

enum { THREADS = 4, RUNS = 100 };

typedef struct shared_models {
    c10l_program *with_state;
    c10l_session *with_none;
} shared_models;

static void *run_many(void *context) {
    const shared_models *shared = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_session *own = MADE(c10l_session_new(shared->with_state));
    c10l_tensor *x = MADE(c10l_ones(INTS(2, 2)));
    for (int run = 1; run <= RUNS; run++) {
        CHECK_VALUES(MADE(run_on(own, x)), 6.5 + run, 7 + run, 6.5 + run, 7 + run);
        CHECK_VALUES(MADE(run_on(shared->with_none, x)), 13, 27, 13, 27);
    }
    return NULL;
}

TEST(threads_share_a_program_or_a_session_that_has_no_state) {
    shared_models shared = {MADE(load_copy(medley_file, false)),
                            MADE(c10l_session_new(MADE(load_copy(linear_file, false))))};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, run_many, &shared), 0);
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_join(threads[i], NULL), 0);
}

DEVICE_TEST(a_program_moves_to_a_device_and_leaves_the_original) {
    const c10l_device device = device_at(other_index());
    c10l_program *program = MADE(load_copy(medley_file, false));
    c10l_program *moved = MADE(c10l_program_to(program, device));
    c10l_tensor *weight = MADE(c10l_program_weight(moved, "first.weight"));
    CHECK_EQ(c10l_tensor_device(weight), device);
    CHECK(weight == MADE(c10l_program_weight(moved, "second.weight")));

    c10l_session *session = MADE(c10l_session_new(moved));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3, 2));
    CHECK_ERROR(!run_on(session, x), C10L_ERROR_RUNTIME, "is on cpu");
    c10l_tensor *y = MADE(run_on(session, moved_to(x, device)));
    CHECK_EQ(c10l_tensor_device(y), device);
    CHECK(same_bits(on_host(y), MADE(run_on(MADE(c10l_session_new(program)), x))));
}
