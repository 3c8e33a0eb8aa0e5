/* Copying a group of tensors so that those which share memory still do. No mode sees this. */
#ifndef C10LITE_DEEP_COPY_H
#define C10LITE_DEEP_COPY_H

#include <c10lite/tensor.h>

/* The same number for tensors that share storage, and for no others while they live. It is 0 only
 * on failure. */
C10L_API uintptr_t c10l_storage_id(const c10l_tensor *tensor);

/* The size of that storage. */
C10L_API int64_t c10l_storage_bytes(const c10l_tensor *tensor);

/* A tensor with the same strides and offset, over a copy of the whole storage. With C10L_NONE as
 * `sibling` it makes that copy. Otherwise it uses the one in `sibling`, an earlier result for a
 * tensor with the same storage. */
C10L_API c10l_tensor *c10l_deep_copy(const c10l_tensor *tensor, const c10l_tensor *sibling);

#endif
