/* Allocating, borrowing and freeing storages. */
#include "tensor/storage.h"

#include "base/error.h"
#include "device/allocator.h"
#include "device/buffer_cache.h"
#include "device/registry.h"

/* CPU data up to this size shares one allocation with its header, which saves a small op a call of
 * malloc. Larger data goes to the back end, which caches it. */
enum { LARGEST_INLINE = C10I_SMALLEST_CACHED - 1 };

static void finalize_storage(void *object) {
    const c10i_storage *storage = object;
    if (storage->allocator)
        storage->allocator->deallocate(c10i_backend_index(storage->device), storage->data,
                                       (size_t)storage->bytes);
    if (storage->block)
        c10i_block_free(storage->block);
    c10l_release(storage->owner);
}

static const c10i_class storage_class = {.finalize = finalize_storage};
static const c10i_class inline_storage_class = {.finalize = NULL};

C10I_INLINE c10i_storage *new_header(const c10i_class *type, size_t extra_bytes) {
    c10i_storage *storage = c10i_object_new(type, sizeof *storage + extra_bytes);
    if (storage) {
        storage->data = NULL;
        storage->device = C10L_CPU;
        storage->read_only = false;
        atomic_init(&storage->version, 0);
        atomic_init(&storage->untracked_writes, 0);
        storage->allocator = NULL;
        storage->block = NULL;
        storage->owner = NULL;
        storage->origin = storage;
    }
    return storage;
}

/* Frees the storage if the block is NULL. */
static c10i_storage *with_block(c10i_storage *storage, c10i_block *block) {
    if (!block) {
        c10l_release(storage);
        return NULL;
    }
    storage->block = block;
    storage->data = block->address;
    return storage;
}

c10i_storage *c10i_storage_new_pinned(int64_t bytes, c10l_device_type type) {
    c10i_storage *storage = new_header(&storage_class, 0);
    if (!storage)
        return NULL;
    storage->bytes = bytes;
    return with_block(storage, c10i_pinned_allocate(type, (size_t)bytes));
}

c10i_storage *c10i_storage_new_inline(int64_t bytes, size_t room) {
    c10i_cache_note_small_tensor((size_t)bytes);
    c10i_storage *storage =
        new_header(&inline_storage_class, room + C10I_CACHE_LINE + (size_t)bytes);
    if (storage) {
        storage->bytes = bytes;
        storage->data = c10i_align_pointer((char *)(storage + 1) + room, C10I_CACHE_LINE);
    }
    return storage;
}

c10i_storage *c10i_storage_new(int64_t bytes, c10l_device device) {
    if (device == C10L_CPU && bytes <= LARGEST_INLINE)
        return c10i_storage_new_inline(bytes, 0);
    c10i_storage *storage = new_header(&storage_class, 0);
    if (!storage)
        return NULL;
    storage->bytes = bytes;
    storage->device = device;
    if (bytes > 0 && c10i_is_accelerator(c10i_device_type(device)))
        return with_block(storage, c10i_device_allocate(device, (size_t)bytes));
    if (bytes > 0) {
        const c10l_backend *backend = c10i_backend(c10i_device_type(device));
        void *data = NULL;
        const c10l_status status =
            backend->allocate(c10i_backend_index(device), (size_t)bytes, &data);
        if (status != C10L_OK) {
            c10i_callback_failed(status, "the back end's allocate");
            c10l_release(storage);
            return NULL;
        }
        storage->data = data;
        storage->allocator = backend;
    }
    return storage;
}

c10i_storage *c10i_storage_borrow(void *data, int64_t bytes, c10l_device device, bool read_only,
                                  void *owner) {
    c10i_storage *storage = new_header(&storage_class, 0);
    if (storage) {
        storage->data = data;
        storage->bytes = bytes;
        storage->device = device;
        storage->read_only = read_only;
        storage->owner = c10l_retain(owner);
    }
    return storage;
}

c10i_storage *c10i_storage_untracked_alias(const c10i_storage *storage) {
    c10i_storage *origin = storage->origin;
    c10i_storage *alias =
        c10i_storage_borrow(origin->data, origin->bytes, origin->device, origin->read_only, origin);
    if (alias)
        alias->origin = origin;
    return alias;
}
