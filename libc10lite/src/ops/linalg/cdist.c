/* The shape functions of cdist, its gradient, and pdist. */
#include "ops/linalg/cdist.h"

#include "ops/pointwise/elementwise.h"

static c10l_status check_mode(const c10l_cdist_args *args) {
    if (c10i_cdist_may_multiply(args) &&
        strcmp(args->compute_mode, "use_mm_for_euclid_dist_if_necessary") != 0 &&
        strcmp(args->compute_mode, "use_mm_for_euclid_dist") != 0)
        return c10l_fail(C10L_ERROR_VALUE,
                         "compute_mode must be use_mm_for_euclid_dist_if_necessary, "
                         "use_mm_for_euclid_dist or donot_use_mm_for_euclid_dist, not '%s'",
                         args->compute_mode);
    return C10L_OK;
}

static c10l_status check_points(const c10l_tensor *a, const c10l_tensor *b) {
    if (a->ndim < 2 || b->ndim < 2)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "both inputs need at least 2 dimensions, but have shapes %s and %s",
                         c10i_format_shape(a).chars, c10i_format_shape(b).chars);
    if (a->sizes[a->ndim - 1] != b->sizes[b->ndim - 1])
        return c10l_fail(C10L_ERROR_RUNTIME, "the rows of shapes %s and %s differ in length",
                         c10i_format_shape(a).chars, c10i_format_shape(b).chars);
    if (c10i_kind_of(a->dtype) != C10I_KIND_FLOAT || a->dtype != b->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected one floating-point dtype, but got %s and %s",
                         c10l_dtype_name(a->dtype), c10l_dtype_name(b->dtype));
    return C10L_OK;
}

static c10l_status shape_of_distances(c10i_shape *shape, const c10l_tensor *a, const c10l_tensor *b,
                                      double p) {
    shape->ndim = 0;
    if (!(p >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "p must be from 0 to inf, but is %g", p);
    C10I_TRY(check_points(a, b));
    C10I_TRY(c10i_broadcast(shape, a->sizes, a->ndim - 2));
    C10I_TRY(c10i_broadcast(shape, b->sizes, b->ndim - 2));
    shape->sizes[shape->ndim++] = a->sizes[a->ndim - 2];
    shape->sizes[shape->ndim++] = b->sizes[b->ndim - 2];
    return C10L_OK;
}

c10l_status c10i_cdist_shape(c10i_planner *planner, c10l_cdist_args *args) {
    c10i_shape shape;
    C10I_TRY(check_mode(args));
    C10I_TRY(shape_of_distances(&shape, args->x1, args->x2, args->p));
    planner->plan.dtype = args->x1->dtype;
    return c10i_declare_output(planner, shape.sizes, shape.ndim, args->x1->dtype);
}

c10l_status c10i_pdist_shape(c10i_planner *planner, c10l_pdist_args *args) {
    const c10l_tensor *points = args->self;
    if (points->ndim != 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected a matrix, but got shape %s",
                         c10i_format_shape(points).chars);
    c10i_shape square;
    C10I_TRY(shape_of_distances(&square, points, points, args->p));
    C10I_TRY(c10i_check_sizes(square.sizes, square.ndim, points->dtype));
    const int64_t pairs = points->sizes[0] * (points->sizes[0] - 1) / 2;
    planner->plan.dtype = points->dtype;
    return c10i_declare_output(planner, &pairs, 1, points->dtype);
}

static c10l_status check_like_distances(const char *name, const c10l_tensor *tensor,
                                        const c10i_shape *shape, c10l_dtype dtype) {
    if (tensor->dtype == dtype && c10i_has_shape(tensor, shape->sizes, shape->ndim))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s is %s %s, but the distances are %s %s", name,
                     c10l_dtype_name(tensor->dtype), c10i_format_shape(tensor).chars,
                     c10l_dtype_name(dtype), c10i_format_ints(shape->sizes, shape->ndim).chars);
}

c10l_status c10i_cdist_backward_shape(c10i_planner *planner, c10l_cdist_backward_args *args) {
    const c10l_tensor *points = args->x1;
    c10i_shape shape;
    C10I_TRY(shape_of_distances(&shape, points, args->x2, args->p));
    C10I_TRY(check_like_distances("grad", args->grad, &shape, points->dtype));
    C10I_TRY(check_like_distances("cdist", args->cdist, &shape, points->dtype));
    shape.sizes[shape.ndim - 1] = points->sizes[points->ndim - 1];
    planner->plan.dtype = points->dtype;
    return c10i_declare_output(planner, shape.sizes, shape.ndim, points->dtype);
}
