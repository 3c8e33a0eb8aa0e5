#include "support/test.h"

#include <pthread.h>
#include <stdatomic.h>

static void count_call(void *counter) {
    atomic_fetch_add((atomic_int *)counter, 1);
}

TEST(resources_go_with_the_last_strong_reference) {
    atomic_int deleted = 0;
    c10l_capsule *object = c10l_capsule_new(&deleted, count_call);
    CHECK(c10l_capsule_pointer(object) == &deleted);
    CHECK(c10l_retain(object) == object);
    c10l_weak *weak = c10l_weak_new(object);
    CHECK_EQ(c10l_use_count(object), 2);

    c10l_release(object);
    CHECK(c10l_weak_lock(weak) == object);
    CHECK_EQ(c10l_weak_use_count(weak), 2);
    c10l_release(object);
    CHECK_EQ(deleted, 0);
    c10l_release(object);
    CHECK_EQ(deleted, 1);
    CHECK_EQ(c10l_weak_use_count(weak), 0);
    CHECK(!c10l_weak_lock(weak));
    c10l_weak_release(weak);
}

TEST(the_wrapped_mark_does_not_disturb_the_counts) {
    atomic_int deleted = 0;
    c10l_capsule *object = c10l_capsule_new(&deleted, count_call);
    CHECK(!c10l_is_wrapped(object));
    c10l_mark_wrapped(object);
    CHECK(c10l_is_wrapped(object));
    CHECK_EQ(c10l_use_count(object), 1);
    c10l_weak_release(c10l_weak_new(object));
    c10l_release(object);
    CHECK_EQ(deleted, 1);
}

TEST(null_and_none_are_no_objects) {
    CHECK(!c10l_retain(NULL));
    CHECK(c10l_retain(c10l_none()) == C10L_NONE);
    CHECK(c10l_defer(C10L_NONE) == C10L_NONE);
    c10l_release(NULL);
    c10l_release(C10L_NONE);
    CHECK_ERROR(!c10l_weak_new(NULL), C10L_ERROR_VALUE, "'object' is NULL");
}

static void fail_in_deleter(void *counter) {
    count_call(counter);
    c10l_set_error(C10L_ERROR_IO, "from a deleter");
}

TEST(a_deleter_runs_when_its_capsule_cannot_be_made_and_cannot_change_the_error) {
    atomic_int deleted = 0;
    fail_allocation_after(0);
    CHECK_ERROR(!c10l_capsule_new(&deleted, fail_in_deleter), C10L_ERROR_OUT_OF_MEMORY,
                "out of memory");
    CHECK_EQ(deleted, 1);
}

static void *build_and_free_chain(void *deleted) {
    c10l_capsule *head = c10l_capsule_new(deleted, count_call);
    for (int i = 0; i < 200000; i++)
        head = c10l_capsule_new(head, c10l_release);
    c10l_release(head);
    return NULL;
}

TEST(a_long_chain_frees_on_a_small_stack) {
    atomic_int deleted = 0;
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    CHECK(pthread_attr_setstacksize(&small_stack, 1 << 20) == 0);
    pthread_t thread;
    CHECK(pthread_create(&thread, &small_stack, build_and_free_chain, &deleted) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small_stack);
    CHECK_EQ(deleted, 1);
}

enum { RACES = 20000 };

typedef struct race {
    c10l_weak *weak[RACES];
    int alive[RACES]; /* plain, so that the sanitizer checks the ordering */
    atomic_int started;
} race;

static void mark_dead(void *alive) {
    *(int *)alive = 0;
}

static void *lock_each(void *argument) {
    race *shared = argument;
    for (int i = 0; i < RACES; i++) {
        atomic_store_explicit(&shared->started, i + 1, memory_order_relaxed);
        for (int attempt = 0; attempt < 8; attempt++) {
            void *object = c10l_weak_lock(shared->weak[i]);
            CHECK(!object || shared->alive[i] == 1);
            c10l_release(object);
        }
        c10l_weak_release(shared->weak[i]);
    }
    return NULL;
}

TEST(a_weak_lock_races_the_last_release) {
    static race shared;
    static c10l_capsule *strong[RACES];
    for (int i = 0; i < RACES; i++) {
        shared.alive[i] = 1;
        strong[i] = c10l_capsule_new(&shared.alive[i], mark_dead);
        shared.weak[i] = c10l_weak_new(strong[i]);
    }
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, lock_each, &shared) == 0);
    for (int i = 0; i < RACES; i++) {
        while (atomic_load_explicit(&shared.started, memory_order_relaxed) <= i) {
        }
        c10l_release(strong[i]);
    }
    pthread_join(thread, NULL);
    for (int i = 0; i < RACES; i++)
        CHECK_EQ(shared.alive[i], 0);
}
