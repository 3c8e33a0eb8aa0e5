/* Raising and passing on errors inside the library. */
#pragma once

#include "base/common.h"

#include <c10lite/error.h>

/* Returns from the enclosing function if `call` gives an error status. */
#define C10I_TRY(call)                                                                             \
    do {                                                                                           \
        const c10l_status c10i_tried = (call);                                                     \
        if (c10i_tried != C10L_OK)                                                                 \
            return c10i_tried;                                                                     \
    } while (0)

/* Room for a path and a few shapes. Every thread and every future holds a buffer of this size. */
enum { C10I_MESSAGE_CAPACITY = 1024 };

/* An error by value, so that raising and moving one never allocates. It owns its cause. */
typedef struct c10i_error_record {
    c10l_status status;
    void *cause;
    char message[C10I_MESSAGE_CAPACITY];
} c10i_error_record;

/* c10l_fail for a function that returns a pointer. Always NULL. */
void *c10i_fail_null(c10l_status status, const char *format, ...) C10L_PRINTF(2) C10I_COLD;

/* Fails for a NULL argument. A pending error is kept, since it is why the argument is NULL. */
c10l_status c10i_null_argument(const char *function, const char *argument) C10I_COLD;

/* Checks the `struct_size` of a caller's struct, which a later release may lengthen. */
c10l_status c10i_check_struct_size(const char *function, size_t given, size_t least);

/* Checks likewise, and copies a struct that has grown since. What the caller's lacks is zero. */
c10l_status c10i_read_sized_struct(const char *function, void *copy, size_t size, const void *given,
                                   size_t least);

/* The status for a NULL result: that of the pending error, and never C10L_OK. */
c10l_status c10i_pending_failure(void) C10I_COLD;

static inline c10l_status c10i_status_of(const void *result) {
    return result ? C10L_OK : c10i_pending_failure();
}

/* Returns the status that a caller's function failed with, and gives it a message if it has none.
 */
c10l_status c10i_callback_failed(c10l_status status, const char *what) C10I_COLD;

/* Puts "context: " before the pending message, unless it is there already. */
void c10i_error_add_context(const char *context) C10I_COLD;

/* Moves the pending error, if any, into a record that owns nothing, and back. */
void c10i_error_move_out(c10i_error_record *record);
c10l_status c10i_error_move_in(c10i_error_record *record);

/* Makes a copy of the record pending. */
c10l_status c10i_error_copy_in(const c10i_error_record *record);

/* Goes to the warning handler, or to stderr if there is none. */
void c10i_warn(const char *format, ...) C10L_PRINTF(1);

/* The static analyzer sees one file at a time, and would follow these failures as successes. */
#if defined(__clang_analyzer__) && !defined(C10I_DEFINES_ERRORS)
#define c10l_fail(...) (c10l_fail(__VA_ARGS__), C10L_ERROR_RUNTIME)
#define c10i_null_argument(...) (c10i_null_argument(__VA_ARGS__), C10L_ERROR_RUNTIME)
#define c10i_pending_failure() (c10i_pending_failure(), C10L_ERROR_RUNTIME)
#endif
