/* The shape functions of connectionist temporal classification. Kernels check the lengths' values.
 */
#include "bodies.h"
#include "ops/core/require_like.h"
#include "ops/pointwise/elementwise.h"

c10l_tensor *c10i_tensor_of_lengths(c10l_ints lengths) {
    return c10l_defer(c10l_tensor_from_data(lengths.items, &lengths.count, 1, C10L_INT64));
}

static c10l_status check_sequences(const c10l_tensor *log_probs, const c10l_tensor *targets,
                                   const c10l_tensor *input_lengths,
                                   const c10l_tensor *target_lengths, int64_t blank) {
    C10I_TRY(c10i_require_dtype(log_probs->dtype, 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64));
    C10I_TRY(c10i_require_dtype(targets->dtype, 1 << C10L_INT64));
    if (log_probs->ndim != 3 ||
        !(targets->ndim == 1 || (targets->ndim == 2 && targets->sizes[0] == log_probs->sizes[1])))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "targets of shape %s do not suit log_probs of shape %s",
                         c10i_format_shape(targets).chars, c10i_format_shape(log_probs).chars);
    if (blank < 0 || blank >= log_probs->sizes[2])
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "blank is %" PRId64 ", but there are %" PRId64 " classes", blank,
                         log_probs->sizes[2]);
    const int64_t *batch = &log_probs->sizes[1];
    C10I_TRY(c10i_require_like("input_lengths", input_lengths, batch, 1, C10L_INT64));
    return c10i_require_like("target_lengths", target_lengths, batch, 1, C10L_INT64);
}

c10l_status c10i_native_ctc_loss_shape(c10i_planner *planner, c10l_native_ctc_loss_args *args) {
    C10I_TRY(check_sequences(args->log_probs, args->targets, args->input_lengths,
                             args->target_lengths, args->blank));
    planner->plan.dtype = args->log_probs->dtype;
    return c10i_declare_output(planner, &args->log_probs->sizes[1], 1, planner->plan.dtype);
}

static c10l_status declare_gradient(c10i_planner *planner, const c10l_tensor *log_probs,
                                    const c10l_tensor *scale, const c10l_tensor *direction) {
    const c10l_dtype dtype = planner->plan.dtype = log_probs->dtype;
    C10I_TRY(c10i_require_like("scale", scale, &log_probs->sizes[1], 1, dtype));
    C10I_TRY(c10i_require_like("direction", direction, log_probs->sizes, log_probs->ndim, dtype));
    return c10i_declare_output(planner, log_probs->sizes, log_probs->ndim, dtype);
}

c10l_status c10i_native_ctc_loss_backward_shape(c10i_planner *planner,
                                                c10l_native_ctc_loss_backward_args *args) {
    C10I_TRY(check_sequences(args->log_probs, args->targets, args->input_lengths,
                             args->target_lengths, args->blank));
    return declare_gradient(planner, args->log_probs, args->scale, C10L_NONE);
}

c10l_status c10i_native_ctc_loss_curvature_shape(c10i_planner *planner,
                                                 c10l_native_ctc_loss_curvature_args *args) {
    C10I_TRY(check_sequences(args->log_probs, args->targets, args->input_lengths,
                             args->target_lengths, args->blank));
    return declare_gradient(planner, args->log_probs, args->scale, args->direction);
}
