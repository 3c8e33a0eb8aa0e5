/* Quoting names, and telling what a foreign file is. */
#include "io/file_errors.h"

#include <string.h>
#include <strings.h>

c10i_text c10i_quote(const char *name) {
    enum { KEPT = 120 };
    c10i_text text = {""};
    const size_t length = strlen(name);
    if (length <= 2 * (size_t)KEPT) {
        c10i_text_append(&text, "'%s'", name);
        return text;
    }
    int head = KEPT;
    const char *tail = name + length - KEPT;
    while (head > 0 && (name[head] & 0xC0) == 0x80)
        head--;
    while ((*tail & 0xC0) == 0x80)
        tail++;
    c10i_text_append(&text, "'%.*s...%s'", head, name, tail);
    return text;
}

const char *c10i_identify_foreign(const char *file, int64_t size) {
    char start[64] = "";
    memcpy(start, file, (size_t)c10i_min(size, sizeof start - 1));
    const char *text = start + strspn(start, "\xEF\xBB\xBF \t\r\n");
    if (strncmp(start, "version https://git-lfs", 23) == 0)
        return "a Git LFS pointer; 'git lfs pull' fetches the real file";
    if (strncmp(text, "<!", 2) == 0 || strncasecmp(text, "<html", 5) == 0 ||
        strncasecmp(text, "<head", 5) == 0 || strncasecmp(text, "<?xml", 5) == 0)
        return "an HTML page, such as a failed download leaves behind";
    if (strncmp(start, "PK\3\4", 4) == 0)
        return "a zip archive, such as a checkpoint from torch.save";
    if (start[0] == '\x80' && start[1] >= 2 && start[1] <= 5)
        return "a pickle, such as a checkpoint from torch.save";
    if (strncmp(start, "GGUF", 4) == 0)
        return "a GGUF file";
    return text[0] == '{' ? "JSON text" : NULL;
}

c10l_status c10i_fail_duplicate(const char *key) {
    return c10l_fail(C10L_ERROR_FORMAT, "duplicate key %s", c10i_quote(key).chars);
}

void *c10i_fail_in(const char *function, const c10i_text *quoted_path) {
    return c10i_fail_null(c10l_last_error(), "%s: %s: %s", function, quoted_path->chars,
                          c10l_last_error_message());
}
