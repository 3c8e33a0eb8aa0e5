/* The CPU back end. */
#ifndef C10LITE_CPU_H
#define C10LITE_CPU_H

#include <c10lite/api.h>

/* The instruction set of the kernels in use: "DEFAULT", "AVX2", "AVX512" or "NEON". It is the best
 * that the machine has, unless C10LITE_CPU_CAPABILITY named a lower one at load. */
C10L_API const char *c10l_cpu_capability(void);

/* Whether this thread, and the ops that it calls, treat denormal numbers as zero. */
C10L_API bool c10l_is_flush_denormal_enabled(void);
C10L_API void c10l_set_flush_denormal(bool enabled);

/* Freed buffers of 64 KiB and more are kept for reuse, up to a cap, while their sizes are asked
 * for. */
C10L_API int64_t c10l_cpu_cached_bytes(void);

/* Gives those buffers back to the system. */
C10L_API void c10l_cpu_empty_cache(void);

/* Evaluates an attempt to get memory, which is true if it succeeds. If it fails, the buffers are
 * given back and it is evaluated once more: C10L_WITH_ROOM(data = malloc(bytes)). */
#define C10L_WITH_ROOM(attempt) ((attempt) || (c10l_cpu_empty_cache(), (attempt)))

#endif
