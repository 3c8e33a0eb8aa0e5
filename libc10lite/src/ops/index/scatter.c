/* The shape functions of the ops that write through indices, and a step of scatter_reduce. */
#include "bodies.h"
#include "ops/index/indexing.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

#include <string.h>

static c10l_status check_same_dtype(const char *name, const c10l_tensor *values,
                                    const c10l_tensor *self) {
    if (values->dtype == self->dtype)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must have the dtype of self, %s, but has %s", name,
                     c10l_dtype_name(self->dtype), c10l_dtype_name(values->dtype));
}

static c10l_status declare(c10i_planner *planner, const c10l_tensor *self, c10i_update update) {
    if (update != C10I_REPLACE)
        C10I_TRY(c10i_require_dtype(self->dtype,
                                    C10I_REALS | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128));
    return c10i_declare_update(planner, self);
}

c10l_status c10i_describe_index_put(c10i_gather *gather, const c10l_tensor *source,
                                    c10l_tensors indices, const c10l_tensor *values) {
    C10I_TRY(c10i_describe_index(gather, source, indices));
    const c10i_shape *shape = &gather->shape;
    C10I_TRY(c10i_check_sizes(shape->sizes, shape->ndim, C10L_INT64));
    if (!c10i_expands_to(values, shape->sizes, shape->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "a value of shape %s does not broadcast to shape %s",
                         c10i_format_shape(values).chars,
                         c10i_format_ints(shape->sizes, shape->ndim).chars);
    return C10L_OK;
}

static c10l_status check_masks(const c10l_tensor *self, c10l_tensors indices, bool *has_mask) {
    int64_t dim = 0;
    for (int64_t i = 0; i < indices.count; i++) {
        const c10l_tensor *index = indices.items[i];
        const bool is_mask = index != C10L_NONE && c10i_is_mask_dtype(index->dtype);
        const int64_t end = dim + (is_mask ? index->ndim : 1);
        C10I_TRY(c10i_check_index_count(end, self));
        if (index != C10L_NONE)
            C10I_TRY(is_mask ? c10i_check_mask_shape(index, self, dim)
                             : c10i_check_index_tensor(index));
        *has_mask |= is_mask;
        dim = end;
    }
    return C10L_OK;
}

c10l_status c10i_index_put_shape(c10i_planner *planner, c10l_index_put_args *args) {
    bool has_mask = false;
    C10I_TRY(check_masks(args->self, args->indices, &has_mask));
    c10i_gather gather;
    if (!has_mask) /* only the kernel can tell how many elements a mask picks */
        C10I_TRY(c10i_describe_index_put(&gather, args->self, args->indices, args->values));
    C10I_TRY(check_same_dtype("the value", args->values, args->self));
    return declare(planner, args->self, args->accumulate ? C10I_ADD : C10I_REPLACE);
}

c10l_status c10i_index_add_shape(c10i_planner *planner, c10l_index_add_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args->self, args->dim, args->index));
    C10I_TRY(check_same_dtype("source", args->source, args->self));
    const c10i_shape *shape = &gather.shape;
    if (!c10i_has_shape(args->source, shape->sizes, shape->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "source has shape %s, but the indexed slices of self have shape %s",
                         c10i_format_shape(args->source).chars,
                         c10i_format_ints(shape->sizes, shape->ndim).chars);
    C10I_TRY(c10i_check_fits(&args->alpha, args->self->dtype));
    C10I_TRY(c10i_check_room(&gather));
    planner->row_major = true;
    return declare(planner, args->self, C10I_ADD);
}

c10l_status c10i_parse_reduce(const char *reduce, c10i_update *update) {
    if (!reduce)
        *update = C10I_REPLACE;
    else if (strcmp(reduce, "add") == 0)
        *update = C10I_ADD;
    else if (strcmp(reduce, "multiply") == 0)
        *update = C10I_MULTIPLY;
    else
        return c10l_fail(C10L_ERROR_RUNTIME, "reduce must be 'add' or 'multiply', not '%s'",
                         reduce);
    return C10L_OK;
}

c10l_status c10i_parse_combination(const char *reduce, c10i_update *update) {
    if (strcmp(reduce, "prod") == 0)
        *update = C10I_MULTIPLY;
    else if (strcmp(reduce, "amax") == 0)
        *update = C10I_MAXIMUM;
    else if (strcmp(reduce, "amin") == 0)
        *update = C10I_MINIMUM;
    else
        return c10l_fail(C10L_ERROR_RUNTIME, "reduce must be 'prod', 'amax' or 'amin', not '%s'",
                         reduce);
    return C10L_OK;
}

static c10l_status check_src(const c10l_tensor *src, const c10l_tensor *self,
                             const c10l_tensor *index) {
    C10I_TRY(check_same_dtype("src", src, self));
    bool covers = c10i_max(src->ndim, 1) == c10i_max(index->ndim, 1);
    for (int32_t d = 0; covers && d < index->ndim; d++)
        covers = index->sizes[d] <= (src->ndim > 0 ? src->sizes[d] : 1);
    if (index->numel == 0 || (covers && src->numel > 0))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "src of shape %s must have the dimensions of index of shape %s, none smaller",
                     c10i_format_shape(src).chars, c10i_format_shape(index).chars);
}

static c10l_status declare_scatter(c10i_planner *planner, const c10l_tensor *self, int64_t dim,
                                   const c10l_tensor *index, const char *reduce) {
    c10i_gather gather;
    c10i_update update = C10I_REPLACE;
    C10I_TRY(c10i_describe_gather(&gather, self, dim, index));
    C10I_TRY(c10i_check_room(&gather));
    C10I_TRY(c10i_parse_reduce(reduce, &update));
    planner->row_major = true;
    return declare(planner, self, update);
}

c10l_status c10i_scatter_shape(c10i_planner *planner, c10l_scatter_args *args) {
    C10I_TRY(check_src(args->src, args->self, args->index));
    return declare_scatter(planner, args->self, args->dim, args->index, args->reduce);
}

c10l_status c10i_scatter_value_shape(c10i_planner *planner, c10l_scatter_value_args *args) {
    C10I_TRY(c10i_check_fits(&args->value, args->self->dtype));
    return declare_scatter(planner, args->self, args->dim, args->index, args->reduce);
}

c10l_status c10i_scatter_add_shape(c10i_planner *planner, c10l_scatter_add_args *args) {
    C10I_TRY(check_src(args->src, args->self, args->index));
    return declare_scatter(planner, args->self, args->dim, args->index, "add");
}

c10l_status c10i_scatter_combine_shape(c10i_planner *planner, c10l_scatter_combine_args *args) {
    c10i_update update = C10I_MULTIPLY;
    C10I_TRY(c10i_parse_combination(args->reduce, &update));
    if (update != C10I_MULTIPLY)
        C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_REALS));
    C10I_TRY(check_src(args->src, args->self, args->index));
    return declare_scatter(planner, args->self, args->dim, args->index, "multiply");
}

/* A scatter's index with size 1 in each dimension but `dim` where it is expanded to the size of
 * self. All places along such a dimension get as many values. */
c10l_tensor *c10i_without_expansion(c10l_tensor *index, c10l_tensor *self, int64_t dim) {
    c10i_layout layout;
    c10i_layout_of(index, &layout);
    for (int32_t d = 0; index->numel > 0 && d < c10i_min(index->ndim, self->ndim); d++) {
        if (d != dim && index->strides[d] == 0 && index->sizes[d] == self->sizes[d])
            layout.sizes[d] = 1;
    }
    return c10l_defer(c10i_tensor_view(index, &layout));
}
