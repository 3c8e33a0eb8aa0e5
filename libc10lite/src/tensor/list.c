/* Making and reading lists of tensors. */
#include "tensor/list.h"

#include <inttypes.h>

static void finalize_list(void *object) {
    const c10l_tensor_list *list = object;
    for (int64_t i = 0; i < list->count; i++)
        c10l_release(list->items[i]);
}

static const c10i_class list_class = {.finalize = finalize_list};

c10l_tensor_list *c10i_tensor_list_new(int64_t count) {
    if (count > INT32_MAX)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "a list holds at most %d tensors, not %" PRId64,
                              INT32_MAX, count);
    c10l_tensor_list *list =
        c10i_object_new(&list_class, sizeof *list + (size_t)count * sizeof(c10l_tensor *));
    if (list) {
        list->count = count;
        for (int64_t i = 0; i < count; i++)
            list->items[i] = NULL;
    }
    return list;
}

c10l_tensor_list *c10i_tensor_list_of(c10l_tensor *const *items) {
    return (c10l_tensor_list *)((char *)items - offsetof(c10l_tensor_list, items));
}

int64_t c10l_tensor_list_size(const c10l_tensor_list *list) {
    if (!list) {
        c10i_null_argument("tensor_list_size", "list");
        return -1;
    }
    return list->count;
}

c10l_tensor *const *c10l_tensor_list_items(const c10l_tensor_list *list) {
    if (!list) {
        c10i_null_argument("tensor_list_items", "list");
        return NULL;
    }
    return list->items;
}

c10l_tensor *c10l_tensor_list_get(const c10l_tensor_list *list, int64_t index) {
    if (!list) {
        c10i_null_argument("tensor_list_get", "list");
        return NULL;
    }
    if (index < 0 || index >= list->count)
        return c10i_fail_null(C10L_ERROR_INDEX,
                              "tensor_list_get: index %" PRId64 " is outside a list of %" PRId64,
                              index, list->count);
    return c10l_retain(list->items[index]);
}
