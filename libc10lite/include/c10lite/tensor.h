/* Tensors: how to make one from memory and read one back. The ops are in ops.h.
 *
 * Any number of threads may use a tensor at once. Writes to its elements are not ordered against
 * other threads' reads. To give it another shape or other memory, by an `_out` function or
 * c10l_replace_data, fails while a call on another thread is using it.
 */
#ifndef C10LITE_TENSOR_H
#define C10LITE_TENSOR_H

#include <c10lite/device.h>
#include <c10lite/dtype.h>
#include <c10lite/keys.h>
#include <c10lite/object.h>
#include <c10lite/scalar.h>

enum { C10L_MAX_DIMS = 64 };

/* Orders of dimensions in memory, for c10l_to_format. */
typedef int64_t c10l_memory_format;
enum {
    C10L_PRESERVE_FORMAT = 0,   /* any order */
    C10L_CONTIGUOUS_FORMAT = 1, /* row-major */
    C10L_CHANNELS_LAST = 2,     /* 4 dimensions, with dimension 1 innermost */
    C10L_CHANNELS_LAST_3D = 3,  /* 5 dimensions, with dimension 1 innermost */
};

/* A CPU tensor with a copy of `data`, which is in row-major order. */
C10L_API c10l_tensor *c10l_tensor_from_data(const void *data, const int64_t *sizes, int64_t ndim,
                                            c10l_dtype dtype);

/* Copies the elements to `data` in row-major order, converted to `dtype`. It must have room for all
 * of them. This is no op: no mode sees it. */
C10L_API c10l_status c10l_tensor_to_data(c10l_tensor *tensor, void *data, c10l_dtype dtype);

/* A CPU tensor over the caller's memory, with no copy. `strides` count elements; NULL means
 * row-major. `owner` is any object (see c10l_capsule_new), kept alive for as long as the memory is
 * used, or C10L_NONE if the caller sees to that. Ops refuse to write to `read_only` memory. */
C10L_API c10l_tensor *c10l_tensor_from_blob(void *data, const int64_t *sizes,
                                            const int64_t *strides, int64_t ndim, c10l_dtype dtype,
                                            bool read_only, void *owner);

/* A 0-d operand that promotes as a plain number does: float32 times 0.5 stays float32. */
C10L_API c10l_tensor *c10l_tensor_from_number(const c10l_scalar *number);

/* The getters fail on NULL, with -1, NULL, false or the type's INVALID value. */
C10L_API int64_t c10l_dim(const c10l_tensor *tensor);
C10L_API int64_t c10l_numel(const c10l_tensor *tensor);

/* A negative `dim` counts from the end. Both give -1 for one that is out of range. */
C10L_API int64_t c10l_size(const c10l_tensor *tensor, int64_t dim);
C10L_API int64_t c10l_stride(const c10l_tensor *tensor, int64_t dim);

/* c10l_dim(tensor) values each, valid until the tensor is freed or resized. */
C10L_API const int64_t *c10l_sizes(const c10l_tensor *tensor);
C10L_API const int64_t *c10l_strides(const c10l_tensor *tensor);

/* Copies the sizes and the strides as they are at one moment, even if another thread resizes the
 * tensor, and returns their count. Each array is NULL or has room for C10L_MAX_DIMS values. */
C10L_API int64_t c10l_copy_layout(const c10l_tensor *tensor, int64_t *sizes, int64_t *strides);

C10L_API int64_t c10l_storage_offset(const c10l_tensor *tensor);
C10L_API c10l_dtype c10l_tensor_dtype(const c10l_tensor *tensor);
C10L_API c10l_device c10l_tensor_device(const c10l_tensor *tensor);
C10L_API c10l_keyset c10l_tensor_keys(const c10l_tensor *tensor);
C10L_API bool c10l_is_contiguous(const c10l_tensor *tensor);
C10L_API bool c10l_has_format(const c10l_tensor *tensor, c10l_memory_format format);
C10L_API bool c10l_is_inference(const c10l_tensor *tensor);
C10L_API bool c10l_is_number(const c10l_tensor *tensor); /* from c10l_tensor_from_number */
C10L_API bool c10l_is_read_only(const c10l_tensor *tensor);
C10L_API bool c10l_shares_storage(const c10l_tensor *a, const c10l_tensor *b);

/* How many ops have written to the tensor or its views. Fails for an inference tensor. */
C10L_API int64_t c10l_tensor_version(const c10l_tensor *tensor);

/* The first element, valid until the tensor is freed or gets other memory. It may be NULL when
 * there are no elements. */
C10L_API void *c10l_data(const c10l_tensor *tensor);

/* The value of a tensor with one element. A value that the C type cannot hold is an error;
 * c10l_item_int64 drops a fraction. */
C10L_API c10l_status c10l_item(const c10l_tensor *tensor, c10l_scalar *value);
C10L_API c10l_status c10l_item_double(const c10l_tensor *tensor, double *value);
C10L_API c10l_status c10l_item_int64(const c10l_tensor *tensor, int64_t *value);

/* The dtype that an elementwise op on these operands works in, or C10L_DTYPE_INVALID. */
C10L_API c10l_dtype c10l_result_type(c10l_tensor *const *tensors, int64_t count);

/* The result of an op that gives any number of tensors. */
typedef struct c10l_tensor_list c10l_tensor_list;

C10L_API int64_t c10l_tensor_list_size(const c10l_tensor_list *list);

/* A new reference to one of them. */
C10L_API c10l_tensor *c10l_tensor_list_get(const c10l_tensor_list *list, int64_t index);

/* All of them, borrowed from the list, in the form that c10l_cat takes. */
C10L_API c10l_tensor *const *c10l_tensor_list_items(const c10l_tensor_list *list);

/* An optional device guard for the tensor's device, which is empty for C10L_NONE. */
C10L_API c10l_guard c10l_tensor_device_begin(const c10l_tensor *tensor);

#endif
