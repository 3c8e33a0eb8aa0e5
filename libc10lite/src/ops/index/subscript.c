/* Subscripts, in terms of the public ops, so that modes and back ends see only those. */
#include "ops/index/indexing.h"
#include "ops/index/selection.h"
#include "tensor/reassign.h"
#include "tensor/scalar.h"

#include <c10lite/guard.h>
#include <c10lite/ops.h>

/* Indices on the CPU go with a tensor on any device. The result is borrowed or deferred. */
static c10l_tensor *beside(const c10l_tensor *source, c10l_tensor *index) {
    if (index->device != C10L_CPU || source->device == C10L_CPU)
        return index;
    return c10l_defer(c10l_to_device(index, index->dtype, source->device, false));
}

/* Lists the indices by the dimensions of the original or of the view, and returns their count. */
static int32_t list_indices(c10l_tensor **indices, const c10i_selection *chosen, bool by_original) {
    int32_t count = 0;
    for (int32_t i = 0; i < chosen->index_count; i++) {
        const c10i_placed_index *index = &chosen->indices[i];
        const int32_t dim = by_original ? index->original_dim : index->view_dim;
        if (dim == C10I_NEW_DIM)
            continue;
        while (count < dim)
            indices[count++] = C10L_NONE;
        indices[count++] = beside(chosen->view, index->tensor);
    }
    return count;
}

/* An index error names a dimension of the view. The same indices then fail again on a stand-in with
 * the original's dimensions, whose sizes are 1 where there is no index. */
static void restate_index_error(const c10i_selection *chosen) {
    const c10l_tensor *tensor = chosen->original;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < tensor->ndim; d++)
        sizes[d] = 1;
    bool has_moved = false;
    for (int32_t i = 0; i < chosen->index_count; i++) {
        const c10i_placed_index *index = &chosen->indices[i];
        if (index->original_dim != C10I_NEW_DIM)
            sizes[index->original_dim] = tensor->sizes[index->original_dim];
        has_moved |= index->original_dim != index->view_dim;
    }
    if (!has_moved || c10l_last_error() != C10L_ERROR_INDEX)
        return;
    c10l_tensor *element = c10l_defer(c10l_empty_with(sizes, 0, C10L_UINT8, tensor->device));
    c10l_tensor *stand_in = c10l_defer(c10l_expand(element, sizes, tensor->ndim));
    c10l_tensor *indices[C10L_MAX_DIMS];
    if (stand_in)
        c10l_release(c10l_index(stand_in, indices, list_indices(indices, chosen, true)));
}

static bool has_only_a_mask(const c10i_selection *chosen) {
    return chosen->index_count == 1 && c10i_is_mask_dtype(chosen->indices[0].tensor->dtype);
}

/* That mask as bool, deferred, in a shape that broadcasts to the view. */
static c10l_tensor *aligned_mask(const c10i_selection *chosen) {
    const c10i_placed_index *index = &chosen->indices[0];
    c10l_tensor *mask = c10l_defer(c10l_to(beside(chosen->view, index->tensor), C10L_BOOL));
    for (int32_t d = index->view_dim + index->tensor->ndim; d < chosen->view->ndim; d++)
        mask = c10l_defer(c10l_unsqueeze(mask, -1));
    return mask;
}

static c10l_tensor *index_view(c10i_selection *chosen) {
    c10l_tensor *view = chosen->view;
    /* This needs one index per element, whatever the number of dimensions. */
    if (has_only_a_mask(chosen) && chosen->indices[0].tensor->ndim == view->ndim &&
        view->ndim > 1 && view->contiguous && view->device == C10L_CPU)
        return c10l_masked_select(view, aligned_mask(chosen));
    if (c10i_expand_masks(chosen) != C10L_OK)
        return NULL;
    c10l_tensor *indices[C10L_MAX_DIMS];
    c10l_tensor *result = c10l_index(view, indices, list_indices(indices, chosen, false));
    if (!result)
        restate_index_error(chosen);
    return result;
}

/* The name of an argument that is NULL or holds a NULL, if there is one. */
static const char *missing_argument(const c10l_tensor *tensor, const c10l_subscript_item *items,
                                    int64_t count) {
    if (!c10i_is_object(tensor))
        return "tensor";
    for (int64_t i = 0; i < count; i++) {
        if (!items || (items[i].kind == C10L_SUBSCRIPT_TENSOR && !c10i_is_object(items[i].tensor)))
            return "items";
    }
    return NULL;
}

static void note_indices(const c10i_use_scope *uses, const c10l_subscript_item *items,
                         int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if (items[i].kind == C10L_SUBSCRIPT_TENSOR)
            c10i_note_use(uses, items[i].tensor);
    }
}

c10l_tensor *c10l_subscript(c10l_tensor *tensor, const c10l_subscript_item *items, int64_t count) {
    const char *missing = missing_argument(tensor, items, count);
    if (missing) {
        c10i_null_argument("subscript", missing);
        return NULL;
    }
    C10I_USE(tensor);
    note_indices(&uses, items, count);
    C10L_SCOPED(c10l_scope_begin());
    c10i_selection chosen;
    if (c10i_apply_items(&chosen, tensor, items, count) != C10L_OK) {
        c10i_error_add_context("subscript");
        return NULL;
    }
    if (chosen.index_count > 0)
        return index_view(&chosen);
    return chosen.view == tensor ? c10l_expand(tensor, tensor->sizes, tensor->ndim)
                                 : c10l_retain(chosen.view);
}

/* The value, borrowed or deferred, without leading sizes of 1 while it has more than `ndim`. */
static c10l_tensor *without_leading_ones(c10l_tensor *value, int32_t ndim) {
    while (value && value->ndim > ndim && value->sizes[0] == 1)
        value = c10l_defer(c10l_select(value, 0, 0));
    return value;
}

static c10l_status put(c10i_selection *chosen, c10l_tensor *value) {
    C10I_TRY(c10i_status_of(value));
    C10I_TRY(c10i_expand_masks(chosen));
    c10l_tensor *indices[C10L_MAX_DIMS];
    const int32_t count = list_indices(indices, chosen, false);
    if (c10l_index_put_(chosen->view, indices, count, value) == C10L_OK)
        return C10L_OK;
    restate_index_error(chosen);
    return c10i_pending_failure();
}

static c10l_status assign_number(c10i_selection *chosen, const c10l_tensor *number) {
    c10l_tensor *view = chosen->view;
    c10l_scalar value;
    C10I_TRY(c10l_item(number, &value));
    /* As in PyTorch, a number too large for a half type becomes an infinity, where fill_ fails. */
    if (c10i_is_half(view->dtype) && value.kind != C10L_SCALAR_COMPLEX) {
        uint16_t rounded;
        c10i_scalar_store(&rounded, view->dtype, &value);
        value = c10i_scalar_load(&rounded, view->dtype);
    }
    if (chosen->index_count == 0)
        return c10l_fill_(view, &value);
    if (has_only_a_mask(chosen))
        return c10l_masked_fill_(view, aligned_mask(chosen), &value);
    return put(chosen, c10l_defer(c10l_new_full(view, view->sizes, 0, &value)));
}

static c10l_status assign(c10l_tensor *tensor, const c10l_subscript_item *items, int64_t count,
                          c10l_tensor *value) {
    c10i_selection chosen;
    C10I_TRY(c10i_apply_items(&chosen, tensor, items, count));
    if (value->is_number)
        return assign_number(&chosen, value);
    c10l_tensor *view = chosen.view;
    if (has_only_a_mask(&chosen) && value->numel == 1)
        value = c10l_defer(c10l_to(value, view->dtype));
    if (chosen.index_count > 0)
        return put(&chosen, without_leading_ones(value, 1));
    c10l_tensor *source = without_leading_ones(value, view->ndim);
    if (source && !c10i_expands_to(source, view->sizes, view->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "a value of shape %s does not broadcast to shape %s",
                         c10i_format_shape(value).chars, c10i_format_shape(view).chars);
    return c10l_copy_(view, source);
}

c10l_status c10l_subscript_assign(c10l_tensor *tensor, const c10l_subscript_item *items,
                                  int64_t count, c10l_tensor *value) {
    const char *missing = c10i_is_object(value) ? missing_argument(tensor, items, count) : "value";
    if (missing)
        return c10i_null_argument("subscript_assign", missing);
    C10I_USE(tensor);
    c10i_note_use(&uses, value);
    note_indices(&uses, items, count);
    C10L_SCOPED(c10l_scope_begin());
    const c10l_status status = assign(tensor, items, count, value);
    if (status != C10L_OK)
        c10i_error_add_context("subscript_assign");
    return status;
}
