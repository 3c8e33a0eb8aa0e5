/* Reduced dimensions, and the shapes and dtypes that follow from them. */
#include "ops/reduce/reduce.h"

#include "base/error.h"
#include "ops/pointwise/elementwise.h"

enum { WIDE_UNSIGNED = 1 << C10L_UINT16 | 1 << C10L_UINT32 | 1 << C10L_UINT64 };

c10l_status c10i_choose_reduced_dims(c10i_planner *planner, const c10l_tensor *self,
                                     c10l_ints dims) {
    if (dims.count > 0)
        return c10i_dim_set(dims.items, dims.count, self->ndim, &planner->plan.reduced_dims);
    planner->plan.reduced_dims = self->ndim == 0 ? 0 : UINT64_MAX >> (64 - self->ndim);
    return C10L_OK;
}

c10l_status c10i_declare_reduced(c10i_planner *planner, const c10l_tensor *self, bool keepdim,
                                 c10l_dtype dtype) {
    int64_t sizes[C10L_MAX_DIMS];
    int32_t ndim = 0;
    for (int32_t d = 0; d < self->ndim; d++) {
        if (!(planner->plan.reduced_dims >> d & 1))
            sizes[ndim++] = self->sizes[d];
        else if (keepdim)
            sizes[ndim++] = 1;
    }
    return c10i_declare_uncast_output(planner, sizes, ndim, dtype);
}

c10l_status c10i_require_elements(const c10i_planner *planner, const c10l_tensor *self,
                                  c10l_status kind) {
    for (int32_t d = 0; d < self->ndim; d++) {
        if (planner->plan.reduced_dims >> d & 1 && self->sizes[d] == 0)
            return c10l_fail(kind, "cannot reduce dimension %d of shape %s, which has no elements",
                             d, c10i_format_shape(self).chars);
    }
    return C10L_OK;
}

c10l_status c10i_require_two_targets(const c10i_planner *planner) {
    if (planner->targets[0] && planner->targets[0] == planner->targets[1])
        return c10l_fail(C10L_ERROR_RUNTIME, "values and indices cannot be the same tensor");
    return C10L_OK;
}

c10l_status c10i_require_same_rows(const char *name, const c10l_tensor *rows,
                                   const char *other_name, const c10l_tensor *other) {
    bool agree = rows->ndim > 0 && rows->ndim == other->ndim;
    for (int32_t d = 0; agree && d < rows->ndim - 1; d++)
        agree = rows->sizes[d] == other->sizes[d];
    if (agree)
        return C10L_OK;
    return c10l_fail(
        C10L_ERROR_RUNTIME,
        "%s of shape %s and %s of shape %s must have a last dimension, and differ in no other",
        name, c10i_format_shape(rows).chars, other_name, c10i_format_shape(other).chars);
}

c10l_status c10i_require_floating(const char *what, c10l_dtype dtype) {
    if (c10i_kind_of(dtype) < C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be floating point, but got %s", what,
                         c10l_dtype_name(dtype));
    return c10i_require_dtype(dtype, C10I_FLOATS);
}

c10l_dtype c10i_dtype_of_total(const c10i_planner *planner, const c10l_tensor *self,
                               c10l_dtype dtype) {
    if (dtype != C10L_DTYPE_AUTO)
        return dtype;
    if (planner->targets[0])
        return planner->targets[0]->dtype;
    return c10i_kind_of(self->dtype) < C10I_KIND_FLOAT ? C10L_INT64 : self->dtype;
}

c10l_status c10i_declare_any_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                   bool keepdim, c10l_dtype dtype) {
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    planner->plan.dtype = dtype;
    return c10i_declare_reduced(planner, self, keepdim, dtype);
}

c10l_status c10i_declare_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                               bool keepdim, c10l_dtype dtype) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS | WIDE_UNSIGNED));
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS));
    return c10i_declare_any_total(planner, self, dims, keepdim, dtype);
}
