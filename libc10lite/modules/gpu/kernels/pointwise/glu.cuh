/* glu and its gradient. A contiguous input is runs of values, each followed by its run of gates. */
#pragma once

#include "kernels/pointwise/activation.cuh"

namespace {

/* With `grad` it writes the gradients of a value and its gate, and else their product. */
__global__ void apply_gates(void *to, const void *from, const void *grad, c10l_dtype dtype,
                            int64_t count, int64_t run) {
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        const int64_t at = i + i / run * run;
        const float value = load_float(from, dtype, at);
        const float gate = Sigmoid{}(load_float(from, dtype, at + run));
        if (!grad) {
            store_float(to, dtype, i, value * gate);
            continue;
        }
        const float incoming = load_float(grad, dtype, i);
        store_float(to, dtype, at, incoming * gate);
        store_float(to, dtype, at + run, SigmoidBackward{}(incoming * value, gate));
    }
}

c10l_status run_glu(const c10l_plan *plan, c10l_tensor *self, int64_t dim, c10l_tensor *grad) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const Owned input(c10l_plan_contiguous(self, plan->dtype));
    const Owned incoming(c10l_plan_contiguous(grad, plan->dtype));
    CUDA_TRY(status_of({input, incoming}));
    int64_t length = 1;
    for (int64_t d = dim; d < c10l_dim(self); d++)
        length *= c10l_size(self, d);
    const int64_t count = c10l_numel(self) / 2;
    return launch(plan, apply_gates, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE,
                  data_of(plan->outputs[0]), data_of(input), data_of(incoming), plan->dtype, count,
                  length / 2);
}

c10l_status glu(const c10l_plan *plan, const c10l_glu_args *args) {
    return run_glu(plan, args->self, args->dim, C10L_NONE);
}

c10l_status glu_backward(const c10l_plan *plan, const c10l_glu_backward_args *args) {
    return run_glu(plan, args->self, args->dim, args->grad_output);
}

c10l_status register_glu() {
    return register_kernels({
        {"glu", untyped<glu>},
        {C10L_SCHEMA_glu_backward, untyped<glu_backward>},
    });
}

} // namespace
