/* Reads JSON where it lies. A value is a pointer to its first character, and NULL stands for one
 * that is absent or null. Escapes in strings are not decoded: no supported setting has one. */
#pragma once

#include <stdbool.h>

/* The one value that `text` holds, or NULL if it is not JSON. The rest take only such values. */
const char *json_parse(const char *text);

/* The value's length in bytes. */
int json_length(const char *value);

/* Whether the value is written as `literal`, such as "true" or "\"bert\"". */
bool json_is(const char *value, const char *literal);

/* A dot in the key goes into an inner object. */
const char *json_member(const char *object, const char *key);

/* These go through the values of an array or an object, null included, and give NULL at its end. */
const char *json_first(const char *container);
const char *json_next(const char *item);
