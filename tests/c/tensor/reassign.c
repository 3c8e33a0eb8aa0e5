/* Giving a tensor another layout while other threads use it. */
#include "tensor/reassign.h"
#include "support/faults.h"
#include "support/gate.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>

static const char in_use[] = "while another thread is using it";

typedef void (*step)(c10l_tensor *shared, int round);

enum { CHANGES = 300, READERS = 2 };

typedef struct race {
    c10l_tensor *shared;
    step read;
    atomic_int rounds;
    atomic_bool is_over;
} race;

static void *keep_reading(void *context) {
    race *state = context;
    while (!state->is_over) {
        const c10l_guard scope = c10l_scope_begin();
        state->read(state->shared, state->rounds++);
        CHECK_OK(c10l_guard_end(scope));
        c10l_clear_error(); /* shapes may have stopped fitting between two calls */
        sched_yield();      /* which gives the writer its chance, even on one core */
    }
    return NULL;
}

/* Goes on until enough changes have been let through, each after a further round of reading. */
static void run_race(c10l_tensor *shared, c10l_status (*change)(c10l_tensor *, int), step read) {
    race state = {shared, read};
    pthread_t readers[READERS];
    for (int i = 0; i < READERS; i++)
        CHECK(pthread_create(&readers[i], NULL, keep_reading, &state) == 0);
    for (int changes = 0; changes < CHANGES;) {
        while (state.rounds <= changes)
            usleep(10);
        C10L_SCOPED(c10l_scope_begin());
        if (change(shared, changes) == C10L_OK)
            changes++;
        else if (strstr(c10l_last_error_message(), "its memory is shared"))
            c10l_clear_error(); /* `out` cannot grow while a reader has an alias of it */
        else
            CHECK_ERROR(true, C10L_ERROR_RUNTIME, in_use);
    }
    state.is_over = true;
    for (int i = 0; i < READERS; i++)
        CHECK(pthread_join(readers[i], NULL) == 0);
}

/* Ones, of 1 to 4 dimensions that each have that number plus 1 as their size. So a reader can tell
 * a whole layout from a mixture of two. */
static c10l_tensor *cube(int round) {
    const int64_t ndim = 1 + round % 4, size = ndim + 1;
    return MADE(c10l_ones((int64_t[]){size, size, size, size}, ndim));
}

static void check_is_cube(const c10l_tensor *tensor) {
    int64_t sizes[C10L_MAX_DIMS], strides[C10L_MAX_DIMS];
    const int64_t ndim = c10l_copy_layout(tensor, sizes, strides);
    CHECK(ndim >= 1 && ndim <= 4);
    for (int64_t d = ndim - 1, stride = 1; d >= 0; stride *= sizes[d--]) {
        CHECK_EQ(sizes[d], ndim + 1);
        CHECK_EQ(strides[d], stride);
    }
}

static c10l_status replace(c10l_tensor *shared, int round) {
    return c10l_replace_data(shared, cube(round));
}

static void ignore_warning(const char *message) {
    (void)message;
}

static c10l_status resize(c10l_tensor *shared, int round) {
    return c10l_abs_out(shared, cube(round));
}

static void call_getters(c10l_tensor *shared, int round) {
    (void)round;
    check_is_cube(shared);
    CHECK(c10l_dim(shared) >= 1 && c10l_numel(shared) >= 2 && c10l_size(shared, -1) >= 2);
    CHECK(c10l_stride(shared, -1) == 1 && c10l_storage_offset(shared) == 0);
    CHECK(c10l_tensor_dtype(shared) == C10L_FLOAT32 && c10l_tensor_device(shared) == C10L_CPU);
    CHECK(c10l_result_type(&shared, 1) == C10L_FLOAT32 && c10l_tensor_keys(shared) != 0);
    CHECK(c10l_is_contiguous(shared) && c10l_data(shared) && c10l_sizes(shared));
    CHECK(!c10l_is_read_only(shared) && !c10l_is_pinned(shared) && !c10l_is_inference(shared));
    CHECK(c10l_shares_storage(shared, shared) && c10l_tensor_version(shared) >= 0);
    CHECK(c10l_storage_id(shared) && c10l_storage_bytes(shared) >= 8);
    CHECK(!c10l_requires_grad(shared) && c10l_is_leaf(shared) && !c10l_has_tangent(shared));
    CHECK_ERROR(c10l_item_double(shared, &(double){0}), C10L_ERROR_RUNTIME, "elements");
    check_is_cube(MADE(c10l_untracked(shared)));
    check_is_cube(MADE(c10l_subscript(shared, NULL, 0)));
}

static void read_elements(c10l_tensor *shared, int round) {
    call_getters(shared, round);
    c10l_tensor *sum = MADE(c10l_add(shared, shared));
    check_is_cube(sum);
    CHECK_VALUES(MADE(c10l_mean(sum)), 2);
    check_is_cube(MADE(c10l_deep_copy(shared, C10L_NONE)));
    MADE(c10l_tensor_to_string(shared));
    c10l_dl_managed *exported = c10l_to_dlpack(shared, round % 2);
    CHECK(exported);
    CHECK_VALUES(MADE(c10l_mean(MADE(c10l_from_dlpack(exported, C10L_DL_COPY_NEVER)))), 1);
}

TEST(replacing_data_races_ops_and_getters) {
    run_race(cube(0), replace, read_elements);
}

/* Elements are not ordered against other threads, and `out` writes them where it has room. */
TEST(resizing_an_out_races_getters) {
    c10l_set_warning_handler(ignore_warning);
    run_race(cube(0), resize, call_getters);
    c10l_set_warning_handler(NULL);
}

static void go_backward(c10l_tensor *shared, int round) {
    c10l_tensor *part = round % 2 ? shared : c10l_defer(c10l_select(shared, 0, 1));
    c10l_backward(c10l_defer(c10l_sum(c10l_defer(c10l_mul(part, part)))));
    CHECK_OK(c10l_set_grad(shared, C10L_NONE));
}

TEST(replacing_the_data_of_a_leaf_races_backward) {
    c10l_tensor *leaf = cube(0);
    CHECK_OK(c10l_set_requires_grad(leaf, true));
    run_race(leaf, replace, go_backward);
}

static void read_a_view(c10l_tensor *shared, int round) {
    (void)round;
    c10l_tensor *view = MADE(c10l_select(shared, 0, 1));
    CHECK(!c10l_requires_grad(view));
    CHECK_VALUES(MADE(c10l_mean(MADE(c10l_unsqueeze(view, 0)))), 1);
}

TEST(replacing_the_data_of_a_base_races_its_views) {
    run_race(cube(0), replace, read_a_view);
}

/* A thread that has noted a tensor as in use, after some others, and waits. */
typedef struct user {
    c10l_tensor *tensor;
    int others_first;
    bool has_no_memory;
    bool exits_in_scope;
    gate held;
    pthread_t thread;
} user;

static void *use_and_wait(void *context) {
    user *self = context;
    C10L_SCOPED(c10l_scope_begin());
    const c10l_tensor *other = cube(0);
    C10I_USE_SCOPE(uses, c10i_state());
    if (self->has_no_memory)
        fault_begin((fault){FAULT_ALLOCATION, 0, true});
    for (int i = 0; i < self->others_first; i++)
        c10i_note_use(&uses, other);
    c10i_note_use(&uses, self->tensor);
    CHECK(!self->has_no_memory || fault_end());
    wait_at_gate(&self->held, NULL);
    if (self->exits_in_scope) {
        c10i_hazards_prolong(uses.hazards, uses.mark);
        c10i_hazards_open(uses.hazards); /* as for a thread that is ended inside a callback */
    }
    return NULL;
}

static void start(user *self) {
    CHECK(pthread_create(&self->thread, NULL, use_and_wait, self) == 0);
    await_arrivals(&self->held, 1);
}

static void finish(user *self) {
    self->held.open = true;
    CHECK(pthread_join(self->thread, NULL) == 0);
}

TEST(a_tensor_keeps_its_layout_only_while_it_is_in_use) {
    for (int others = 0; others <= 200; others += 100) {
        user other_thread = {cube(0), others};
        start(&other_thread);
        CHECK_ERROR(replace(other_thread.tensor, 1), C10L_ERROR_RUNTIME, in_use);
        CHECK_SHAPE(other_thread.tensor, 2);
        CHECK_OK(replace(cube(0), 1));
        finish(&other_thread);
        CHECK_OK(replace(other_thread.tensor, 1));
        CHECK_SHAPE(other_thread.tensor, 3, 3);
    }
}

TEST(a_use_that_there_is_no_memory_to_note_still_counts) {
    user other_thread = {cube(0), C10I_INLINE_HAZARDS, .has_no_memory = true};
    start(&other_thread);
    CHECK_ERROR(replace(other_thread.tensor, 1), C10L_ERROR_RUNTIME, in_use);
    finish(&other_thread);
    CHECK_OK(replace(other_thread.tensor, 1));
}

TEST(a_thread_that_exits_inside_a_call_uses_nothing) {
    user other_thread = {c10l_defer(c10l_retain(cube(0))), 100, .exits_in_scope = true};
    start(&other_thread);
    finish(&other_thread);
    CHECK_OK(replace(other_thread.tensor, 1));
}

TEST(the_child_of_a_fork_forgets_what_other_threads_were_using) {
    user other_thread = {cube(0)};
    start(&other_thread);
    const pid_t child = fork();
    if (child == 0)
        _exit(replace(other_thread.tensor, 1) != C10L_OK);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK_ERROR(replace(other_thread.tensor, 1), C10L_ERROR_RUNTIME, in_use);
    finish(&other_thread);
}

static void *try_to_replace(void *tensor) {
    C10L_SCOPED(c10l_scope_begin());
    const bool is_refused = replace(tensor, 0) != C10L_OK;
    c10l_clear_error();
    return is_refused ? NULL : tensor;
}

static bool another_thread_can_replace(c10l_tensor *tensor) {
    pthread_t thread;
    void *replaced;
    CHECK(pthread_create(&thread, NULL, try_to_replace, tensor) == 0);
    CHECK(pthread_join(thread, &replaced) == 0);
    return replaced != NULL;
}

TEST(a_prolonged_use_lasts_to_the_outermost_scope_and_no_other_does) {
    c10l_tensor *brief = cube(0), *lasting = c10l_defer(c10l_retain(cube(0)));
    {
        C10I_USE_SCOPE(outermost, c10i_state());
        {
            C10I_USE(brief);
            C10I_USE_SCOPE(inner, c10i_state());
            c10i_note_use(&inner, lasting);
            c10i_hazards_prolong(inner.hazards, inner.mark);
        }
        CHECK(another_thread_can_replace(brief));
        CHECK(!another_thread_can_replace(lasting));
    }
    CHECK(another_thread_can_replace(lasting));
}

TEST(copy_layout_takes_either_array_alone) {
    int64_t values[C10L_MAX_DIMS];
    const c10l_tensor *tensor = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK(c10l_copy_layout(tensor, values, NULL) == 2 && values[0] == 2 && values[1] == 3);
    CHECK(c10l_copy_layout(tensor, NULL, values) == 2 && values[0] == 3 && values[1] == 1);
    CHECK_ERROR(c10l_copy_layout(C10L_NONE, values, NULL) < 0, C10L_ERROR_TYPE, "copy_layout");
}
