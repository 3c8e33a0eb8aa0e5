/* Storages as a whole, and the memory that processes share. No mode sees these calls.
 * deep_copy.h has a storage's identity and size. */
#ifndef C10LITE_STORAGE_H
#define C10LITE_STORAGE_H

#include <c10lite/tensor.h>

/* Any layout and dtype over the storage of `tensor`, with no history. `offset` counts elements from
 * the storage's start, and NULL `strides` mean row-major. All elements must lie inside. */
C10L_API c10l_tensor *c10l_storage_view(const c10l_tensor *tensor, const int64_t *sizes,
                                        const int64_t *strides, int64_t ndim, c10l_dtype dtype,
                                        int64_t offset);

/* Memory that forked children share, and any process that is given its descriptor. It has no name,
 * so it goes with the last process that uses it, however that ends. */
typedef struct c10l_shared_memory c10l_shared_memory;

/* Zeroed, and reserved in full, so that a full /dev/shm is an error here and no signal later. */
C10L_API c10l_shared_memory *c10l_shared_memory_new(int64_t bytes);

/* Maps all of the shared memory, or the file, that a descriptor is open on for reading and writing.
 * The descriptor stays the caller's. */
C10L_API c10l_shared_memory *c10l_shared_memory_open(int descriptor);

/* The memory's own descriptor, to pass to another process. It is -1 once closed, and on failure. */
C10L_API int c10l_shared_memory_descriptor(const c10l_shared_memory *memory);

/* For memory that no further process needs. Call it before another thread can reach the memory. */
C10L_API c10l_status c10l_shared_memory_close_descriptor(c10l_shared_memory *memory);

/* A uint8 tensor over the first `bytes`. Its storage is new, and holds one reference to `memory`.
 */
C10L_API c10l_tensor *c10l_shared_memory_tensor(c10l_shared_memory *memory, int64_t bytes);

/* A new reference to the shared memory that a tensor's storage is, or C10L_NONE. */
C10L_API c10l_shared_memory *c10l_shared_memory_of(const c10l_tensor *tensor);

/* Moves a CPU storage to new shared memory. `tensors` all have that storage, and move with it in
 * one step, as do their bases. They keep their layouts, histories and counts of writes.
 *
 * Anything else that uses the storage would stay on the old memory. Unless `may_leave_others`, that
 * is a C10L_ERROR_BUFFER. It also fails while a call on another thread is using one of the tensors.
 * A failure changes nothing. */
C10L_API c10l_status c10l_share_memory_(c10l_tensor *const *tensors, int64_t count,
                                        bool may_leave_others);

#endif
