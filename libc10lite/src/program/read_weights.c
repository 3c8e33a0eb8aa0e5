/* Makes the weights' tensors over the archive's members, and finds which of them share memory. */
#include "base/text.h"
#include "program/reader.h"
#include "tensor/tensor.h"

#include <c10lite/autograd.h>

typedef struct loader {
    c10i_reader *reader;
    const c10i_element *configs[2]; /* of the state dict, and of the constants */
    c10l_tensor **storages;         /* the bytes of each member that is in use */
    bool read_only;
    void *owner;
} loader;

static const char *const folders[] = {"data/weights", "data/constants"};

static int64_t read_fixed(c10i_reader *reader, const c10i_element *size) {
    return c10i_member(reader, size, "as_int", C10I_JSON_INT)->integer;
}

/* Returns whether the tensor has elements. */
static bool read_layout(c10i_reader *reader, const c10i_element *metadata, c10i_layout *layout) {
    const c10i_element *sizes = c10i_member(reader, metadata, "sizes", C10I_JSON_ARRAY);
    const c10i_element *strides = c10i_member(reader, metadata, "strides", C10I_JSON_ARRAY);
    if (c10i_member(reader, metadata, "layout", C10I_JSON_INT)->integer != C10I_STRIDED_CODE)
        c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED, "only strided tensors are supported");
    if (sizes->count != strides->count || sizes->count > C10L_MAX_DIMS)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "it has %d sizes and %d strides", sizes->count,
                    strides->count);
    layout->ndim = reader->status == C10L_OK ? sizes->count : 0;
    layout->offset = read_fixed(reader, c10i_find(metadata, "storage_offset"));
    bool has_elements = true;
    for (int32_t d = 0; d < layout->ndim; d++) {
        layout->sizes[d] = read_fixed(reader, &sizes->items[d]);
        layout->strides[d] = read_fixed(reader, &strides->items[d]);
        has_elements &= layout->sizes[d] != 0;
    }
    return has_elements;
}

/* Borrowed. A member that is misaligned for `dtype` is copied, once. */
static c10l_tensor *storage_of(loader *self, const c10i_zip_member *member, c10l_dtype dtype) {
    c10l_tensor **storage = &self->storages[member - self->reader->zip->members];
    const char *data = *storage ? (*storage)->data : member->data;
    c10l_tensor *made;
    if ((uintptr_t)data % (uintptr_t)c10i_item_alignment(dtype) != 0)
        made = c10l_tensor_from_data(member->data, &member->bytes, 1, C10L_UINT8);
    else if (!*storage)
        made = c10l_tensor_from_blob(member->data, &member->bytes, NULL, 1, C10L_UINT8,
                                     self->read_only, self->owner);
    else
        return *storage;
    return *storage = c10i_arena_hold(&self->reader->scratch, made);
}

static c10l_tensor *tensor_in(c10l_tensor *storage, const c10i_layout *layout, c10l_dtype dtype) {
    c10l_tensor *typed =
        storage ? c10i_tensor_over(storage, &(c10i_layout){.ndim = 1}, dtype) : NULL;
    c10l_tensor *view = typed ? c10i_tensor_view_checked(typed, layout) : NULL;
    c10l_tensor *tensor = view ? c10i_tensor_alias(view) : NULL;
    c10l_release(view);
    c10l_release(typed);
    if (!tensor && c10l_last_error() != C10L_ERROR_OUT_OF_MEMORY)
        c10l_fail(C10L_ERROR_FORMAT, "%s", c10l_last_error_message());
    return tensor;
}

static c10l_tensor *read_weight(loader *self, const c10l_weight_info *info, bool *requires_grad) {
    c10i_reader *reader = self->reader;
    const int folder = c10i_find(self->configs[0], info->name) ? 0 : 1;
    const c10i_element *entry = c10i_expect(reader, c10i_find(self->configs[folder], info->name),
                                            C10I_JSON_OBJECT, "its entry");
    if (c10i_member(reader, entry, "use_pickle", C10I_JSON_BOOL)->integer)
        c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED,
                    "it is a pickled object, such as a subclass of Tensor. Export the model with "
                    "plain tensors");
    const c10i_element *metadata = c10i_member(reader, entry, "tensor_meta", C10I_JSON_OBJECT);
    const c10l_dtype dtype = c10i_read_dtype(reader, c10i_find(metadata, "dtype"));
    *requires_grad = c10i_member(reader, metadata, "requires_grad", C10I_JSON_BOOL)->integer;
    c10i_text path = {""};
    c10i_text_append(&path, "%s/%.200s", folders[folder],
                     c10i_member(reader, entry, "path_name", C10I_JSON_STRING)->string);
    c10i_layout layout;
    const bool has_elements = read_layout(reader, metadata, &layout);
    if (reader->status != C10L_OK)
        return NULL;
    if (!has_elements)
        return c10i_tensor_new(layout.sizes, layout.ndim, dtype, C10L_CPU);
    const c10i_zip_member *member = c10i_zip_require(reader->zip, path.chars);
    if (member && member->bytes == 0)
        return c10i_fail_null(
            C10L_ERROR_FORMAT,
            "it has no data. Export the model with real weights, not fake or meta ones");
    return member ? tensor_in(storage_of(self, member, dtype), &layout, dtype) : NULL;
}

typedef struct placed {
    const c10l_tensor *tensor;
    bool is_parameter;
    int32_t index;
} placed;

static int order_of(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* 0 for two that are one tensor under two names. Those of one storage are neighbours. */
static int compare_places(const placed *a, const placed *b) {
    const c10l_tensor *x = a->tensor;
    const c10l_tensor *y = b->tensor;
    const int64_t first[] = {(intptr_t)x->storage, x->offset, x->dtype, x->ndim, a->is_parameter};
    const int64_t second[] = {(intptr_t)y->storage, y->offset, y->dtype, y->ndim, b->is_parameter};
    int order = memcmp(first, second, sizeof first);
    for (int32_t d = 0; order == 0 && d < x->ndim; d++) {
        order = order_of(x->sizes[d], y->sizes[d]);
        order = order ? order : order_of(x->strides[d], y->strides[d]);
    }
    return order;
}

static int compare_placed(const void *a, const void *b) {
    const int order = compare_places(a, b);
    return order ? order : order_of(((const placed *)a)->index, ((const placed *)b)->index);
}

/* A write to one weight of a storage may change them all, so they are state together. */
static void join_group(c10i_graph *graph, c10l_tensor **tensors, const placed *group,
                       int32_t count) {
    int32_t first = group[0].index;
    bool is_state = false;
    for (int32_t i = 0; i < count; i++) {
        first = (int32_t)c10i_min(first, group[i].index);
        is_state |= graph->weights[group[i].index].info.is_state;
    }
    graph->has_state |= is_state;
    for (int32_t i = 0, original = 0; i < count; i++) {
        original = compare_places(&group[original], &group[i]) == 0 ? original : i;
        c10i_weight *weight = &graph->weights[group[i].index];
        weight->info.is_state = is_state;
        weight->shares_with = first;
        weight->tied_to = group[original].index;
        c10l_tensor *replaced = tensors[group[i].index];
        tensors[group[i].index] = c10l_retain(tensors[weight->tied_to]);
        c10l_release(replaced);
    }
}

static void find_sharing(c10i_reader *reader, c10l_tensor **tensors) {
    c10i_graph *graph = reader->graph;
    const int32_t count = graph->weight_count;
    placed *sorted =
        c10i_checked(reader, c10i_arena_new(&reader->scratch, (size_t)count, sizeof *sorted));
    if (reader->status != C10L_OK)
        return;
    for (int32_t i = 0; i < count; i++)
        sorted[i] = (placed){tensors[i], graph->weights[i].info.kind == C10L_WEIGHT_PARAMETER, i};
    qsort(sorted, (size_t)count, sizeof *sorted, compare_placed);
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sorted[end].tensor->storage == sorted[begin].tensor->storage)
            end++;
        join_group(graph, tensors, sorted + begin, end - begin);
    }
}

void c10i_read_weights(c10i_reader *reader, c10l_tensor **tensors, bool trainable, bool read_only,
                       void *owner) {
    loader self = {reader, .read_only = read_only, .owner = owner};
    const c10i_element *weights =
        c10i_read_document(reader, "data/weights/model_weights_config.json");
    const c10i_element *constants =
        c10i_read_document(reader, "data/constants/model_constants_config.json");
    self.configs[0] = c10i_member(reader, weights, "config", C10I_JSON_OBJECT);
    self.configs[1] = c10i_member(reader, constants, "config", C10I_JSON_OBJECT);
    self.storages =
        c10i_checked(reader, c10i_arena_new(&reader->scratch, (size_t)reader->zip->count,
                                            sizeof(c10l_tensor *)));
    for (int32_t i = 0; i < reader->graph->weight_count && reader->status == C10L_OK; i++) {
        const c10l_weight_info *info = &reader->graph->weights[i].info;
        bool requires_grad = false;
        tensors[i] = c10i_checked(reader, read_weight(&self, info, &requires_grad));
        if (tensors[i] && trainable && requires_grad && info->kind == C10L_WEIGHT_PARAMETER)
            reader->status = c10l_set_requires_grad(tensors[i], true);
        if (reader->status != C10L_OK)
            c10l_fail(reader->status, "weight '%.200s': %s", info->name, c10l_last_error_message());
    }
    find_sharing(reader, tensors);
}
