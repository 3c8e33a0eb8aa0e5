/* index, index_select and gather. */
#pragma once

#include "device/registration.cuh"
#include "kernels/index/selection.cuh"

namespace {

c10l_status index_select(const c10l_plan *plan, const c10l_index_select_args *args) {
    const int64_t dim = wrapped_dim(args->dim, args->self);
    return gather_slices(plan, {"index_select", args->self, dim, args->index, false});
}

c10l_status index_by_several(const c10l_plan *plan, const c10l_index_args *args) {
    const Selection selection = select_by_subscripts("index", args->self, args->indices);
    if (!selection.is_supported())
        return C10L_DECLINED;
    const SelectedRows rows(plan, selection);
    CUDA_TRY(rows.find());
    const c10l_tensor *result = plan->outputs[0];
    return rows.copy(false, result, [&](int d) { return byte_stride(result, d); });
}

/* One index tensor takes a single launch. */
c10l_status index_by_tensors(const c10l_plan *plan, const c10l_index_args *args) {
    Indexing indexing = {"index", args->self, 0, nullptr, true};
    for (int64_t d = 0; d < args->indices.count; d++) {
        if (args->indices.items[d] == C10L_NONE)
            continue;
        if (indexing.index)
            return index_by_several(plan, args);
        indexing.dim = d;
        indexing.index = args->indices.items[d];
    }
    return indexing.index ? gather_slices(plan, indexing)
                          : c10l_plan_copy(plan->outputs[0], args->self);
}

c10l_status gather(const c10l_plan *plan, const c10l_gather_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t dim = wrapped_dim(args->dim, args->self);
    ByteWalk walk = ByteWalk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        const int64_t from = d == dim ? 0 : byte_stride(args->self, d);
        walk.add(c10l_size(result, d), {byte_stride(result, d), from, byte_stride(args->index, d)});
    }
    return read_indexed(plan, {"gather", args->self, dim, args->index, false}, walk);
}

c10l_status register_gather() {
    return register_kernels({
        {"index", untyped<index_by_tensors>},
        {"index_select", untyped<index_select>},
        {"gather", untyped<gather>},
    });
}

} // namespace
