/* Holds tasks at a known point, for tests that need a pool to be busy. */
#pragma once

#include <c10lite/c10lite.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct gate {
    atomic_int arrived;
    atomic_bool open;
} gate;

static inline c10l_status wait_at_gate(void *context, void **result) {
    (void)result;
    gate *shared = context;
    atomic_fetch_add(&shared->arrived, 1);
    while (!atomic_load(&shared->open))
        usleep(100);
    return C10L_OK;
}

static inline void await_arrivals(gate *shared, int count) {
    while (atomic_load(&shared->arrived) < count)
        usleep(100);
}

static inline void count_up(void *counter) {
    atomic_fetch_add((atomic_int *)counter, 1);
}

static inline c10l_status count_up_task(void *counter, void **result) {
    (void)result;
    count_up(counter);
    return C10L_OK;
}
