/* Lends Python the table of ATen's spellings. */
#include "spelling.h"

#include "ops/aten/lines.h"
#include "ops/aten/spelling.h"

void *c10l_python_find_spelling(const char *name, c10l_python_spelling *fields) {
    c10i_spelling *found = c10i_spelling_find(name);
    if (found)
        *fields = (c10l_python_spelling){found->schema,    found->op,     found->sources,
                                         found->constants, found->copied, found->targets};
    return found;
}

const char *c10l_python_respelled_name(int32_t index) {
    const bool is_there = index >= 0 && index < c10i_aten_line_count;
    return is_there ? c10i_aten_text + c10i_aten_lines[index].name : NULL;
}
