#pragma once

#include <time.h>

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The time of one call, in the best of some batches. */
static inline double best_seconds(void (*work)(void *), void *context, int calls, int batches) {
    double best = 1e30;
    for (int batch = 0; batch < batches; batch++) {
        const double start = seconds_now();
        for (int i = 0; i < calls; i++)
            work(context);
        const double seconds = (seconds_now() - start) / calls;
        best = seconds < best ? seconds : best;
    }
    return best;
}
