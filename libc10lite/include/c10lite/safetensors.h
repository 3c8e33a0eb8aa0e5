/* Reading and writing safetensors files.
 *
 * The file is mapped copy-on-write: its data is read on first use, and a write to a tensor never
 * reaches the file. Overwriting the file in place, as cp does, changes its live tensors or raises
 * SIGBUS; deleting it or renaming another over it is safe. Any number of threads may use an open
 * file at once. */
#ifndef C10LITE_SAFETENSORS_H
#define C10LITE_SAFETENSORS_H

#include <c10lite/tensor.h>

typedef struct c10l_safetensors c10l_safetensors;

/* Opens a file and checks its whole header. Close it with c10l_release.
 *
 * A path that ends in ".json" is the index of a sharded model, such as
 * model.safetensors.index.json. All of its shards are opened, and act as one file with the tensors
 * that the index lists and the metadata of the first shard. The index may not name a shard by an
 * absolute path or with "..".
 *
 * A damaged or foreign file gives C10L_ERROR_FORMAT. U+0000 in a string gives
 * C10L_ERROR_NOT_IMPLEMENTED. The header may have 100 MB and be 64 levels deep. */
C10L_API c10l_safetensors *c10l_safetensors_open(const char *path);

/* Like c10l_safetensors_open, but each tensor is a copy, which no change of the file reaches. */
C10L_API c10l_safetensors *c10l_safetensors_open_copying(const char *path);

/* Opens a file's content, which it copies. */
C10L_API c10l_safetensors *c10l_safetensors_from_data(const void *data, int64_t bytes);

/* The number of tensors, and their names in strcmp's order. All strings here are in UTF-8 and are
 * valid while `file` lives. */
C10L_API int64_t c10l_safetensors_count(const c10l_safetensors *file);
C10L_API const char *c10l_safetensors_name(const c10l_safetensors *file, int64_t index);

C10L_API bool c10l_safetensors_contains(const c10l_safetensors *file, const char *name);

/* A new CPU tensor, which may outlive `file`. It lies in the mapping, so two results for one name
 * share their memory, unless the data is misaligned for its dtype and has to be copied. A dtype
 * that we lack gives C10L_ERROR_NOT_IMPLEMENTED, and leaves the other tensors readable. */
C10L_API c10l_tensor *c10l_safetensors_tensor(const c10l_safetensors *file, const char *name);

/* What the header says of a tensor. The pointers are valid while the file lives. */
typedef struct c10l_safetensors_info {
    const char *dtype_name; /* the format's, such as "F32" */
    const char *shard;      /* as the index names it, or "" if there is no index */
    const int64_t *sizes;
    int64_t ndim;
    int64_t offset, bytes; /* of the data in its file */
    c10l_dtype dtype;      /* C10L_DTYPE_INVALID for one that we lack */
} c10l_safetensors_info;

/* Reads no data. */
C10L_API c10l_status c10l_safetensors_tensor_info(const c10l_safetensors *file, const char *name,
                                                  c10l_safetensors_info *info);

/* The keys of the header's "__metadata__", in strcmp's order. */
C10L_API int64_t c10l_safetensors_metadata_count(const c10l_safetensors *file);
C10L_API const char *c10l_safetensors_metadata_key(const c10l_safetensors *file, int64_t index);

/* The value for a key, or NULL (which is no error) if there is none. */
C10L_API const char *c10l_safetensors_metadata(const c10l_safetensors *file, const char *key);

/* Saves tensors with any strides and on any device, a few megabytes at a time. Each gets its own
 * bytes, even if they share memory. The format has no complex32 or complex128. Names, and the
 * metadata's keys, are in UTF-8 and distinct. An array whose count is 0 may be NULL.
 *
 * It writes beside `path`, syncs and renames, so a failure or a crash leaves an old file whole, and
 * tensors that were loaded from that stay valid. The old file's permissions are kept and obeyed,
 * and a symbolic link is followed. */
C10L_API c10l_status c10l_safetensors_save(const char *path, const char *const *names,
                                           c10l_tensor *const *tensors, int64_t count,
                                           const char *const *metadata_keys,
                                           const char *const *metadata_values,
                                           int64_t metadata_count);

/* The bytes that c10l_safetensors_save would write, as a new uint8 tensor on the CPU. */
C10L_API c10l_tensor *c10l_safetensors_to_data(const char *const *names,
                                               c10l_tensor *const *tensors, int64_t count,
                                               const char *const *metadata_keys,
                                               const char *const *metadata_values,
                                               int64_t metadata_count);

#endif
