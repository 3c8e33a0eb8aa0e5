/* Finds the default thread count from the environment, or else from the usable cores. */
#include "thread/thread_count.h"

#include "base/cpu_count.h"
#include "base/error.h"

#include <c10lite/parallel.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The variable's value, or 0 if it is unset or bad. */
static int32_t count_from_variable(const char *name, bool warn) {
    const char *text = getenv(name);
    if (!text || !*text)
        return 0;
    char *end;
    const long count = strtol(text, &end, 10);
    end += strspn(end, " \t\r\n");
    /* OpenMP takes a count per level of nesting, as in "4,2". */
    const bool whole = *end == '\0' || (*end == ',' && strcmp(name, "OMP_NUM_THREADS") == 0);
    if (whole && count >= 1 && count <= C10L_MAX_THREADS)
        return (int32_t)count;
    if (warn)
        c10i_warn("%s=%s is not a number from 1 to %d and is ignored", name, text,
                  C10L_MAX_THREADS);
    return 0;
}

static int32_t find_default(bool warn) {
    const char *const names[] = {"C10LITE_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"};
    for (int i = 0; i < C10I_COUNT_OF(names); i++) {
        const int32_t count = count_from_variable(names[i], warn);
        if (count > 0)
            return count;
    }
    const int64_t usable = c10i_min(c10i_physical_cores(""), c10i_cgroup_cpu_limit(""));
    return (int32_t)c10i_min(usable, C10L_MAX_THREADS);
}

int32_t c10i_default_thread_count(void) {
    /* No lock, since a warning runs the caller's handler: racing threads find the same number. */
    static _Atomic int32_t known;
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (atomic_load(&known) == 0)
        atomic_store(&known, find_default(!atomic_flag_test_and_set(&warned)));
    return atomic_load(&known);
}
