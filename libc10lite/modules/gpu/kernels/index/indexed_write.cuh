/* Writing or adding values to a selection, in the CPU's order and with no atomics. Where two
 * positions may name one row, the rows are sorted first. */
#pragma once

#include "kernels/index/segmented_sum.cuh"
#include "kernels/index/selection.cuh"

#include <c10lite/formulas.h>

namespace {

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

/* A new reference to `values`, or to a copy of them if writing the target could change them. */
c10l_tensor *apart_from(const c10l_plan *plan, const c10l_tensor *target, c10l_tensor *values) {
    if (!may_overlap(target, values))
        return static_cast<c10l_tensor *>(c10l_retain(values));
    const Owned copy(
        c10l_plan_scratch(plan, c10l_sizes(values), c10l_dim(values), c10l_tensor_dtype(values)));
    return c10l_plan_copy(copy, values) == C10L_OK ? static_cast<c10l_tensor *>(c10l_retain(copy))
                                                   : nullptr;
}

c10l_status start_from(c10l_tensor *target, c10l_tensor *self) {
    return target == self ? C10L_OK : c10l_plan_copy(target, self);
}

bool has_sums(c10l_dtype dtype) {
    return is_float(dtype) || dtype == C10L_INT32 || dtype == C10L_INT64;
}

/* Of the positions that name one row, only the last keeps it. */
__global__ void drop_overwritten(int64_t *rows, const Key *keys, int64_t count, int64_t no_row) {
    for (int64_t i = grid_thread(); i + 1 < count; i += grid_stride()) {
        if (row_of(keys[i]) == row_of(keys[i + 1]))
            rows[position_of(keys[i])] = no_row;
    }
}

/* For rows that are all different, and a dtype of has_sums. */
__global__ void add_to_distinct_rows(char *target, const char *values, const char *rows,
                                     Extent extent, c10l_dtype dtype, const ByteWalk walk) {
    for (int64_t i = grid_thread(); i < walk.count; i += grid_stride()) {
        const Offsets at = walk.at(i);
        const int64_t row = load_index(rows + at.extra, C10L_INT64, 0);
        if (row == extent.size)
            continue;
        char *to = target + at.to + row * extent.stride;
        const char *from = values + at.from;
        if (is_float(dtype))
            store_float(to, dtype, 0, load_float(to, dtype, 0) + load_float(from, dtype, 0));
        else
            store_integer(to, dtype, 0,
                          c10l_int_add(load_index(to, dtype, 0), load_index(from, dtype, 0)));
    }
}

struct Write {
    c10l_tensor *self; /* what the target starts as */
    c10l_tensor *values;
    bool adds;

    /* The values' dimensions end with the selection's, except that the first `leading` of them end
     * `gap` dimensions earlier than that would put them. */
    int64_t leading = 0;
    int64_t gap = 0;

    int64_t value_stride(const c10l_tensor *tensor, int64_t ndim, int64_t d) const {
        if (d >= leading + gap)
            return broadcast_stride(tensor, ndim, d);
        return d < leading ? broadcast_stride(tensor, ndim - gap, d) : 0;
    }
};

/* Whether the order of the writes can matter. It does not among those of one and the same value. */
bool needs_order(const Selection &selection, const Write &write) {
    for (int d = 0; d < selection.ndim; d++) {
        if (selection.dims[d].size > 1 && selection.dims[d].stride == 0 &&
            (write.adds || write.value_stride(write.values, selection.ndim, d) != 0))
            return true;
    }
    return false;
}

bool can_write(const Selection &selection, const Write &write) {
    if (!selection.is_supported() || (write.adds && !has_sums(c10l_tensor_dtype(write.self))))
        return false;
    return !needs_order(selection, write) ||
           (selection.rows().size < MAX_ROWS && selection.positions() <= MAX_SORTED);
}

/* For a selection from the plan's output. The indices and values are read before it is written. */
c10l_status write_selection(const c10l_plan *plan, const Selection &selection, const Write &write) {
    c10l_tensor *target = plan->outputs[0];
    if (selection.is_empty())
        return start_from(target, write.self);
    if (!can_write(selection, write))
        return C10L_DECLINED;
    const Owned values(apart_from(plan, target, write.values));
    CUDA_TRY(values.status());
    const SelectedRows rows(plan, selection);
    CUDA_TRY(rows.find());
    CUDA_TRY(start_from(target, write.self));

    const auto value_stride = [&](int d) { return write.value_stride(values, selection.ndim, d); };
    const Extent extent = selection.rows();
    const Destinations destinations = {selection.op, rows, extent.size + 1, extent.size};
    const bool is_ordered = needs_order(selection, write);
    if (write.adds && is_ordered) {
        const auto strides = [&](int d) {
            return Offsets{selection.dims[d].is_column ? selection.dims[d].stride : 0,
                           value_stride(d), 0};
        };
        const SegmentedSum job = {data_of<char>(target), data_of<char>(values), extent.stride,
                                  true};
        return add_slices(plan, destinations, job, selection.walk_of(false, strides),
                          selection.walk_of(true, strides), {C10L_SCALAR_INT, 1, 0, 0});
    }
    if (write.adds) {
        ByteWalk walk = rows.elements(ByteWalk(1, {}), true, value_stride);
        walk.drop_leading_unit_dim();
        return launch(plan, add_to_distinct_rows, blocks_for(plan, walk.count, BLOCK_SIZE),
                      BLOCK_SIZE, data_of<char>(target), data_of<char>(values), data_of<char>(rows),
                      extent, c10l_tensor_dtype(target), walk);
    }
    if (is_ordered)
        CUDA_TRY(with_sorted_keys(plan, destinations, [&](const Key *keys, int64_t count) {
            return launch(plan, drop_overwritten, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE,
                          data_of<int64_t>(rows), keys, count, extent.size);
        }));
    return rows.copy(true, values, value_stride);
}

} // namespace
