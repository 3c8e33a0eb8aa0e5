/* Formats short strings for messages, and decodes UTF-8. */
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

int c10i_utf8_decode(const char *bytes, int64_t available, uint32_t *code) {
    const uint32_t lead = (unsigned char)bytes[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    const int length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > available)
        return 0;
    *code = lead & 0xFFU >> (length + 1);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_character = !c10i_is_surrogate(*code) && *code <= 0x10FFFF;
    return is_character && c10i_utf8_length(*code) == length ? length : 0;
}
