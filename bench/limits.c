/* What the machine can do: the seconds for one floating-point operation ("fma"), for one byte read
 * from memory by OMP_NUM_THREADS threads ("read"), or for a spin hand-off and back ("hand-off"). */
#include "timing.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, CHAINS = 16 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32, CHAINS = 12 };
#else
enum { VECTOR_BYTES = 16, CHAINS = 16 };
#endif
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));

enum { STEPS = 1 << 20, READ_BYTES = 512 << 20, LINE = 64 };

static volatile float float_sink;
static volatile uint64_t word_sink;

static void multiply_and_add(void *unused) {
    (void)unused;
    const floats factor = (floats){0} + float_sink;
    floats chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = factor + (float)i;
    for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 16
        for (int i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * factor + factor;
    }
    for (int i = 1; i < CHAINS; i++)
        chains[0] += chains[i];
    for (size_t lane = 0; lane < sizeof(floats) / sizeof(float); lane++)
        float_sink += chains[0][lane];
}

typedef struct reading {
    const char *data;
    size_t bytes;
    size_t streams;
    size_t prefetch;
    int threads;
} reading;

static void *read_share(void *argument) {
    const reading *share = argument;
    const size_t length = share->bytes / share->streams / LINE * LINE;
    words sum = {0};
    for (size_t at = 0; at < length; at += LINE) {
        for (size_t stream = 0; stream < share->streams; stream++) {
            const char *line = share->data + stream * length + at;
            if (share->prefetch)
                __builtin_prefetch(line + share->prefetch);
            for (size_t part = 0; part < LINE / sizeof(words); part++)
                sum += ((const words *)line)[part];
        }
    }
    word_sink = sum[0] + sum[1];
    return NULL;
}

static void read_all(void *argument) {
    reading first = *(reading *)argument;
    first.bytes /= (size_t)first.threads;
    reading second = first;
    second.data += first.bytes;
    pthread_t thread;
    const bool is_shared = first.threads > 1;
    if (is_shared && pthread_create(&thread, NULL, read_share, &second) != 0)
        exit(1);
    read_share(&first);
    if (is_shared)
        pthread_join(thread, NULL);
}

/* The best over several numbers of streams, with and without prefetching. */
static double seconds_per_byte(int threads) {
    char *data = mmap(NULL, READ_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        exit(1);
    madvise(data, READ_BYTES, MADV_HUGEPAGE);
    memset(data, 1, READ_BYTES);
    double best = 1e30;
    for (size_t streams = 1; streams < 8; streams += 2) {
        for (size_t prefetch = 0; prefetch <= 1024; prefetch += 1024) {
            reading plan = {data, READ_BYTES, streams, prefetch, threads};
            const double seconds = best_seconds(read_all, &plan, 1, 1);
            best = seconds < best ? seconds : best;
        }
    }
    return best / READ_BYTES;
}

static struct {
    alignas(128) _Atomic uint64_t asked;
    alignas(128) _Atomic uint64_t answered;
} flags;

static void *answer(void *unused) {
    for (uint64_t turn = 1; turn > 0; turn++) {
        while (atomic_load_explicit(&flags.asked, memory_order_acquire) < turn)
            ;
        atomic_store_explicit(&flags.answered, turn, memory_order_release);
    }
    return unused;
}

static void hand_off(void *last_turn) {
    const uint64_t turn = ++*(uint64_t *)last_turn;
    atomic_store_explicit(&flags.asked, turn, memory_order_release);
    while (atomic_load_explicit(&flags.answered, memory_order_acquire) < turn)
        ;
}

int main(int argc, char **argv) {
    const char *kind = argc > 1 ? argv[1] : "";
    const char *threads = getenv("OMP_NUM_THREADS");
    pthread_t thread;
    if (strcmp(kind, "fma") == 0)
        printf("%g\n", best_seconds(multiply_and_add, NULL, 4, 3) /
                           (2.0 * STEPS * CHAINS * VECTOR_BYTES / sizeof(float)));
    else if (strcmp(kind, "read") == 0)
        printf("%g\n", seconds_per_byte(threads && strcmp(threads, "1") != 0 ? 2 : 1));
    else if (strcmp(kind, "hand-off") == 0 && pthread_create(&thread, NULL, answer, NULL) == 0)
        printf("%g\n", best_seconds(hand_off, &(uint64_t){0}, 2000, 50));
    else
        return 1;
}
