/* Making a tensor over a checkpoint's storage, from the arguments of its maker. */
#include "io/pickled_tensor.h"

#include "io/file_errors.h"
#include "tensor/tensor.h"

#include <inttypes.h>
#include <string.h>

/* The arguments of _rebuild_tensor_v3. The older makers have no dtype, and the oldest ends at the
 * strides. */
enum { STORAGE, OFFSET, SIZES, STRIDES, REQUIRES_GRAD, HOOKS, DTYPE, NOTES, ARGUMENT_COUNT };

/* The parts of a storage's persistent id. */
enum { ID_TAG, ID_CLASS, ID_KEY, ID_DEVICE, ID_COUNT, ID_PART_COUNT };

enum {
    STORAGE_ALIGNMENT = 8, /* the most that any dtype needs */
    MAX_WRAPPERS = 4,      /* a parameter of a subclass from XLA has three */
};

/* The newer dtypes have no class, and lie in an untyped storage. */
static const struct {
    char name[32];
    c10l_dtype dtype;
} storage_classes[] = {
    {"torch.storage.UntypedStorage", C10L_UINT8},
    {"torch.BoolStorage", C10L_BOOL},
    {"torch.ByteStorage", C10L_UINT8},
    {"torch.CharStorage", C10L_INT8},
    {"torch.ShortStorage", C10L_INT16},
    {"torch.IntStorage", C10L_INT32},
    {"torch.LongStorage", C10L_INT64},
    {"torch.HalfStorage", C10L_FLOAT16},
    {"torch.BFloat16Storage", C10L_BFLOAT16},
    {"torch.FloatStorage", C10L_FLOAT32},
    {"torch.DoubleStorage", C10L_FLOAT64},
    {"torch.ComplexFloatStorage", C10L_COMPLEX64},
    {"torch.ComplexDoubleStorage", C10L_COMPLEX128},
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* How much of a text can fit a c10i_text. */
static int clipped_length(const c10i_pickled *text) {
    return (int)c10i_min((int64_t)text->length, sizeof(c10i_text));
}

c10i_text c10i_global_name(const c10i_pickle *pickle, const c10i_pickled *value) {
    c10i_text text = {""};
    if (value->kind == C10I_PICKLED_GLOBAL) {
        const c10i_pickled *module = &pickle->values[value->module];
        const c10i_pickled *name = &pickle->values[value->name];
        c10i_text_append(&text, "%.*s.%.*s", clipped_length(module), module->chars,
                         clipped_length(name), name->chars);
    }
    return text;
}

bool c10i_is_pickled_tensor(const c10i_pickle *pickle, const c10i_pickled *value) {
    if (value->kind != C10I_PICKLED_OBJECT)
        return false;
    const c10i_text maker = c10i_global_name(pickle, &pickle->values[value->callee]);
    return starts_with(maker.chars, "torch.") && strstr(maker.chars, "._rebuild_");
}

static c10l_status fail_damaged(const char *part) {
    return c10l_fail(C10L_ERROR_FORMAT, "the record of its %s is damaged", part);
}

static c10l_status fail_lacking(const c10i_text *name) {
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                     "it needs %s; only dense tensors with data, of c10lite's dtypes, can be read",
                     c10i_quote(name->chars).chars);
}

static c10l_status read_dtype(const c10i_pickle *pickle, const c10i_pickled *value,
                              c10l_dtype *dtype) {
    const c10i_text name = c10i_global_name(pickle, value);
    if (!starts_with(name.chars, "torch."))
        return fail_damaged("dtype");
    for (int i = 0; i < C10I_COUNT_OF(storage_classes); i++) {
        *dtype = storage_classes[i].dtype;
        if (strcmp(name.chars, storage_classes[i].name) == 0)
            return C10L_OK;
    }
    for (*dtype = 0; *dtype < C10L_KNOWN_DTYPE_COUNT; ++*dtype) {
        if (strcmp(name.chars + strlen("torch."), c10l_dtype_name(*dtype)) == 0)
            return C10L_OK;
    }
    return fail_lacking(&name);
}

/* Returns their count, or -1. */
static int read_integers(const c10i_pickle *pickle, const c10i_pickled *tuple, int64_t *numbers) {
    const c10i_pickled *items[C10L_MAX_DIMS];
    const int count = c10i_pickle_unpack(pickle, tuple, items, C10L_MAX_DIMS);
    for (int i = 0; i < count; i++) {
        if (items[i]->kind != C10I_PICKLED_INT)
            return -1;
        numbers[i] = items[i]->number;
    }
    return count;
}

static c10l_status read_layout(const c10i_pickle *pickle, const c10i_pickled *const *arguments,
                               c10i_layout *layout) {
    layout->ndim = read_integers(pickle, arguments[SIZES], layout->sizes);
    if (layout->ndim < 0 || arguments[OFFSET]->kind != C10I_PICKLED_INT ||
        read_integers(pickle, arguments[STRIDES], layout->strides) != layout->ndim)
        return fail_damaged("shape, strides or offset");
    layout->offset = arguments[OFFSET]->number;
    return C10L_OK;
}

static c10l_tensor *bytes_of(const c10i_zip_member *member, c10i_mapping *mapping) {
    if ((uintptr_t)member->data % STORAGE_ALIGNMENT == 0)
        return c10l_tensor_from_blob(member->data, &member->bytes, NULL, 1, C10L_UINT8, false,
                                     mapping);
    c10l_tensor *copy = c10l_tensor_from_data(member->data, &member->bytes, 1, C10L_UINT8);
    c10i_mapping_evict(mapping, member->data, member->bytes);
    return copy;
}

/* Gives the storage's bytes, borrowed, and its dtype. */
static c10l_status find_storage(c10i_checkpoint *checkpoint, const c10i_pickled *reference,
                                c10l_tensor **bytes, c10l_dtype *dtype) {
    const c10i_pickle *pickle = &checkpoint->pickle;
    const c10i_pickled *id[ID_PART_COUNT];
    if (reference->kind != C10I_PICKLED_PERSISTENT ||
        c10i_pickle_unpack(pickle, &pickle->values[reference->id], id, ID_PART_COUNT) < 0 ||
        !c10i_pickled_is_text(id[ID_TAG], "storage") || id[ID_KEY]->kind != C10I_PICKLED_TEXT ||
        id[ID_COUNT]->kind != C10I_PICKLED_INT)
        return fail_damaged("storage");
    C10I_TRY(read_dtype(pickle, id[ID_CLASS], dtype));

    c10i_text name = {""};
    c10i_text_append(&name, "data/%.*s", clipped_length(id[ID_KEY]), id[ID_KEY]->chars);
    const c10i_zip_member *member = c10i_zip_require(&checkpoint->zip, name.chars);
    if (!member)
        return c10i_pending_failure();
    int64_t needed;
    if (__builtin_mul_overflow(id[ID_COUNT]->number, c10i_item_size(*dtype), &needed) ||
        needed != member->bytes)
        return c10l_fail(C10L_ERROR_FORMAT,
                         "member %s has %" PRId64 " bytes, but should hold %" PRId64 " of %s",
                         c10i_quote(name.chars).chars, member->bytes, id[ID_COUNT]->number,
                         c10l_dtype_name(*dtype));

    c10l_tensor **storage = &checkpoint->storages[member - checkpoint->zip.members];
    if (!*storage)
        *storage = bytes_of(member, checkpoint->mapping);
    *bytes = *storage;
    return c10i_status_of(*storage);
}

/* The notes are a dict with at most the two keys. */
static void read_notes(const c10i_pickle *pickle, const c10i_pickled *notes,
                       c10i_stored_tensor *stored) {
    int32_t next = notes->first_item;
    for (int i = 0; i < 2 && next; i++, next = pickle->items[next].next) {
        const c10i_pickled_item *item = &pickle->items[next];
        const c10i_pickled *flag = &pickle->values[item->value];
        if (item->key != C10I_NO_KEY && flag->kind == C10I_PICKLED_BOOL && flag->number) {
            stored->is_conjugated |= c10i_pickled_is_text(&pickle->values[item->key], "conj");
            stored->is_negated |= c10i_pickled_is_text(&pickle->values[item->key], "neg");
        }
    }
}

static c10l_status make_dense(c10i_checkpoint *checkpoint, const c10i_pickled *const *arguments,
                              bool has_dtype, c10i_stored_tensor *stored) {
    const c10i_pickle *pickle = &checkpoint->pickle;
    c10l_tensor *bytes = NULL;
    c10l_dtype dtype = C10L_DTYPE_INVALID;
    c10i_layout layout;
    C10I_TRY(read_layout(pickle, arguments, &layout));
    C10I_TRY(find_storage(checkpoint, arguments[STORAGE], &bytes, &dtype));
    if (has_dtype)
        C10I_TRY(read_dtype(pickle, arguments[DTYPE], &dtype));
    read_notes(pickle, arguments[has_dtype ? NOTES : NOTES - 1], stored);

    c10l_tensor *typed = c10i_tensor_over(bytes, &(c10i_layout){.ndim = 1}, dtype);
    stored->tensor = typed ? c10i_tensor_view_checked(typed, &layout) : NULL;
    c10l_release(typed);
    if (!stored->tensor && c10l_last_error() != C10L_ERROR_OUT_OF_MEMORY)
        return c10l_set_error(C10L_ERROR_FORMAT, c10l_last_error_message());
    return c10i_status_of(stored->tensor);
}

c10l_status c10i_unpickle_tensor(c10i_checkpoint *checkpoint, const c10i_pickled *value,
                                 c10i_stored_tensor *stored) {
    const c10i_pickle *pickle = &checkpoint->pickle;
    const c10i_pickled *callee = &pickle->values[value->callee];
    const c10i_pickled *tuple = &pickle->values[value->arguments];
    for (int wrappers = 0; wrappers <= MAX_WRAPPERS && callee->kind == C10I_PICKLED_GLOBAL;
         wrappers++) {
        const c10i_pickled *arguments[ARGUMENT_COUNT];
        c10i_pickle_unpack(pickle, tuple, arguments, ARGUMENT_COUNT);
        const c10i_text name = c10i_global_name(pickle, callee);
        const bool has_dtype = strcmp(name.chars, "torch._utils._rebuild_tensor_v3") == 0;
        if (has_dtype || strcmp(name.chars, "torch._utils._rebuild_tensor_v2") == 0 ||
            strcmp(name.chars, "torch._utils._rebuild_tensor") == 0)
            return make_dense(checkpoint, arguments, has_dtype, stored);

        if (strcmp(name.chars, "torch._tensor._rebuild_from_type_v2") == 0 ||
            strcmp(name.chars, "torch._tensor._rebuild_from_type") == 0) {
            callee = arguments[0]; /* then come the class, the maker's arguments, and attributes */
            tuple = arguments[2];
        } else if (starts_with(name.chars, "torch._utils._rebuild_parameter") ||
                   strcmp(name.chars, "torch._utils._rebuild_device_tensor_from_cpu_tensor") == 0) {
            if (arguments[0]->kind != C10I_PICKLED_OBJECT)
                break;
            callee = &pickle->values[arguments[0]->callee];
            tuple = &pickle->values[arguments[0]->arguments];
        } else {
            return fail_lacking(&name);
        }
    }
    return fail_damaged("data");
}
