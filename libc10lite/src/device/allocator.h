/* The caching allocators, for the memory of accelerators and for pinned host memory. */
#pragma once

#include "device/heap.h"

/* Allocates for the current stream of a resolved accelerator. `bytes` is not 0. */
c10i_block *c10i_device_allocate(c10l_device device, size_t bytes);

/* Pinned memory belongs to no stream, so each stream that uses it must be added as a use. */
c10i_block *c10i_pinned_allocate(c10l_device_type type, size_t bytes);

/* The back end that the block came from. */
c10l_device_type c10i_block_type(const c10i_block *block);

/* Returns a block to its cache. Cannot fail, and leaves the pending error alone. */
void c10i_block_free(c10i_block *block);

/* Copies from any resolved device on its current stream, and waits for that stream. */
c10l_status c10i_read_memory(c10l_device device, void *to, const void *from, size_t bytes);
