/* Exporting tensors to DLPack, and importing them from it. */
#include "device/module.h"
#include "device/registry.h"
#include "ops/shape/copy.h"
#include "tensor/iter.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/dlpack.h>
#include <c10lite/stream.h>
#include <inttypes.h>

static uint8_t floating_code(c10l_dtype dtype) {
    switch (dtype) {
    case C10L_BFLOAT16:
        return C10L_DL_BFLOAT;
    case C10L_FLOAT8_E4M3FN:
        return C10L_DL_FLOAT8_E4M3FN;
    case C10L_FLOAT8_E5M2:
        return C10L_DL_FLOAT8_E5M2;
    case C10L_FLOAT8_E4M3FNUZ:
        return C10L_DL_FLOAT8_E4M3FNUZ;
    case C10L_FLOAT8_E5M2FNUZ:
        return C10L_DL_FLOAT8_E5M2FNUZ;
    case C10L_FLOAT8_E8M0FNU:
        return C10L_DL_FLOAT8_E8M0FNU;
    default:
        return C10L_DL_FLOAT;
    }
}

static uint8_t type_code(c10l_dtype dtype) {
    switch (c10i_kind_of(dtype)) {
    case C10I_KIND_BOOL:
        return C10L_DL_BOOL;
    case C10I_KIND_INT:
        return c10l_dtype_is_signed(dtype) ? C10L_DL_INT : C10L_DL_UINT;
    case C10I_KIND_FLOAT:
        return floating_code(dtype);
    default:
        return C10L_DL_COMPLEX;
    }
}

static void *named_failure(const char *function, void *result) {
    if (!result)
        c10i_error_add_context(function);
    return result;
}

int32_t c10l_dlpack_type(c10l_device device) {
    if (c10i_accept_device(&device) != C10L_OK)
        return -1;
    const int32_t type =
        device == C10L_CPU ? C10L_DL_CPU : c10i_backend(c10i_device_type(device))->dlpack_type;
    if (type > 0)
        return type;
    c10l_fail(C10L_ERROR_BUFFER, "the tensor is on %s, which DLPack does not know",
              c10i_format_device(device).chars);
    return -1;
}

c10l_device c10l_device_from_dlpack(int32_t dlpack_type, int32_t index) {
    if (dlpack_type == C10L_DL_CPU || dlpack_type == C10L_DL_CUDA_HOST ||
        dlpack_type == C10L_DL_ROCM_HOST)
        return C10L_CPU;
    for (c10l_device_type type = 0; type < C10L_MAX_DEVICE_TYPES && dlpack_type > 0; type++) {
        /* Counting loads the GPU module, which has one of these two types. */
        const bool may_be_gpu = type == C10L_DEVICE_TYPE_CUDA &&
                                (dlpack_type == C10L_DL_CUDA || dlpack_type == C10I_DL_ROCM);
        if (may_be_gpu)
            c10l_device_count(type);
        if (c10i_backend(type) && c10i_backend(type)->dlpack_type == dlpack_type && index >= 0 &&
            index < c10l_device_count(type))
            return c10l_device_make(type, index);
    }
    c10l_fail(C10L_ERROR_BUFFER,
              "the memory is of device type %d, index %d, which is not available", dlpack_type,
              index);
    return C10L_DEVICE_INVALID;
}

/* A tensor that only the export refers to, so that no `out` call can resize it. */
static c10l_tensor *tensor_to_export(c10l_tensor *tensor, bool copy, bool has_flags) {
    if (c10l_dlpack_type(tensor->device) < 0)
        return NULL;
    if (copy) {
        c10l_tensor *fresh = c10i_new_like(tensor, tensor->dtype, tensor->device);
        return fresh ? c10i_keep_if_ok(fresh, c10i_copy(fresh, tensor)) : NULL;
    }
    if (tensor->storage->read_only && !has_flags)
        return c10i_fail_null(C10L_ERROR_BUFFER,
                              "the tensor is read-only, which DLPack before 1.0 cannot say; "
                              "ask for version 1 or for a copy");
    return c10i_tensor_alias(tensor);
}

/* Makes the tensor that an export holds, and room for the export's struct. */
static void *begin_export(c10l_tensor *tensor, bool copy, bool has_flags, c10l_tensor **held) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("to_dlpack", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    *held = tensor_to_export(tensor, copy, has_flags);
    const size_t bytes = has_flags ? sizeof(c10l_dl_managed) : sizeof(c10l_dl_legacy);
    void *managed = *held ? c10i_malloc(bytes) : NULL;
    if (!managed)
        c10l_release(*held);
    return named_failure("to_dlpack", managed);
}

static c10l_dl_tensor describe(const c10l_tensor *tensor) {
    return (c10l_dl_tensor){
        .data = tensor->numel > 0 ? tensor->data : NULL,
        .device = {c10l_dlpack_type(tensor->device), c10i_backend_index(tensor->device)},
        .ndim = tensor->ndim,
        .dtype = {type_code(tensor->dtype), (uint8_t)(8 * c10i_item_size(tensor->dtype)), 1},
        .shape = tensor->sizes,
        .strides = tensor->strides,
    };
}

static void delete_export(c10l_dl_managed *managed) {
    c10l_release(managed->manager_ctx);
    free(managed);
}

static void delete_legacy_export(c10l_dl_legacy *managed) {
    c10l_release(managed->manager_ctx);
    free(managed);
}

c10l_dl_managed *c10l_to_dlpack(c10l_tensor *tensor, bool copy) {
    c10l_tensor *held;
    c10l_dl_managed *managed = begin_export(tensor, copy, true, &held);
    if (managed)
        *managed = (c10l_dl_managed){
            .version = {C10L_DL_MAJOR_VERSION, C10L_DL_MINOR_VERSION},
            .manager_ctx = held,
            .deleter = delete_export,
            .flags =
                (held->storage->read_only ? C10L_DL_READ_ONLY : 0) | (copy ? C10L_DL_IS_COPIED : 0),
            .dl_tensor = describe(held),
        };
    return managed;
}

c10l_dl_legacy *c10l_to_dlpack_legacy(c10l_tensor *tensor, bool copy) {
    c10l_tensor *held;
    c10l_dl_legacy *managed = begin_export(tensor, copy, false, &held);
    if (managed)
        *managed = (c10l_dl_legacy){describe(held), held, delete_legacy_export};
    return managed;
}

/* Another library's tensor, once checked. Its strides may be negative. */
typedef struct foreign {
    char *data;
    c10l_device device;
    c10l_dtype dtype;
    c10i_layout layout;
    const char *obstacle; /* why it cannot be used where it lies, or NULL */
} foreign;

static c10l_status find_dtype(const c10l_dl_tensor *given, c10l_dtype *dtype) {
    for (*dtype = 0; *dtype < C10L_KNOWN_DTYPE_COUNT; ++*dtype) {
        if (given->dtype.code == type_code(*dtype) && given->dtype.lanes == 1 &&
            given->dtype.bits == 8 * c10i_item_size(*dtype))
            return C10L_OK;
    }
    return c10l_fail(C10L_ERROR_BUFFER, "there is no dtype for type code %d with %d bits, %d lanes",
                     given->dtype.code, given->dtype.bits, given->dtype.lanes);
}

static c10l_status read_strides(const int64_t *strides, bool is_empty, foreign *tensor) {
    c10i_layout *layout = &tensor->layout;
    int64_t span = 0; /* in bytes */
    for (int32_t d = 0; d < layout->ndim; d++) {
        const bool is_used = layout->sizes[d] > 1 && !is_empty;
        if (is_used || strides[d] >= 0)
            layout->strides[d] = strides[d];
        if (!is_used)
            continue;
        if (strides[d] < 0)
            tensor->obstacle = "has a negative stride";
        const int64_t steps = layout->sizes[d] * c10i_item_size(tensor->dtype);
        int64_t reach;
        if (__builtin_mul_overflow(strides[d] < 0 ? -steps : steps, strides[d], &reach) ||
            __builtin_add_overflow(span, reach, &span))
            return c10l_fail(C10L_ERROR_BUFFER, "strides %s overflow for shape %s",
                             c10i_format_ints(strides, layout->ndim).chars,
                             c10i_format_ints(layout->sizes, layout->ndim).chars);
    }
    return C10L_OK;
}

static c10l_status read_foreign(const c10l_dl_tensor *given, foreign *tensor) {
    tensor->device = c10l_device_from_dlpack(given->device.device_type, given->device.device_id);
    if (tensor->device < 0)
        return c10i_pending_failure();
    C10I_TRY(find_dtype(given, &tensor->dtype));
    if (given->ndim > 0 && !given->shape)
        return c10l_fail(C10L_ERROR_BUFFER, "the shape is NULL");
    if (c10i_check_sizes(given->shape, given->ndim, tensor->dtype) != C10L_OK)
        return c10l_fail(C10L_ERROR_BUFFER, "%s", c10l_last_error_message());
    const bool is_empty = c10i_product(given->shape, given->ndim) == 0;
    if (!is_empty && !given->data)
        return c10l_fail(C10L_ERROR_BUFFER, "the data is NULL");

    tensor->data = is_empty ? NULL : (char *)given->data + given->byte_offset;
    const bool is_aligned =
        (uintptr_t)tensor->data % (uintptr_t)c10i_item_alignment(tensor->dtype) == 0;
    tensor->obstacle = is_aligned ? NULL : "is misaligned for its dtype";
    c10i_row_major_layout(given->shape, given->ndim, &tensor->layout);
    return given->strides ? read_strides(given->strides, is_empty, tensor) : C10L_OK;
}

C10I_INLINE void gather_items(char *to, const char *from, int64_t count, int64_t step,
                              size_t size) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + (size_t)i * size, from + i * step, size);
}

/* The common sizes are spelled out, so that their memcpy becomes one move. */
static void gather_row(char *to, const char *from, int64_t count, int64_t step, int64_t size) {
    if (step == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 1)
        gather_items(to, from, count, step, 1);
    else if (size == 4)
        gather_items(to, from, count, step, 4);
    else if (size == 8)
        gather_items(to, from, count, step, 8);
    else
        gather_items(to, from, count, step, (size_t)size);
}

/* The kernels take neither negative strides nor misaligned data. */
static c10l_tensor *copy_of(const foreign *tensor) {
    const c10i_layout *layout = &tensor->layout;
    c10l_tensor *copy = c10i_tensor_new(layout->sizes, layout->ndim, tensor->dtype, C10L_CPU);
    if (!copy || copy->numel == 0)
        return copy;
    c10l_iter iter;
    c10i_iter_start(&iter, layout->sizes, layout->ndim);
    c10i_iter_add(&iter, copy);
    c10i_iter_add_strided(&iter, tensor->data, tensor->dtype, layout->strides, layout->ndim);
    c10i_iter_merge(&iter);
    c10i_cursor row;
    c10i_cursor_seek(&row, &iter, 1, 0);
    for (int64_t done = 0; done < iter.numel; done += iter.sizes[0], c10i_cursor_next(&row))
        gather_row(row.data[0], row.data[1], iter.sizes[0], iter.strides[0][1],
                   c10i_item_size(tensor->dtype));
    return copy;
}

/* The owner is released when the tensor is, so a copy is waited for. */
static c10l_tensor *copy_on_device(c10l_tensor *borrowed) {
    c10l_tensor *copy = borrowed ? c10i_copy_as(borrowed, borrowed->dtype) : NULL;
    if (copy)
        copy = c10i_keep_if_ok(copy, c10l_stream_synchronize(c10l_current_stream(copy->device)));
    c10l_release(borrowed);
    return copy;
}

static c10l_tensor *import_tensor(const c10l_dl_tensor *given, uint64_t flags, c10l_dl_copy copy,
                                  c10l_capsule *owner) {
    if (copy < C10L_DL_COPY_IF_NEEDED || copy > C10L_DL_COPY_ALWAYS)
        return c10i_fail_null(C10L_ERROR_VALUE, "%d is not a c10l_dl_copy", copy);
    foreign tensor;
    if (read_foreign(given, &tensor) != C10L_OK)
        return NULL;
    const bool is_on_host = tensor.device == C10L_CPU;
    if (tensor.obstacle && (copy == C10L_DL_COPY_NEVER || !is_on_host))
        return c10i_fail_null(C10L_ERROR_BUFFER, "the data %s, so it needs a copy%s",
                              tensor.obstacle, is_on_host ? "" : " by its producer");
    const bool is_read_only = flags & C10L_DL_READ_ONLY;
    const bool is_ours_alone = (flags & C10L_DL_IS_COPIED) && !is_read_only;
    const bool needs_copy = tensor.obstacle || (copy == C10L_DL_COPY_ALWAYS && !is_ours_alone);
    if (needs_copy && is_on_host)
        return copy_of(&tensor);
    c10l_tensor *borrowed = c10i_tensor_borrow(tensor.data, &tensor.layout, tensor.dtype,
                                               tensor.device, is_read_only, owner);
    return needs_copy ? copy_on_device(borrowed) : borrowed;
}

static void release_foreign(void *pointer) {
    c10l_dl_managed *managed = pointer;
    if (managed->deleter)
        managed->deleter(managed);
}

static void release_legacy_foreign(void *pointer) {
    c10l_dl_legacy *managed = pointer;
    if (managed->deleter)
        managed->deleter(managed);
}

static c10l_capsule *take_over(void *managed, c10l_deleter release) {
    if (managed)
        return named_failure("from_dlpack", c10l_capsule_new(managed, release));
    c10i_null_argument("from_dlpack", "managed");
    return NULL;
}

c10l_tensor *c10l_from_dlpack(c10l_dl_managed *managed, c10l_dl_copy copy) {
    c10l_capsule *owner = take_over(managed, release_foreign);
    if (!owner)
        return NULL;
    c10l_tensor *tensor =
        managed->version.major == C10L_DL_MAJOR_VERSION
            ? import_tensor(&managed->dl_tensor, managed->flags, copy, owner)
            : c10i_fail_null(C10L_ERROR_BUFFER, "DLPack version %" PRIu32 " is not supported",
                             managed->version.major);
    c10l_release(owner);
    return named_failure("from_dlpack", tensor);
}

c10l_tensor *c10l_from_dlpack_legacy(c10l_dl_legacy *managed, c10l_dl_copy copy) {
    c10l_capsule *owner = take_over(managed, release_legacy_foreign);
    if (!owner)
        return NULL;
    c10l_tensor *tensor = import_tensor(&managed->dl_tensor, 0, copy, owner);
    c10l_release(owner);
    return named_failure("from_dlpack", tensor);
}
