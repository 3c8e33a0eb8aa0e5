#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void c10i_text_append(c10i_text *text, const char *format, ...) {
    const size_t length = strlen(text->chars);
    const size_t room = sizeof text->chars - length;
    va_list args;
    va_start(args, format);
    const int needed = vsnprintf(text->chars + length, room, format, args);
    va_end(args);
    if ((size_t)needed >= room)
        memcpy(text->chars + sizeof text->chars - sizeof "...", "...", sizeof "...");
}

c10i_text c10i_format_ints(const int64_t *values, int64_t count) {
    c10i_text text = {"["};
    for (int64_t i = 0; i < c10i_min(count, sizeof text.chars); i++)
        c10i_text_append(&text, "%s%" PRId64, i ? ", " : "", values[i]);
    c10i_text_append(&text, "]");
    return text;
}
