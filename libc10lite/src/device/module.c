/* Finds the file of a module, chooses between the GPU vendors', and says how to get a missing one.
 */
#include "device/module.h"

#include "base/error.h"
#include "base/library.h"
#include "base/os_library.h"
#include "base/text.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(const char *) package_folders;

/* In the order of preference. */
enum { NVIDIA, AMD, VENDOR_COUNT };
static const char *const gpu_modules[VENDOR_COUNT] = {"cuda", "rocm"};

static bool is_in(const char *folder, int length, const char *name, char path[PATH_MAX]) {
    if (length > 0 &&
        snprintf(path, PATH_MAX, "%.*s/libc10lite_%s.so", length, folder, name) < PATH_MAX &&
        c10i_library_exists(path))
        return true;
    path[0] = '\0';
    return false;
}

static bool is_any_in(const char *folder, int length, const char *const *names, int count,
                      char (*paths)[PATH_MAX]) {
    bool is_found = false;
    for (int i = 0; i < count; i++)
        is_found |= is_in(folder, length, names[i], paths[i]);
    return is_found;
}

/* Looks in the first folder that has any of the modules. The path of one that it lacks is empty. */
static c10l_status find_modules(const char *const *names, int count, const char *purpose,
                                char (*paths)[PATH_MAX]) {
    for (const char *folders = secure_getenv("C10LITE_MODULE_PATH"); folders && *folders;) {
        const int length = (int)strcspn(folders, ":");
        if (is_any_in(folders, length, names, count, paths))
            return C10L_OK;
        folders += length + (folders[length] == ':');
    }
    char folder[PATH_MAX];
    c10i_own_folder(folder, sizeof folder);
    if (is_any_in(folder, (int)strlen(folder), names, count, paths))
        return C10L_OK;
    const char *name = names[0];
    const char *advice = "put it there, or load the back end with load_library";
    if (strcmp(name, "cuda") == 0)
        advice = "build and install c10lite again with nvcc on the PATH, or with hipcc for "
                 "libc10lite_rocm.so";
    if (strcmp(name, "mpi") == 0)
        advice = "install MPI with its headers, then build and install c10lite again";
    if (strcmp(name, "lapack") == 0)
        advice = "it is installed with the library, so put it there";
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the module for '%s' %s is missing: libc10lite_%s.so is neither in %s nor "
                     "in C10LITE_MODULE_PATH; %s",
                     name, purpose, name, folder, advice);
}

/* Whether a GPU module cannot be used, and why. Opening it registers nothing. It cannot be opened
 * if its vendor's runtime is missing. */
static bool is_lacking(const char *path, bool may_start_driver, c10i_text *reason) {
    typedef const char *(*lack_function)(bool may_start_driver);
    const lack_function ask =
        (lack_function)(c10i_module_entry)c10i_library_open(path, "c10l_gpu_lack");
    const char *lack = ask ? ask(may_start_driver) : c10l_last_error_message();
    if (lack)
        c10i_text_append(reason, "%s", lack);
    if (!ask)
        c10l_clear_error();
    return lack != NULL;
}

/* Drivers are started only as far as it takes to choose, since that spoils a later fork. */
static c10l_status choose_vendor(const char *purpose, char paths[VENDOR_COUNT][PATH_MAX],
                                 int *vendor) {
    C10I_TRY(find_modules(gpu_modules, VENDOR_COUNT, purpose, paths));
    *vendor = paths[NVIDIA][0] ? NVIDIA : AMD;
    if (!paths[NVIDIA][0] || !paths[AMD][0])
        return C10L_OK;

    c10i_text nvidia_reason = {""}, amd_reason = {""};
    bool lacks_nvidia = is_lacking(paths[NVIDIA], false, &nvidia_reason);
    bool lacks_amd = is_lacking(paths[AMD], false, &amd_reason);
    if (!lacks_nvidia && !lacks_amd) {
        lacks_nvidia = is_lacking(paths[NVIDIA], true, &nvidia_reason);
        lacks_amd = lacks_nvidia && is_lacking(paths[AMD], true, &amd_reason);
    }
    *vendor = lacks_nvidia ? AMD : NVIDIA;
    if (lacks_nvidia && lacks_amd)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "neither module for 'cuda' %s finds a GPU. CUDA: %s. ROCm: %s", purpose,
                         nvidia_reason.chars, amd_reason.chars);
    return C10L_OK;
}

static c10l_status load_gpu_module(const char *purpose) {
    char paths[VENDOR_COUNT][PATH_MAX];
    int vendor;
    C10I_TRY(choose_vendor(purpose, paths, &vendor));
    return c10i_load_library(paths[vendor]);
}

c10l_status c10i_load_module(const char *name, const char *purpose) {
    if (strcmp(name, gpu_modules[NVIDIA]) == 0)
        return load_gpu_module(purpose);
    if (strcmp(name, gpu_modules[AMD]) == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "AMD's GPUs are called 'cuda' too");
    char path[PATH_MAX];
    C10I_TRY(find_modules(&name, 1, purpose, &path));
    return c10i_load_library(path);
}

const char *c10i_hip_version(void) {
    typedef const char *(*version_function)(void);
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    char paths[VENDOR_COUNT][PATH_MAX];
    int vendor;
    version_function ask = NULL;
    if (choose_vendor("devices", paths, &vendor) == C10L_OK && vendor == AMD)
        ask = (version_function)(c10i_module_entry)c10i_library_open(paths[AMD],
                                                                     "c10l_gpu_hip_version");
    c10i_error_move_in(&callers_error);
    return ask ? ask() : NULL;
}

c10i_module_entry c10i_module_function(const char *name, const char *purpose,
                                       const char *function) {
    char path[PATH_MAX];
    if (find_modules(&name, 1, purpose, &path) != C10L_OK)
        return NULL;
    return (c10i_module_entry)c10i_library_open(path, function);
}

void c10i_set_package_folders(const char *folders) {
    atomic_store(&package_folders, folders);
}

const char *c10i_package_folders(void) {
    return atomic_load(&package_folders);
}
