#include "json.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64 }; /* bounds the recursion */

static const char *skip_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* Each of the next functions gives what follows the thing at `at`, or NULL if that is malformed. */
static const char *skip_string(const char *at) {
    if (*at != '"')
        return NULL;
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

static const char *skip_key(const char *at) {
    at = skip_string(at);
    return at && *skip_space(at) == ':' ? skip_space(skip_space(at) + 1) : NULL;
}

static const char *skip_scalar(const char *at) {
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strncmp(at, words[i], strlen(words[i])) == 0)
            return at + strlen(words[i]);
    }
    char *end;
    (void)strtod(at, &end);
    return end > at ? end : skip_string(at);
}

static const char *skip_value(const char *at, int depth) {
    if (*at != '{' && *at != '[')
        return skip_scalar(at);
    const char closing = *at == '{' ? '}' : ']';
    if (*skip_space(at + 1) == closing)
        return skip_space(at + 1) + 1;
    do {
        at = closing == '}' ? skip_key(skip_space(at + 1)) : skip_space(at + 1);
        at = at && depth < DEEPEST ? skip_value(at, depth + 1) : NULL;
        if (!at)
            return NULL;
        at = skip_space(at);
    } while (*at == ',');
    return *at == closing ? at + 1 : NULL;
}

const char *json_parse(const char *text) {
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) /* a byte-order mark */
        text += 3;
    const char *value = skip_space(text), *end = skip_value(value, 0);
    return end && *skip_space(end) == '\0' ? value : NULL;
}

int json_length(const char *value) {
    return (int)(skip_value(value, 0) - value);
}

bool json_is(const char *value, const char *literal) {
    const size_t length = strlen(literal);
    return value && (size_t)json_length(value) == length && strncmp(value, literal, length) == 0;
}

/* An entry is a value in an array, or a key and its value in an object. */
static const char *first_entry(const char *container) {
    if (!container || (*container != '{' && *container != '['))
        return NULL;
    const char *at = skip_space(container + 1);
    return *at == '}' || *at == ']' ? NULL : at;
}

static const char *entry_after(const char *value) {
    const char *at = skip_space(value + json_length(value));
    return *at == ',' ? skip_space(at + 1) : NULL;
}

static const char *value_of(const char *entry) {
    const char *after_key = entry ? skip_key(entry) : NULL;
    return after_key ? after_key : entry;
}

const char *json_first(const char *container) {
    return value_of(first_entry(container));
}

const char *json_next(const char *item) {
    return value_of(entry_after(item));
}

const char *json_member(const char *object, const char *key) {
    if (!object || *object != '{')
        return NULL;
    const size_t length = strcspn(key, ".");
    const char *found = NULL;
    for (const char *entry = first_entry(object); entry; entry = entry_after(value_of(entry))) {
        if (strncmp(entry + 1, key, length) == 0 && entry[length + 1] == '"')
            found = value_of(entry);
    }
    if (key[length] == '.')
        return json_member(found, key + length + 1);
    return json_is(found, "null") ? NULL : found;
}
