/* The memory that a tensor and its views share. */
#pragma once

#include "base/object.h"

#include <c10lite/backend.h>

/* Only the two counts of writes change after creation. */
typedef struct c10i_storage {
    c10i_object object;
    char *data; /* NULL on the meta device */
    int64_t bytes;
    c10l_device device;
    bool read_only;
    _Atomic int64_t version;
    _Atomic int64_t untracked_writes; /* through the aliases whose origin this is */
    const c10l_backend *allocator;    /* frees `data`, if not NULL */
    struct c10i_block *block;         /* or else this holds it, for an accelerator or pinned */
    void *owner;                      /* an object that keeps borrowed `data` alive, or NULL */
    struct c10i_storage *origin;      /* itself; or for an untracked alias, its `owner` */
} c10i_storage;

/* Relaxed: the counts order no data. */
static inline void c10i_count_write(c10i_storage *storage) {
    atomic_fetch_add_explicit(&storage->version, 1, memory_order_relaxed);
    if (storage->origin != storage)
        atomic_fetch_add_explicit(&storage->origin->untracked_writes, 1, memory_order_relaxed);
}

/* Uninitialised memory on a resolved device. */
c10i_storage *c10i_storage_new(int64_t bytes, c10l_device device);

/* A few uninitialised bytes on the CPU. Right after the header are `room` more, for the caller. */
c10i_storage *c10i_storage_new_inline(int64_t bytes, size_t room);

/* Uninitialised host memory that is pinned for an accelerator. */
c10i_storage *c10i_storage_new_pinned(int64_t bytes, c10l_device_type type);

/* Someone else's memory. Retains `owner`. */
c10i_storage *c10i_storage_borrow(void *data, int64_t bytes, c10l_device device, bool read_only,
                                  void *owner);

/* The memory of another storage, under a version counter of its own. */
c10i_storage *c10i_storage_untracked_alias(const c10i_storage *storage);
