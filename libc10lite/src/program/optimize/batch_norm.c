/* Folds a batch norm with fixed statistics into the convolution before it. */
#include "program/optimize/optimizer.h"
#include "tensor/tensor.h"

#include <c10lite/ops.h>

typedef struct norm {
    c10l_tensor *mean, *variance, *weight, *bias; /* the last two may be C10L_NONE */
    double eps;
} norm;

/* C10L_NONE for one that is absent, and NULL for one that is no constant of that length. */
static c10l_tensor *channel_constant(const c10i_optimizer *self, const c10i_operand *operand,
                                     int64_t channels) {
    if (c10i_is_none(operand))
        return C10L_NONE;
    c10l_tensor *tensor = c10i_float_constant(self, operand, 1);
    return tensor && tensor->numel == channels ? tensor : NULL;
}

/* In double precision, since the mean and the bias may nearly cancel. */
static void fold(c10i_optimizer *self, const norm *by, c10l_tensor *weight, c10l_tensor *bias,
                 c10i_convolution *convolution) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *scale = c10l_defer(c10l_rsqrt(c10l_defer(
        c10l_add_scalar(c10l_defer(c10l_to(by->variance, C10L_FLOAT64)), C10L_FLOAT(by->eps)))));
    if (by->weight != C10L_NONE)
        scale = c10l_defer(c10l_mul(scale, by->weight));
    c10l_tensor *shift = c10l_defer(c10l_neg(c10l_defer(c10l_to(by->mean, C10L_FLOAT64))));
    shift =
        c10l_defer(c10l_mul(bias == C10L_NONE ? shift : c10l_defer(c10l_add(shift, bias)), scale));
    if (by->bias != C10L_NONE)
        shift = c10l_defer(c10l_add(shift, by->bias));
    const int64_t column[] = {-1, 1, 1, 1};
    c10l_tensor *factors =
        c10l_defer(c10l_view(c10l_defer(c10l_to(scale, C10L_FLOAT32)), column, weight->ndim));
    convolution->weight = c10i_add_constant(self, c10l_mul(weight, factors));
    convolution->bias = c10i_add_constant(self, c10l_to(shift, C10L_FLOAT32));
}

bool c10i_fold_batch_norm(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step, "batch_norm(x, m, v, w, b, 0, _, e)", &match) &&
        !c10i_matches(self, step, "native_batch_norm_updating(x, w, b, m, v, 0, _, e)", &match))
        return false;
    for (int32_t i = 1; i < step->result_count; i++) {
        if (self->uses[step->results[i]].count > 0)
            return false;
    }
    const c10i_step *producer = c10i_sole_producer_of(self, c10i_letter(&match, 'x'));
    const c10i_slot *shape = c10i_result_shape(self, step);
    c10i_convolution convolution;
    if (!shape || shape->ndim < 3 || shape->ndim > 4 ||
        !c10i_convolution_of(producer, &convolution))
        return false;
    c10l_tensor *weight = c10i_float_constant(self, &convolution.weight, shape->ndim);
    if (!weight)
        return false;
    const int64_t channels = weight->sizes[0];
    c10l_tensor *bias = channel_constant(self, &convolution.bias, channels);
    norm by = {channel_constant(self, c10i_letter(&match, 'm'), channels),
               channel_constant(self, c10i_letter(&match, 'v'), channels),
               channel_constant(self, c10i_letter(&match, 'w'), channels),
               channel_constant(self, c10i_letter(&match, 'b'), channels)};
    if (!bias || !c10i_is_object(by.mean) || !c10i_is_object(by.variance) || !by.weight ||
        !by.bias || !c10i_number_of(c10i_letter(&match, 'e'), &by.eps))
        return false;
    fold(self, &by, weight, bias, &convolution);
    const c10i_operand operands[] = {convolution.input,  convolution.weight,  convolution.bias,
                                     convolution.stride, convolution.padding, convolution.dilation,
                                     convolution.groups};
    c10i_emit_call(self, step, weight->ndim == 3 ? "conv1d" : "conv2d", operands,
                   C10I_COUNT_OF(operands));
    return true;
}
