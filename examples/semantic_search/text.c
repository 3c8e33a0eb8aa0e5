#include "text.h"

#include "unicode.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A capsule makes an object of any pointer, so that a scope can release it. */
static void *free_with_scope(void *memory) {
    if (!memory) {
        c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    return c10l_capsule_pointer(c10l_defer(c10l_capsule_new(memory, free)));
}

void *allocate(size_t count, size_t item_size) {
    return free_with_scope(calloc(count ? count : 1, item_size));
}

const char *join_path(const char *folder, const char *name) {
    const size_t size = strlen(folder) + strlen(name) + sizeof "/";
    char *path = allocate(size, 1);
    if (path)
        snprintf(path, size, "%s/%s", folder, name);
    return path;
}

bool is_utf8(const char *text, size_t length) {
    const char *const end = text + length;
    wchar_t c;
    for (int size; text < end && (size = utf8_decode(text, &c)) > 0;)
        text += size;
    return text == end;
}

/* Ends the text with a NUL. It does not ask for the size first, since a pipe has none. */
static char *read_to_end(FILE *file, size_t *size) {
    char *text = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *grown = realloc(text, capacity);
        if (!grown) {
            free(text);
            return NULL;
        }
        text = grown;
        *size += fread(text + *size, 1, capacity - 1 - *size, file);
        text[*size] = '\0';
        if (feof(file) || ferror(file))
            return text;
    }
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    char *text = file ? free_with_scope(read_to_end(file, size)) : NULL;
    if (!file || ferror(file)) {
        c10l_fail(C10L_ERROR_IO, "%s: %s", path, strerror(errno));
        text = NULL;
    }
    if (file)
        fclose(file);
    return text;
}

const line_list *read_lines(const char *path) {
    size_t size = 0;
    char *text = path ? read_file(path, &size) : NULL;
    if (!text)
        return NULL;
    const char *const end = text + size;
    size_t most_lines = 1;
    for (size_t i = 0; i < size; i++)
        most_lines += text[i] == '\n' || text[i] == '\r';
    line_list *lines = allocate(1, sizeof *lines + most_lines * sizeof lines->items[0]);
    if (!lines)
        return NULL;

    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    while (text < end) {
        char *ending = text + strcspn(text, "\r\n");
        const bool has_nul = ending < end && *ending == '\0';
        if (has_nul || !is_utf8(text, (size_t)(ending - text))) {
            c10l_fail(C10L_ERROR_FORMAT, "%s: line %zu is not UTF-8 text%s", path, lines->count + 1,
                      has_nul ? " (it may be UTF-16)" : "");
            return NULL;
        }
        lines->items[lines->count++] = text;
        text = ending + (ending[0] == '\r' && ending[1] == '\n' ? 2 : 1);
        *ending = '\0';
    }
    return lines;
}
