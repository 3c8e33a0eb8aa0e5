/* Opening a file from torch.save, naming the tensors in its containers, and handing them out. */
#include "base/builder.h"
#include "base/memory.h"
#include "io/entry_list.h"
#include "io/file_errors.h"
#include "io/pickled_tensor.h"
#include "tensor/tensor.h"

#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>
#include <c10lite/state_dict.h>
#include <inttypes.h>
#include <string.h>

/* A container that is shared is listed under each of its names, which could take for ever. So an
 * item costs a step, as does a byte of a name, and a tensor about its bytes in memory. A model
 * spends under 8 steps for each byte of its pickle. */
enum { FREE_STEPS = 1 << 22, STEPS_PER_BYTE = 32, TENSOR_STEPS = 256 };
enum { MAX_DEPTH = 64, MAX_KEY_BYTES = 1 << 16 };

typedef struct named_tensor {
    char *name;
    c10i_stored_tensor stored;
    char *refusal; /* why there is no tensor, or NULL */
} named_tensor;

struct c10l_state_dict {
    c10i_object object;
    c10i_entry_list tensors; /* of named_tensor */
    c10i_text quoted_path;
    c10i_text module_note; /* about the first whole module that was passed over, or "" */
};

/* The way from the root to a value, innermost first. The root has depth 0 and an empty key. */
typedef struct key_path {
    const struct key_path *parent;
    c10i_pickled key; /* a text or an integer */
    int depth;
} key_path;

typedef struct search {
    c10l_state_dict *file;
    c10i_checkpoint checkpoint;
    bool *is_barren; /* for each value: it has been searched, and holds no tensor */
    int64_t steps_left;
} search;

static c10l_status spend(search *s, size_t steps) {
    s->steps_left -= (int64_t)steps;
    if (s->steps_left >= 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_FORMAT, "its tensors have far more names than its size explains");
}

static c10l_status check_key(const c10i_pickled *key) {
    if (key->length > MAX_KEY_BYTES)
        return c10l_fail(C10L_ERROR_FORMAT, "a tensor's key is over %d bytes long", MAX_KEY_BYTES);
    uint32_t code = 0;
    for (size_t at = 0, length; at < key->length; at += length) {
        length = (size_t)c10i_utf8_decode(key->chars + at, (int64_t)(key->length - at), &code);
        if (length == 0 || code == 0)
            return c10l_fail(C10L_ERROR_FORMAT, "a tensor's key has a NUL, or is not UTF-8");
    }
    return C10L_OK;
}

static c10l_status append_name(search *s, const key_path *path, c10i_builder *name) {
    const char *dot = path->depth > 1 ? "." : "";
    if (path->depth > 1)
        C10I_TRY(append_name(s, path->parent, name));
    const size_t before = name->length;
    if (path->key.kind == C10I_PICKLED_INT) {
        c10i_append(name, "%s%" PRId64, dot, path->key.number);
    } else {
        C10I_TRY(check_key(&path->key));
        c10i_append(name, "%s%.*s", dot, (int)path->key.length, path->key.chars);
    }
    return name->failed ? c10i_pending_failure() : spend(s, name->length - before);
}

static c10l_status add_tensor(search *s, const c10i_pickled *value, const key_path *path) {
    c10i_entry_list *tensors = &s->file->tensors;
    C10I_TRY(spend(s, TENSOR_STEPS));
    C10I_TRY(c10i_entry_append(tensors, &(named_tensor){0}));
    named_tensor *entry = c10i_entry_at(tensors, tensors->count - 1);
    c10i_builder name = {0};
    c10l_status status = append_name(s, path, &name);
    entry->name = name.chars;
    C10I_TRY(status);

    status = c10i_unpickle_tensor(&s->checkpoint, value, &entry->stored);
    if (status == C10L_OK)
        return C10L_OK;
    const char *message = c10l_last_error_message();
    if (status != C10L_ERROR_NOT_IMPLEMENTED)
        return c10l_fail(status, "tensor %s: %s", c10i_quote(entry->name).chars, message);
    entry->refusal = c10i_copy_string(message, strlen(message));
    C10I_TRY(c10i_status_of(entry->refusal));
    c10l_clear_error();
    return C10L_OK;
}

/* A module's class may have any name, so it is known by an attribute that ours has too. */
static c10l_status note_module(search *s, const c10i_pickled *object) {
    const c10i_pickle *pickle = &s->checkpoint.pickle;
    c10i_text *note = &s->file->module_note;
    for (int32_t i = pickle->values[object->state].first_item; i && !*note->chars;
         i = pickle->items[i].next) {
        C10I_TRY(spend(s, 1));
        const int32_t key = pickle->items[i].key;
        if (key != C10I_NO_KEY && c10i_pickled_is_text(&pickle->values[key], "_forward_hooks"))
            c10i_text_append(
                note,
                "the file holds a whole module, a '%.120s', which only Python can load; "
                "save its state_dict() instead",
                c10i_global_name(pickle, &pickle->values[object->callee]).chars);
    }
    return C10L_OK;
}

static c10l_status visit(search *s, int32_t index, const key_path *path) {
    const c10i_pickle *pickle = &s->checkpoint.pickle;
    const c10i_pickled *value = &pickle->values[index];
    if (s->is_barren[index])
        return C10L_OK;
    if (c10i_is_pickled_tensor(pickle, value))
        return add_tensor(s, value, path);
    if (value->kind == C10I_PICKLED_OBJECT)
        C10I_TRY(note_module(s, value));

    const size_t found_before = s->file->tensors.count;
    key_path inner = {.parent = path, .depth = path->depth + 1};
    int64_t position = 0;
    for (int32_t i = value->first_item; i; i = pickle->items[i].next, position++) {
        if (inner.depth > MAX_DEPTH)
            return c10l_fail(C10L_ERROR_FORMAT,
                             "its containers are more than %d deep, or one holds itself",
                             MAX_DEPTH);
        C10I_TRY(spend(s, 1));
        const c10i_pickled_item *item = &pickle->items[i];
        inner.key = item->key == C10I_NO_KEY ? (c10i_pickled){C10I_PICKLED_INT, .number = position}
                                             : pickle->values[item->key];
        if (inner.key.kind == C10I_PICKLED_INT || inner.key.kind == C10I_PICKLED_TEXT)
            C10I_TRY(visit(s, item->value, &inner));
    }
    s->is_barren[index] = s->file->tensors.count == found_before;
    return C10L_OK;
}

/* The older format begins with this number, pickled. */
static bool is_legacy(const c10i_mapping *mapping) {
    static const char magic[] = "\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
    const size_t start = (size_t)c10i_min(mapping->size, 32);
    return start > 0 && memmem(mapping->data, start, magic, sizeof magic - 1);
}

static c10l_status fail_to_convert(const char *what) {
    return c10l_fail(C10L_ERROR_FORMAT, "the file is %s; load it and save it again in Python",
                     what);
}

static c10l_status open_archive(c10i_checkpoint *checkpoint, const char *path) {
    c10i_zip *zip = &checkpoint->zip;
    c10i_mapping *mapping = checkpoint->mapping = c10i_map_file(path);
    if (!mapping)
        return c10i_pending_failure();
    if (is_legacy(mapping))
        return fail_to_convert("in the format of PyTorch before 1.6");
    C10I_TRY(c10i_zip_read(zip, mapping->data, mapping->size));
    if (c10i_zip_find(zip, "constants.pkl"))
        return c10l_fail(C10L_ERROR_FORMAT,
                         "the file is a TorchScript program; in PyTorch, load it "
                         "with torch.jit.load and save its state_dict()");
    if (c10i_zip_find(zip, "archive_format"))
        return c10l_fail(C10L_ERROR_FORMAT,
                         "the file is an exported program; c10l_program_load opens it");
    if (!c10i_zip_find(zip, "byteorder"))
        return C10L_OK;
    const c10i_zip_member *order = c10i_zip_require(zip, "byteorder");
    if (!order)
        return c10i_pending_failure();
    if (order->bytes == 6 && memcmp(order->data, "little", 6) == 0)
        return C10L_OK;
    return fail_to_convert("big-endian");
}

/* With no tensor found, a file that is one opaque object must not pass for an empty dict. */
static c10l_status check_empty(const search *s) {
    const c10i_pickle *pickle = &s->checkpoint.pickle;
    const c10i_pickled *root = &pickle->values[pickle->root];
    if (*s->file->module_note.chars)
        return c10l_set_error(C10L_ERROR_FORMAT, s->file->module_note.chars);
    if (root->kind != C10I_PICKLED_OBJECT || root->first_item)
        return C10L_OK;
    const c10i_text name = c10i_global_name(pickle, &pickle->values[root->callee]);
    if (strcmp(name.chars, "collections.OrderedDict") == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_FORMAT, "the file holds a %s; save its tensors in a dict instead",
                     c10i_quote(name.chars).chars);
}

static c10l_status find_tensors(search *s, const char *path) {
    c10i_checkpoint *checkpoint = &s->checkpoint;
    C10I_TRY(open_archive(checkpoint, path));
    const c10i_zip_member *pickled = c10i_zip_require(&checkpoint->zip, "data.pkl");
    if (!pickled)
        return c10i_pending_failure();
    C10I_TRY(c10i_pickle_read(&checkpoint->pickle, pickled->data, pickled->bytes));
    checkpoint->storages = c10i_calloc((size_t)checkpoint->zip.count, sizeof(c10l_tensor *));
    C10I_TRY(c10i_status_of(checkpoint->storages));
    s->is_barren = c10i_calloc((size_t)checkpoint->pickle.value_count, sizeof(bool));
    C10I_TRY(c10i_status_of(s->is_barren));
    s->steps_left = FREE_STEPS + STEPS_PER_BYTE * pickled->bytes;
    const key_path root = {.key = {C10I_PICKLED_TEXT, .chars = ""}};
    C10I_TRY(visit(s, checkpoint->pickle.root, &root));
    return s->file->tensors.count ? c10i_entry_sort_unique(&s->file->tensors) : check_empty(s);
}

static c10l_status read_file(c10l_state_dict *file, const char *path) {
    /* The tensors are ordinary ones, whatever mode the opening thread is in. */
    const c10l_guard guard = c10l_inference_mode_begin(false);
    if (!guard)
        return c10i_pending_failure();
    search s = {.file = file};
    const c10l_status status = find_tensors(&s, path);
    c10l_guard_end(guard);
    for (int64_t i = 0; s.checkpoint.storages && i < s.checkpoint.zip.count; i++)
        c10l_release(s.checkpoint.storages[i]);
    free(s.checkpoint.storages);
    free(s.is_barren);
    c10i_pickle_clear(&s.checkpoint.pickle);
    c10i_zip_clear(&s.checkpoint.zip);
    c10l_release(s.checkpoint.mapping);
    return status;
}

static void finalize_file(void *object) {
    c10l_state_dict *file = object;
    named_tensor *entries = file->tensors.items;
    for (size_t i = 0; i < file->tensors.count; i++) {
        free(entries[i].name);
        free(entries[i].refusal);
        c10l_release(entries[i].stored.tensor);
    }
    free(entries);
}

static const c10i_class file_class = {.finalize = finalize_file};

c10l_state_dict *c10l_state_dict_open(const char *path) {
    if (c10i_is_null(path, "state_dict_open", "path"))
        return NULL;
    const c10i_text quoted_path = c10i_quote(path);
    c10l_state_dict *file = c10i_object_new_zeroed(&file_class, sizeof *file);
    if (file) {
        file->quoted_path = quoted_path;
        file->tensors.item_size = sizeof(named_tensor);
        if (read_file(file, path) == C10L_OK)
            return file;
    }
    c10l_release(file);
    return c10i_fail_in("state_dict_open", &quoted_path);
}

int64_t c10l_state_dict_count(const c10l_state_dict *file) {
    return c10i_is_null(file, "state_dict_count", "file") ? -1 : (int64_t)file->tensors.count;
}

const char *c10l_state_dict_name(const c10l_state_dict *file, int64_t index) {
    const char *function = "state_dict_name";
    return c10i_is_null(file, function, "file") ? NULL
                                                : c10i_entry_name(function, &file->tensors, index);
}

bool c10l_state_dict_contains(const c10l_state_dict *file, const char *name) {
    const char *function = "state_dict_contains";
    return !c10i_is_null(file, function, "file") && !c10i_is_null(name, function, "name") &&
           c10i_entry_find(&file->tensors, name);
}

/* Takes over the tensor, which may be NULL. */
static c10l_tensor *apply(c10l_tensor *(*op)(c10l_tensor *), c10l_tensor *tensor) {
    c10l_tensor *result = op(tensor);
    c10l_release(tensor);
    return result;
}

static c10l_tensor *make_tensor(const c10l_state_dict *file, const char *name) {
    const named_tensor *entry = c10i_entry_find(&file->tensors, name);
    const char *note = file->module_note.chars;
    if (!entry)
        return c10i_fail_null(C10L_ERROR_VALUE, "there is no tensor %s%s%s", c10i_quote(name).chars,
                              *note ? "; " : "", note);
    if (entry->refusal)
        return c10i_fail_null(C10L_ERROR_NOT_IMPLEMENTED, "tensor %s: %s", c10i_quote(name).chars,
                              entry->refusal);
    c10l_tensor *tensor = c10i_tensor_alias(entry->stored.tensor);
    if (entry->stored.is_conjugated)
        tensor = apply(c10l_conj, tensor);
    return entry->stored.is_negated ? apply(c10l_neg, tensor) : tensor;
}

c10l_tensor *c10l_state_dict_tensor(const c10l_state_dict *file, const char *name) {
    const char *function = "state_dict_tensor";
    if (c10i_is_null(file, function, "file") || c10i_is_null(name, function, "name"))
        return NULL;
    c10l_tensor *tensor = make_tensor(file, name);
    return tensor ? tensor : c10i_fail_in(function, &file->quoted_path);
}
