/* Errors. A failed call leaves a kind and a message in the calling thread's pending error.
 * Success and release never touch it. A call that is given a NULL argument fails and keeps the
 * pending error, so a chain of calls is checked once, at its end. */
#ifndef C10LITE_ERROR_H
#define C10LITE_ERROR_H

#include <c10lite/api.h>

typedef int32_t c10l_status;
enum {
    C10L_OK = 0,
    C10L_ERROR_RUNTIME = 1, /* shapes or dtypes that do not fit together, and all else */
    C10L_ERROR_VALUE = 2,
    C10L_ERROR_TYPE = 3,
    C10L_ERROR_INDEX = 4, /* an index or a dimension out of range */
    C10L_ERROR_NOT_IMPLEMENTED = 5,
    C10L_ERROR_OUT_OF_MEMORY = 6,
    C10L_ERROR_IO = 7,
    C10L_ERROR_FILE_NOT_FOUND = 8,
    C10L_ERROR_FORMAT = 9, /* a damaged or foreign file */
    C10L_ERROR_TIMEOUT = 10,
    C10L_ERROR_CANCELLED = 11,
    C10L_ERROR_FOREIGN = 12, /* raised in another language; the cause holds the original */
    C10L_ERROR_BUFFER = 13,  /* memory that cannot be shared as was asked */
    C10L_ERROR_LINALG = 14,  /* a matrix that is singular, or has no such factorization */
};

/* The kind of the pending error, or C10L_OK. */
C10L_API c10l_status c10l_last_error(void);

/* Its message in UTF-8, or "". Valid until this thread's error next changes. */
C10L_API const char *c10l_last_error_message(void);

C10L_API void c10l_clear_error(void);

/* Makes an error pending and returns `status`, for callbacks and kernels. Copies `message`. */
C10L_API c10l_status c10l_set_error(c10l_status status, const char *message);

#ifndef C10L_DECLARATIONS_ONLY
/* Makes an error pending, with a message from a printf format, and returns `status`. */
C10L_API c10l_status c10l_fail(c10l_status status, const char *format, ...) C10L_PRINTF(2);
#endif

/* Attaches any object to the pending error, which keeps a reference to it wherever it goes. A
 * binding uses this to carry its own exception through C. */
C10L_API void c10l_set_error_cause(void *cause);

/* A new reference to that object, or NULL. */
C10L_API void *c10l_last_error_cause(void);

/* An error that has been taken off its thread, to be kept or raised on another. */
typedef struct c10l_error c10l_error;

/* Takes and clears the pending error; the caller releases the result. Returns NULL when there is
 * none, or no memory to hold it, in which case it stays pending. */
C10L_API c10l_error *c10l_error_take(void);
C10L_API c10l_status c10l_error_status(const c10l_error *error);

/* Valid while `error` lives. */
C10L_API const char *c10l_error_message(const c10l_error *error);

/* Makes a copy of `error` pending and returns its kind. */
C10L_API c10l_status c10l_error_restore(const c10l_error *error);

/* Warnings go to standard error unless a handler is set; NULL restores that. The handler may be
 * called on any thread, and `message` is valid during the call only. */
typedef void (*c10l_warning_handler)(const char *message);
C10L_API void c10l_set_warning_handler(c10l_warning_handler handler);

#endif
