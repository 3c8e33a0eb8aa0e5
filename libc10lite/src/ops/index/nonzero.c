/* The size of these results depends on data, so a composite counts before a kernel is called. */
#include "ops/core/planner.h"
#include "ops/index/indexing.h"

#include <c10lite/guard.h>

static c10l_status check_bool(const c10l_tensor *mask) {
    if (mask->dtype == C10L_BOOL)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "mask must be a bool tensor, not %s",
                     c10l_dtype_name(mask->dtype));
}

c10l_status c10i_mask_coordinates_shape(c10i_planner *planner, c10l_mask_coordinates_args *args) {
    C10I_TRY(check_bool(args->mask));
    return c10i_declare_output(planner, (const int64_t[]){args->mask->ndim, args->size}, 2,
                               C10L_INT64);
}

/* Gives the broadcast self as a vector, and the places in it that the mask picks, both deferred. */
static c10l_status flatten_both(c10l_tensor *self, c10l_tensor *mask, c10l_tensor **elements,
                                c10l_tensor **places) {
    C10I_TRY(check_bool(mask));
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(c10i_broadcast(&shape, self->sizes, self->ndim));
    C10I_TRY(c10i_broadcast(&shape, mask->sizes, mask->ndim));
    *elements = c10l_defer(c10l_flatten(c10l_defer(c10l_expand(self, shape.sizes, shape.ndim))));
    mask = c10l_defer(c10l_flatten(c10l_defer(c10l_expand(mask, shape.sizes, shape.ndim))));
    *places = c10l_defer(c10l_select(c10l_defer(c10l_nonzero(mask)), 1, 0));
    return c10i_status_of(*places);
}

c10l_tensor *c10i_masked_select_composite(c10l_masked_select_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *elements = NULL;
    c10l_tensor *places = NULL;
    if (flatten_both(args->self, args->mask, &elements, &places) != C10L_OK)
        return NULL;
    return c10l_index_select(elements, 0, places);
}

c10l_status c10i_masked_select_out_composite(c10l_masked_select_out_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *elements = NULL;
    c10l_tensor *places = NULL;
    C10I_TRY(flatten_both(args->self, args->mask, &elements, &places));
    C10I_TRY(c10i_check_out_is_apart(args->out, c10l_numel(places), args->self));
    C10I_TRY(c10i_check_out_is_apart(args->out, c10l_numel(places), args->mask));
    return c10l_index_select_out(args->out, elements, 0, places);
}
