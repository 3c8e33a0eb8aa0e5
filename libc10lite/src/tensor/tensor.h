/* The tensor itself, and the ways to make one that bypass the dispatcher. */
#pragma once

#include "base/error.h"
#include "tensor/dtype.h"
#include "tensor/storage.h"

#include <c10lite/tensor.h>

/* How a view's history depends on that of its base. */
typedef enum c10i_view_kind {
    C10I_VIEW_NONE,    /* it counts as no view */
    C10I_VIEW_TRACKED, /* it shares its base's history */
    C10I_VIEW_NO_GRAD, /* it was made with grad mode off */
    C10I_VIEW_OPAQUE,  /* a custom function made it, so its strides do not tell its derivative */
} c10i_view_kind;

/* Once others can see a tensor, `history` may be set, and the autograd bit of `keys` with it.
 * Autograd also changes `view_kind` and `tangent`. The rest changes only in c10i_reassign; see
 * reassign.h for what a reader must do about that. Sizes and strides are never
 * negative, every element lies inside the storage, and the product of the sizes that are not 0
 * times the item size fits an int64_t. */
struct c10l_tensor {
    c10i_object object;
    _Atomic c10l_keyset keys;
    c10l_dtype dtype;
    c10l_device device;
    int32_t ndim;
    bool contiguous;
    bool is_number;    /* made by c10l_tensor_from_number */
    uint8_t view_kind; /* a c10i_view_kind */
    int64_t numel;
    int64_t offset; /* in elements, from the start of the storage */
    char *data;     /* the first element */
    c10i_storage *storage;
    int64_t *sizes; /* these two point into `dims`, or into those of `assigned` */
    int64_t *strides;
    c10l_tensor *assigned;   /* a reference to the last source of c10i_tensor_assign, or NULL */
    c10l_tensor *base;       /* a reference to the tensor that this is a view of, or NULL */
    _Atomic(void *) history; /* these two are objects of autograd/, or NULL */
    void *tangent;           /* views inherit it */
    int64_t dims[];
};

/* For a field that c10i_reassign may be changing. Relaxed: the value stands alone, and is never a
 * pointer that the reader follows. */
#define C10I_RELAXED_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

/* A layout under construction. */
typedef struct c10i_layout {
    int32_t ndim;
    int64_t offset;
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS];
} c10i_layout;

c10l_status c10i_check_ndim(int64_t ndim);

/* Refuses too many dimensions, a negative size, and a size in bytes that overflows. */
c10l_status c10i_check_sizes(const int64_t *sizes, int64_t ndim, c10l_dtype dtype);

/* An uninitialised contiguous tensor on a resolved device. Checks the sizes. */
c10l_tensor *c10i_tensor_new(const int64_t *sizes, int64_t ndim, c10l_dtype dtype,
                             c10l_device device);

/* Like c10i_tensor_new, but dense with its dimensions in `order`, innermost first. */
c10l_tensor *c10i_tensor_new_ordered(const int64_t *sizes, int64_t ndim, const int8_t *order,
                                     c10l_dtype dtype, c10l_device device);

/* An uninitialised CPU tensor with the shape, the strides and the dtype of another. It is pinned
 * for the back end `pinning`, unless that is the CPU. */
c10l_tensor *c10i_tensor_new_on_host(const c10l_tensor *like, c10l_device_type pinning);

/* Over someone else's memory, with a layout from outside, which it checks. Retains `owner`. */
c10l_tensor *c10i_tensor_borrow(void *data, const c10i_layout *layout, c10l_dtype dtype,
                                c10l_device device, bool read_only, void *owner);

/* The number of elements from the first to the last, with the gaps. */
int64_t c10i_span_of(const c10l_tensor *tensor);

/* The contiguous layout of sizes that have been checked. */
void c10i_row_major_layout(const int64_t *sizes, int64_t ndim, c10i_layout *layout);

void c10i_layout_of(const c10l_tensor *tensor, c10i_layout *layout);

/* Another layout over the tensor's storage. The caller sees to it that the elements lie inside. */
c10l_tensor *c10i_tensor_view(const c10l_tensor *base, const c10i_layout *layout);

/* A view with another dtype, in whose items the layout counts. */
c10l_tensor *c10i_tensor_view_as(const c10l_tensor *base, const c10i_layout *layout,
                                 c10l_dtype dtype);

/* A view with a layout from outside, which it checks. */
c10l_tensor *c10i_tensor_view_checked(const c10l_tensor *base, const c10i_layout *layout);

/* A layout and a dtype over the holder's storage, which autograd does not know to be a view. */
c10l_tensor *c10i_tensor_over(const c10l_tensor *holder, const c10i_layout *layout,
                              c10l_dtype dtype);

/* Another tensor with this one's storage and layout, which autograd does not know to be a view. */
c10l_tensor *c10i_tensor_alias(const c10l_tensor *tensor);

/* An alias with a version counter of its own, so that backward does not notice writes to it. */
c10l_tensor *c10i_tensor_untracked_alias(const c10l_tensor *tensor);

/* The tensor's layout, dtype and device, with no storage. No op may get it. */
c10l_tensor *c10i_layout_only(const c10l_tensor *tensor);

/* Whether no other tensor or array can reach the tensor's memory. */
bool c10i_owns_storage(const c10l_tensor *tensor);

/* Gives up a reference to any object, as far as that runs no other finalizer than a tensor's and so
 * cannot block. Returns what is left for c10l_release: the object, a view's base, the owner of
 * borrowed memory, or NULL. */
void *c10i_release_without_blocking(void *object);

/* Gives `tensor` the storage, layout, dtype and device of `source`, which is no view and which
 * nobody else uses. It cannot fail. If other threads can see the tensor, call c10i_reassign. */
void c10i_tensor_assign(c10l_tensor *tensor, c10l_tensor *source);

static inline bool c10i_is_inference(const c10l_tensor *tensor) {
    return (tensor->keys & C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)) == 0;
}

/* The tensor whose history a view depends on, or NULL. A base that has been given other memory has
 * left its views behind. */
static inline c10l_tensor *c10i_base_of(const c10l_tensor *tensor) {
    const bool is_view = tensor->view_kind != C10I_VIEW_NONE &&
                         C10I_RELAXED_LOAD(tensor->base->storage) == tensor->storage;
    return is_view ? tensor->base : NULL;
}

/* A base may gain the autograd key after its views were made. Relaxed: that key only leads a call
 * to its kernel, which then takes a lock. */
static inline c10l_keyset c10i_keys_of(const c10l_tensor *tensor) {
    c10l_keyset keys = atomic_load_explicit(&tensor->keys, memory_order_relaxed);
    if (tensor->view_kind != C10I_VIEW_NONE)
        keys |= atomic_load_explicit(&tensor->base->keys, memory_order_relaxed) &
                C10L_KEY_BIT(C10L_KEY_AUTOGRAD);
    return keys;
}
