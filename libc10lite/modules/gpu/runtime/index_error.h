/* How a kernel reports a bad index. A device assert would end the process's use of the GPU, so the
 * kernel writes a record in pinned memory, and the next wait for that device raises it. */
#pragma once

#include <c10lite/c10lite.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The size in the record of a bad value. Its index is then the element's position. */
enum { CUDA_BAD_VALUE = -1 };

/* Kernels write it, and set `is_set` last. Threads that race may leave a mix of their fields. */
typedef struct cuda_index_error {
    unsigned long long is_set;
    long long index;
    long long size;
    const char *op; /* a string in host memory that lives forever */
} cuda_index_error;

/* The device's record, or NULL on failure. Call it between cuda_enter and cuda_leave. */
cuda_index_error *cuda_index_error_of(int32_t index);

/* Raises and clears the device's error, if it has one. */
c10l_status cuda_raise_index_error(int32_t index);

#ifdef __cplusplus
}
#endif
