/* The sinks of base/os_save.h, through which Python replaces files. cffi reads this file too.
 *
 * A failure of the system comes back as minus its errno, which OSError needs, and leaves no error
 * pending. */
#pragma once

#include <c10lite/api.h>

/* A new reference, or NULL with an error pending. */
C10L_API void *c10l_python_sink_new(const char *path);

/* Returns the descriptor to write to, which stays the sink's. */
C10L_API int32_t c10l_python_sink_open(void *sink);

C10L_API int32_t c10l_python_sink_commit(void *sink);
C10L_API void c10l_python_sink_discard(void *sink);
