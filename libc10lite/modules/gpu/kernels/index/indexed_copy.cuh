/* A copy in which one index tensor chooses the source (a gather) or the destination (a scatter). A
 * bad index reads zeros, and writes nothing. */
#pragma once

#include "device/byte_walk.cuh"
#include "device/index_check.cuh"
#include "device/numbers.cuh"

namespace {

struct IndexedCopy {
    char *to;
    const char *from;
    const char *indices; /* at the walk's `extra` offset */
    Extent extent;       /* of the indexed dimension */
    int access_size;
    c10l_dtype index_dtype;
    bool wraps_negative;
    bool indexes_target;
};

__global__ void copy_indexed(const IndexedCopy copy, const ByteWalk walk, const IndexCheck check) {
    const Extent extent = copy.extent;
    for (int64_t i = grid_thread(); i < walk.count; i += grid_stride()) {
        const Offsets at = walk.at(i);
        int64_t index = load_index(copy.indices + at.extra, copy.index_dtype, 0);
        if (copy.wraps_negative && index < 0 && index >= -extent.size)
            index += extent.size;
        const bool is_in_range = check.accepts(index, extent.size);
        char *to = copy.to + at.to;
        const char *from = copy.from + at.from;
        if (!copy.indexes_target)
            copy_bytes(to, is_in_range ? from + index * extent.stride : nullptr, copy.access_size);
        else if (is_in_range)
            copy_bytes(to + index * extent.stride, from, copy.access_size);
    }
}

struct Indexing {
    const char *op;
    const c10l_tensor *source;
    int64_t dim;
    const c10l_tensor *index;
    bool wraps_negative;
    bool indexes_target = false;
};

c10l_status launch_indexed_copy(const c10l_plan *plan, const Indexing &indexing, ByteWalk walk) {
    const c10l_dtype index_dtype = c10l_tensor_dtype(indexing.index);
    if (walk.has_too_many_dims || !is_index(index_dtype))
        return C10L_DECLINED;
    IndexCheck check;
    CUDA_TRY(make_index_check(plan, indexing.op, &check));
    char *to = data_of<char>(plan->outputs[0]);
    const char *from = data_of<char>(indexing.source);
    const Extent extent =
        extent_of(indexing.indexes_target ? plan->outputs[0] : indexing.source, indexing.dim);
    const IndexedCopy copy = {to,
                              from,
                              data_of<char>(indexing.index),
                              extent,
                              walk.vectorize(to, from, extent.stride),
                              index_dtype,
                              indexing.wraps_negative,
                              indexing.indexes_target};
    return launch(plan, copy_indexed, blocks_for(plan, walk.count, BLOCK_SIZE), BLOCK_SIZE, copy,
                  walk, check);
}

/* The result has the index's dimensions in place of the one that is indexed. */
c10l_status gather_slices(const c10l_plan *plan, const Indexing &indexing) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t dim = indexing.dim;
    const int64_t added = c10l_dim(result) - c10l_dim(indexing.source);
    ByteWalk walk = ByteWalk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        Offsets strides = {byte_stride(result, d), 0, 0};
        if (d < dim || d > dim + added)
            strides.from = byte_stride(indexing.source, d < dim ? d : d - added);
        else
            strides.extra = extent_of(indexing.index, d - dim).stride;
        walk.add(c10l_size(result, d), strides);
    }
    return launch_indexed_copy(plan, indexing, walk);
}

} // namespace
