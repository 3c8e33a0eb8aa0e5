/* A CUDA runtime on the host, for tests alone. It has two devices, whose streams are threads.
 *
 * C10LITE_HOST_CUDA=no_driver, old_driver, no_device, one_device, no_peer_access or too_many_peers
 * has it act so. With C10LITE_HOST_ORDER=reverse, blocks, warps and lanes run from the last to the
 * first. */
#pragma once

#include <cuda_runtime.h>

namespace host {

constexpr int DEVICE_COUNT = 2;
constexpr int PINNED = -1;
constexpr int PAGEABLE = -2;

/* Whether C10LITE_HOST_CUDA names this, or C10LITE_HOST_ROCM in the build for ROCm. */
bool acts_as(const char *machine);

/* Notes a result as this thread's last error, as every call of the runtime does. */
cudaError_t result(cudaError_t error);

/* This thread's device, whose context it creates. */
int use_device();

/* A device, PINNED or PAGEABLE. A range that runs past its allocation is PAGEABLE. */
int place_of(const void *address, size_t bytes);

/* Whether the first device has been given access to the second's memory. */
bool has_peer_access(int device, int peer);

/* For a call in which a real driver may wait for all streams, and so hang while one is held by
 * cuda::hold. Here it then fails, and so does all later work, since nobody hears of a failed free.
 */
cudaError_t refuse_while_held(const char *call);

/* Queues work on a stream of the current device. If it returns an error, that sticks. */
cudaError_t enqueue(cudaStream_t stream, std::function<cudaError_t()> work);

/* Runs a kernel's threads. It fails if they wait for each other in a way that would hang a GPU. */
cudaError_t run_grid(dim3 grid, dim3 block, const std::function<void()> &thread);

} // namespace host

/* What the host's cuBLAS looks up. */
#pragma GCC visibility push(default)
extern "C" {
int host_cuda_current_device();
int host_cuda_place_of(const void *address, size_t bytes);
cudaError_t host_cuda_enqueue(cudaStream_t stream, const std::function<cudaError_t()> *work);
}
#pragma GCC visibility pop
