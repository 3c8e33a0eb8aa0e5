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
    c10l_dtype index_dtype;
    bool wraps_negative;
    bool indexes_target = false;
    int access_size = 0; /* launch_indexed_copy sets it */
};

/* An index that is out of range stays as it is, for the error to name. */
__device__ inline int64_t from_front(int64_t index, int64_t size, bool wraps_negative) {
    return wraps_negative && index < 0 && index >= -size ? index + size : index;
}

/* With an empty `check`, the indices have been checked, and those past the end are to be skipped.
 */
__global__ void copy_indexed(const IndexedCopy copy, const ByteWalk walk, const IndexCheck check) {
    const Extent extent = copy.extent;
    for (int64_t i = grid_thread(); i < walk.count; i += grid_stride()) {
        const Offsets at = walk.at(i);
        const int64_t index = from_front(load_index(copy.indices + at.extra, copy.index_dtype, 0),
                                         extent.size, copy.wraps_negative);
        const bool is_in_range =
            check.record ? check.accepts(index, extent.size) : index < extent.size;
        char *to = copy.to + at.to;
        const char *from = copy.from + at.from;
        if (!copy.indexes_target)
            copy_bytes(to, is_in_range ? from + index * extent.stride : nullptr, copy.access_size);
        else if (is_in_range)
            copy_bytes(to + index * extent.stride, from, copy.access_size);
    }
}

c10l_status launch_indexed_copy(const c10l_plan *plan, IndexedCopy copy, ByteWalk walk,
                                const IndexCheck &check) {
    copy.access_size = walk.vectorize(copy.to, copy.from, copy.extent.stride);
    return launch(plan, copy_indexed, blocks_for(plan, walk.count, BLOCK_SIZE), BLOCK_SIZE, copy,
                  walk, check);
}

struct Indexing {
    const char *op;
    const c10l_tensor *source;
    int64_t dim;
    const c10l_tensor *index;
    bool wraps_negative;
};

c10l_status read_indexed(const c10l_plan *plan, const Indexing &indexing, const ByteWalk &walk) {
    const c10l_dtype index_dtype = c10l_tensor_dtype(indexing.index);
    if (walk.has_too_many_dims || !is_index(index_dtype))
        return C10L_DECLINED;
    IndexCheck check;
    CUDA_TRY(make_index_check(plan, indexing.op, &check));
    const IndexedCopy copy = {data_of<char>(plan->outputs[0]),
                              data_of<char>(indexing.source),
                              data_of<char>(indexing.index),
                              extent_of(indexing.source, indexing.dim),
                              index_dtype,
                              indexing.wraps_negative};
    return launch_indexed_copy(plan, copy, walk, check);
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
    return read_indexed(plan, indexing, walk);
}

} // namespace
