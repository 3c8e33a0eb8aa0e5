/* Back ends that are loaded at their first use. */
#pragma once

#include <c10lite/error.h>

/* Loads libc10lite_NAME.so from a folder in C10LITE_MODULE_PATH, or else from this library's. If
 * there is none, the error says how to get it. `purpose` is "devices" or the like. */
c10l_status c10i_load_module(const char *name, const char *purpose);
