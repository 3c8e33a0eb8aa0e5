/* Queueing a kernel. */
#pragma once

#include "runtime/families.h"
#include "runtime/runtime.h"

#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFF;

/* Returns from the enclosing function unless `call` gives C10L_OK. */
#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        const c10l_status tried = (call);                                                          \
        if (tried != C10L_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

/* Owns a reference, which may be NULL after a failure. */
class Owned {
  public:
    explicit Owned(c10l_tensor *tensor) : tensor_(tensor) {
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() {
        c10l_release(tensor_);
    }

    operator c10l_tensor *() const {
        return tensor_;
    }
    c10l_status status() const {
        return tensor_ ? C10L_OK : c10l_last_error();
    }

  private:
    c10l_tensor *tensor_;
};

/* NULL for C10L_NONE. */
template <typename T = void> T *data_of(const c10l_tensor *tensor) {
    return tensor == C10L_NONE ? nullptr : static_cast<T *>(c10l_data(tensor));
}

inline int32_t index_of(const c10l_plan *plan) {
    return c10l_device_get_index(plan->device);
}

inline cudaStream_t stream_of(const c10l_plan *plan) {
    return plan->stream ? static_cast<cudaStream_t>(plan->stream) : cudaStreamLegacy;
}

/* Has the plan's device current for CUDA calls. */
class OnDevice {
  public:
    explicit OnDevice(const c10l_plan *plan)
        : index_(index_of(plan)), status_(cuda_enter(index_, &previous_)) {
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

/* Blocks for a kernel that strides over `tasks` by its grid, so no size exceeds a launch's limits.
 * A result must not depend on this number. */
inline unsigned blocks_for(const c10l_plan *plan, int64_t tasks, int64_t tasks_per_block = 1) {
    const int64_t enough = int64_t{32} * cuda_multiprocessor_count(index_of(plan));
    const int64_t wanted = ceil_div(tasks, tasks_per_block);
    return static_cast<unsigned>(wanted < enough ? wanted : enough);
}

/* It skips an empty grid. The arguments are copied. */
template <typename... Params, typename... Args>
c10l_status launch(const c10l_plan *plan, void (*kernel)(Params...), dim3 grid, dim3 block,
                   const Args &...args) {
    if (grid.x == 0 || grid.y == 0 || grid.z == 0)
        return C10L_OK;
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    cudaLaunchConfig_t config = {};
    config.gridDim = grid;
    config.blockDim = block;
    config.stream = stream_of(plan);
    return cuda_check(cudaLaunchKernelEx(&config, kernel, args...), "launching a kernel");
}

/* The first task of this thread in a grid of one dimension, and the distance to its next. */
__device__ inline int64_t first_task() {
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline int64_t task_stride() {
    return int64_t{gridDim.x} * blockDim.x;
}

/* Lets a kernel report a bad index, after which it skips that element. */
struct IndexCheck {
    cuda_fault *fault;
    const char *op;

    __device__ bool accepts(int64_t index, int64_t size) const {
        if (index >= 0 && index < size)
            return true;
        volatile cuda_fault *report = fault;
        report->index = index;
        report->size = size;
        report->op = op;
        __threadfence_system();
        report->is_set = 1;
        return false;
    }
};

/* `op` lives forever. */
inline c10l_status make_index_check(const c10l_plan *plan, const char *op, IndexCheck *check) {
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    *check = {cuda_fault_of(index_of(plan)), op};
    return check->fault ? C10L_OK : c10l_last_error();
}

/* A c10l_device_kernel from a function that takes the op's own struct. */
template <typename Args> const Args *args_type(c10l_status (*)(const c10l_plan *, const Args *));

template <auto function> c10l_status untyped(const c10l_plan *plan, const void *args) {
    return function(plan, static_cast<decltype(args_type(function))>(args));
}

template <size_t count> c10l_status register_kernels(const cuda_kernel_entry (&entries)[count]) {
    return cuda_register_kernels(entries, count);
}
