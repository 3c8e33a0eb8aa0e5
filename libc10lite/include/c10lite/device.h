/* Devices: a type, which names a back end, and an index. */
#ifndef C10LITE_DEVICE_H
#define C10LITE_DEVICE_H

#include <c10lite/guard.h>

typedef int32_t c10l_device_type;
enum {
    C10L_DEVICE_TYPE_CPU = 0,
    C10L_DEVICE_TYPE_META = 1,
    C10L_DEVICE_TYPE_CUDA = 2,
    C10L_MAX_DEVICE_TYPES = 8, /* the rest go to back ends as they register */
    C10L_MAX_DEVICES = 16,     /* of one type */
};

/* A type and an index in one integer. */
typedef int32_t c10l_device;
enum {
    C10L_CPU = 0,
    C10L_DEVICE_AUTO = -1,    /* an optional device that is absent: the op chooses */
    C10L_DEVICE_INVALID = -2, /* a failed result, which fails the call that it is passed to */
};

/* Index -1 means the thread's current device of that type. */
C10L_API c10l_device c10l_device_make(c10l_device_type type, int32_t index);

/* Reads "cpu", "cuda:1" and the like. For a name that is not known, it loads the module of that
 * name: libc10lite_NAME.so, from a folder in C10LITE_MODULE_PATH or from this library's own. That
 * of CUDA is loaded when a device is first used or counted. */
C10L_API c10l_device c10l_device_parse(const char *text);

C10L_API c10l_device_type c10l_device_get_type(c10l_device device);
C10L_API int32_t c10l_device_get_index(c10l_device device);

/* NULL (which is no error) for a type that has no name yet. The string lives forever. */
C10L_API const char *c10l_device_type_name(c10l_device_type type);

/* 0 when the type has no back end. */
C10L_API int32_t c10l_device_count(c10l_device_type type);

typedef struct c10l_device_properties {
    char name[256];
    int32_t major, minor; /* a GPU's compute capability, and else 0 */
    int32_t processor_count;
    size_t total_bytes;
} c10l_device_properties;

/* Fails for the CPU, and where the back end does not tell. */
C10L_API c10l_status c10l_device_get_properties(c10l_device device,
                                                c10l_device_properties *properties);

/* The calling thread's current device of a type; 0 on a new thread. */
C10L_API int32_t c10l_current_device(c10l_device_type type);
C10L_API c10l_status c10l_set_current_device(c10l_device_type type, int32_t index);

/* Makes a device current for its type. With index -1 the current one stays, and is restored at the
 * end. Guards only change the thread's state, so ending one never fails because of a back end. */
C10L_API c10l_guard c10l_device_begin(c10l_device device);

/* A device guard that is empty for C10L_DEVICE_AUTO: it then sets and restores nothing. */
C10L_API c10l_guard c10l_optional_device_begin(c10l_device device);

/* Aims a live guard of either kind at another device, or at none. At its end it restores what it
 * found when it was first aimed at that device's type. */
C10L_API c10l_status c10l_device_guard_reset(c10l_guard guard, c10l_device device);

#endif
