/* flip, as a copy whose source has negative strides. */
#pragma once

#include "device/byte_walk.cuh"
#include "device/registration.cuh"

namespace {

__global__ void copy_walk(char *to, const char *from, const ByteWalk walk, int access_size) {
    for (int64_t i = grid_thread(); i < walk.count; i += grid_stride()) {
        const Offsets at = walk.at(i);
        copy_bytes(to + at.to, from + at.from, access_size);
    }
}

c10l_status flip(const c10l_plan *plan, const c10l_flip_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    uint64_t flipped = 0;
    for (int64_t i = 0; i < args->dims.count; i++)
        flipped |= uint64_t{1} << wrapped_dim(args->dims.items[i], result);
    char *to = data_of<char>(result);
    const char *from = data_of<char>(args->self);
    ByteWalk walk = ByteWalk::over_bytes(result);
    for (int64_t d = c10l_dim(result) - 1; d >= 0; d--) {
        const int64_t size = c10l_size(result, d);
        const int64_t stride = byte_stride(args->self, d);
        const bool is_flipped = flipped >> d & 1;
        from += is_flipped ? (size - 1) * stride : 0;
        walk.add(size, {byte_stride(result, d), is_flipped ? -stride : stride, 0});
    }
    if (walk.has_too_many_dims)
        return C10L_DECLINED;
    const int access_size = walk.vectorize(to, from);
    return launch(plan, copy_walk, blocks_for(plan, walk.count, BLOCK_SIZE), BLOCK_SIZE, to, from,
                  walk, access_size);
}

c10l_status register_rearrange() {
    return register_kernels({
        {"flip", untyped<flip>},
    });
}

} // namespace
