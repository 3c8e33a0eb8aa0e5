/* Shared memory as an object, and moving a storage into it. */
#include "base/os_share.h"
#include "tensor/exclusion.h"
#include "tensor/reassign.h"

#include <c10lite/storage.h>
#include <inttypes.h>
#include <stdlib.h>

struct c10l_shared_memory {
    c10i_object object;
    c10i_segment segment;
};

static void finalize_memory(void *object) {
    c10i_segment_close(&((c10l_shared_memory *)object)->segment);
}

static const c10i_class memory_class = {.finalize = finalize_memory};

static bool is_given(const char *function, const char *name, const void *object) {
    if (!c10i_is_object(object))
        c10i_null_argument(function, name);
    return c10i_is_object(object);
}

/* Takes over the segment. */
static c10l_shared_memory *memory_with(c10i_segment *segment) {
    c10l_shared_memory *memory = c10i_object_new(&memory_class, sizeof *memory);
    if (memory)
        memory->segment = *segment;
    else
        c10i_segment_close(segment);
    return memory;
}

c10l_shared_memory *c10l_shared_memory_new(int64_t bytes) {
    if (bytes < 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "shared memory cannot have %" PRId64 " bytes",
                              bytes);
    c10i_segment segment;
    /* The system maps nothing empty. */
    const c10l_status status = c10i_segment_create(&segment, (size_t)c10i_max(bytes, 1));
    return status == C10L_OK ? memory_with(&segment) : NULL;
}

c10l_shared_memory *c10l_shared_memory_open(int descriptor) {
    c10i_segment segment;
    return c10i_segment_open(&segment, descriptor) == C10L_OK ? memory_with(&segment) : NULL;
}

int c10l_shared_memory_descriptor(const c10l_shared_memory *memory) {
    return is_given("shared_memory_descriptor", "memory", memory) ? memory->segment.descriptor : -1;
}

c10l_status c10l_shared_memory_close_descriptor(c10l_shared_memory *memory) {
    if (!c10i_is_object(memory))
        return c10i_null_argument("shared_memory_close_descriptor", "memory");
    c10i_segment_close_descriptor(&memory->segment);
    return C10L_OK;
}

c10l_tensor *c10l_shared_memory_tensor(c10l_shared_memory *memory, int64_t bytes) {
    if (!is_given("shared_memory_tensor", "memory", memory))
        return NULL;
    if ((uint64_t)bytes > memory->segment.bytes)
        return c10i_fail_null(C10L_ERROR_VALUE, "the shared memory has %zu bytes, not %" PRId64,
                              memory->segment.bytes, bytes);
    return c10l_tensor_from_blob(memory->segment.data, &bytes, NULL, 1, C10L_UINT8, false, memory);
}

c10l_shared_memory *c10l_shared_memory_of(const c10l_tensor *tensor) {
    if (!is_given("shared_memory_of", "tensor", tensor))
        return NULL;
    C10I_USE(tensor);
    c10i_object *owner = tensor->storage->origin->owner;
    return c10i_is_object(owner) && owner->type == &memory_class ? c10l_retain(owner) : C10L_NONE;
}

/* The tensors are distinct, and those with one count of writes, so one storage, are adjacent. */
typedef struct move {
    const c10i_storage *origin;
    int64_t count;
    c10l_tensor **tensors;
    c10l_tensor **sources; /* owned: each tensor's layout over the new memory, or NULL */
} move;

static int by_storage(const void *left, const void *right) {
    const c10l_tensor *a = *(c10l_tensor *const *)left;
    const c10l_tensor *b = *(c10l_tensor *const *)right;
    const bool is_tie = a->storage == b->storage;
    const uintptr_t first = is_tie ? (uintptr_t)a : (uintptr_t)a->storage;
    const uintptr_t second = is_tie ? (uintptr_t)b : (uintptr_t)b->storage;
    return (first > second) - (first < second);
}

static c10l_status list_tensors(move *self, const c10i_use_scope *uses, c10l_tensor *const *given,
                                int64_t count) {
    size_t listed = 0;
    for (int64_t i = 0; i < count; i++) {
        c10l_tensor *tensor = given[i];
        if (tensor->storage->origin != self->origin || tensor->is_number)
            return c10l_fail(C10L_ERROR_VALUE, "expected tensors with one storage");
        self->tensors[listed++] = tensor;
        c10i_note_use(uses, tensor->base);
        if (tensor->base && tensor->base->storage->origin == self->origin)
            self->tensors[listed++] = tensor->base;
    }
    qsort((void *)self->tensors, listed, sizeof(c10l_tensor *), by_storage);
    for (size_t i = 0; i < listed; i++)
        if (i == 0 || self->tensors[i] != self->tensors[self->count - 1])
            self->tensors[self->count++] = self->tensors[i];
    return C10L_OK;
}

static bool begins_storage(const move *self, int64_t index) {
    return index == 0 || self->tensors[index]->storage != self->tensors[index - 1]->storage;
}

/* Whether the moving tensors account for every reference to the origin and to its aliases. */
static c10l_status check_no_others(const move *self) {
    int64_t others = c10l_use_count(self->origin);
    for (int64_t i = 0; i < self->count; i++) {
        const c10l_tensor *tensor = self->tensors[i];
        if (begins_storage(self, i) && tensor->storage != self->origin)
            others += c10l_use_count(tensor->storage) - 1; /* it holds the origin once */
        others -= 1 + (tensor->assigned != NULL);
    }
    return others == 0 ? C10L_OK : c10l_fail(C10L_ERROR_BUFFER, "others use the storage too");
}

static c10l_status make_sources(const move *self, const c10l_tensor *bytes) {
    c10l_tensor *holder = NULL;
    c10l_status status = C10L_OK;
    for (int64_t i = 0; i < self->count && status == C10L_OK; i++) {
        const c10l_tensor *tensor = self->tensors[i];
        if (begins_storage(self, i)) {
            c10l_release(holder);
            holder = tensor->storage == self->origin ? c10i_tensor_alias(bytes)
                                                     : c10i_tensor_untracked_alias(bytes);
        }
        c10i_layout layout;
        c10i_layout_of(tensor, &layout);
        self->sources[i] = holder ? c10i_tensor_over(holder, &layout, tensor->dtype) : NULL;
        status = c10i_status_of(self->sources[i]);
    }
    c10l_release(holder);
    return status;
}

/* c10i_tensor_assign, but autograd sees no change. Returns what to release after the locks. */
static c10i_storage *rehome(c10l_tensor *tensor, c10l_tensor *source) {
    c10i_storage *old_storage = c10l_retain(tensor->storage);
    c10l_tensor *base = c10l_retain(tensor->base);
    void *tangent = c10l_retain(tensor->tangent);
    const uint8_t view_kind = tensor->view_kind;
    const c10l_keyset keys = tensor->keys;
    c10i_tensor_assign(tensor, source);
    /* Relaxed: it pairs with C10I_RELAXED_LOAD. */
    __atomic_store_n(&tensor->base, base, __ATOMIC_RELAXED);
    tensor->tangent = tangent;
    tensor->view_kind = view_kind;
    tensor->keys = keys;
    return old_storage;
}

/* The data is copied while other threads are shut out, so that none of their writes is lost. */
static c10l_status commit(const move *self, const c10l_tensor *bytes, bool may_leave_others,
                          void **given_up) {
    C10I_TRY(c10i_change_begin(self->tensors, self->count));
    const c10l_status status = may_leave_others ? C10L_OK : check_no_others(self);
    if (status == C10L_OK && bytes->numel > 0)
        memcpy(bytes->data, self->origin->data, (size_t)bytes->numel);
    for (int64_t i = 0; i < self->count && status == C10L_OK; i++) {
        *given_up++ = c10l_retain(self->tensors[i]->assigned);
        *given_up++ = rehome(self->tensors[i], self->sources[i]);
    }
    c10i_change_end();
    return status;
}

static c10l_status run(const move *self, bool may_leave_others, void **given_up) {
    if (!may_leave_others)
        C10I_TRY(check_no_others(self)); /* which spares the memory; commit has the last word */
    C10L_SCOPED(c10l_scope_begin());
    c10l_shared_memory *memory = c10l_defer(c10l_shared_memory_new(self->origin->bytes));
    C10I_TRY(c10i_status_of(memory));
    const c10l_tensor *bytes = c10l_defer(c10l_shared_memory_tensor(memory, self->origin->bytes));
    C10I_TRY(c10i_status_of(bytes));
    C10I_TRY(make_sources(self, bytes));
    return commit(self, bytes, may_leave_others, given_up);
}

static c10l_status share_memory(c10l_tensor *const *tensors, int64_t count, bool may_leave_others) {
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, tensors, count);
    if (tensors[0]->device != C10L_CPU)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "only a CPU tensor can be shared");
    /* Each may bring its base. Then each has its own slot, and three for references: to its source,
     * and to the two objects that it gives up. */
    const size_t most = 2 * (size_t)count;
    void **slots = (void **)c10i_calloc(4 * most, sizeof(void *));
    C10I_TRY(c10i_status_of((void *)slots));
    move plan = {.origin = tensors[0]->storage->origin,
                 .tensors = (c10l_tensor **)slots,
                 .sources = (c10l_tensor **)slots + most};
    c10l_status status = list_tensors(&plan, &uses, tensors, count);
    if (status == C10L_OK)
        status = run(&plan, may_leave_others, slots + 2 * most);
    for (size_t i = most; i < 4 * most; i++)
        c10l_release(slots[i]);
    free((void *)slots);
    return status;
}

c10l_status c10l_share_memory_(c10l_tensor *const *tensors, int64_t count, bool may_leave_others) {
    bool are_given = tensors && count > 0;
    for (int64_t i = 0; are_given && i < count; i++)
        are_given = c10i_is_object(tensors[i]);
    if (!are_given)
        return c10i_null_argument("share_memory_", "tensors");
    const c10l_status status = share_memory(tensors, count, may_leave_others);
    if (status != C10L_OK)
        c10i_error_add_context("share_memory_");
    return status;
}
