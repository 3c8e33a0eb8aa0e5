/* The ops of convolution, plain and transposed, and of its gradients. */
#include "kernels/nn/conv/depthwise.cuh"
#include "kernels/nn/conv/unfolded_product.cuh"

#include <c10lite/internal_ops.h>

namespace {

struct Operands {
    const c10l_tensor *images;
    const c10l_tensor *responses;
    const c10l_tensor *weight;
    const c10l_tensor *bias;
};

/* The arguments of each op have the same names for the window's options and the groups. */
template <typename Args>
c10l_status convolve(const c10l_plan *plan, Unknown unknown, const Operands &operands,
                     const Args *args) {
    if (!is_float(plan->dtype) ||
        !has_small_extents({operands.images, operands.responses, operands.weight}))
        return C10L_DECLINED;
    const int64_t axes = c10l_dim(operands.weight) - 2;
    Convolution conv = {Planes::of(operands.images, axes),
                        Planes::of(operands.responses, axes),
                        Planes::of(operands.weight, axes),
                        Bias::of(operands.bias),
                        {},
                        static_cast<int>(args->groups)};
    const WindowOptions options = {c10l_ints{c10l_sizes(operands.weight) + 2, axes}, args->stride,
                                   args->padding, args->dilation};
    CUDA_TRY(conv.window.read(axes, conv.images.sizes.point, conv.responses.sizes.point, options));
    const bool is_depthwise = conv.groups > 1 && conv.weight.sizes.channel == 1;
    return is_depthwise ? convolve_depthwise(plan, conv, unknown)
                        : convolve_unfolded(plan, conv, unknown);
}

template <typename Args> c10l_status forward(const c10l_plan *plan, const Args *args) {
    return convolve(plan, Unknown::RESPONSES,
                    {args->input, plan->outputs[0], args->weight, args->bias}, args);
}

c10l_status convolution(const c10l_plan *plan, const c10l_convolution_args *args) {
    if (!args->transposed)
        return forward(plan, args);
    return convolve(plan, Unknown::IMAGES,
                    {plan->outputs[0], args->input, args->weight, args->bias}, args);
}

c10l_status backward_input(const c10l_plan *plan, const c10l_conv2d_backward_input_args *args) {
    return convolve(plan, Unknown::IMAGES,
                    {plan->outputs[0], args->grad_output, args->weight, C10L_NONE}, args);
}

template <typename Args> c10l_status backward_weight(const c10l_plan *plan, const Args *args) {
    return convolve(plan, Unknown::WEIGHT,
                    {args->input, args->grad_output, plan->outputs[0], C10L_NONE}, args);
}

} // namespace

c10l_status cuda_register_convolution(void) {
    CUDA_TRY(register_patches());
    return register_kernels({
        {"conv2d", untyped<forward<c10l_conv2d_args>>},
        {"conv2d_backward_input", untyped<backward_input>},
        {"conv2d_backward_weight", untyped<backward_weight<c10l_conv2d_backward_weight_args>>},
        {"convolution", untyped<convolution>},
        {C10L_SCHEMA_convolution_backward_weight,
         untyped<backward_weight<c10l_convolution_backward_weight_args>>},
    });
}
