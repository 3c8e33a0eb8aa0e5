/* The shape functions of embedding_bag and of its gradient. The kernels check the indices' values.
 */
#include "ops/index/embedding_bag.h"

#include "bodies.h"
#include "ops/index/indexing.h"
#include "ops/pointwise/elementwise.h"

static c10l_status check_vector(const char *name, const c10l_tensor *indices) {
    if (indices->ndim != 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be a vector, but has shape %s", name,
                         c10i_format_shape(indices).chars);
    return c10i_check_integer_indices(indices, C10L_ERROR_RUNTIME);
}

static c10l_status check_one_for_each(const char *name, const c10l_tensor *values,
                                      const c10l_tensor *indices) {
    if (c10i_same_shape(values, indices))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s has shape %s, but the indices have shape %s", name,
                     c10i_format_shape(values).chars, c10i_format_shape(indices).chars);
}

static c10l_status check_sample_weights(const c10l_reduce_bags_args *args) {
    const c10l_tensor *weights = args->per_sample_weights;
    if (weights == C10L_NONE)
        return C10L_OK;
    if (args->mode != C10I_BAG_SUM)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                         "only a sum takes per_sample_weights, but the mode is '%s'",
                         args->mode == C10I_BAG_MEAN ? "mean" : "max");
    if (weights->dtype != args->weight->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "per_sample_weights must have the dtype of weight, %s, but has %s",
                         c10l_dtype_name(args->weight->dtype), c10l_dtype_name(weights->dtype));
    return check_one_for_each("per_sample_weights", weights, args->indices);
}

c10l_status c10i_reduce_bags_shape(c10i_planner *planner, c10l_reduce_bags_args *args) {
    C10I_TRY(check_vector("indices", args->indices));
    C10I_TRY(check_vector("offsets", args->offsets));
    C10I_TRY(c10i_check_embedding(args->weight, args->indices, args->padding_idx));
    C10I_TRY(c10i_require_dtype(args->weight->dtype, C10I_FLOATS));
    if (args->mode < C10I_BAG_SUM || args->mode > C10I_BAG_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME, "the mode must be 0, 1 or 2, not %" PRId64,
                         args->mode);
    if (args->mode == C10I_BAG_MAX && (args->scale_grad_by_freq || args->sparse))
        return c10l_fail(C10L_ERROR_VALUE, "the mode 'max' takes no %s",
                         args->sparse ? "sparse gradient" : "scale_grad_by_freq");
    C10I_TRY(check_sample_weights(args));
    if (args->include_last_offset && args->offsets->numel == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "include_last_offset needs at least one offset");

    const int64_t sizes[] = {args->offsets->numel - args->include_last_offset,
                             args->weight->sizes[1]};
    const int64_t max_sizes[] = {sizes[0], args->mode == C10I_BAG_MAX ? sizes[1] : 0};
    C10I_TRY(c10i_declare_output(planner, sizes, 2, args->weight->dtype));
    C10I_TRY(c10i_declare_output(planner, args->indices->sizes, 1, C10L_INT64));
    C10I_TRY(c10i_declare_output(planner, sizes, 1, C10L_INT64));
    return c10i_declare_output(planner, max_sizes, 2, C10L_INT64);
}

c10l_status c10i_reduce_bags_backward_shape(c10i_planner *planner,
                                            c10l_reduce_bags_backward_args *args) {
    const c10l_tensor *grad = args->grad_output;
    C10I_TRY(c10i_require_dtype(grad->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_dtype(args->scales->dtype, C10I_FLOATS));
    C10I_TRY(check_vector("indices", args->indices));
    C10I_TRY(check_vector("offset2bag", args->offset2bag));
    C10I_TRY(check_one_for_each("offset2bag", args->offset2bag, args->indices));
    C10I_TRY(check_one_for_each("scales", args->scales, args->indices));
    if (grad->ndim != 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "grad_output must be a matrix, but has shape %s",
                         c10i_format_shape(grad).chars);
    const int64_t sizes[] = {args->num_weights, grad->sizes[1]};
    return c10i_declare_output(planner, sizes, 2, grad->dtype);
}
