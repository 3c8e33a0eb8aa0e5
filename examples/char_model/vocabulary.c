#include "vocabulary.h"

#include "allocate.h"

#include <stdio.h>
#include <string.h>

/* The bytes of the UTF-8 sequence at `text`, or 0 if there is none. */
static int decode(const char *text, unsigned *code) {
    const unsigned char first = (unsigned char)text[0];
    if (first >= 0x80 && (first < 0xC2 || first > 0xF4))
        return 0;
    const int size = 1 + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    *code = size == 1 ? first : first & (0x7FU >> size);
    for (int i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    const unsigned smallest[] = {0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[size - 1] || *code > 0x10FFFF || is_surrogate ? 0 : size;
}

const vocabulary *load_vocabulary(const c10l_safetensors *file) {
    const char *text = c10l_safetensors_metadata(file, "vocabulary");
    if (!text || !*text) {
        c10l_fail(C10L_ERROR_FORMAT, "the checkpoint has no vocabulary");
        return NULL;
    }
    vocabulary *known = allocate(1, sizeof *known + (strlen(text) + 1) * sizeof known->starts[0]);
    if (!known)
        return NULL;
    /* Opening the file has checked that this is UTF-8. */
    for (; *text; text++) {
        if ((*text & 0xC0) != 0x80)
            known->starts[known->count++] = text;
    }
    known->starts[known->count] = text;
    return known;
}

c10l_status read_character(const vocabulary *known, const char **prompt, int64_t *id) {
    const char *character = *prompt;
    unsigned code;
    const int size = decode(character, &code);
    if (size == 0)
        return c10l_fail(C10L_ERROR_VALUE, "the prompt is not UTF-8 text");
    *prompt += strncmp(character, "\r\n", 2) == 0 ? 2 : size;
    if (code == '\r')
        character = "\n";
    for (*id = 0; *id < known->count; ++*id) {
        if (strncmp(known->starts[*id], character, (size_t)size) == 0)
            return C10L_OK;
    }
    const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    return c10l_fail(C10L_ERROR_VALUE,
                     "the prompt has U+%04X \"%.*s\", which is not in the training text", code,
                     is_control ? 0 : size, character);
}

bool is_one_of(const vocabulary *known, int64_t id, const char *characters) {
    const size_t size = (size_t)(known->starts[id + 1] - known->starts[id]);
    for (; *characters; characters++) {
        if (strncmp(characters, known->starts[id], size) == 0)
            return true;
    }
    return false;
}

void print_character(const vocabulary *known, int64_t id) {
    fwrite(known->starts[id], 1, (size_t)(known->starts[id + 1] - known->starts[id]), stdout);
}
