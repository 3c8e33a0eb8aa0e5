/* Explores schedules of the intra-op pool: explore [EXPECTED_FAULT]
 *
 * POOL_SOURCE is the pool's own source, or a copy with one step removed. It is compiled here with a
 * chance to switch threads before each atomic operation, which covers claiming, sleeping and
 * waking. */
#include "scheduler.h"

#include <stdio.h>

/* The file's public names would clash with the library's copy. */
#define c10l_parallel_for explored_parallel_for
#define c10l_in_parallel_region explored_in_parallel_region
#define c10l_get_thread_num explored_get_thread_num
#define c10l_get_num_threads explored_get_num_threads
#define c10l_set_num_threads explored_set_num_threads
#define c10i_intra_op_pool_reset explored_reset

#include "base/os_thread.h"

#define c10i_thread_start schedule_thread_start
#define c10i_futex_wait schedule_futex_wait
#define c10i_futex_wake schedule_futex_wake
#define c10i_now_ns schedule_now_ns

/* One thread runs at a time, so plain accesses do what these would. */
#undef atomic_load
#undef atomic_load_explicit
#undef atomic_store
#undef atomic_store_explicit
#undef atomic_fetch_add
#undef atomic_fetch_sub
#undef atomic_exchange_explicit
#undef atomic_compare_exchange_weak_explicit
#define atomic_load(object) (schedule_yield(), *(object))
#define atomic_load_explicit(object, order) atomic_load(object)
#define atomic_store(object, value) (schedule_yield(), (void)(*(object) = (value)))
#define atomic_store_explicit(object, value, order) atomic_store(object, value)
#define atomic_fetch_add(object, value) (schedule_yield(), (void)(*(object) += (value)))
#define atomic_fetch_sub(object, value) (schedule_yield(), (void)(*(object) -= (value)))
#define atomic_exchange_explicit(object, value, order) exchange(object, value)
#define atomic_compare_exchange_weak_explicit(object, seen, value, ...)                            \
    compare_exchange(object, seen, value)

static bool exchange(_Atomic bool *object, bool value) {
    const bool old = atomic_load(object);
    *object = value;
    return old;
}

__attribute__((unused)) static bool compare_exchange(_Atomic uint64_t *object, uint64_t *seen,
                                                     uint64_t value) {
    const uint64_t old = atomic_load(object);
    const bool matches = old == *seen;
    *seen = old;
    if (matches)
        *object = value;
    return matches;
}

#include POOL_SOURCE /* NOLINT(bugprone-suspicious-include) */

enum { SEEDS = 3000, MOST_THREADS = 4, LONGEST = 24, LOOPS_PER_SEED = 3 };

typedef struct visits {
    int counts[LONGEST];
    int in_body[C10L_MAX_THREADS];
    _Atomic uint32_t arrived;
    uint32_t must_meet; /* if not 0, no body returns until this many have started */
    bool has_returned;
} visits;

static c10l_status visit(void *context, int64_t begin, int64_t end) {
    visits *seen = context;
    if (seen->in_body[c10l_get_thread_num()]++ > 0)
        schedule_fault("two threads with one number");
    for (int64_t i = begin; i < end; i++) {
        if (seen->counts[i]++ > 0)
            schedule_fault("chunk run twice");
    }
    seen->arrived++;
    schedule_futex_wake(&seen->arrived, INT32_MAX);
    for (uint32_t arrived; (arrived = seen->arrived) < seen->must_meet;)
        schedule_futex_wait(&seen->arrived, arrived, C10I_FOREVER);

    /* A slow chunk outlasts the caller's spin. */
    for (uint64_t steps = schedule_random(4) == 0 ? 200 : 0; steps > 0; steps--)
        schedule_yield();
    if (seen->has_returned)
        schedule_fault("loop returned early");
    seen->in_body[c10l_get_thread_num()]--;
    return C10L_OK;
}

static void run_one_loop(visits *seen, int64_t length, uint32_t must_meet) {
    *seen = (visits){.must_meet = must_meet};
    if (c10l_parallel_for(0, length, 1, visit, seen) != C10L_OK)
        schedule_fault("loop failed");
    seen->has_returned = true;
    for (int64_t i = 0; i < length; i++) {
        if (seen->counts[i] != 1)
            schedule_fault("chunk not run");
    }
}

static void set_random_thread_count(void) {
    c10l_set_num_threads(2 + (int32_t)schedule_random(MOST_THREADS - 1));
}

/* Is odd while the second caller has a turn at resizing the pool and running a loop. */
static _Atomic uint32_t rival_turn;

static void *run_rival(void *unused) {
    static visits seen;
    for (uint32_t turn = 1;; turn += 2) {
        while (rival_turn != turn)
            schedule_futex_wait(&rival_turn, turn - 1, C10I_FOREVER);
        set_random_thread_count();
        run_one_loop(&seen, LONGEST, 0);
        rival_turn++;
        schedule_futex_wake(&rival_turn, INT32_MAX);
    }
    return unused;
}

static void race_the_rival(visits *seen) {
    const uint32_t turn = ++rival_turn;
    schedule_futex_wake(&rival_turn, INT32_MAX);
    run_one_loop(seen, 2 + (int64_t)schedule_random(LONGEST - 1), 0);
    while (rival_turn == turn)
        schedule_futex_wait(&rival_turn, turn, C10I_FOREVER);
}

int main(int argc, char **argv) {
    static visits seen;
    schedule_start(argc > 1 ? argv[1] : NULL);
    schedule_thread_start(run_rival, NULL);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        schedule_reseed(seed);
        set_random_thread_count();
        for (int loop_number = 0; loop_number < LOOPS_PER_SEED; loop_number++) {
            /* The workers are anywhere between spinning and sleeping when the loop comes. */
            for (uint64_t steps = schedule_random(300); steps > 0; steps--)
                schedule_yield();
            const int32_t meeting =
                2 + (int32_t)schedule_random((uint64_t)c10l_get_num_threads() - 1);
            if (schedule_random(3) == 0)
                race_the_rival(&seen);
            else
                run_one_loop(&seen, meeting, (uint32_t)meeting);
        }
    }
    printf("no fault in %d seeds\n", SEEDS);
    return argc > 1;
}
