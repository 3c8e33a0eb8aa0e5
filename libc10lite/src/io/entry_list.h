/* A growing array, for what the readers of files find in them. */
#pragma once

#include "base/error.h"

/* To be sorted and found by name, an item must start with its name. */
typedef struct c10i_entry_list {
    void *items;
    size_t count, capacity, item_size;
} c10i_entry_list;

static inline void *c10i_entry_at(const c10i_entry_list *list, size_t index) {
    return (char *)list->items + index * list->item_size;
}

c10l_status c10i_entry_append(c10i_entry_list *list, const void *item);
void c10i_entry_sort(c10i_entry_list *list, int (*compare)(const void *, const void *));

/* Sorts by name, and refuses one that comes twice. */
c10l_status c10i_entry_sort_unique(c10i_entry_list *list);

/* A binary search of a list that is sorted by name. NULL is no error. */
const void *c10i_entry_find(const c10i_entry_list *list, const char *name);

/* The name of an item, at an index from `function`'s caller, which it checks. */
const char *c10i_entry_name(const char *function, const c10i_entry_list *list, int64_t index);
