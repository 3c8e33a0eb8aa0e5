/* Queueing a kernel on a plan's device and stream, and sizing its grid. */
#pragma once

#include "module_assert.h"
#include "runtime/runtime.h"

#include <algorithm>
#include <cstdlib>

/* The threads of a block, unless a kernel has a reason for another number. A multiprocessor holds
 * several such blocks, so one can run while another waits at a barrier. The order of sums depends
 * on it. */
constexpr int BLOCK_SIZE = 256;

/* Returns from the enclosing function unless `call` gives C10L_OK. */
#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        const c10l_status tried = (call);                                                          \
        if (tried != C10L_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

inline int32_t device_index_of(const c10l_plan *plan) {
    return c10l_device_get_index(plan->device);
}

inline cudaStream_t stream_of(const c10l_plan *plan) {
    return vendor_stream(plan->stream);
}

/* A guard that makes the plan's device the current one for CUDA calls. */
class OnDevice {
  public:
    explicit OnDevice(const c10l_plan *plan)
        : index_(device_index_of(plan)), status_(cuda_enter(index_, &previous_)) {
    }
    OnDevice(const OnDevice &) = delete;
    OnDevice &operator=(const OnDevice &) = delete;
    ~OnDevice() {
        if (status_ == C10L_OK)
            cuda_leave(index_, previous_);
    }

    c10l_status status() const {
        return status_;
    }

  private:
    int32_t index_;
    int previous_ = 0;
    c10l_status status_;
};

__host__ __device__ inline int64_t ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* The least power of two that is at least `count`, but no more than `limit`. */
inline int power_of_two_for(int64_t count, int limit) {
    int power = 1;
    while (power < count && power < limit)
        power *= 2;
    return power;
}

/* Tests set C10LITE_GPU_MAX_BLOCKS, so that small tensors make a kernel stride over its grid. This
 * is 0 for a bad value, which launch() reports. */
inline int64_t max_blocks_setting() {
    static const int64_t setting = []() -> int64_t {
        const char *text = getenv("C10LITE_GPU_MAX_BLOCKS");
        if (!text || !*text)
            return INT64_MAX;
        char *end;
        const int64_t number = strtoll(text, &end, 10);
        return *end || number < 0 ? 0 : number;
    }();
    return setting;
}

/* The blocks for a grid-stride loop over `tasks`, along any of x, y and z, so that no size exceeds
 * a launch's limits. 32 for each multiprocessor are several times what it holds at once, which
 * evens out the last wave. A result must not depend on this number. */
inline unsigned blocks_for(const c10l_plan *plan, int64_t tasks, int64_t tasks_per_block = 1) {
    const int64_t enough = int64_t{32} * cuda_multiprocessor_count(device_index_of(plan));
    const int64_t wanted = ceil_div(tasks, tasks_per_block);
    return static_cast<unsigned>(std::min({wanted, enough, max_blocks_setting()}));
}

/* Queues a kernel with copies of its arguments. An empty grid is skipped. */
template <typename... Params, typename... Args>
c10l_status launch(const c10l_plan *plan, void (*kernel)(Params...), dim3 grid, dim3 block,
                   const Args &...args) {
    if (max_blocks_setting() == 0)
        return c10l_fail(C10L_ERROR_VALUE, "C10LITE_GPU_MAX_BLOCKS must be a positive integer");
    if (grid.x == 0 || grid.y == 0 || grid.z == 0)
        return C10L_OK;
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    return cuda_check(vendor_launch(kernel, grid, block, stream_of(plan), args...),
                      "launching a kernel");
}

/* The start and the step of a grid-stride loop, in a grid of one dimension. */
__device__ inline int64_t grid_thread() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline int64_t grid_stride() {
    return int64_t{gridDim.x} * blockDim.x;
}
