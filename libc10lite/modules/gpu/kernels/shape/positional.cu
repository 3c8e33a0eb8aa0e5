/* Ops in which an element's position decides what it holds: flip, tril, triu and arange. */
#include "device/moves.cuh"

using namespace moves;

namespace {

__global__ void copy_units(char *to, const char *from, const Walk walk, int unit) {
    for (int64_t i = first_task(); i < walk.count; i += task_stride()) {
        const Offsets at = walk.at(i);
        move_unit(to + at.to, from + at.from, unit);
    }
}

c10l_status flip(const c10l_plan *plan, const c10l_flip_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    uint64_t flipped = 0;
    for (int64_t i = 0; i < args->dims.count; i++)
        flipped |= uint64_t{1} << wrapped(args->dims.items[i], result);
    char *to = data_of<char>(result);
    const char *from = data_of<char>(args->self);
    Walk walk = Walk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        const int64_t size = c10l_size(result, d);
        const int64_t stride = byte_stride(args->self, d);
        const bool is_flipped = flipped >> d & 1;
        from += is_flipped ? (size - 1) * stride : 0;
        walk.add(size, {byte_stride(result, d), is_flipped ? -stride : stride, 0});
    }
    if (walk.is_too_deep)
        return C10L_DECLINED;
    const int unit = walk.widen(to, from);
    return launch(plan, copy_units, blocks_for(plan, walk.count, THREADS), THREADS, to, from, walk,
                  unit);
}

/* The guide tells how many bytes to the right of the main diagonal a unit starts. Rows are cut
 * where that is `split`, so at most one unit in each is kept in part. */
__global__ void copy_triangle(char *to, const char *from, const Walk walk, int unit, int64_t split,
                              bool keeps_left) {
    for (int64_t i = first_task(); i < walk.count; i += task_stride()) {
        const Offsets at = walk.at(i);
        const int64_t left = split - at.guide;
        if (left <= 0 || left >= unit) {
            move_unit(to + at.to, (left > 0) == keeps_left ? from + at.from : nullptr, unit);
            continue;
        }
#pragma unroll 1
        for (int k = 0; k < unit; k++)
            to[at.to + k] = (k < left) == keeps_left ? from[at.from + k] : char{0};
    }
}

c10l_status keep_triangle(const c10l_plan *plan, const c10l_tensor *self, int64_t split,
                          bool keeps_left) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t item_size = c10l_dtype_size(c10l_tensor_dtype(result));
    const int64_t last = c10l_dim(result) - 1;
    Walk walk = Walk::over_bytes(result, 1);
    for (int64_t d = last; d >= 0; d--) {
        const int64_t rightwards = d == last ? item_size : d == last - 1 ? -item_size : 0;
        walk.add(c10l_size(result, d), {byte_stride(result, d), byte_stride(self, d), rightwards});
    }
    if (walk.is_too_deep)
        return C10L_DECLINED;
    char *to = data_of<char>(result);
    const char *from = data_of<char>(self);
    const int unit = walk.widen(to, from);
    return launch(plan, copy_triangle, blocks_for(plan, walk.count, THREADS), THREADS, to, from,
                  walk, unit, split * item_size, keeps_left);
}

c10l_status tril(const c10l_plan *plan, const c10l_tril_args *args) {
    return keep_triangle(plan, args->self, args->diagonal + 1, true);
}

c10l_status triu(const c10l_plan *plan, const c10l_triu_args *args) {
    return keep_triangle(plan, args->self, args->diagonal, false);
}

__global__ void count_integers(void *to, int64_t size, int64_t count, uint64_t start,
                               uint64_t step) {
    for (int64_t i = first_task(); i < count; i += task_stride()) {
        const uint64_t value = start + step * static_cast<uint64_t>(i);
        if (size == 8)
            static_cast<uint64_t *>(to)[i] = value;
        else if (size == 4)
            static_cast<uint32_t *>(to)[i] = static_cast<uint32_t>(value);
        else if (size == 2)
            static_cast<uint16_t *>(to)[i] = static_cast<uint16_t>(value);
        else
            static_cast<uint8_t *>(to)[i] = static_cast<uint8_t>(value);
    }
}

/* It rounds where the CPU's kernel does. For a half type it writes float32, still to be cast. */
__global__ void count_reals(void *to, c10l_dtype dtype, int64_t count, double start, double step) {
    for (int64_t i = first_task(); i < count; i += task_stride()) {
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
    const int64_t count = c10l_numel(result);
    const unsigned blocks = blocks_for(plan, count, THREADS);
    if (!c10l_dtype_is_floating_point(dtype))
        return launch(plan, count_integers, blocks, THREADS, data_of(result),
                      c10l_dtype_size(dtype), count, static_cast<uint64_t>(args->start.integer),
                      static_cast<uint64_t>(args->step.integer));
    double start, step;
    c10l_element_store(&start, C10L_FLOAT64, &args->start);
    c10l_element_store(&step, C10L_FLOAT64, &args->step);
    if (dtype == C10L_FLOAT32 || dtype == C10L_FLOAT64)
        return launch(plan, count_reals, blocks, THREADS, data_of(result), dtype, count, start,
                      step);
    const Owned wide(c10l_plan_scratch(plan, &count, 1, C10L_FLOAT32));
    CUDA_TRY(wide.status());
    CUDA_TRY(launch(plan, count_reals, blocks, THREADS, data_of(wide), dtype, count, start, step));
    return c10l_plan_copy(plan->outputs[0], wide);
}

} // namespace

c10l_status cuda_register_positional(void) {
    return register_kernels({{"flip", untyped<flip>},
                             {"tril", untyped<tril>},
                             {"triu", untyped<triu>},
                             {"arange", untyped<arange>}});
}
