/* Back ends that are loaded at their first use. */
#pragma once

#include <c10lite/error.h>

/* Loads libc10lite_NAME.so from a folder in C10LITE_MODULE_PATH, or else from this library's. If
 * there is none, the error says how to get it. `purpose` is "devices" or the like.
 *
 * "cuda" is served by the module of that name or by "rocm". Of two in one folder, it is the one
 * whose driver is installed, and if both are, the first that finds a device. */
c10l_status c10i_load_module(const char *name, const char *purpose);

enum { C10I_DL_ROCM = 10 }; /* the DLPack type of the back end "cuda" when it is ROCm's */

/* The version of HIP if "cuda" is served by "rocm", and else NULL. It raises nothing, and starts a
 * driver only if both vendors' modules and drivers are installed. */
const char *c10i_hip_version(void);

/* Opens such a module for good and finds a function, which the caller casts to its type. */
typedef void (*c10i_module_entry)(void);
c10i_module_entry c10i_module_function(const char *name, const char *purpose, const char *function);

/* Where a binding's language has its packages, separated by colons; or NULL. It lives for good. */
void c10i_set_package_folders(const char *folders);
const char *c10i_package_folders(void);
