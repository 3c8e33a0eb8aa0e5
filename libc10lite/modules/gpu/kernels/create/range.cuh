/* arange, linspace and eye. */
#pragma once

#include "device/bits.cuh"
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

/* The second half counts back from the end, so that both bounds are exact. */
__global__ void interpolate(char *to, c10l_dtype dtype, int item_size, int64_t count, double start,
                            double end) {
    const double step = count > 1 ? (end - start) / static_cast<double>(count - 1) : 0;
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        const double value = i < count / 2 ? fma(step, static_cast<double>(i), start)
                                           : fma(-step, static_cast<double>(count - 1 - i), end);
        store_bits(to + i * item_size, item_size, Bits::of(cast_real(value, dtype)));
    }
}

c10l_status linspace(const c10l_plan *plan, const c10l_linspace_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    if (!is_castable(dtype))
        return C10L_DECLINED;
    double start, end;
    c10l_element_store(&start, C10L_FLOAT64, &args->start);
    c10l_element_store(&end, C10L_FLOAT64, &args->end);
    const int64_t count = c10l_numel(result);
    return launch(plan, interpolate, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE,
                  data_of<char>(result), dtype, static_cast<int>(c10l_dtype_size(dtype)), count,
                  start, end);
}

__global__ void fill_identity(char *to, int item_size, int64_t count, int64_t columns,
                              const Bits one) {
    for (int64_t i = grid_thread(); i < count; i += grid_stride())
        store_bits(to + i * item_size, item_size, i / columns == i % columns ? one : Bits{});
}

c10l_status eye(const c10l_plan *plan, const void *) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    if (!is_castable(dtype))
        return C10L_DECLINED;
    const c10l_scalar number = {C10L_SCALAR_INT, 1, 0, 0};
    uint64_t one = 0;
    c10l_element_store(&one, dtype, &number);
    const int64_t count = c10l_numel(result);
    return launch(plan, fill_identity, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE,
                  data_of<char>(result), static_cast<int>(c10l_dtype_size(dtype)), count,
                  c10l_size(result, 1), Bits::of(one));
}

c10l_status register_range() {
    return register_kernels({
        {"arange", untyped<arange>},
        {"eye", eye},
        {"linspace", untyped<linspace>},
    });
}

} // namespace
