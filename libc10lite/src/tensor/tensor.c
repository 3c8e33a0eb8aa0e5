/* Making tensors, views and aliases, and checking their layouts. */
#include "tensor/tensor.h"

#include "device/registry.h"
#include "tensor/embedding.h"
#include "tensor/shape.h"
#include "thread/state.h"

#include <inttypes.h>
#include <string.h>

/* A new tensor of so few bytes is embedded in its storage, which makes one allocation of three.
 * That memory lasts as long as the header does, even if the tensor is given other data. */
enum { MOST_EMBEDDED_BYTES = 512 };

static void finalize_tensor(void *object);

static c10i_storage *host_of(const c10l_tensor *embedded) {
    return (c10i_storage *)embedded - 1;
}

static void release_host(void *object) {
    if (((const c10l_tensor *)object)->assigned)
        c10l_weak_release((c10l_weak *)host_of(object));
    else
        c10l_release(host_of(object));
}

static const c10i_class tensor_class = {.finalize = finalize_tensor};
static const c10i_class embedded_class = {.finalize = finalize_tensor, .deallocate = release_host};

/* Whether its reference to its storage must last as long as its header. */
static bool lives_on_storage(const c10l_tensor *tensor) {
    return tensor->object.type == &embedded_class && !tensor->assigned;
}

c10l_tensor *c10i_exchange_assigned(c10l_tensor *tensor, c10l_tensor *source) {
    if (lives_on_storage(tensor))
        c10l_weak_new(host_of(tensor));
    c10l_tensor *old_source = tensor->assigned;
    tensor->assigned = source;
    return old_source;
}

static void finalize_tensor(void *object) {
    c10l_tensor *tensor = object;
    if (!lives_on_storage(tensor))
        c10l_release(tensor->storage);
    if (!tensor->assigned && !tensor->base && !tensor->history && !tensor->tangent)
        return;
    c10l_release(tensor->assigned);
    c10l_release(tensor->base);
    c10l_release(tensor->history);
    c10l_release(tensor->tangent);
}

c10l_status c10i_check_ndim(int64_t ndim) {
    if (ndim >= 0 && ndim <= C10L_MAX_DIMS)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "a tensor has 0 to %d dimensions, not %" PRId64,
                     C10L_MAX_DIMS, ndim);
}

c10l_status c10i_check_sizes(const int64_t *sizes, int64_t ndim, c10l_dtype dtype) {
    C10I_TRY(c10i_check_ndim(ndim));
    int64_t bytes = c10i_item_size(dtype);
    for (int64_t d = 0; d < ndim; d++) {
        if (sizes[d] < 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "negative size %" PRId64 " in shape %s", sizes[d],
                             c10i_format_ints(sizes, ndim).chars);
        if (__builtin_mul_overflow(bytes, c10i_max(sizes[d], 1), &bytes))
            return c10l_fail(C10L_ERROR_RUNTIME, "the size in bytes of shape %s of %s overflows",
                             c10i_format_ints(sizes, ndim).chars, c10l_dtype_name(dtype));
    }
    return C10L_OK;
}

static size_t header_bytes(int64_t ndim) {
    return sizeof(c10l_tensor) + 2 * (size_t)ndim * sizeof(int64_t);
}

/* Gives a tensor checked sizes, and as yet no strides, keys or storage. */
static c10l_tensor *fill_header(c10l_tensor *tensor, const int64_t *sizes, int64_t ndim,
                                c10l_dtype dtype) {
    tensor->dtype = dtype;
    tensor->ndim = (int32_t)ndim;
    tensor->is_number = false;
    tensor->view_kind = C10I_VIEW_NONE;
    tensor->assigned = NULL;
    tensor->base = NULL;
    atomic_init(&tensor->history, NULL);
    tensor->tangent = NULL;
    tensor->sizes = tensor->dims;
    tensor->strides = tensor->dims + ndim;
    int64_t numel = 1;
    for (int64_t d = 0; d < ndim; d++) {
        tensor->sizes[d] = sizes[d];
        numel *= sizes[d];
    }
    tensor->numel = numel;
    return tensor;
}

static c10l_tensor *new_header(const int64_t *sizes, int64_t ndim, c10l_dtype dtype) {
    c10l_tensor *tensor = c10i_object_new(&tensor_class, header_bytes(ndim));
    return tensor ? fill_header(tensor, sizes, ndim, dtype) : NULL;
}

static void set_dense_strides(c10l_tensor *tensor, const int8_t *order) {
    int64_t stride = 1;
    for (int32_t last = tensor->ndim - 1, i = 0; i <= last; i++) {
        const int32_t d = order ? order[i] : last - i;
        tensor->strides[d] = stride;
        stride *= c10i_max(tensor->sizes[d], 1);
    }
}

static bool is_row_major(const c10l_tensor *tensor) {
    int64_t expected = 1;
    for (int32_t d = tensor->ndim - 1; d >= 0 && tensor->numel > 0; d--) {
        if (tensor->sizes[d] != 1 && tensor->strides[d] != expected)
            return false;
        expected *= tensor->sizes[d];
    }
    return true;
}

static inline bool lies_inside_storage(const c10l_tensor *tensor) {
    const int64_t end = (tensor->offset + c10i_span_of(tensor)) * c10i_item_size(tensor->dtype);
    return tensor->offset >= 0 && end <= tensor->storage->bytes;
}

static void set_storage(c10l_tensor *tensor, c10i_storage *storage, int64_t offset,
                        bool inference) {
    tensor->storage = storage;
    tensor->device = storage->device;
    atomic_init(&tensor->keys, C10L_KEY_BIT(c10i_device_type(storage->device)) |
                                   (inference ? 0 : C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)));
    tensor->offset = offset;
    /* The offset of an empty view may lie anywhere. */
    const bool has_data = storage->data && tensor->numel > 0;
    tensor->data =
        has_data ? storage->data + offset * c10i_item_size(tensor->dtype) : storage->data;
    C10I_ASSERT(tensor->numel == 0 || lies_inside_storage(tensor));
}

/* Completes a header with a reference to its storage, or frees it if that is NULL. */
static c10l_tensor *attach(c10l_tensor *tensor, c10i_storage *storage, int64_t offset,
                           bool inference) {
    if (!storage) {
        tensor->storage = NULL;
        c10l_release(tensor);
        return NULL;
    }
    set_storage(tensor, storage, offset, inference);
    tensor->contiguous = is_row_major(tensor);
    return tensor;
}

c10l_tensor *c10i_tensor_new_ordered(const int64_t *sizes, int64_t ndim, const int8_t *order,
                                     c10l_dtype dtype, c10l_device device) {
    if (c10i_check_sizes(sizes, ndim, dtype) != C10L_OK)
        return NULL;
    int64_t bytes = c10i_item_size(dtype);
    for (int64_t d = 0; d < ndim; d++)
        bytes *= sizes[d];
    const bool is_embedded = device == C10L_CPU && bytes <= MOST_EMBEDDED_BYTES;
    c10i_storage *storage = is_embedded ? c10i_storage_new_inline(bytes, header_bytes(ndim))
                                        : c10i_storage_new(bytes, device);
    if (!storage)
        return NULL;
    c10l_tensor *tensor = is_embedded ? c10i_object_init((void *)(storage + 1), &embedded_class)
                                      : c10i_object_new(&tensor_class, header_bytes(ndim));
    if (!tensor) {
        c10l_release(storage);
        return NULL;
    }
    set_dense_strides(fill_header(tensor, sizes, ndim, dtype), order);
    c10i_thread_state *state = c10i_state();
    state->allocated_bytes += storage->data ? bytes : 0;
    set_storage(tensor, storage, 0, c10i_has_flag(state, C10I_FLAG_INFERENCE));
    tensor->contiguous = !order || is_row_major(tensor);
    return tensor;
}

/* Flattened, since every op passes here, and the calls would be a twentieth of a small one. */
__attribute__((flatten)) c10l_tensor *c10i_tensor_new(const int64_t *sizes, int64_t ndim,
                                                      c10l_dtype dtype, c10l_device device) {
    return c10i_tensor_new_ordered(sizes, ndim, NULL, dtype, device);
}

void c10i_row_major_layout(const int64_t *sizes, int64_t ndim, c10i_layout *layout) {
    layout->ndim = (int32_t)ndim;
    layout->offset = 0;
    for (int64_t d = ndim - 1, stride = 1; d >= 0; stride *= c10i_max(sizes[d--], 1)) {
        layout->sizes[d] = sizes[d];
        layout->strides[d] = stride;
    }
}

void c10i_layout_of(const c10l_tensor *tensor, c10i_layout *layout) {
    layout->ndim = tensor->ndim;
    layout->offset = tensor->offset;
    for (int32_t d = 0; d < tensor->ndim; d++) {
        layout->sizes[d] = tensor->sizes[d];
        layout->strides[d] = tensor->strides[d];
    }
}

c10l_tensor *c10i_tensor_view(const c10l_tensor *base, const c10i_layout *layout) {
    return c10i_tensor_view_as(base, layout, base->dtype);
}

c10l_tensor *c10i_tensor_over(const c10l_tensor *holder, const c10i_layout *layout,
                              c10l_dtype dtype) {
    if (c10i_check_sizes(layout->sizes, layout->ndim, dtype) != C10L_OK)
        return NULL;
    c10l_tensor *tensor = new_header(layout->sizes, layout->ndim, dtype);
    if (!tensor)
        return NULL;
    for (int32_t d = 0; d < layout->ndim; d++)
        tensor->strides[d] = layout->strides[d];
    return attach(tensor, c10l_retain(holder->storage), layout->offset, c10i_is_inference(holder));
}

static void set_base(c10l_tensor *view, const c10l_tensor *source) {
    const bool is_tracked = !c10i_has_flag(c10i_state(), C10I_FLAG_NO_GRAD);
    const c10l_tensor *base = c10i_base_of(source);
    /* What an op gave with grad mode off may be a view of a temporary, which nobody can reach. */
    if (base && is_tracked && source->view_kind == C10I_VIEW_NO_GRAD && c10l_use_count(base) == 1)
        base = NULL;
    view->base = c10l_retain((c10l_tensor *)(base ? base : source));
    view->view_kind = !is_tracked ? C10I_VIEW_NO_GRAD
                      : base      ? source->view_kind
                                  : C10I_VIEW_TRACKED;
    if (source->tangent) {
        view->tangent = c10l_retain(source->tangent);
        view->keys |= C10L_KEY_BIT(C10L_KEY_AUTOGRAD);
    }
}

c10l_tensor *c10i_tensor_view_as(const c10l_tensor *base, const c10i_layout *layout,
                                 c10l_dtype dtype) {
    c10l_tensor *view = c10i_tensor_over(base, layout, dtype);
    if (view && !c10i_is_inference(base))
        set_base(view, base);
    return view;
}

static c10l_tensor *copy_header(const c10l_tensor *tensor) {
    c10l_tensor *copy = new_header(tensor->sizes, tensor->ndim, tensor->dtype);
    for (int32_t d = 0; copy && d < tensor->ndim; d++)
        copy->strides[d] = tensor->strides[d];
    return copy;
}

int64_t c10i_span_of(const c10l_tensor *tensor) {
    int64_t span = tensor->numel > 0;
    for (int32_t d = 0; span && d < tensor->ndim; d++)
        span += (tensor->sizes[d] - 1) * tensor->strides[d];
    return span;
}

c10l_tensor *c10i_tensor_new_on_host(const c10l_tensor *like, c10l_device_type pinning) {
    c10l_tensor *tensor = copy_header(like);
    if (!tensor)
        return NULL;
    const int64_t bytes = c10i_span_of(like) * c10i_item_size(like->dtype);
    c10i_storage *storage = pinning == C10L_DEVICE_TYPE_CPU
                                ? c10i_storage_new(bytes, C10L_CPU)
                                : c10i_storage_new_pinned(bytes, pinning);
    return attach(tensor, storage, 0, c10i_has_flag(c10i_state(), C10I_FLAG_INFERENCE));
}

c10l_tensor *c10i_tensor_alias(const c10l_tensor *tensor) {
    c10l_tensor *alias = copy_header(tensor);
    if (!alias)
        return NULL;
    return attach(alias, c10l_retain(tensor->storage), tensor->offset, c10i_is_inference(tensor));
}

c10l_tensor *c10i_tensor_untracked_alias(const c10l_tensor *tensor) {
    c10l_tensor *alias = copy_header(tensor);
    if (!alias)
        return NULL;
    return attach(alias, c10i_storage_untracked_alias(tensor->storage), tensor->offset,
                  c10i_is_inference(tensor));
}

c10l_tensor *c10i_layout_only(const c10l_tensor *tensor) {
    c10l_tensor *layout = copy_header(tensor);
    if (layout) {
        atomic_init(&layout->keys, 0);
        layout->device = tensor->device;
        layout->contiguous = tensor->contiguous;
        layout->offset = tensor->offset;
        layout->data = NULL;
        layout->storage = NULL;
    }
    return layout;
}

bool c10i_owns_storage(const c10l_tensor *tensor) {
    const c10i_storage *storage = tensor->storage;
    const c10l_tensor *base = tensor->base;
    int64_t own_uses = 1 + (tensor->assigned != NULL);
    if (base && c10l_use_count(base) == 1 && base->storage == storage)
        own_uses += 1 + (base->assigned != NULL);
    return !storage->owner && c10l_use_count(storage) == own_uses;
}

void *c10i_release_without_blocking(void *object) {
    if (!c10i_is_object(object) || ((c10i_object *)object)->type->finalize != finalize_tensor)
        return object;
    c10l_tensor *tensor = object;
    /* With no other reference, no other thread can reach these fields. */
    if (!c10i_is_sole_reference(tensor) || tensor->history || tensor->tangent || tensor->assigned)
        return tensor;
    const c10i_storage *storage = tensor->storage;
    if (storage->allocator || storage->block || (storage->owner && tensor->base))
        return tensor;
    void *left = tensor->base ? tensor->base : c10l_retain(storage->owner);
    tensor->base = NULL;
    c10l_release(tensor);
    return left && !c10i_release_unless_last(left) ? left : NULL;
}

/* The bytes from the start of the storage to the end of the last element. */
static c10l_status measure_extent(const c10i_layout *layout, c10l_dtype dtype, int64_t *bytes) {
    C10I_TRY(c10i_check_sizes(layout->sizes, layout->ndim, dtype));
    bool valid = layout->offset >= 0 && !__builtin_add_overflow(layout->offset, 1, bytes);
    bool empty = false;
    for (int32_t d = 0; valid && d < layout->ndim; d++) {
        int64_t reach;
        empty |= layout->sizes[d] == 0;
        valid = layout->strides[d] >= 0 &&
                !__builtin_mul_overflow(c10i_max(layout->sizes[d] - 1, 0), layout->strides[d],
                                        &reach) &&
                !__builtin_add_overflow(*bytes, reach, bytes);
    }
    if (!valid || __builtin_mul_overflow(*bytes, c10i_item_size(dtype), bytes))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "strides %s and offset %" PRId64 " are negative or overflow for shape %s",
                         c10i_format_ints(layout->strides, layout->ndim).chars, layout->offset,
                         c10i_format_ints(layout->sizes, layout->ndim).chars);
    if (empty)
        *bytes = 0;
    return C10L_OK;
}

c10l_tensor *c10i_tensor_view_checked(const c10l_tensor *base, const c10i_layout *layout) {
    int64_t bytes = 0;
    if (measure_extent(layout, base->dtype, &bytes) != C10L_OK)
        return NULL;
    if (bytes > base->storage->bytes)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "shape %s, strides %s and offset %" PRId64 " need %" PRId64
                              " bytes, but the storage has %" PRId64,
                              c10i_format_ints(layout->sizes, layout->ndim).chars,
                              c10i_format_ints(layout->strides, layout->ndim).chars, layout->offset,
                              bytes, base->storage->bytes);
    return c10i_tensor_view(base, layout);
}

/* Pairs with C10I_RELAXED_LOAD. */
#define COPY_FIELD(to, from, field) __atomic_store_n(&(to)->field, (from)->field, __ATOMIC_RELAXED)

void c10i_tensor_assign(c10l_tensor *tensor, c10l_tensor *source) {
    C10I_ASSERT(tensor != source && !source->base && !tensor->is_number);
    c10i_storage *old_storage = tensor->storage;
    c10l_tensor *old_source = c10i_exchange_assigned(tensor, c10l_retain(source));
    c10l_tensor *old_base = tensor->base;
    void *old_tangent = tensor->tangent;
    atomic_store(&source->storage->version, atomic_load(&old_storage->version));
    c10l_retain(source->storage);
    COPY_FIELD(tensor, source, dtype);
    COPY_FIELD(tensor, source, device);
    COPY_FIELD(tensor, source, ndim);
    COPY_FIELD(tensor, source, contiguous);
    COPY_FIELD(tensor, source, numel);
    COPY_FIELD(tensor, source, offset);
    COPY_FIELD(tensor, source, data);
    COPY_FIELD(tensor, source, storage);
    COPY_FIELD(tensor, source, sizes);
    COPY_FIELD(tensor, source, strides);
    COPY_FIELD(tensor, source, base);
    tensor->view_kind = C10I_VIEW_NONE;
    tensor->tangent = NULL;
    tensor->keys = (source->keys & C10I_BACKEND_KEYS) |
                   (tensor->keys & C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)) |
                   (tensor->history ? C10L_KEY_BIT(C10L_KEY_AUTOGRAD) : 0);
    c10l_release(old_base);
    c10l_release(old_tangent);
    c10l_release(old_storage);
    c10l_release(old_source);
}

c10l_tensor *c10i_tensor_borrow(void *data, const c10i_layout *layout, c10l_dtype dtype,
                                c10l_device device, bool read_only, void *owner) {
    int64_t bytes = 0;
    if (measure_extent(layout, dtype, &bytes) != C10L_OK)
        return NULL;
    if (bytes > 0 && (uintptr_t)data % (uintptr_t)c10i_item_alignment(dtype) != 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "the address %p is not aligned for %s", data,
                              c10l_dtype_name(dtype));
    c10l_tensor *tensor = new_header(layout->sizes, layout->ndim, dtype);
    if (!tensor)
        return NULL;
    memcpy(tensor->strides, layout->strides, (size_t)layout->ndim * sizeof *layout->strides);
    c10i_storage *storage = c10i_storage_borrow(data, bytes, device, read_only, owner);
    return attach(tensor, storage, 0, c10i_has_flag(c10i_state(), C10I_FLAG_INFERENCE));
}
