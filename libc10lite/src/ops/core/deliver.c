/* Puts results into the caller's `self` or `out`, which may have to be resized. */
#include "ops/core/deliver.h"

#include "ops/shape/copy.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/dispatch.h>

static bool fits_in_storage(const c10l_tensor *target, const c10l_tensor *result) {
    const int64_t capacity = target->storage->bytes / c10i_item_size(target->dtype);
    return target->offset >= 0 && result->numel <= c10i_max(capacity - target->offset, 0);
}

static c10l_tensor *restrided(const c10l_tensor *target, const c10l_tensor *result) {
    c10i_layout layout;
    c10i_row_major_layout(result->sizes, result->ndim, &layout);
    layout.offset = target->offset;
    return c10i_tensor_over(target, &layout, target->dtype);
}

c10l_status c10i_check_can_grow(const c10l_tensor *target, const c10l_tensor *result) {
    if (target == result || c10i_same_shape(target, result) || fits_in_storage(target, result))
        return C10L_OK;
    if (!c10i_owns_storage(target) && target->storage->bytes > 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "`out` has shape %s and cannot grow to %s, since its memory is shared",
                         c10i_format_shape(target).chars, c10i_format_shape(result).chars);
    return C10L_OK;
}

/* What a target of the wrong shape turns into. As in PyTorch it keeps its memory if that has room.
 * Otherwise it gets new memory, unless others would go on seeing the old. */
static c10l_tensor *resized(const c10l_tensor *target, c10l_tensor *result) {
    if (fits_in_storage(target, result))
        return restrided(target, result);
    if (c10i_check_can_grow(target, result) != C10L_OK)
        return NULL;
    /* It must not come to share storage with an input, as a composite's result may. */
    const bool is_fresh =
        c10l_use_count(result->storage) == 1 && c10l_use_count(result) == 1 && !result->base;
    if (is_fresh && result->dtype == target->dtype && result->device == target->device)
        return c10l_retain(result);
    return c10i_tensor_new(result->sizes, result->ndim, target->dtype, target->device);
}

static c10l_status deliver_one(c10l_tensor *target, c10l_tensor *destination, c10l_tensor *result) {
    if (destination != result)
        C10I_TRY(c10i_copy(destination, result));
    if (destination == target)
        return C10L_OK;
    if (target->numel > 0)
        c10i_warn("an `out` tensor of shape %s was resized to %s; pass one with the right shape or "
                  "with no elements",
                  c10i_format_shape(target).chars, c10i_format_shape(result).chars);
    return c10i_reassign(target, destination, NULL);
}

c10l_status c10i_deliver(c10l_tensor *const *targets, c10l_tensor *const *results, int32_t count) {
    c10l_tensor *destinations[C10L_MAX_RESULTS] = {0};
    C10I_ASSERT(count <= C10L_MAX_RESULTS);
    c10l_status status = C10L_OK;
    for (int32_t i = 0; i < count && status == C10L_OK; i++) {
        const bool fits = c10i_same_shape(targets[i], results[i]);
        destinations[i] = fits ? targets[i] : resized(targets[i], results[i]);
        status = c10i_status_of(destinations[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        if (status == C10L_OK)
            status = deliver_one(targets[i], destinations[i], results[i]);
        if (destinations[i] != targets[i])
            c10l_release(destinations[i]);
    }
    return status;
}
