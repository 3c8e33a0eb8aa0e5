/* The table of mutexes, and the fork handlers that take and release them all. */
#include "base/lock.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t locks[C10I_LOCK_COUNT];

static _Atomic uint32_t forks;

static void lock_all(void) {
    for (int id = 0; id < C10I_LOCK_COUNT; id++)
        pthread_mutex_lock(&locks[id]);
}

static void unlock_all(void) {
    for (int id = 0; id < C10I_LOCK_COUNT; id++)
        pthread_mutex_unlock(&locks[id]);
}

static void start_child(void) {
    atomic_fetch_add(&forks, 1);
    unlock_all();
}

uint32_t c10i_fork_count(void) {
    /* Relaxed: it changes only while the process has one thread. */
    return atomic_load_explicit(&forks, memory_order_relaxed);
}

void c10i_locks_init(void (*in_child)(void)) {
    for (int id = 0; id < C10I_LOCK_COUNT; id++)
        pthread_mutex_init(&locks[id], NULL);
    pthread_atfork(lock_all, unlock_all, start_child);
    pthread_atfork(NULL, NULL, in_child);
}

void c10i_lock(c10i_lock_id id) {
    pthread_mutex_lock(&locks[id]);
}

void c10i_unlock(c10i_lock_id id) {
    pthread_mutex_unlock(&locks[id]);
}
