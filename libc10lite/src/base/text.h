/* Short strings by value, for messages: c10l_fail(..., "%s", c10i_format_ints(sizes, n).chars). */
#pragma once

#include "base/common.h"

typedef struct c10i_text {
    char chars[256];
} c10i_text;

/* Adds to the end; what does not fit becomes "...". */
void c10i_text_append(c10i_text *text, const char *format, ...) C10L_PRINTF(2);

/* "[2, 3]" */
c10i_text c10i_format_ints(const int64_t *values, int64_t count);
