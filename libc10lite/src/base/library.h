/* Loading extension libraries from inside the library. */
#pragma once

#include <c10lite/error.h>

/* c10l_load_library, with no name in front of its errors. */
c10l_status c10i_load_library(const char *path);

/* Waits for the libraries that other threads are initializing, unless this thread has one too. */
void c10i_await_libraries(void);
