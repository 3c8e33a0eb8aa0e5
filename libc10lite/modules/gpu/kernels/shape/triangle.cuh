/* tril and triu. */
#pragma once

#include "device/byte_walk.cuh"
#include "device/registration.cuh"

namespace {

/* The walk's `extra` offset tells how many bytes to the right of the main diagonal an access
 * starts. Rows are cut where that is `split`, so at most one access in each row is kept in part. */
__global__ void copy_triangle(char *to, const char *from, const ByteWalk walk, int access_size,
                              int64_t split, bool keeps_left) {
    for (int64_t i = grid_thread(); i < walk.count; i += grid_stride()) {
        const Offsets at = walk.at(i);
        const int64_t left = split - at.extra;
        if (left <= 0 || left >= access_size) {
            copy_bytes(to + at.to, (left > 0) == keeps_left ? from + at.from : nullptr,
                       access_size);
            continue;
        }
#pragma unroll 1
        for (int k = 0; k < access_size; k++)
            to[at.to + k] = (k < left) == keeps_left ? from[at.from + k] : char{0};
    }
}

c10l_status keep_triangle(const c10l_plan *plan, const c10l_tensor *self, int64_t split,
                          bool keeps_left) {
    const c10l_tensor *result = plan->outputs[0];
    const int64_t item_size = c10l_dtype_size(c10l_tensor_dtype(result));
    const int64_t last = c10l_dim(result) - 1;
    ByteWalk walk = ByteWalk::over_bytes(result, 1);
    for (int64_t d = last; d >= 0; d--) {
        const int64_t rightwards = d == last ? item_size : d == last - 1 ? -item_size : 0;
        walk.add(c10l_size(result, d), {byte_stride(result, d), byte_stride(self, d), rightwards});
    }
    if (walk.has_too_many_dims)
        return C10L_DECLINED;
    char *to = data_of<char>(result);
    const char *from = data_of<char>(self);
    const int access_size = walk.vectorize(to, from);
    return launch(plan, copy_triangle, blocks_for(plan, walk.count, BLOCK_SIZE), BLOCK_SIZE, to,
                  from, walk, access_size, split * item_size, keeps_left);
}

c10l_status tril(const c10l_plan *plan, const c10l_tril_args *args) {
    return keep_triangle(plan, args->self, args->diagonal + 1, true);
}

c10l_status triu(const c10l_plan *plan, const c10l_triu_args *args) {
    return keep_triangle(plan, args->self, args->diagonal, false);
}

c10l_status register_triangle() {
    return register_kernels({
        {"tril", untyped<tril>},
        {"triu", untyped<triu>},
    });
}

} // namespace
