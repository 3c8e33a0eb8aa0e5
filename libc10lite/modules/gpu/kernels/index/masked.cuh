/* masked_scatter, and the coordinates of a mask's true elements, which nonzero and subscripts use.
 * A running count gives each true element its place. */
#pragma once

#include "device/prefix_sum.cuh"
#include "device/registration.cuh"
#include "device/value_check.cuh"

namespace {

struct MaskShape {
    int64_t sizes[C10L_MAX_DIMS];
    int64_t ndim;
    int64_t numel;
};

/* `coordinates` has a row of `size` for each dimension. */
__global__ void list_coordinates(int64_t *coordinates, int64_t size, const int64_t *counts,
                                 const MaskShape mask, const ValueCheck check) {
    for (int64_t i = grid_thread(); i < mask.numel; i += grid_stride()) {
        const int64_t place = i > 0 ? counts[i - 1] : 0;
        check.require(i + 1 < mask.numel || counts[i] == size, i);
        if (counts[i] == place || place >= size)
            continue;
        int64_t rest = i;
        for (int64_t d = mask.ndim - 1; d > 0; d--) {
            coordinates[d * size + place] = rest % mask.sizes[d];
            rest /= mask.sizes[d];
        }
        coordinates[place] = rest;
    }
}

c10l_status mask_coordinates(const c10l_plan *plan, const c10l_mask_coordinates_args *args) {
    MaskShape shape = {{}, c10l_dim(args->mask), c10l_numel(args->mask)};
    if (args->size > shape.numel) /* which the CPU refuses */
        return C10L_DECLINED;
    for (int64_t d = 0; d < shape.ndim; d++)
        shape.sizes[d] = c10l_size(args->mask, d);
    const Owned mask(c10l_plan_contiguous(args->mask, C10L_BOOL));
    const Owned counts(c10l_plan_scratch(plan, &shape.numel, 1, C10L_INT64));
    CUDA_TRY(status_of({mask, counts}));
    ValueCheck check;
    CUDA_TRY(make_value_check(plan, "mask_coordinates (size must be the number of true elements)",
                              &check));
    CUDA_TRY(prefix_sums<uint64_t>(plan, ScanArray::of(counts), ScanArray::of(mask),
                                   {1, shape.numel, 1}));
    return launch(plan, list_coordinates, blocks_for(plan, shape.numel, BLOCK_SIZE), BLOCK_SIZE,
                  data_of<int64_t>(plan->outputs[0]), args->size, data_of<int64_t>(counts), shape,
                  check);
}

__global__ void fill_picked(char *to, const char *source, int item_size, int64_t available,
                            const int64_t *counts, int64_t count, const ValueCheck check) {
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        const int64_t place = i > 0 ? counts[i - 1] : 0;
        if (counts[i] == place)
            continue;
        check.require(place != available, i);
        if (place < available)
            store_bits(to + i * item_size, item_size,
                       load_bits(source + place * item_size, item_size));
    }
}

c10l_status masked_scatter(const c10l_plan *plan, const c10l_masked_scatter_args *args) {
    c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    if (!is_castable(dtype))
        return C10L_DECLINED;
    const Owned source(c10l_plan_contiguous(args->source, dtype));
    const Owned counts(c10l_plan_scratch(plan, c10l_sizes(result), c10l_dim(result), C10L_INT64));
    CUDA_TRY(status_of({source, counts}));
    ValueCheck check;
    CUDA_TRY(make_value_check(
        plan, "masked_scatter (source needs an element for each place that the mask picks)",
        &check));
    const int64_t count = c10l_numel(result);
    CUDA_TRY(c10l_plan_copy(counts, args->mask));
    CUDA_TRY(
        prefix_sums<uint64_t>(plan, ScanArray::of(counts), ScanArray::of(counts), {1, count, 1}));
    CUDA_TRY(c10l_plan_copy(result, args->self));
    return launch(plan, fill_picked, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE,
                  data_of<char>(result), data_of<char>(source),
                  static_cast<int>(c10l_dtype_size(dtype)), c10l_numel(source),
                  data_of<int64_t>(counts), count, check);
}

c10l_status register_masked() {
    return register_kernels({
        {"mask_coordinates", untyped<mask_coordinates>},
        {"masked_scatter", untyped<masked_scatter>},
    });
}

} // namespace
