#include "ops/cdist.h"

#include "ops/elementwise.h"

static c10l_status check_options(const c10l_cdist_args *args) {
    if (c10i_cdist_may_multiply(args) &&
        strcmp(args->compute_mode, "use_mm_for_euclid_dist_if_necessary") != 0 &&
        strcmp(args->compute_mode, "use_mm_for_euclid_dist") != 0)
        return c10l_fail(C10L_ERROR_VALUE,
                         "compute_mode must be use_mm_for_euclid_dist_if_necessary, "
                         "use_mm_for_euclid_dist or donot_use_mm_for_euclid_dist, not '%s'",
                         args->compute_mode);
    if (!(args->p >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "p must be from 0 to inf, but is %g", args->p);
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

c10l_status c10i_cdist_shape(c10i_planner *planner, c10l_cdist_args *args) {
    const c10l_tensor *a = args->x1;
    const c10l_tensor *b = args->x2;
    C10I_TRY(check_options(args));
    C10I_TRY(check_points(a, b));
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(c10i_broadcast(&shape, a->sizes, a->ndim - 2));
    C10I_TRY(c10i_broadcast(&shape, b->sizes, b->ndim - 2));
    shape.sizes[shape.ndim++] = a->sizes[a->ndim - 2];
    shape.sizes[shape.ndim++] = b->sizes[b->ndim - 2];
    planner->plan.dtype = a->dtype;
    return c10i_declare_output(planner, shape.sizes, shape.ndim, a->dtype);
}
