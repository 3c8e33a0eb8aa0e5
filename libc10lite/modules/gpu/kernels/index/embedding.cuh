/* The lookup of embedding, and its gradient. */
#pragma once

#include "device/registration.cuh"
#include "kernels/index/indexed_copy.cuh"
#include "kernels/index/segmented_sum.cuh"

namespace {

c10l_status embedding_lookup(const c10l_plan *plan, const c10l_embedding_lookup_args *args) {
    return gather_slices(plan, {"embedding", args->weight, 0, args->input, false});
}

c10l_status clear(const c10l_plan *plan, const c10l_tensor *tensor) {
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    const int64_t bytes = c10l_numel(tensor) * c10l_dtype_size(c10l_tensor_dtype(tensor));
    return cuda_check(
        cudaMemsetAsync(c10l_data(tensor), 0, static_cast<size_t>(bytes), stream_of(plan)),
        "cudaMemsetAsync");
}

c10l_status embedding_dense_backward(const c10l_plan *plan,
                                     const c10l_embedding_dense_backward_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    const int64_t rows = args->num_weights;
    const int64_t padding =
        args->padding_idx.present ? (args->padding_idx.value + rows) % rows : -1;
    const Destinations destinations = {"embedding_dense_backward", args->indices, rows, padding};
    if (!is_float(dtype) || !destinations.fit_in_keys())
        return C10L_DECLINED;
    CUDA_TRY(clear(plan, result));
    if (c10l_numel(args->indices) == 0)
        return C10L_OK;

    const Owned grad(c10l_plan_contiguous(args->grad_output, dtype));
    CUDA_TRY(grad.status());
    const int64_t width = c10l_size(result, 1);
    const int64_t item_size = c10l_dtype_size(dtype);
    SegmentedSum job = {};
    job.to = data_of<char>(result);
    job.from = data_of<char>(grad);
    job.row_stride = width * item_size;
    job.takes_mean = args->scale_grad_by_freq;
    return add_slices(plan, destinations, job,
                      ByteWalk(c10l_numel(args->indices), {0, job.row_stride, 0}),
                      ByteWalk(width, {item_size, item_size, 0}), {C10L_SCALAR_INT, 1, 0, 0});
}

c10l_status register_embedding() {
    return register_kernels({
        {"embedding_lookup", untyped<embedding_lookup>},
        {"embedding_dense_backward", untyped<embedding_dense_backward>},
    });
}

} // namespace
