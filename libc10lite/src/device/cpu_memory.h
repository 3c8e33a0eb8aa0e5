/* Buffers for CPU tensors and for kernels' scratch space. */
#pragma once

#include <c10lite/backend.h>

/* Uninitialised memory aligned to a cache line, or NULL with an error set. */
void *c10i_buffer_allocate(size_t bytes);

/* `bytes` is what was asked for. Does nothing for NULL. */
void c10i_buffer_free(void *buffer, size_t bytes);

extern const c10l_backend c10i_cpu_backend;
