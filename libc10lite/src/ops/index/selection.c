/* Applies a subscript's integers, slices and masks, which leaves only index tensors. */
#include "ops/index/selection.h"

#include "ops/index/indexing.h"

#include <c10lite/guard.h>
#include <c10lite/ops.h>
#include <inttypes.h>
#include <string.h>

static bool is_integer(const c10l_subscript_item *item) {
    if (item->kind != C10L_SUBSCRIPT_TENSOR)
        return item->kind == C10L_SUBSCRIPT_INTEGER;
    const c10l_dtype dtype = item->tensor->dtype;
    return item->tensor->ndim == 0 && c10i_kind_of(dtype) == C10I_KIND_INT &&
           !c10i_is_mask_dtype(dtype);
}

static bool is_mask(const c10l_subscript_item *item) {
    return item->kind == C10L_SUBSCRIPT_TENSOR && c10i_is_mask_dtype(item->tensor->dtype);
}

static bool adds_axis(const c10l_subscript_item *item) {
    return item->kind == C10L_SUBSCRIPT_NEW_AXIS || (is_mask(item) && item->tensor->ndim == 0);
}

static int32_t dims_taken_by(const c10l_subscript_item *item) {
    if (is_mask(item))
        return item->tensor->ndim;
    return item->kind != C10L_SUBSCRIPT_NEW_AXIS && item->kind != C10L_SUBSCRIPT_ELLIPSIS;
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
    int64_t taken = 0;
    int64_t integers = 0;
    int64_t new_axes = 0;
    int64_t ellipses = 0;
    for (int64_t i = 0; i < count; i++) {
        C10I_TRY(check_item(&items[i]));
        integers += is_integer(&items[i]);
        taken += dims_taken_by(&items[i]);
        new_axes += adds_axis(&items[i]);
        ellipses += items[i].kind == C10L_SUBSCRIPT_ELLIPSIS;
    }
    if (ellipses > 1)
        return c10l_fail(C10L_ERROR_INDEX, "there can be only one ellipsis");
    C10I_TRY(c10i_check_index_count(taken, tensor));
    *skipped = (int32_t)(tensor->ndim - taken);
    return c10i_check_ndim(tensor->ndim - integers + new_axes);
}

static c10l_status replace_view(c10i_selection *chosen, c10l_tensor *view) {
    chosen->view = c10l_defer(view);
    return c10i_status_of(chosen->view);
}

static c10l_status apply_integer(c10i_selection *chosen, const c10l_subscript_item *item,
                                 int32_t dim, int32_t original_dim) {
    int64_t index = item->start;
    if (item->kind == C10L_SUBSCRIPT_TENSOR)
        C10I_TRY(c10l_item_int64(item->tensor, &index));
    const int64_t size = chosen->original->sizes[original_dim];
    if (index < -size || index >= size)
        return c10i_fail_index(index, original_dim, size);
    return replace_view(chosen, c10l_select(chosen->view, dim, index));
}

static c10l_status apply_slice(c10i_selection *chosen, const c10l_subscript_item *item, int32_t dim,
                               int32_t original_dim) {
    if (item->start == 0 && item->end >= chosen->original->sizes[original_dim] && item->step == 1)
        return C10L_OK;
    return replace_view(chosen, c10l_slice(chosen->view, dim, item->start, item->end, item->step));
}

static c10l_status place_index(c10i_selection *chosen, c10l_tensor *index, int32_t view_dim,
                               int32_t original_dim) {
    if (c10i_is_mask_dtype(index->dtype)) {
        C10I_TRY(c10i_check_mask_shape(index, chosen->original, original_dim));
        if (index->ndim == 0) {
            index = c10l_defer(c10l_unsqueeze(index, 0));
            original_dim = C10I_NEW_DIM;
        }
    }
    chosen->indices[chosen->index_count++] = (c10i_placed_index){index, original_dim, view_dim};
    return c10i_status_of(index);
}

/* New axes go in last, so that no step has more dimensions than both the tensor and the result. */
c10l_status c10i_apply_items(c10i_selection *chosen, c10l_tensor *tensor,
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
        if (adds_axis(item))
            new_axes[new_axis_count++] = final_dim;
        if (item->kind == C10L_SUBSCRIPT_ELLIPSIS) {
            original_dim += skipped;
            dim += skipped;
        } else if (is_integer(item)) {
            C10I_TRY(apply_integer(chosen, item, dim, original_dim++));
        } else if (item->kind == C10L_SUBSCRIPT_SLICE) {
            C10I_TRY(apply_slice(chosen, item, dim++, original_dim++));
        } else if (item->kind == C10L_SUBSCRIPT_TENSOR) {
            C10I_TRY(place_index(chosen, item->tensor, final_dim, original_dim));
            original_dim += dims_taken_by(item);
            dim += dims_taken_by(item);
        }
    }
    for (int32_t i = 0; i < new_axis_count; i++)
        C10I_TRY(replace_view(chosen, c10l_unsqueeze(chosen->view, new_axes[i])));
    return C10L_OK;
}

c10l_status c10i_expand_masks(c10i_selection *chosen) {
    c10i_placed_index given[C10L_MAX_DIMS];
    const int32_t count = chosen->index_count;
    memcpy(given, chosen->indices, (size_t)count * sizeof *given);
    chosen->index_count = 0;
    for (int32_t i = 0; i < count; i++) {
        c10l_tensor *tensor = given[i].tensor;
        if (!c10i_is_mask_dtype(tensor->dtype)) {
            chosen->indices[chosen->index_count++] = given[i];
            continue;
        }
        c10l_tensor *coordinates = c10l_defer(c10l_nonzero(tensor));
        for (int32_t d = 0; d < tensor->ndim; d++) {
            c10l_tensor *index = c10l_defer(c10l_select(coordinates, 1, d));
            C10I_TRY(c10i_status_of(index));
            chosen->indices[chosen->index_count++] =
                (c10i_placed_index){index, given[i].original_dim + d, given[i].view_dim + d};
        }
    }
    return C10L_OK;
}
