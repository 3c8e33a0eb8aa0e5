/* Threads, sleeping and time, as the operating system has them. */
#pragma once

#include "base/common.h"

#include <c10lite/error.h>
#include <stdatomic.h>

/* Starts a detached thread that receives no asynchronous signal. Sets no error. */
bool c10i_thread_start(void *(*run)(void *), void *argument);

/* Names the calling thread; the system keeps 15 bytes. */
void c10i_thread_set_name(const char *name);

/* The calling thread's name and the number that the system knows it by. */
void c10i_thread_get_name(char name[16]);
int64_t c10i_thread_id(void);
int64_t c10i_process_id(void);

/* A thread-local node that has `run` called when its thread exits. Arming it again is harmless. */
typedef struct c10i_exit_hook {
    void (*run)(void);
    struct c10i_exit_hook *next;
} c10i_exit_hook;

void c10i_at_thread_exit(c10i_exit_hook *hook, void (*run)(void));

/* Whether the system has membarrier, which c10i_fence_all_threads needs. */
bool c10i_can_fence_all_threads(void);

/* Has every running thread of the process pass a full memory fence, or gives false. */
bool c10i_fence_all_threads(void);

enum { C10I_FOREVER = -1 };

/* Sleeps while `*word` is `expected`, for at most `timeout_ns`. May return early. */
void c10i_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t timeout_ns);
void c10i_futex_wake(_Atomic uint32_t *word, int32_t count);

/* A signal may end the sleep early. */
void c10i_sleep(int64_t nanoseconds);

/* From a timeout to a deadline, and from a deadline to the time left. C10I_FOREVER stays itself. */
int64_t c10i_deadline(int64_t timeout_ns);
int64_t c10i_time_left(int64_t deadline_ns);

/* A monotonic clock. */
int64_t c10i_now_ns(void);

/* One step of a spin loop. */
static inline void c10i_cpu_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}
