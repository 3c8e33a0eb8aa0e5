/* Adding to a list of entries, sorting it and searching it. */
#include "io/entry_list.h"

#include "base/memory.h"
#include "io/file_errors.h"

#include <inttypes.h>
#include <string.h>

c10l_status c10i_entry_append(c10i_entry_list *list, const void *item) {
    void *items = c10i_grow(list->items, &list->capacity, list->count + 1, list->item_size);
    if (!items)
        return C10L_ERROR_OUT_OF_MEMORY;
    list->items = items;
    memcpy(c10i_entry_at(list, list->count++), item, list->item_size);
    return C10L_OK;
}

void c10i_entry_sort(c10i_entry_list *list, int (*compare)(const void *, const void *)) {
    if (list->count > 0)
        qsort(list->items, list->count, list->item_size, compare);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const void *c10i_entry_find(const c10i_entry_list *list, const char *name) {
    if (list->count == 0)
        return NULL;
    return bsearch(&name, list->items, list->count, list->item_size, compare_names);
}

c10l_status c10i_entry_sort_unique(c10i_entry_list *list) {
    c10i_entry_sort(list, compare_names);
    for (size_t i = 1; i < list->count; i++) {
        const char *const *name = c10i_entry_at(list, i);
        if (compare_names(c10i_entry_at(list, i - 1), name) == 0)
            return c10i_fail_duplicate(*name);
    }
    return C10L_OK;
}

const char *c10i_entry_name(const char *function, const c10i_entry_list *list, int64_t index) {
    if (index < 0 || (size_t)index >= list->count)
        return c10i_fail_null(C10L_ERROR_INDEX,
                              "%s: index %" PRId64 " is out of range for %zu entries", function,
                              index, list->count);
    return *(const char **)c10i_entry_at(list, (size_t)index);
}
