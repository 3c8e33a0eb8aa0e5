/* Devices: a type, which names a back end, and an index. */
#ifndef C10LITE_DEVICE_H
#define C10LITE_DEVICE_H

#include <c10lite/error.h>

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

/* Reads "cpu", "cuda:1" and the like. */
C10L_API c10l_device c10l_device_parse(const char *text);

C10L_API c10l_device_type c10l_device_get_type(c10l_device device);
C10L_API int32_t c10l_device_get_index(c10l_device device);

/* NULL (which is no error) for a type that has no name yet. The string lives forever. */
C10L_API const char *c10l_device_type_name(c10l_device_type type);

/* 0 when the type has no back end. */
C10L_API int32_t c10l_device_count(c10l_device_type type);

/* The calling thread's current device of a type; 0 on a new thread. */
C10L_API int32_t c10l_current_device(c10l_device_type type);
C10L_API c10l_status c10l_set_current_device(c10l_device_type type, int32_t index);

#endif
