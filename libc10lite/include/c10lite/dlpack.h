/* Sharing tensors with other libraries through DLPack 1.x, with no copy. On an accelerator it is
 * for the caller to order the two libraries' streams.
 *
 * The structs here have the layout of DLPack's under names of our own, so this header can be
 * included beside dlpack.h, and a pointer is cast from one to the other.
 *
 * What cannot be exchanged gives C10L_ERROR_BUFFER. No mode sees these functions. */
#ifndef C10LITE_DLPACK_H
#define C10LITE_DLPACK_H

#include <c10lite/tensor.h>

enum { C10L_DL_MAJOR_VERSION = 1, C10L_DL_MINOR_VERSION = 3 };

/* Device types. The two of pinned memory are imported as the CPU's. */
enum {
    C10L_DL_CPU = 1,
    C10L_DL_CUDA = 2,
    C10L_DL_CUDA_HOST = 3,
    C10L_DL_ROCM_HOST = 11,
    C10L_DL_EXTENSION = 12,
};

/* DLPack's type for a device, and back. They fail, with a negative result, if there is none. */
C10L_API int32_t c10l_dlpack_type(c10l_device device);
C10L_API c10l_device c10l_device_from_dlpack(int32_t dlpack_type, int32_t index);

/* Type codes. */
enum {
    C10L_DL_INT = 0,
    C10L_DL_UINT = 1,
    C10L_DL_FLOAT = 2,
    C10L_DL_BFLOAT = 4,
    C10L_DL_COMPLEX = 5,
    C10L_DL_BOOL = 6,
    C10L_DL_FLOAT8_E4M3FN = 10,
    C10L_DL_FLOAT8_E4M3FNUZ = 11,
    C10L_DL_FLOAT8_E5M2 = 12,
    C10L_DL_FLOAT8_E5M2FNUZ = 13,
    C10L_DL_FLOAT8_E8M0FNU = 14,
};

/* Flags. */
enum { C10L_DL_READ_ONLY = 1, C10L_DL_IS_COPIED = 2 };

/* DLTensor */
typedef struct c10l_dl_tensor {
    void *data;
    struct {
        int32_t device_type, device_id;
    } device;
    int32_t ndim;
    struct {
        uint8_t code, bits;
        uint16_t lanes;
    } dtype;
    int64_t *shape;
    int64_t *strides; /* in elements; NULL means row-major */
    uint64_t byte_offset;
} c10l_dl_tensor;

/* DLManagedTensorVersioned */
typedef struct c10l_dl_managed {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct c10l_dl_managed *self);
    uint64_t flags;
    c10l_dl_tensor dl_tensor;
} c10l_dl_managed;

/* DLManagedTensor, from before version 1. */
typedef struct c10l_dl_legacy {
    c10l_dl_tensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct c10l_dl_legacy *self);
} c10l_dl_legacy;

/* Exports the tensor's memory, or a copy. It stays where it is until the result's deleter is
 * called, once, on any thread. The legacy struct has no flags, so it refuses read-only memory. */
C10L_API c10l_dl_managed *c10l_to_dlpack(c10l_tensor *tensor, bool copy);
C10L_API c10l_dl_legacy *c10l_to_dlpack_legacy(c10l_tensor *tensor, bool copy);

/* A copy is needed for negative strides, and for data that is misaligned for its dtype. */
typedef int32_t c10l_dl_copy;
enum { C10L_DL_COPY_IF_NEEDED = 0, C10L_DL_COPY_NEVER = 1, C10L_DL_COPY_ALWAYS = 2 };

/* These take `managed` over, even if they fail. Its deleter runs as soon as the memory is no longer
 * used, on whichever thread that is. Read-only memory gives a read-only tensor. */
C10L_API c10l_tensor *c10l_from_dlpack(c10l_dl_managed *managed, c10l_dl_copy copy);
C10L_API c10l_tensor *c10l_from_dlpack_legacy(c10l_dl_legacy *managed, c10l_dl_copy copy);

#endif
