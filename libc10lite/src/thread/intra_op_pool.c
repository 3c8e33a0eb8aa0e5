/* The intra-op pool runs one loop at a time. Its caller publishes the loop as a range of chunks,
 * then claims them from the front while workers claim them from the back. So the caller waits only
 * for chunks that are already running, and tends to touch the same memory from one op to the next.
 */
#include "thread/intra_op_pool.h"

#include "base/cpu_features.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/os_affinity.h"
#include "thread/guard.h"
#include "thread/snapshot.h"
#include "thread/thread_count.h"

#include <c10lite/future.h>
#include <c10lite/parallel.h>
#include <inttypes.h>
#include <stdalign.h>
#include <stdio.h>

enum {
    /* More chunks even out a slow or late thread, and each costs one contended exchange. */
    CHUNKS_PER_THREAD = 4,
    /* Spinning spans the gap between ops that follow each other, and spares the next one a futex
     * wake-up. The price is this much processor time after each loop. */
    SPIN_NS = 50000,
    /* Reading the clock costs more than a look for work. */
    SPINS_PER_CLOCK_READ = 32,
    /* At the process's limit of threads, not every loop should pay for a failing attempt. */
    SPAWN_RETRY_NS = 1000000000,
};

_Static_assert(C10L_MAX_THREADS *CHUNKS_PER_THREAD <= UINT16_MAX, "a chunk_range holds any loop");

/* The chunks from `front` up to `back` are unclaimed, and open to threads below `thread_count`. */
typedef union chunk_range {
    struct {
        uint16_t front;
        uint16_t back;
        uint32_t thread_count;
    };
    uint64_t bits;
} chunk_range;

typedef struct loop {
    c10l_range_fn fn;
    void *context;
    int64_t begin;
    int64_t length;
    uint32_t chunk_count;
    bool in_launch;
    uint64_t float_control;
    const c10l_snapshot *with_modes; /* the whole state again, only if it has dispatch modes */
} loop;

/* Only the thread that set `busy` writes `loop`, `finished_before`, `workers` and `next_spawn_ns`.
 * A worker reads `loop` only between claiming a chunk and counting it in `finished`; the loop
 * cannot end in that time, so it does not matter which loop a worker saw before its claim. */
static struct {
    alignas(C10I_CACHE_LINE) _Atomic uint64_t unclaimed; /* a chunk_range */
    loop loop;

    /* What seldom changes has lines of its own, which then stay in every thread's cache. */
    alignas(C10I_CACHE_LINE) _Atomic bool caller_sleeps;
    _Atomic bool failed;    /* the thread that sets it writes `error` */
    c10i_settings settings; /* part of the loop */

    /* Counts all the chunks that workers have ever completed. */
    alignas(C10I_CACHE_LINE) _Atomic uint32_t finished;

    alignas(C10I_CACHE_LINE) _Atomic bool busy;
    uint32_t finished_before; /* what `finished` was when this loop began */
    int32_t workers;
    int64_t next_spawn_ns;

    alignas(C10I_CACHE_LINE) _Atomic uint32_t thread_count; /* 0 until first asked for or set */
    _Atomic uint32_t sleepers;
    _Atomic uint32_t wake_signal;

    c10i_error_record error;
} pool;

typedef struct spinner {
    uint32_t spins;
    int64_t deadline_ns;
} spinner;

/* One step of a spin loop. Returns false once it is time to sleep. */
static bool keep_spinning(spinner *spin) {
    c10i_cpu_relax();
    if (++spin->spins % SPINS_PER_CLOCK_READ != 0)
        return true;
    const int64_t now = c10i_now_ns();
    if (spin->deadline_ns == 0)
        spin->deadline_ns = now + SPIN_NS;
    return now < spin->deadline_ns;
}

static bool is_open_to(chunk_range range, uint32_t thread_num) {
    return range.front < range.back && thread_num < range.thread_count;
}

/* The index of a chunk that is now this thread's to run, or -1. */
static int32_t claim_chunk(uint32_t thread_num) {
    /* Relaxed: only a guess for the exchange. */
    chunk_range seen = {.bits = atomic_load_explicit(&pool.unclaimed, memory_order_relaxed)};
    while (is_open_to(seen, thread_num)) {
        chunk_range rest = seen;
        const int32_t chunk = thread_num == 0 ? rest.front++ : --rest.back;
        /* Acquire: pairs with the store that published the loop. */
        if (atomic_compare_exchange_weak_explicit(&pool.unclaimed, &seen.bits, rest.bits,
                                                  memory_order_acquire, memory_order_relaxed))
            return chunk;
    }
    return -1;
}

static int64_t chunk_start(const loop *current, int64_t chunk) {
    const int64_t share = current->length / current->chunk_count;
    return current->begin + chunk * share + c10i_min(chunk, current->length % current->chunk_count);
}

static void run_chunk(const loop *current, int32_t chunk, const c10l_snapshot *state_to_apply) {
    /* Relaxed, here and below: `finished` carries the error to the caller. */
    if (atomic_load_explicit(&pool.failed, memory_order_relaxed))
        return;
    const c10l_status status = state_to_apply && !c10l_snapshot_begin(state_to_apply)
                                   ? c10i_pending_failure()
                                   : current->fn(current->context, chunk_start(current, chunk),
                                                 chunk_start(current, chunk + 1));
    if (status != C10L_OK && !atomic_exchange_explicit(&pool.failed, true, memory_order_relaxed)) {
        c10i_callback_failed(status, "the body of parallel_for");
        c10i_error_move_out(&pool.error);
    }
}

/* Sleeping and waking are sequentially consistent on both sides: either the sleeper's last look
 * sees the work, or the waker sees the sleeper. The same holds for the caller and `finished`. */
static void sleep_until_work(uint32_t thread_num, uint32_t signal) {
    atomic_fetch_add(&pool.sleepers, 1);
    if (!is_open_to((chunk_range){.bits = atomic_load(&pool.unclaimed)}, thread_num))
        c10i_futex_wait(&pool.wake_signal, signal, C10I_FOREVER);
    atomic_fetch_sub(&pool.sleepers, 1);
}

static void wake_workers(int32_t count) {
    atomic_fetch_add(&pool.wake_signal, 1);
    c10i_futex_wake(&pool.wake_signal, count);
}

static void report_finished(void) {
    atomic_fetch_add(&pool.finished, 1);
    if (atomic_load(&pool.caller_sleeps))
        c10i_futex_wake(&pool.finished, 1);
}

static void wait_for_workers(uint32_t chunks) {
    spinner spin = {0};
    /* Acquire: the caller sees what the workers wrote. */
    while (atomic_load_explicit(&pool.finished, memory_order_acquire) != chunks) {
        if (keep_spinning(&spin))
            continue;
        atomic_store(&pool.caller_sleeps, true);
        for (uint32_t seen; (seen = atomic_load(&pool.finished)) != chunks;)
            c10i_futex_wait(&pool.finished, seen, C10I_FOREVER);
        atomic_store(&pool.caller_sleeps, false);
    }
}

/* A worker past the thread count waits apart from the others, so that no wake-up is spent on it. */
static int32_t wait_for_chunk(uint32_t thread_num) {
    for (spinner spin = {0};;) {
        const int32_t chunk = claim_chunk(thread_num);
        if (chunk >= 0)
            return chunk;
        if (keep_spinning(&spin))
            continue;
        /* The signal first: if the count then turns out to be stale, the sleep ends at once. */
        const uint32_t signal = atomic_load(&pool.wake_signal);
        const uint32_t thread_count = atomic_load(&pool.thread_count);
        if (thread_num < thread_count)
            sleep_until_work(thread_num, signal);
        else
            c10i_futex_wait(&pool.thread_count, thread_count, C10I_FOREVER);
        spin = (spinner){0};
    }
}

static void *run_worker(void *number) {
    const uint32_t thread_num = (uint32_t)(uintptr_t)number;
    const uint32_t forks = c10i_fork_count();
    char name[24];
    snprintf(name, sizeof name, "c10l-op-%" PRIu32, thread_num);
    c10i_thread_set_name(name);
    c10i_thread_unbind();

    c10i_thread_state *state = c10i_state();
    state->in_parallel_region = true;
    state->thread_num = (int32_t)thread_num;
    for (;;) {
        const int32_t chunk = wait_for_chunk(thread_num);
        c10i_settings_copy(&state->settings, &pool.settings);
        state->serves_launch = pool.loop.in_launch;
        c10i_set_float_control(pool.loop.float_control);
        run_chunk(&pool.loop, chunk, pool.loop.with_modes);
        c10i_guards_unwind(state, 0);
        c10l_clear_error();
        /* If the body forked, this is the child, where nobody waits for the chunk. */
        if (c10i_fork_count() != forks)
            return NULL;
        report_finished();
    }
}

/* Returns how many threads can work, which is fewer than wanted if one cannot be created. */
static int32_t start_workers(int32_t thread_count) {
    while (pool.workers < thread_count - 1 && c10i_now_ns() >= pool.next_spawn_ns) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the argument is a number */
        if (c10i_thread_start(run_worker, (void *)(uintptr_t)(pool.workers + 1)))
            pool.workers++;
        else
            pool.next_spawn_ns = c10i_now_ns() + SPAWN_RETRY_NS;
    }
    return (int32_t)c10i_min(thread_count, pool.workers + 1);
}

/* Runs a loop and then clears `busy`. The caller works from its own copy of the loop, since the
 * workers' claims take the cache line of `pool.loop` from it. */
static c10l_status run_loop(const loop *current, c10i_thread_state *state, int32_t thread_count) {
    const uint32_t forks = c10i_fork_count();
    C10I_ASSERT(!state->in_parallel_region && thread_count <= pool.workers + 1);
    C10I_ASSERT(current->chunk_count >= 2 && current->chunk_count <= current->length);
    uint32_t left_to_workers = current->chunk_count;
    /* The first chunk is the caller's from the start. */
    const chunk_range rest = {
        .front = 1, .back = (uint16_t)left_to_workers, .thread_count = (uint32_t)thread_count};
    pool.loop = *current;
    atomic_store(&pool.unclaimed, rest.bits);
    if (atomic_load(&pool.sleepers) > 0)
        wake_workers((int32_t)c10i_min(thread_count, left_to_workers) - 1);

    state->in_parallel_region = true;
    for (int32_t chunk = 0; chunk >= 0; chunk = c10i_fork_count() == forks ? claim_chunk(0) : -1) {
        run_chunk(current, chunk, NULL);
        left_to_workers--;
    }
    state->in_parallel_region = false;
    if (c10i_fork_count() != forks)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "parallel_for: the body forked, and the child cannot finish the loop");

    pool.finished_before += left_to_workers;
    wait_for_workers(pool.finished_before);
    c10l_status status = C10L_OK;
    /* Relaxed: no worker is in the loop any more. */
    if (atomic_load_explicit(&pool.failed, memory_order_relaxed)) {
        status = c10i_error_move_in(&pool.error);
        atomic_store_explicit(&pool.failed, false, memory_order_relaxed);
    }
    /* Release: pairs with the next caller's exchange. */
    atomic_store_explicit(&pool.busy, false, memory_order_release);
    return status;
}

c10l_status c10l_parallel_for(int64_t begin, int64_t end, int64_t grain, c10l_range_fn fn,
                              void *context) {
    if (!fn)
        return c10i_null_argument("parallel_for", "fn");
    int64_t length = 0;
    C10I_TRY(c10i_range_length("parallel_for", begin, end, grain, &length));
    if (length <= 0)
        return C10L_OK;

    grain = c10i_max(grain, 1);
    c10i_thread_state *state = length > grain ? c10i_state() : NULL;
    int32_t thread_count = state && !state->in_parallel_region ? c10l_get_num_threads() : 1;
    /* Acquire: pairs with the last caller's release. */
    if (thread_count == 1 || atomic_exchange_explicit(&pool.busy, true, memory_order_acquire)) {
        const c10l_status status = fn(context, begin, end);
        return status == C10L_OK ? status
                                 : c10i_callback_failed(status, "the body of parallel_for");
    }

    thread_count = start_workers(thread_count);
    const int64_t chunks =
        c10i_min(c10i_ceil_div(length, grain), (int64_t)thread_count * CHUNKS_PER_THREAD);
    if (!c10i_settings_equal(&pool.settings, c10i_settings_of(state)))
        c10i_settings_copy(&pool.settings, &state->settings);

    const bool has_modes = c10l_is_key_included(C10L_KEY_MODE) && c10i_visible_modes(NULL, 0) > 0;
    c10l_snapshot *with_modes = has_modes ? c10l_snapshot_take() : NULL;
    if (has_modes && !with_modes) {
        atomic_store(&pool.busy, false);
        return c10i_pending_failure();
    }
    const loop next = {
        .fn = fn,
        .context = context,
        .begin = begin,
        .length = length,
        .chunk_count = (uint32_t)chunks,
        .in_launch = c10l_in_launch(),
        .float_control = c10i_float_control(),
        .with_modes = with_modes,
    };
    const c10l_status status = run_loop(&next, state, thread_count);
    c10l_release(with_modes);
    return status;
}

bool c10l_in_parallel_region(void) {
    return c10i_state()->in_parallel_region;
}

int32_t c10l_get_thread_num(void) {
    return c10i_state()->thread_num;
}

int32_t c10l_get_num_threads(void) {
    uint32_t count = atomic_load(&pool.thread_count);
    if (count == 0) {
        const uint32_t default_count = (uint32_t)c10i_default_thread_count();
        if (atomic_compare_exchange_strong(&pool.thread_count, &count, default_count))
            count = default_count;
    }
    return (int32_t)count;
}

c10l_status c10l_set_num_threads(int32_t count) {
    if (count < 1 || count > C10L_MAX_THREADS)
        return c10l_fail(C10L_ERROR_RUNTIME, "set_num_threads: expected 1 to %d threads, got %d",
                         C10L_MAX_THREADS, count);
    atomic_store(&pool.thread_count, (uint32_t)count);
    /* Every sleeper looks again at where it should wait. */
    c10i_futex_wake(&pool.thread_count, INT32_MAX);
    wake_workers(INT32_MAX);
    return C10L_OK;
}

void c10i_intra_op_pool_reset(void) {
    atomic_store(&pool.unclaimed, 0);
    atomic_store(&pool.finished, 0);
    pool.finished_before = 0;
    atomic_store(&pool.caller_sleeps, false);
    atomic_store(&pool.failed, false);
    atomic_store(&pool.busy, false);
    atomic_store(&pool.sleepers, 0);
    pool.workers = 0;
}
