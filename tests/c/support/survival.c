/* Trying a computation under each fault in turn, and checking what comes of it. */
#include "support/faults.h"
#include "thread/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAK_WAIT_MS = 10000, WATCHED_DESCRIPTORS = 32, EXIT_NOT_REACHED = 3 };

typedef struct trial {
    const char *file;
    int line;
    c10l_status status;
    test_computation compute;
    void *context;
    c10l_tensor *expected;
    fault planned;
} trial;

typedef struct holdings {
    int64_t blocks;
    int64_t mapped_bytes;
    int descriptors;
} holdings;

static _Noreturn void fail_trial(const trial *tried, const char *what) {
    test_fail(tried->file, tried->line, "failing call %" PRId64 "%s %s", tried->planned.after,
              tried->planned.lasts ? " and all after it" : "", what);
}

static holdings held_now(void) {
    c10l_cpu_empty_cache();
    holdings held = {live_allocations(), live_mapped_bytes(), 0};
    for (int descriptor = 0; descriptor < WATCHED_DESCRIPTORS; descriptor++)
        held.descriptors += fcntl(descriptor, F_GETFD) >= 0;
    return held;
}

/* NULL if nothing has. */
static const char *what_leaked(holdings before) {
    const holdings now = held_now();
    return now.blocks > before.blocks               ? "leaked memory"
           : now.mapped_bytes > before.mapped_bytes ? "leaked a mapping"
           : now.descriptors > before.descriptors   ? "leaked a descriptor"
                                                    : NULL;
}

/* Another thread may still be freeing what it had. */
static void check_nothing_leaked(const trial *tried, holdings before) {
    for (int ms = 0; what_leaked(before); ms++) {
        if (ms == LEAK_WAIT_MS)
            fail_trial(tried, what_leaked(before));
        usleep(1000);
    }
}

/* Returns whether the computation came as far as the fault. */
static bool try_with_fault(const trial *tried) {
    C10L_SCOPED(c10l_scope_begin());
    const size_t guards = c10i_state()->entry_count;
    fault_begin(tried->planned);
    c10l_tensor *result = tried->compute(tried->context);
    const bool was_reached = fault_end();
    if (!result && (!was_reached || c10l_last_error() != tried->status))
        fail_trial(tried, "gave the wrong error");
    if (result && !same_bits(result, tried->expected))
        fail_trial(tried, "gave a wrong result and no error");
    if (c10i_state()->entry_count != guards)
        fail_trial(tried, "left a guard open");
    if (!was_reached && tried->planned.after == 0)
        fail_trial(tried, "tested nothing, since there was no such call");
    c10l_clear_error();
    c10l_release(result);
    return was_reached;
}

static bool try_in_this_process(const trial *tried) {
    const holdings before = held_now();
    const bool was_reached = try_with_fault(tried);
    check_nothing_leaked(tried, before);
    return was_reached;
}

static bool try_in_a_child(const trial *tried) {
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        const bool was_reached = try_with_fault(tried);
        if (!same_bits(tried->compute(tried->context), tried->expected))
            fail_trial(tried, "broke the next attempt");
        _exit(was_reached ? 0 : EXIT_NOT_REACHED);
    }
    int outcome;
    CHECK_EQ(waitpid(child, &outcome, 0), child);
    if (outcome != 0 && !(WIFEXITED(outcome) && WEXITSTATUS(outcome) == EXIT_NOT_REACHED))
        fail_trial(tried, "ended the process");
    return outcome == 0;
}

static void try_each_fault(trial tried, bool (*attempt)(const trial *)) {
    for (int lasts = 0; lasts <= 1; lasts++) {
        tried.planned = (fault){tried.planned.kind, 0, lasts};
        while (attempt(&tried))
            tried.planned.after++;
    }
}

void test_check_survival(const char *file, int line, fault_kind kind, c10l_status status,
                         test_computation compute, void *context) {
    /* The first run also makes whatever lasts, such as the pool's threads. */
    c10l_tensor *expected = test_made(file, line, "the computation", compute(context));
    try_each_fault((trial){file, line, status, compute, context, expected, {kind}},
                   try_in_this_process);
}

void test_check_allocation_failures(const char *file, int line, test_computation compute,
                                    void *context) {
    test_check_survival(file, line, FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, compute, context);
}

void test_check_first_use(const char *file, int line, fault_kind kind, c10l_status status,
                          test_computation compute, c10l_tensor *expected) {
    try_each_fault((trial){file, line, status, compute, NULL, expected, {kind}}, try_in_a_child);
}
