/* index_add, and the scatters that need no order among their writes. */
#pragma once

#include "device/registration.cuh"
#include "kernels/index/indexed_copy.cuh"
#include "kernels/index/segmented_sum.cuh"

namespace {

/* Takes only one index for each line, as in the gradient of max(dim), so that no two threads write
 * one element; and only a new output, which overlaps nothing. */
c10l_status scatter(const c10l_plan *plan, const c10l_scatter_args *args) {
    c10l_tensor *result = plan->outputs[0];
    const c10l_tensor *index = args->index;
    const int64_t dim = wrapped_dim(args->dim, result);
    if (args->reduce || args->out || result == args->self || c10l_numel(index) == 0 ||
        extent_of(index, dim).size != 1)
        return C10L_DECLINED;
    ByteWalk walk = ByteWalk::over_bytes(result);
    for (int64_t d = c10l_dim(index) - 1; d >= 0; d--) {
        if (d != dim)
            walk.add(c10l_size(index, d),
                     {byte_stride(result, d), byte_stride(args->src, d), byte_stride(index, d)});
    }
    CUDA_TRY(c10l_plan_copy(result, args->self));
    return launch_indexed_copy(plan, {"scatter", args->src, dim, index, false, true}, walk);
}

/* The end of the memory of a tensor that has elements. */
uintptr_t end_address(const c10l_tensor *tensor) {
    int64_t span = c10l_dtype_size(c10l_tensor_dtype(tensor));
    for (int64_t d = 0; d < c10l_dim(tensor); d++)
        span += (c10l_size(tensor, d) - 1) * byte_stride(tensor, d);
    return reinterpret_cast<uintptr_t>(data_of<char>(tensor) + span);
}

bool may_overlap(const c10l_tensor *a, const c10l_tensor *b) {
    return reinterpret_cast<uintptr_t>(c10l_data(a)) < end_address(b) &&
           reinterpret_cast<uintptr_t>(c10l_data(b)) < end_address(a);
}

/* A walk over the elements of one slice. */
ByteWalk slice_walk(const c10l_tensor *target, const c10l_tensor *source, int64_t dim) {
    ByteWalk columns(1, {});
    for (int64_t d = c10l_dim(target) - 1; d >= 0; d--) {
        if (d != dim)
            columns.add(c10l_size(target, d), {byte_stride(target, d), byte_stride(source, d), 0});
    }
    columns.drop_leading_unit_dim();
    return columns;
}

c10l_status index_add(const c10l_plan *plan, const c10l_index_add_args *args) {
    c10l_tensor *target = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(target);
    const int64_t dim = wrapped_dim(args->dim, target);
    const Extent rows = extent_of(target, dim);
    const Destinations destinations = {"index_add", args->index, rows.size, -1};
    if (!(is_float(dtype) || dtype == C10L_INT32 || dtype == C10L_INT64) ||
        !destinations.fit_in_keys() || c10l_dim(target) > ByteWalk::MAX_DIMS)
        return C10L_DECLINED;
    if (target != args->self)
        CUDA_TRY(c10l_plan_copy(target, args->self));
    if (c10l_numel(args->index) == 0)
        return C10L_OK;

    c10l_tensor *source = args->source;
    const bool overlaps = may_overlap(target, source);
    const Owned copy(overlaps ? c10l_plan_scratch(plan, c10l_sizes(source), c10l_dim(source), dtype)
                              : nullptr);
    if (overlaps) {
        CUDA_TRY(c10l_plan_copy(copy, source));
        source = copy;
    }
    SegmentedSum job = {};
    job.to = data_of<char>(target);
    job.from = data_of<char>(source);
    job.row_stride = rows.stride;
    job.position_stride = extent_of(source, dim).stride;
    job.keeps_target = true;
    return add_slices(plan, destinations, job, slice_walk(target, source, dim), args->alpha);
}

c10l_status register_scatter() {
    return register_kernels({
        {"index_add", untyped<index_add>},
        {"scatter", untyped<scatter>},
    });
}

} // namespace
