/* The ops that write through indices: the scatters, index_put and index_add. */
#pragma once

#include "device/bits.cuh"
#include "device/registration.cuh"
#include "kernels/index/indexed_write.cuh"

#include <string.h>

namespace {

/* A product is declined. */
c10l_status scatter_with(const c10l_plan *plan, const char *op, c10l_tensor *self, int64_t dim,
                         const c10l_tensor *index, c10l_tensor *src, const char *reduce) {
    c10l_tensor *target = plan->outputs[0];
    if (c10l_numel(index) == 0)
        return start_from(target, self);
    if (reduce && strcmp(reduce, "add") != 0)
        return C10L_DECLINED;
    return write_selection(plan, select_along(op, target, wrapped_dim(dim, target), index),
                           {self, src, reduce != nullptr});
}

c10l_status scatter(const c10l_plan *plan, const c10l_scatter_args *args) {
    return scatter_with(plan, "scatter", args->self, args->dim, args->index, args->src,
                        args->reduce);
}

c10l_status scatter_add(const c10l_plan *plan, const c10l_scatter_add_args *args) {
    return scatter_with(plan, "scatter_add", args->self, args->dim, args->index, args->src, "add");
}

__global__ void store_element(char *to, int bytes, const Bits element) {
    store_bits(to, bytes, element);
}

/* If this declines, it has written only its own scratch memory. */
c10l_status scatter_value(const c10l_plan *plan, const c10l_scatter_value_args *args) {
    const c10l_dtype dtype = c10l_tensor_dtype(args->self);
    const Owned value(c10l_plan_scratch(plan, c10l_sizes(args->self), 0, dtype));
    CUDA_TRY(value.status());
    alignas(sizeof(Bits)) Bits element = {};
    c10l_element_store(&element, dtype, &args->value);
    CUDA_TRY(launch(plan, store_element, 1, 1, data_of<char>(value),
                    static_cast<int>(c10l_dtype_size(dtype)), element));
    return scatter_with(plan, "scatter", args->self, args->dim, args->index, value, args->reduce);
}

/* Only the device knows how many elements a mask picks. So this takes just values that would
 * broadcast to any number of them, which stands at `dim` in the selected shape. */
c10l_status put_by_mask(const c10l_plan *plan, const c10l_index_put_args *args, int64_t dim) {
    const c10l_tensor *mask = args->indices.items[dim];
    const int64_t gap = c10l_dim(mask) - 1;
    const int64_t first = c10l_dim(args->self) - gap - c10l_dim(args->values);
    if (gap < 0 || first < 0)
        return C10L_DECLINED;
    for (int64_t k = 0; k < c10l_dim(args->values); k++) {
        const int64_t d = first + k;
        const int64_t size = c10l_size(args->values, k);
        if (size != 1 && (d == dim || size != c10l_size(args->self, d < dim ? d : d + gap)))
            return C10L_DECLINED;
    }
    return write_selection(plan, select_by_mask("index_put", plan->outputs[0], dim, mask),
                           {args->self, args->values, args->accumulate, dim, gap});
}

c10l_status index_put(const c10l_plan *plan, const c10l_index_put_args *args) {
    int64_t count = 0, mask_dim = -1;
    for (int64_t d = 0; d < args->indices.count; d++) {
        const c10l_tensor *index = args->indices.items[d];
        count += index != C10L_NONE;
        mask_dim = index != C10L_NONE && is_mask(c10l_tensor_dtype(index)) ? d : mask_dim;
    }
    if (count == 0 || (mask_dim >= 0 && count > 1))
        return C10L_DECLINED;
    if (mask_dim >= 0)
        return put_by_mask(plan, args, mask_dim);
    return write_selection(plan, select_by_subscripts("index_put", plan->outputs[0], args->indices),
                           {args->self, args->values, args->accumulate});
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
    const int64_t dim = wrapped_dim(args->dim, target);
    const Extent rows = extent_of(target, dim);
    const Destinations destinations = {"index_add", args->index, rows.size, -1};
    if (!has_sums(c10l_tensor_dtype(target)) || !destinations.fit_in_keys() ||
        c10l_dim(target) > ByteWalk::MAX_DIMS)
        return C10L_DECLINED;
    CUDA_TRY(start_from(target, args->self));
    if (c10l_numel(args->index) == 0)
        return C10L_OK;

    const Owned source(apart_from(plan, target, args->source));
    CUDA_TRY(source.status());
    const Extent slices = extent_of(source, dim);
    const SegmentedSum job = {data_of<char>(target), data_of<char>(source), rows.stride, true};
    return add_slices(plan, destinations, job, ByteWalk(slices.size, {0, slices.stride, 0}),
                      slice_walk(target, source, dim), args->alpha);
}

c10l_status register_scatter() {
    return register_kernels({
        {"index_add", untyped<index_add>},
        {"index_put", untyped<index_put>},
        {"scatter", untyped<scatter>},
        {"scatter.value", untyped<scatter_value>},
        {"scatter_add", untyped<scatter_add>},
    });
}

} // namespace
