/* A growing buffer of text, and the counted string that it becomes. */
#include "base/builder.h"

#include "base/error.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct c10l_string {
    c10i_object object;
    char chars[];
};

void c10i_append(c10i_builder *builder, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const size_t length = (size_t)c10i_max(vsnprintf(NULL, 0, format, args), 0);
    va_end(args);

    char *chars = builder->failed ? NULL
                                  : c10i_grow(builder->chars, &builder->capacity,
                                              builder->length + length + 1, 1);
    builder->failed = !chars;
    if (!chars)
        return;
    va_start(args, format);
    vsnprintf(chars + builder->length, length + 1, format, args);
    va_end(args);
    builder->chars = chars;
    builder->length += length;
}

void c10i_append_json(c10i_builder *builder, const char *text) {
    c10i_append(builder, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        const int length = c10i_utf8_decode(text, end - text, &code);
        if (length == 0 || code < ' ' || code == '"' || code == '\\')
            c10i_append(builder, "\\u%04x", length == 0 ? 0xFFFD : code);
        else
            c10i_append(builder, "%.*s", length, text);
        text += length ? length : 1;
    }
    c10i_append(builder, "\"");
}

c10l_string *c10i_builder_finish(c10i_builder *builder) {
    static const c10i_class string_class = {.finalize = NULL};
    c10l_string *string =
        builder->failed ? NULL
                        : c10i_object_new(&string_class, sizeof *string + builder->length + 1);
    if (string)
        snprintf(string->chars, builder->length + 1, "%s", builder->chars ? builder->chars : "");
    free(builder->chars);
    *builder = (c10i_builder){0};
    return string;
}

const char *c10l_string_chars(const c10l_string *string) {
    if (!string) {
        c10i_null_argument("string_chars", "string");
        return NULL;
    }
    return string->chars;
}
