#include "io/json.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>

/* Over a block of the exact size, so that the sanitizer sees a read past its end. */
static c10i_json reader_of_bytes(const char *text, size_t length) {
    char *copy = malloc(length ? length : 1);
    CHECK(copy);
    MADE(c10l_capsule_new(memcpy(copy, text, length), free));
    return c10i_json_start(copy, (int64_t)length, 0);
}

static c10i_json reader_of(const char *text) {
    return reader_of_bytes(text, strlen(text));
}

static c10l_status check_syntax(c10i_json json) {
    c10i_json_skip(&json);
    return c10i_json_finish(&json);
}

TEST(json_walks_a_document) {
    c10i_json json = reader_of(" {\"a\" : [0, 9223372036854775807],\r\n\t\"b\":{\"c\":[{}, []]},"
                               "\"\":null, \"d\":\"e\"} ");
    const char *first, *key;
    c10i_json_open(&json, '{');
    CHECK(c10i_json_next_key(&json, &first));
    c10i_json_open(&json, '[');
    CHECK(c10i_json_next_item(&json) && c10i_json_size(&json) == 0);
    CHECK(c10i_json_next_item(&json) && c10i_json_size(&json) == INT64_MAX);
    CHECK(!c10i_json_next_item(&json));
    CHECK(c10i_json_next_key(&json, &key) && strcmp(key, "b") == 0);
    CHECK(!c10i_json_take_null(&json));
    c10i_json_skip(&json);
    CHECK(c10i_json_next_key(&json, &key) && *key == '\0' && c10i_json_take_null(&json));
    CHECK(c10i_json_next_key(&json, &key) && strcmp(c10i_json_string(&json), "e") == 0);
    CHECK(!c10i_json_next_key(&json, &key));
    CHECK_OK(c10i_json_finish(&json));
    CHECK(strcmp(first, "a") == 0);
}

TEST(json_decodes_strings) {
    const char *const cases[][2] = {
        {"\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"\\/\b\f\n\r\t"},
        {"\"\\u007f\\u0080\\u07FF\\u0800\\uffff\"", "\x7F\xC2\x80\xDF\xBF\xE0\xA0\x80\xEF\xBF\xBF"},
        {"\"\\ud800\\udc00\\uDBFF\\uDFFF\"", "\xF0\x90\x80\x80\xF4\x8F\xBF\xBF"},
        {"\"\\né重😀\"", "\né重😀"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        c10i_json json = reader_of(cases[i][0]);
        CHECK(strcmp(c10i_json_string(&json), cases[i][1]) == 0);
        CHECK_OK(c10i_json_finish(&json));
    }
}

TEST(json_gives_the_place_and_kind_of_a_fault) {
    const char *const cases[][2] = {
        {"", "byte 0: expected a value, found the end"},
        {"[1,]", "byte 3: expected a value, found ']'"},
        {"[,1]", "byte 1: expected a value"},
        {"[1 2]", "byte 3: expected ',' or ']'"},
        {"[[]1]", "byte 3: expected ',' or ']'"},
        {"[1}", "byte 2: expected ',' or ']'"},
        {"{\"a\":1,}", "byte 7: expected a string"},
        {"{\"a\" 1}", "byte 5: expected ':'"},
        {"{} x", "byte 3: expected the end"},
        {"01", "byte 1: expected the end"},
        {"1.", "byte 2: expected a digit"},
        {"1e+-1", "byte 3: expected a digit"},
        {"tru", "byte 0: expected a value"},
        {"\"a\nb\"", "byte 2: expected the rest of a string, found 0x0A"},
        {"\"\\x\"", "byte 2: expected an escape"},
        {"\"\\u12g4\"", "byte 5: expected a hexadecimal digit"},
        {"\"\\ud800\"", "byte 1: half of a surrogate pair"},
        {"\"\\ud800\\u0041\"", "byte 1: half of a surrogate pair"},
        {"\"\\udc00\\udc00\"", "byte 1: half of a surrogate pair"},
        {"\"\xA9\xA9\"", "byte 1: invalid UTF-8"},
        {"\"\xC0\x80\"", "byte 1: invalid UTF-8"},
        {"\"\xE0\x9F\xBF\"", "byte 1: invalid UTF-8"},
        {"\"\xED\xA0\x80\"", "byte 1: invalid UTF-8"},
        {"\"\xF4\x90\x80\x80\"", "byte 1: invalid UTF-8"},
        {"\"\xF9\x80\x80\x80\"", "byte 1: invalid UTF-8"},
        {"\"a\xE9\"", "byte 2: invalid UTF-8"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        CHECK_ERROR(check_syntax(reader_of(cases[i][0])), C10L_ERROR_FORMAT, cases[i][1]);
    CHECK_ERROR(check_syntax(reader_of("\"a\\u0000b\"")), C10L_ERROR_NOT_IMPLEMENTED, "U+0000");
}

TEST(json_sizes_are_whole_and_in_range) {
    const char *const cases[] = {"-1", "1.0", "1e3", "9223372036854775808", "99999999999999999999"};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        c10i_json json = reader_of(cases[i]);
        CHECK_EQ(c10i_json_size(&json), 0);
        CHECK_ERROR(json.status, C10L_ERROR_FORMAT, cases[i]);
    }
}

TEST(json_refuses_every_prefix) {
    const char *text = "{\"é\\ud83d\\ude00\\n😀\": [-1.5e+3, 0, 2E-1, true, false, null, {}]}";
    CHECK_OK(check_syntax(reader_of(text)));
    for (size_t length = 0; length < strlen(text); length++)
        CHECK_ERROR(check_syntax(reader_of_bytes(text, length)), C10L_ERROR_FORMAT, "at byte");
}

TEST(json_depth_is_limited) {
    char text[130];
    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    CHECK_OK(check_syntax(reader_of_bytes(text + 1, 128)));
    CHECK_ERROR(check_syntax(reader_of_bytes(text, 130)), C10L_ERROR_FORMAT,
                "byte 64: more than 64 levels");
}
