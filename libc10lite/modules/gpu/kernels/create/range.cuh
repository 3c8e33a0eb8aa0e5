/* arange. */
#pragma once

#include "device/numbers.cuh"
#include "device/registration.cuh"
#include "device/tensors.cuh"

namespace {

__global__ void arange_integers(void *to, c10l_dtype dtype, int64_t count, uint64_t start,
                                uint64_t step) {
    for (int64_t i = grid_thread(); i < count; i += grid_stride())
        store_integer(to, dtype, i, start + step * static_cast<uint64_t>(i));
}

/* Rounds where the CPU's kernel does. For a half type it writes float32, which the caller casts. */
__global__ void arange_reals(void *to, c10l_dtype dtype, int64_t count, double start, double step) {
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        if (dtype == C10L_FLOAT64)
            static_cast<double *>(to)[i] = fma(step, static_cast<double>(i), start);
        else if (dtype == C10L_FLOAT32)
            static_cast<float *>(to)[i] =
                static_cast<float>(fma(step, static_cast<double>(i), start));
        else
            static_cast<float *>(to)[i] =
                fmaf(static_cast<float>(step), static_cast<float>(i), static_cast<float>(start));
    }
}

c10l_status arange(const c10l_plan *plan, const c10l_arange_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    if (!is_castable(dtype))
        return C10L_DECLINED;
    const int64_t count = c10l_numel(result);
    const unsigned blocks = blocks_for(plan, count, BLOCK_SIZE);
    if (is_integral(dtype))
        return launch(plan, arange_integers, blocks, BLOCK_SIZE, data_of(result), dtype, count,
                      static_cast<uint64_t>(args->start.integer),
                      static_cast<uint64_t>(args->step.integer));
    double start, step;
    c10l_element_store(&start, C10L_FLOAT64, &args->start);
    c10l_element_store(&step, C10L_FLOAT64, &args->step);
    if (dtype == C10L_FLOAT32 || dtype == C10L_FLOAT64)
        return launch(plan, arange_reals, blocks, BLOCK_SIZE, data_of(result), dtype, count, start,
                      step);
    const Owned wide(c10l_plan_scratch(plan, &count, 1, C10L_FLOAT32));
    CUDA_TRY(wide.status());
    CUDA_TRY(
        launch(plan, arange_reals, blocks, BLOCK_SIZE, data_of(wide), dtype, count, start, step));
    return c10l_plan_copy(plan->outputs[0], wide);
}

c10l_status register_range() {
    return register_kernels({
        {"arange", untyped<arange>},
    });
}

} // namespace
