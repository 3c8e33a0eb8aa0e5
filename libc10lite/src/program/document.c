/* Builds the tree of a JSON text with the pull parser. */
#include "program/document.h"

#include "base/memory.h"
#include "base/os_number.h"
#include "io/json.h"
#include "program/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* A larger object is sorted by key, and searched by halving. */
enum { MOST_UNSORTED = 8 };

typedef struct parser {
    c10i_json json;
    c10i_arena *arena;
    c10i_element *stack; /* the members so far of the containers that are open */
    size_t height, capacity;
    int64_t total;
} parser;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const c10i_element *)a)->key, ((const c10i_element *)b)->key);
}

static void note(parser *self, c10l_status status) {
    if (self->json.status == C10L_OK)
        self->json.status = status;
}

static void push(parser *self, c10i_element element) {
    if (self->json.status == C10L_OK && ++self->total > C10I_MAX_JSON_VALUES)
        note(self, c10l_fail(C10L_ERROR_FORMAT, "more than %d JSON values", C10I_MAX_JSON_VALUES));
    if (self->json.status != C10L_OK)
        return;
    c10i_element *stack = c10i_grow(self->stack, &self->capacity, self->height + 1, sizeof *stack);
    note(self, c10i_status_of(stack));
    if (stack) {
        self->stack = stack;
        stack[self->height++] = element;
    }
}

static c10i_element read_number(c10i_json *json) {
    const char *first = c10i_json_number(json);
    char *end;
    errno = 0;
    const int64_t integer = strtoll(first, &end, 10);
    if (errno == 0 && end == json->text + json->position)
        return (c10i_element){.kind = C10I_JSON_INT, .integer = integer};
    const char *unused;
    return (c10i_element){.kind = C10I_JSON_REAL, .real = c10i_parse_double(first, &unused)};
}

/* A node begins with its target. Any other object may have a user's name as a key. */
static bool is_stack_trace(const parser *self, size_t first, const char *key) {
    return self->height > first && strcmp(key, "metadata") == 0 &&
           self->stack[first].kind == C10I_JSON_STRING &&
           strcmp(self->stack[first].key, "target") == 0;
}

static void read_value(parser *self, const char *key);

static c10i_element read_container(parser *self, c10i_json_kind kind) {
    c10i_json *json = &self->json;
    const bool is_object = kind == C10I_JSON_OBJECT;
    const size_t first = self->height;
    c10i_json_open(json, is_object ? '{' : '[');
    const char *key = "";
    while (is_object ? c10i_json_next_key(json, &key) : c10i_json_next_item(json)) {
        if (is_stack_trace(self, first, key))
            c10i_json_skip(json);
        else
            read_value(self, key);
    }
    const size_t count = self->height - first;
    self->height = first;
    if (json->status != C10L_OK || count == 0)
        return (c10i_element){.kind = kind};
    c10i_element *items = c10i_arena_copy(self->arena, self->stack + first, count, sizeof *items);
    note(self, c10i_status_of(items));
    if (items && is_object && count > MOST_UNSORTED)
        qsort(items, count, sizeof *items, compare_keys);
    return (c10i_element){.kind = kind, .count = (int32_t)count, .items = items};
}

static void read_value(parser *self, const char *key) {
    const int first = c10i_json_peek(&self->json);
    c10i_element element;
    if (first == '{' || first == '[') {
        element = read_container(self, first == '{' ? C10I_JSON_OBJECT : C10I_JSON_ARRAY);
    } else if (first == '"') {
        element = (c10i_element){.kind = C10I_JSON_STRING, .string = c10i_json_string(&self->json)};
    } else if (first == '-' || (first >= '0' && first <= '9')) {
        element = read_number(&self->json);
    } else {
        c10i_json_skip(&self->json);
        const c10i_json_kind kind = first == 'n' ? C10I_JSON_NULL : C10I_JSON_BOOL;
        element = (c10i_element){.kind = kind, .integer = first == 't'};
    }
    element.key = key;
    push(self, element);
}

const c10i_element *c10i_parse_document(c10i_arena *arena, const char *text, int64_t bytes) {
    if (bytes > C10I_MAX_JSON_BYTES)
        return c10i_fail_null(C10L_ERROR_FORMAT, "%" PRId64 " bytes of JSON, but the limit is %d",
                              bytes, C10I_MAX_JSON_BYTES);
    char *copy = c10i_arena_new(arena, (size_t)bytes + 1, 1);
    if (!copy)
        return NULL;
    parser self = {c10i_json_start(memcpy(copy, text, (size_t)bytes), bytes, 0), .arena = arena};
    self.json.max_depth = C10I_MAX_JSON_DEPTH;
    read_value(&self, "");
    const bool is_whole = c10i_json_finish(&self.json) == C10L_OK;
    const c10i_element *root =
        is_whole ? c10i_arena_copy(arena, self.stack, 1, sizeof *root) : NULL;
    free(self.stack);
    return root;
}

const c10i_element *c10i_find(const c10i_element *object, const char *key) {
    if (!object || object->kind != C10I_JSON_OBJECT)
        return NULL;
    if (object->count > MOST_UNSORTED)
        return bsearch(&(c10i_element){.key = key}, object->items, (size_t)object->count,
                       sizeof *object, compare_keys);
    for (int32_t i = 0; i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    }
    return NULL;
}
