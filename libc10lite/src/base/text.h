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

/* Reads one character from at most `available` bytes, and returns its length, or 0 if it is not
 * valid UTF-8. */
int c10i_utf8_decode(const char *bytes, int64_t available, uint32_t *code);

static inline int c10i_utf8_length(uint32_t code) {
    return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

static inline bool c10i_is_surrogate(uint32_t code) {
    return code >= 0xD800 && code <= 0xDFFF;
}
