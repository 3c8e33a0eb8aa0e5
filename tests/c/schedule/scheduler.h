/* Runs real threads one at a time, and switches among them where a seeded choice says. Futexes and
 * the clock are simulated, so a run depends on its seed alone and a lost wake-up shows at once. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* On the main thread, first. `expected_fault` is NULL for a run that should find none. */
void schedule_start(const char *expected_fault);

/* Also chooses how often threads switch. */
void schedule_reseed(uint64_t seed);
uint64_t schedule_random(uint64_t limit);

/* Another thread may run here. */
void schedule_yield(void);

/* Ends the process, with status 0 only if this was the expected fault. */
_Noreturn void schedule_fault(const char *fault);

bool schedule_thread_start(void *(*run)(void *), void *argument);
void schedule_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t timeout_ns);
void schedule_futex_wake(_Atomic uint32_t *word, int32_t count);
int64_t schedule_now_ns(void);
