/* A pull parser for JSON, and the quoting of strings. */
#include "io/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { END = -1 };

/* The next byte. A failed reader is at its end, which stops every loop. */
static int peek(const c10i_json *json) {
    const bool has_more = json->status == C10L_OK && json->position < json->length;
    return has_more ? (unsigned char)json->text[json->position] : END;
}

static bool take(c10i_json *json, int byte) {
    const bool matches = peek(json) == byte;
    json->position += matches;
    return matches;
}

static bool take_word(c10i_json *json, const char *word) {
    const int64_t start = json->position;
    while (*word && take(json, *word))
        word++;
    if (*word)
        json->position = start;
    return !*word;
}

static void skip_space(c10i_json *json) {
    while (take(json, ' ') || take(json, '\n') || take(json, '\r') || take(json, '\t'))
        continue;
}

static void fail_at(c10i_json *json, int64_t position, c10l_status status, const char *problem) {
    if (json->status == C10L_OK)
        json->status = c10l_fail(status, "%s JSON at byte %" PRId64 ": %s",
                                 status == C10L_ERROR_FORMAT ? "malformed" : "unsupported",
                                 json->file_offset + position, problem);
}

static void fail_expecting(c10i_json *json, const char *expected) {
    const int found = peek(json);
    c10i_text problem = {""};
    c10i_text_append(&problem, "expected %s, found ", expected);
    if (found == END)
        c10i_text_append(&problem, "the end");
    else
        c10i_text_append(&problem, found >= ' ' && found <= '~' ? "'%c'" : "0x%02X", found);
    fail_at(json, json->position, C10L_ERROR_FORMAT, problem.chars);
}

static void expect(c10i_json *json, int byte, const char *expected) {
    skip_space(json);
    if (!take(json, byte))
        fail_expecting(json, expected);
}

void c10i_json_open(c10i_json *json, char bracket) {
    expect(json, bracket, bracket == '{' ? "an object" : "an array");
    if (++json->depth > json->max_depth) {
        c10i_text problem = {""};
        c10i_text_append(&problem, "more than %d levels deep", json->max_depth);
        fail_at(json, json->position - 1, C10L_ERROR_FORMAT, problem.chars);
    }
    json->just_opened = true;
}

static bool next_member(c10i_json *json, char closing) {
    const bool is_first = json->just_opened;
    json->just_opened = false;
    skip_space(json);
    if (take(json, closing)) {
        json->depth--;
        return false;
    }
    if (!is_first)
        expect(json, ',', closing == '}' ? "',' or '}'" : "',' or ']'");
    return json->status == C10L_OK;
}

bool c10i_json_next_key(c10i_json *json, const char **key) {
    if (!next_member(json, '}'))
        return false;
    *key = c10i_json_string(json);
    expect(json, ':', "':'");
    return json->status == C10L_OK;
}

bool c10i_json_next_item(c10i_json *json) {
    return next_member(json, ']');
}

static char *write_utf8(char *out, uint32_t code) {
    static const uint8_t lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = c10i_utf8_length(code) - 1;
    *out++ = (char)(lead_bits[following] | code >> 6 * following);
    while (following-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3F));
    return out;
}

static uint32_t read_utf8(c10i_json *json) {
    uint32_t code;
    const int length =
        c10i_utf8_decode(json->text + json->position, json->length - json->position, &code);
    if (length == 0)
        fail_at(json, json->position, C10L_ERROR_FORMAT, "invalid UTF-8");
    json->position += c10i_max(length, 1);
    return code;
}

static bool is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static uint32_t read_four_hex_digits(c10i_json *json) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++, json->position++) {
        const int digit = peek(json);
        const int letter = digit | 0x20;
        if (!is_digit(digit) && (letter < 'a' || letter > 'f')) {
            fail_expecting(json, "a hexadecimal digit");
            break;
        }
        value = value << 4 | (uint32_t)(is_digit(digit) ? digit - '0' : letter - 'a' + 10);
    }
    return value;
}

/* What follows a backslash. */
static uint32_t read_escape(c10i_json *json) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const int64_t start = json->position - 1;
    for (int i = 0; letters[i]; i++) {
        if (take(json, letters[i]))
            return (uint32_t)meanings[i];
    }
    if (!take(json, 'u'))
        fail_expecting(json, "an escape");

    uint32_t code = read_four_hex_digits(json);
    if ((code & 0xFC00) == 0xD800 && take_word(json, "\\u")) {
        const uint32_t low = read_four_hex_digits(json);
        if ((low & 0xFC00) == 0xDC00)
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    if (c10i_is_surrogate(code))
        fail_at(json, start, C10L_ERROR_FORMAT, "half of a surrogate pair");
    if (code == 0)
        fail_at(json, start, C10L_ERROR_NOT_IMPLEMENTED, "a string contains U+0000");
    return code;
}

/* Moves the characters that stand for themselves, of which most strings consist. */
static char *take_plain_run(c10i_json *json, char *out) {
    const char *next = json->text + json->position;
    const char *end = json->status == C10L_OK ? json->text + json->length : next;
    while (next < end && (signed char)*next >= ' ' && *next != '"' && *next != '\\')
        *out++ = *next++;
    json->position = next - json->text;
    return out;
}

const char *c10i_json_string(c10i_json *json) {
    expect(json, '"', "a string");
    /* No character is longer than its spelling, so `out` never overtakes the reader. */
    char *const string = json->text + json->position;
    char *out = take_plain_run(json, string);
    while (!take(json, '"')) {
        if (peek(json) < ' ') {
            fail_expecting(json, "the rest of a string");
            return "";
        }
        const uint32_t code = take(json, '\\') ? read_escape(json) : read_utf8(json);
        if (json->status == C10L_OK)
            out = take_plain_run(json, write_utf8(out, code));
    }
    *out = '\0';
    return string;
}

static void skip_digits(c10i_json *json) {
    if (!is_digit(peek(json)))
        fail_expecting(json, "a digit");
    while (is_digit(peek(json)))
        json->position++;
}

static void skip_number(c10i_json *json) {
    take(json, '-');
    if (!take(json, '0'))
        skip_digits(json);
    if (take(json, '.'))
        skip_digits(json);
    if (take(json, 'e') || take(json, 'E')) {
        if (!take(json, '+'))
            take(json, '-');
        skip_digits(json);
    }
}

const char *c10i_json_number(c10i_json *json) {
    skip_space(json);
    const char *first = json->text + json->position;
    skip_number(json);
    return first;
}

int c10i_json_peek(c10i_json *json) {
    skip_space(json);
    return peek(json);
}

int64_t c10i_json_size(c10i_json *json) {
    const int64_t start = c10i_json_number(json) - json->text;
    int64_t value = 0;
    for (int64_t i = start; i < json->position && json->status == C10L_OK; i++) {
        if (!is_digit(json->text[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, json->text[i] - '0', &value)) {
            c10i_text problem = {"expected a whole number from 0 to 2^63 - 1, found "};
            c10i_text_append(&problem, "%.*s", (int)c10i_min(json->position - start, 256),
                             json->text + start);
            fail_at(json, start, C10L_ERROR_FORMAT, problem.chars);
        }
    }
    return json->status == C10L_OK ? value : 0;
}

bool c10i_json_take_null(c10i_json *json) {
    skip_space(json);
    return take_word(json, "null");
}

void c10i_json_skip(c10i_json *json) {
    const int first = c10i_json_peek(json);
    if (first == '{') {
        c10i_json_open(json, '{');
        for (const char *key; c10i_json_next_key(json, &key);)
            c10i_json_skip(json);
    } else if (first == '[') {
        c10i_json_open(json, '[');
        while (c10i_json_next_item(json))
            c10i_json_skip(json);
    } else if (first == '"') {
        c10i_json_string(json);
    } else if (first == '-' || is_digit(first)) {
        skip_number(json);
    } else if (!take_word(json, "null") && !take_word(json, "true") && !take_word(json, "false")) {
        fail_expecting(json, "a value");
    }
}

c10l_status c10i_json_finish(c10i_json *json) {
    skip_space(json);
    if (peek(json) != END)
        fail_expecting(json, "the end");
    return json->status;
}
