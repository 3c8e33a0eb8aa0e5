/* Large buffers, which are kept when freed. C10L_WITH_ROOM has them give way. */
#pragma once

#include "base/common.h"

/* Under the 128 KiB from which glibc's malloc starts out giving pages back at each free. */
enum { C10I_SMALLEST_CACHED = 64 << 10 };

/* Uninitialised pages, for C10I_SMALLEST_CACHED bytes or more. NULL with an error set. */
void *c10i_cache_allocate(size_t bytes);

/* `bytes` is what was asked for. */
void c10i_cache_free(void *pages, size_t bytes);

/* Called for each small tensor. The host allocates beside those, as Python does for their wrappers,
 * and cannot make the cache give way. So it does that early when a limit on memory is near. */
void c10i_cache_note_small_tensor(size_t bytes);
