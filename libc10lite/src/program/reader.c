/* Checked access to the documents of a load. */
#include "program/reader.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void c10i_refuse(c10i_reader *reader, c10l_status status, const char *format, ...) {
    if (reader->status != C10L_OK)
        return;
    char problem[C10I_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    reader->status = reader->node ? c10l_fail(status, "node '%.80s': %s", reader->node, problem)
                                  : c10l_fail(status, "%s", problem);
}

void *c10i_checked(c10i_reader *reader, void *result) {
    if (!result && reader->status == C10L_OK)
        reader->status = c10i_pending_failure();
    return result;
}

void *c10i_new_items(c10i_reader *reader, int64_t count, size_t item_size) {
    if (reader->status != C10L_OK)
        return NULL;
    return c10i_checked(reader, c10i_arena_new(&reader->graph->arena, (size_t)count, item_size));
}

const char *c10i_keep_string(c10i_reader *reader, const char *text) {
    const size_t length = strlen(text);
    char *kept = c10i_new_items(reader, (int64_t)length + 1, 1);
    return kept ? memcpy(kept, text, length + 1) : "";
}

const char *c10i_keep_text(c10i_reader *reader, c10i_builder *text) {
    c10l_string *string = c10i_checked(reader, c10i_builder_finish(text));
    const char *kept = string ? c10i_keep_string(reader, c10l_string_chars(string)) : "";
    c10l_release(string);
    return kept;
}

const c10i_element *c10i_expect(c10i_reader *reader, const c10i_element *element,
                                c10i_json_kind kind, const char *what) {
    static const char *const kinds[] = {"null",     "a boolean", "an integer", "a number",
                                        "a string", "an array",  "an object"};
    static const c10i_element nothing = {.key = ""};
    static const c10i_element empty_string = {.key = "", .string = ""};
    if (reader->status == C10L_OK && element && element->kind == kind)
        return element;
    c10i_refuse(reader, C10L_ERROR_FORMAT, "'%.80s' should be %s, but is %s", what, kinds[kind],
                element ? kinds[element->kind] : "missing");
    return kind == C10I_JSON_STRING ? &empty_string : &nothing;
}

const c10i_element *c10i_variant(c10i_reader *reader, const c10i_element *object) {
    if (reader->status == C10L_OK && object && object->kind == C10I_JSON_OBJECT &&
        object->count == 1)
        return object->items;
    c10i_refuse(reader, C10L_ERROR_FORMAT, "an object with one member is missing%s%.80s",
                object && *object->key ? " at " : "", object ? object->key : "");
    return c10i_expect(reader, NULL, C10I_JSON_NULL, "");
}

const c10i_element *c10i_read_document(c10i_reader *reader, const char *name) {
    if (reader->status != C10L_OK)
        return NULL;
    const c10i_zip_member *member = c10i_zip_require(reader->zip, name);
    const c10i_element *root =
        member ? c10i_parse_document(&reader->scratch, member->data, member->bytes) : NULL;
    if (member && !root)
        c10i_error_add_context(name);
    return c10i_checked(reader, (void *)root);
}

c10l_dtype c10i_read_dtype(c10i_reader *reader, const c10i_element *code) {
    static const struct {
        int8_t code, dtype;
    } dtypes[] = {
        {1, C10L_UINT8},
        {2, C10L_INT8},
        {3, C10L_INT16},
        {4, C10L_INT32},
        {5, C10L_INT64},
        {6, C10L_FLOAT16},
        {7, C10L_FLOAT32},
        {8, C10L_FLOAT64},
        {9, C10L_COMPLEX32},
        {10, C10L_COMPLEX64},
        {11, C10L_COMPLEX128},
        {12, C10L_BOOL},
        {13, C10L_BFLOAT16},
        {28, C10L_UINT16},
        {29, C10L_FLOAT8_E4M3FN},
        {30, C10L_FLOAT8_E5M2},
        {31, C10L_FLOAT8_E4M3FNUZ},
        {32, C10L_FLOAT8_E5M2FNUZ},
        {33, C10L_FLOAT8_E8M0FNU},
        {34, C10L_UINT32},
        {35, C10L_UINT64},
    };
    const int64_t number = c10i_expect(reader, code, C10I_JSON_INT, "dtype")->integer;
    for (int i = 0; i < C10I_COUNT_OF(dtypes); i++) {
        if (dtypes[i].code == number)
            return dtypes[i].dtype;
    }
    c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED, "dtype %" PRId64 " is not supported", number);
    return C10L_FLOAT32;
}

bool c10i_is_on_cpu(const c10i_element *metadata) {
    const c10i_element *type = c10i_find(c10i_find(metadata, "device"), "type");
    return !type || type->kind != C10I_JSON_STRING || strcmp(type->string, "cpu") == 0;
}
