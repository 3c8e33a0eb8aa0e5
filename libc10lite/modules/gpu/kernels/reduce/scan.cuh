/* cumsum. */
#pragma once

#include "device/prefix_sum.cuh"
#include "device/registration.cuh"

namespace {

c10l_status cumsum(const c10l_plan *plan, const c10l_cumsum_args *args) {
    const c10l_dtype dtype = plan->dtype;
    if (!is_castable(dtype) || !is_castable(c10l_tensor_dtype(args->self)))
        return C10L_DECLINED;
    const Owned terms(c10l_plan_contiguous(args->self, dtype));
    CUDA_TRY(terms.status());
    ScanShape shape = {1, 1, 1};
    for (int64_t d = 0; d < c10l_dim(terms); d++)
        (d < args->dim    ? shape.outer
         : d == args->dim ? shape.length
                          : shape.inner) *= c10l_size(terms, d);
    const ScanArray to = ScanArray::of(plan->outputs[0]), from = ScanArray::of(terms);
    return is_integral(dtype) ? prefix_sums<uint64_t>(plan, to, from, shape)
                              : prefix_sums<double>(plan, to, from, shape);
}

c10l_status register_scan() {
    return register_kernels({
        {"cumsum", untyped<cumsum>},
    });
}

} // namespace
