/* Subscripts, in terms of the public ops, so that modes and back ends see only those. */
#include "ops/gather.h"
#include "tensor/scalar.h"

#include <c10lite/guard.h>
#include <c10lite/ops.h>
#include <c10lite/subscript.h>
#include <inttypes.h>

typedef struct placed_index {
    c10l_tensor *tensor;
    int32_t original_dim;
    int32_t view_dim;
} placed_index;

/* The items once applied, but for the index tensors. */
typedef struct selection {
    const c10l_tensor *original;
    c10l_tensor *view; /* deferred, or the original */
    int32_t index_count;
    placed_index indices[C10L_MAX_DIMS];
} selection;

static bool is_integer(const c10l_subscript_item *item) {
    if (item->kind != C10L_SUBSCRIPT_TENSOR)
        return item->kind == C10L_SUBSCRIPT_INTEGER;
    const c10l_dtype dtype = item->tensor->dtype;
    return item->tensor->ndim == 0 && c10i_kind_of(dtype) == C10I_KIND_INT &&
           !c10i_is_mask_dtype(dtype);
}

static c10l_status check_item(const c10l_subscript_item *item) {
    if (item->kind < C10L_SUBSCRIPT_INTEGER || item->kind > C10L_SUBSCRIPT_TENSOR)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a kind of item", item->kind);
    if (item->kind == C10L_SUBSCRIPT_TENSOR && !is_integer(item))
        return c10i_check_index_tensor(item->tensor);
    return C10L_OK;
}

/* Also finds how many dimensions an ellipsis stands for. */
static c10l_status check_items(const c10l_tensor *tensor, const c10l_subscript_item *items,
                               int64_t count, int32_t *skipped) {
    if (count < 0)
        return c10l_fail(C10L_ERROR_VALUE, "the count of items is negative: %" PRId64, count);
    int64_t integers = 0;
    int64_t new_axes = 0;
    int64_t ellipses = 0;
    for (int64_t i = 0; i < count; i++) {
        C10I_TRY(check_item(&items[i]));
        integers += is_integer(&items[i]);
        new_axes += items[i].kind == C10L_SUBSCRIPT_NEW_AXIS;
        ellipses += items[i].kind == C10L_SUBSCRIPT_ELLIPSIS;
    }
    if (ellipses > 1)
        return c10l_fail(C10L_ERROR_INDEX, "there can be only one ellipsis");
    const int64_t taken = count - new_axes - ellipses;
    C10I_TRY(c10i_check_index_count(taken, tensor));
    *skipped = (int32_t)(tensor->ndim - taken);
    return c10i_check_ndim(tensor->ndim - integers + new_axes);
}

static c10l_status replace_view(selection *chosen, c10l_tensor *view) {
    chosen->view = c10l_defer(view);
    return c10i_status_of(chosen->view);
}

static c10l_status apply_integer(selection *chosen, const c10l_subscript_item *item, int32_t dim,
                                 int32_t original_dim) {
    int64_t index = item->start;
    if (item->kind == C10L_SUBSCRIPT_TENSOR)
        C10I_TRY(c10l_item_int64(item->tensor, &index));
    const int64_t size = chosen->original->sizes[original_dim];
    if (index < -size || index >= size)
        return c10i_fail_index(index, original_dim, size);
    return replace_view(chosen, c10l_select(chosen->view, dim, index));
}

static c10l_status apply_slice(selection *chosen, const c10l_subscript_item *item, int32_t dim,
                               int32_t original_dim) {
    if (item->start == 0 && item->end >= chosen->original->sizes[original_dim] && item->step == 1)
        return C10L_OK;
    return replace_view(chosen, c10l_slice(chosen->view, dim, item->start, item->end, item->step));
}

/* New axes go in last, so that no step has more dimensions than both the tensor and the result. */
static c10l_status apply_items(selection *chosen, c10l_tensor *tensor,
                               const c10l_subscript_item *items, int64_t count) {
    int32_t skipped = 0;
    C10I_TRY(check_items(tensor, items, count, &skipped));
    chosen->original = tensor;
    chosen->view = tensor;
    chosen->index_count = 0;
    int32_t new_axes[C10L_MAX_DIMS];
    int32_t new_axis_count = 0;
    int32_t original_dim = 0;
    int32_t dim = 0;
    for (int64_t i = 0; i < count; i++) {
        const c10l_subscript_item *item = &items[i];
        const int32_t final_dim = dim + new_axis_count;
        if (item->kind == C10L_SUBSCRIPT_NEW_AXIS) {
            new_axes[new_axis_count++] = final_dim;
        } else if (item->kind == C10L_SUBSCRIPT_ELLIPSIS) {
            original_dim += skipped;
            dim += skipped;
        } else if (is_integer(item)) {
            C10I_TRY(apply_integer(chosen, item, dim, original_dim++));
        } else if (item->kind == C10L_SUBSCRIPT_SLICE) {
            C10I_TRY(apply_slice(chosen, item, dim++, original_dim++));
        } else {
            chosen->indices[chosen->index_count++] =
                (placed_index){item->tensor, original_dim++, final_dim};
            dim++;
        }
    }
    for (int32_t i = 0; i < new_axis_count; i++)
        C10I_TRY(replace_view(chosen, c10l_unsqueeze(chosen->view, new_axes[i])));
    return C10L_OK;
}

static c10l_tensor *index_with(c10l_tensor *source, const selection *chosen, bool is_original) {
    c10l_tensor *indices[C10L_MAX_DIMS];
    int32_t count = 0;
    for (int32_t i = 0; i < chosen->index_count; i++) {
        const placed_index *index = &chosen->indices[i];
        while (count < (is_original ? index->original_dim : index->view_dim))
            indices[count++] = C10L_NONE;
        c10l_tensor *tensor = index->tensor;
        if (tensor->device == C10L_CPU && source->device != C10L_CPU)
            tensor = c10l_defer(c10l_to_device(tensor, tensor->dtype, source->device, false));
        indices[count++] = tensor;
    }
    return c10l_index(source, indices, count);
}

/* An index error names a dimension of the view. The same indices then fail again on a stand-in with
 * the original's dimensions, whose sizes are 1 where no index picks. */
static void restate_index_error(const selection *chosen) {
    const c10l_tensor *tensor = chosen->original;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < tensor->ndim; d++)
        sizes[d] = 1;
    bool has_moved = false;
    for (int32_t i = 0; i < chosen->index_count; i++) {
        const placed_index *index = &chosen->indices[i];
        sizes[index->original_dim] = tensor->sizes[index->original_dim];
        has_moved |= index->original_dim != index->view_dim;
    }
    if (!has_moved)
        return;
    c10l_tensor *element = c10l_defer(c10l_empty_with(sizes, 0, C10L_UINT8, tensor->device));
    c10l_tensor *stand_in = c10l_defer(c10l_expand(element, sizes, tensor->ndim));
    if (stand_in)
        c10l_release(index_with(stand_in, chosen, true));
}

static c10l_status check_present(const char *function, const c10l_tensor *tensor,
                                 const c10l_subscript_item *items, int64_t count) {
    if (!c10i_is_object(tensor))
        return c10i_null_argument(function, "tensor");
    for (int64_t i = 0; i < count; i++) {
        if (!items || (items[i].kind == C10L_SUBSCRIPT_TENSOR && !c10i_is_object(items[i].tensor)))
            return c10i_null_argument(function, "items");
    }
    return C10L_OK;
}

c10l_tensor *c10l_subscript(c10l_tensor *tensor, const c10l_subscript_item *items, int64_t count) {
    if (check_present("subscript", tensor, items, count) != C10L_OK)
        return NULL;
    C10L_SCOPED(c10l_scope_begin());
    selection chosen;
    if (apply_items(&chosen, tensor, items, count) != C10L_OK) {
        c10i_error_add_context("subscript");
        return NULL;
    }
    if (chosen.index_count == 0)
        return chosen.view == tensor ? c10l_expand(tensor, tensor->sizes, tensor->ndim)
                                     : c10l_retain(chosen.view);
    c10l_tensor *result = index_with(chosen.view, &chosen, false);
    if (!result && c10l_last_error() == C10L_ERROR_INDEX)
        restate_index_error(&chosen);
    return result;
}

static c10l_status assign_number(c10l_tensor *view, const c10l_tensor *number) {
    c10l_scalar value;
    C10I_TRY(c10l_item(number, &value));
    /* As in PyTorch, a number too large for a half type becomes an infinity, where fill_ fails. */
    if (c10i_is_half(view->dtype) && value.kind != C10L_SCALAR_COMPLEX) {
        uint16_t rounded;
        c10i_scalar_store(&rounded, view->dtype, &value);
        value = c10i_scalar_load(&rounded, view->dtype);
    }
    return c10l_fill_(view, &value);
}

static c10l_status assign(c10l_tensor *tensor, const c10l_subscript_item *items, int64_t count,
                          c10l_tensor *value) {
    selection chosen;
    C10I_TRY(apply_items(&chosen, tensor, items, count));
    if (chosen.index_count > 0)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                         "assignment through index tensors is not supported yet");
    c10l_tensor *view = chosen.view;
    if (value->is_number)
        return assign_number(view, value);
    c10l_tensor *source = value;
    while (source && source->ndim > view->ndim && source->sizes[0] == 1)
        source = c10l_defer(c10l_select(source, 0, 0));
    if (source && !c10i_expands_to(source, view->sizes, view->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "a value of shape %s does not broadcast to shape %s",
                         c10i_format_shape(value).chars, c10i_format_shape(view).chars);
    return c10l_copy_(view, source);
}

c10l_status c10l_subscript_assign(c10l_tensor *tensor, const c10l_subscript_item *items,
                                  int64_t count, c10l_tensor *value) {
    C10I_TRY(check_present("subscript_assign", tensor, items, count));
    if (!c10i_is_object(value))
        return c10i_null_argument("subscript_assign", "value");
    C10L_SCOPED(c10l_scope_begin());
    const c10l_status status = assign(tensor, items, count, value);
    if (status != C10L_OK)
        c10i_error_add_context("subscript_assign");
    return status;
}
