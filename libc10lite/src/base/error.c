/* The pending error of each thread, errors as objects, and warnings. */
#define C10I_DEFINES_ERRORS
#include "base/error.h"

#include "base/object.h"
#include "base/os_thread.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct c10l_error {
    c10i_object object;
    c10i_error_record record;
};

static void finalize_error(void *error) {
    c10l_release(((c10l_error *)error)->record.cause);
}

static const c10i_class error_class = {.finalize = finalize_error};

static _Thread_local c10i_error_record pending;
static _Thread_local c10i_exit_hook exit_hook;
static _Atomic(c10l_warning_handler) warning_handler;

/* Takes over `cause`. This is the last step of a change, since a release may run any code. */
static void replace_cause(void *cause) {
    void *old = pending.cause;
    pending.cause = cause;
    if (cause)
        c10i_at_thread_exit(&exit_hook, c10l_clear_error);
    c10l_release(old);
}

/* A message that is too long ends in "...", cut between two UTF-8 characters. */
static void format_message(char *message, const char *format, va_list args) {
    if (vsnprintf(message, C10I_MESSAGE_CAPACITY, format, args) < C10I_MESSAGE_CAPACITY)
        return;
    size_t end = C10I_MESSAGE_CAPACITY - sizeof "...";
    while (end > 0 && ((unsigned char)message[end] & 0xC0) == 0x80)
        end--;
    memcpy(message + end, "...", sizeof "...");
}

static void raise_error(c10l_status status, const char *format, va_list args) {
    /* The arguments may point into the pending message. */
    char message[C10I_MESSAGE_CAPACITY];
    format_message(message, format, args);
    pending.status = status == C10L_OK ? C10L_ERROR_RUNTIME : status;
    memcpy(pending.message, message, strlen(message) + 1);
    replace_cause(NULL);
}

static void copy_text(c10i_error_record *to, const c10i_error_record *from) {
    to->status = from->status;
    memcpy(to->message, from->message, strlen(from->message) + 1);
}

c10l_status c10l_fail(c10l_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    raise_error(status, format, args);
    va_end(args);
    return pending.status;
}

void *c10i_fail_null(c10l_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    raise_error(status, format, args);
    va_end(args);
    return NULL;
}

c10l_status c10l_set_error(c10l_status status, const char *message) {
    return c10l_fail(status, "%s", message ? message : "unknown error");
}

c10l_status c10i_check_struct_size(const char *function, size_t given, size_t least) {
    if (given >= least)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s: struct_size is %zu, expected %zu", function, given,
                     least);
}

c10l_status c10i_read_sized_struct(const char *function, void *copy, size_t size, const void *given,
                                   size_t least) {
    const size_t given_size = *(const size_t *)given;
    C10I_TRY(c10i_check_struct_size(function, given_size, least));
    memset(copy, 0, size);
    memcpy(copy, given, given_size < size ? given_size : size);
    return C10L_OK;
}

c10l_status c10i_null_argument(const char *function, const char *argument) {
    if (pending.status != C10L_OK)
        return pending.status;
    return c10l_fail(C10L_ERROR_VALUE, "%s: argument '%s' is NULL", function, argument);
}

c10l_status c10i_pending_failure(void) {
    if (pending.status != C10L_OK)
        return pending.status;
    return c10l_fail(C10L_ERROR_RUNTIME, "a call failed and left no error");
}

c10l_status c10i_callback_failed(c10l_status status, const char *what) {
    if (pending.status == status)
        return status;
    return c10l_fail(status, "%s failed with status %d and set no message", what, status);
}

void c10i_error_add_context(const char *context) {
    const size_t length = strlen(context);
    if (strncmp(pending.message, context, length) == 0 && pending.message[length] == ':')
        return;
    void *cause = c10l_last_error_cause();
    c10l_fail(pending.status, "%s: %s", context, pending.message);
    replace_cause(cause);
}

void c10l_set_error_cause(void *cause) {
    if (pending.status != C10L_OK)
        replace_cause(c10l_retain(cause));
}

void *c10l_last_error_cause(void) {
    return c10l_retain(pending.cause);
}

c10l_status c10l_last_error(void) {
    return pending.status;
}

const char *c10l_last_error_message(void) {
    return pending.message;
}

void c10l_clear_error(void) {
    pending.status = C10L_OK;
    pending.message[0] = '\0';
    replace_cause(NULL);
}

void c10i_error_move_out(c10i_error_record *record) {
    copy_text(record, &pending);
    record->cause = pending.cause;
    pending.cause = NULL;
    c10l_clear_error();
}

c10l_status c10i_error_move_in(c10i_error_record *record) {
    void *cause = record->cause;
    record->cause = NULL;
    copy_text(&pending, record);
    replace_cause(cause);
    return pending.status;
}

c10l_status c10i_error_copy_in(const c10i_error_record *record) {
    copy_text(&pending, record);
    replace_cause(c10l_retain(record->cause));
    return pending.status;
}

c10l_error *c10l_error_take(void) {
    if (pending.status == C10L_OK)
        return NULL;
    c10i_error_record record;
    c10i_error_move_out(&record);
    c10l_error *error = c10i_object_new(&error_class, sizeof *error);
    if (error)
        error->record = record;
    else
        c10i_error_move_in(&record);
    return error;
}

c10l_status c10l_error_status(const c10l_error *error) {
    return error ? error->record.status : C10L_OK;
}

const char *c10l_error_message(const c10l_error *error) {
    return error ? error->record.message : "";
}

c10l_status c10l_error_restore(const c10l_error *error) {
    if (!error)
        return c10i_null_argument("error_restore", "error");
    return c10i_error_copy_in(&error->record);
}

void c10l_set_warning_handler(c10l_warning_handler handler) {
    atomic_store(&warning_handler, handler);
}

void c10i_warn(const char *format, ...) {
    char message[C10I_MESSAGE_CAPACITY];
    va_list args;
    va_start(args, format);
    format_message(message, format, args);
    va_end(args);

    const c10l_warning_handler handler = atomic_load(&warning_handler);
    if (handler)
        handler(message);
    else
        fprintf(stderr, "c10lite: warning: %s\n", message);
}
