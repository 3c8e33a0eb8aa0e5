/* A string builder, for text of any length. */
#pragma once

#include "base/object.h"

/* Starts as all zeros. After a failed allocation it ignores what is added, so only its end is
 * checked. */
typedef struct c10i_builder {
    char *chars;
    size_t length;
    size_t capacity;
    bool failed;
} c10i_builder;

void c10i_append(c10i_builder *builder, const char *format, ...) C10L_PRINTF(2);

/* Adds a JSON string with its quotes. A byte that is not part of valid UTF-8 becomes U+FFFD. */
void c10i_append_json(c10i_builder *builder, const char *text);

/* Empties the builder into a string, or gives NULL if it had failed. */
c10l_string *c10i_builder_finish(c10i_builder *builder);
