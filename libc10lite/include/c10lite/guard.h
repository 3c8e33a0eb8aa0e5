/* Guards and scopes.
 *
 * Each `*_begin` function changes some of the calling thread's state and returns a token for
 * c10l_guard_end. Guards may end in any order: a field has the value of the newest live guard that
 * sets it, or else its base value. A plain setter changes that value and opens no guard. */
#ifndef C10LITE_GUARD_H
#define C10LITE_GUARD_H

#include <c10lite/error.h>
#include <c10lite/object.h>

/* 0 means that the begin call failed, with an error pending. */
typedef uint64_t c10l_guard;

/* Fails for a guard that has ended or belongs to another thread, and for 0. */
C10L_API c10l_status c10l_guard_end(c10l_guard guard);

/* Whether `guard` began on this thread and has not ended. */
C10L_API bool c10l_guard_is_live(c10l_guard guard);

/* A scope releases what was deferred to it when it ends. Scopes end innermost first. */
C10L_API c10l_guard c10l_scope_begin(void);

/* Hands the caller's reference to the innermost scope and returns `object`, with its type. NULL
 * passes through. With no scope open, or no memory, it releases `object` and returns NULL. */
C10L_API void *c10l_defer(void *object);

#ifndef C10L_DECLARATIONS_ONLY
#define c10l_defer(...) C10L_KEEPING_TYPE(c10l_defer, __VA_ARGS__)

static inline void c10l_scoped_end(const c10l_guard *guard) {
    c10l_guard_end(*guard);
}

#define C10L_PASTE_EXPANDED(left, right) left##right
#define C10L_PASTE(left, right) C10L_PASTE_EXPANDED(left, right)

/* `C10L_SCOPED(c10l_no_grad_begin());` ends the guard at the closing brace or an early return. A
 * line can have only one. */
#define C10L_SCOPED(begin)                                                                         \
    const c10l_guard C10L_PASTE(c10l_scoped_, __LINE__)                                            \
        __attribute__((cleanup(c10l_scoped_end), unused)) = (begin)
#endif

#endif
