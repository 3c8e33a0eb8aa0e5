/* The parts of messages that the readers of files share. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* A name or a path in quotes. A long one loses its middle, to leave room for the message. */
c10i_text c10i_quote(const char *name);

/* What is often found under the name of a model's file, or NULL. The file is not empty. */
const char *c10i_identify_foreign(const char *file, int64_t size);

c10l_status c10i_fail_duplicate(const char *key);

/* Puts the function and the path before the pending message. Always NULL. */
void *c10i_fail_in(const char *function, const c10i_text *quoted_path);

static inline bool c10i_is_null(const void *argument, const char *function, const char *name) {
    if (!argument)
        c10i_null_argument(function, name);
    return !argument;
}
