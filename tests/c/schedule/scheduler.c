#include "scheduler.h"

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 16 };

typedef struct thread {
    sem_t turn;
    const void *sleeps_on; /* NULL if it can run */
    void *(*run)(void *);
    void *argument;
} thread;

/* Only the thread whose turn it is touches any of this. */
static thread threads[MAX_THREADS];
static int thread_count;
static thread *current;
static const char *expected;
static uint64_t run_seed;
static uint64_t random_state;
static uint64_t switch_odds;
static int64_t now_ns;

void schedule_start(const char *expected_fault) {
    expected = expected_fault;
    current = &threads[thread_count++];
    sem_init(&current->turn, 0, 0);
}

uint64_t schedule_random(uint64_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 33) % limit;
}

void schedule_reseed(uint64_t seed) {
    run_seed = random_state = seed;
    switch_odds = (uint64_t)2 << schedule_random(6);
}

void schedule_fault(const char *fault) {
    printf("seed %" PRIu64 ": %s\n", run_seed, fault);
    fflush(stdout);
    _exit(!expected || strcmp(fault, expected) != 0);
}

/* A random one of those that sleep on `word`, or with NULL of those that can run. */
static thread *choose(const void *word) {
    thread *chosen = NULL;
    uint64_t candidates = 0;
    for (int i = 0; i < thread_count; i++) {
        if (threads[i].sleeps_on == word && schedule_random(++candidates) == 0)
            chosen = &threads[i];
    }
    return chosen;
}

static void wait_for_turn(thread *self) {
    while (sem_wait(&self->turn) != 0) {
    }
}

static void switch_threads(void) {
    thread *self = current;
    thread *next = choose(NULL);
    if (!next)
        schedule_fault("lost wake-up");
    if (next == self)
        return;
    current = next;
    sem_post(&next->turn);
    wait_for_turn(self);
}

void schedule_yield(void) {
    if (schedule_random(switch_odds) == 0)
        switch_threads();
}

static void *run_in_turn(void *argument) {
    thread *self = argument;
    wait_for_turn(self);
    self->run(self->argument);
    schedule_fault("a thread ended");
}

bool schedule_thread_start(void *(*run)(void *), void *argument) {
    if (thread_count == MAX_THREADS)
        schedule_fault("too many threads");
    thread *added = &threads[thread_count++];
    *added = (thread){.run = run, .argument = argument};
    sem_init(&added->turn, 0, 0);
    pthread_t handle;
    if (pthread_create(&handle, NULL, run_in_turn, added) != 0)
        schedule_fault("cannot start a thread");
    return true;
}

void schedule_futex_wait(_Atomic uint32_t *word, uint32_t expected_value, int64_t timeout_ns) {
    (void)timeout_ns;
    schedule_yield();
    /* A real futex may return early too. */
    if (atomic_load(word) != expected_value || schedule_random(64) == 0)
        return;
    current->sleeps_on = word;
    switch_threads();
}

void schedule_futex_wake(_Atomic uint32_t *word, int32_t count) {
    schedule_yield();
    for (thread *sleeper = choose(word); sleeper && count > 0; sleeper = choose(word), count--)
        sleeper->sleeps_on = NULL;
}

int64_t schedule_now_ns(void) {
    now_ns += 1000000;
    return now_ns;
}
