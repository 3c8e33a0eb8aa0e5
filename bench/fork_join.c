/* A fork and a join of two chunks that wait for each other, so that both threads take part. */
#include "timing.h"

#include <c10lite/c10lite.h>
#include <pthreadpool.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static struct {
    alignas(128) _Atomic uint64_t count;
} arrivals[2];

static void meet(size_t chunk) {
    const uint64_t own = atomic_load_explicit(&arrivals[chunk].count, memory_order_relaxed) + 1;
    atomic_store_explicit(&arrivals[chunk].count, own, memory_order_release);
    while (atomic_load_explicit(&arrivals[1 - chunk].count, memory_order_acquire) < own)
        ;
}

static c10l_status meet_in_range(void *context, int64_t begin, int64_t end) {
    (void)context, (void)end;
    meet((size_t)begin);
    return C10L_OK;
}

static void on_c10lite(void *unused) {
    c10l_parallel_for(0, 2, 1, meet_in_range, unused);
}

static void on_libgomp(void *unused) {
    (void)unused;
#pragma omp parallel for num_threads(2) schedule(static)
    for (size_t chunk = 0; chunk < 2; chunk++)
        meet(chunk);
}

static void meet_as_task(void *context, size_t chunk) {
    (void)context;
    meet(chunk);
}

static void on_pthreadpool(void *pool) {
    pthreadpool_parallelize_1d(pool, meet_as_task, NULL, 2, 0);
}

int main(int argc, char **argv) {
    const char *library = argc > 1 ? argv[1] : "c10lite";
    void *pool = strcmp(library, "pthreadpool") == 0 ? pthreadpool_create(2) : NULL;
    void (*work)(void *) = strcmp(library, "libgomp") == 0 ? on_libgomp : on_c10lite;
    if (c10l_set_num_threads(2) != C10L_OK)
        return 1;
    printf("%g\n", best_seconds(pool ? on_pthreadpool : work, pool, 2000, 50));
}
