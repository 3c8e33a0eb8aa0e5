/* Small things that every folder uses. Internal names begin with c10i_ and are not exported. */
#pragma once

#include <c10lite/api.h>

/* Under a sanitizer, forced inlining makes the kernels several times slower to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define C10I_INLINE static inline
#else
#define C10I_INLINE static inline __attribute__((always_inline))
#endif
#define C10I_COLD __attribute__((cold, noinline))
#define C10I_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* An invariant of the library's own, never a caller's mistake. Only the test builds check it. */
#ifdef C10I_CHECKS_INVARIANTS
#include <assert.h>
#define C10I_ASSERT(condition) assert(condition)
#else
#define C10I_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

enum { C10I_CACHE_LINE = 64 };

static inline int64_t c10i_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t c10i_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For a >= 0 and b > 0. Cannot overflow. */
static inline int64_t c10i_ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

static inline int64_t c10i_round_up(int64_t a, int64_t multiple) {
    return c10i_ceil_div(a, multiple) * multiple;
}

static inline char *c10i_align_pointer(void *pointer, size_t alignment) {
    return (char *)pointer + (-(uintptr_t)pointer & (alignment - 1));
}
