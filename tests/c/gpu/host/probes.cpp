/* What the linker puts between the module and the runtime: the answer whether there is a driver,
 * and counts for tests of how a value comes to the host. */
#include "host.h"

#include <atomic>

/* The name is expanded first, since it may be a macro for HIP's. */
#define PASTE(prefix, name) prefix##name
#define REAL(name) PASTE(__real_, name)
#define WRAP(name) PASTE(__wrap_, name)

extern "C" {

#pragma GCC visibility push(default)
std::atomic<int> host_cuda_device_waits;
std::atomic<int> host_cuda_copies_to_pinned;
std::atomic<int> host_cuda_copies_to_pageable;
#pragma GCC visibility pop

decltype(cudaDeviceSynchronize) REAL(cudaDeviceSynchronize);
decltype(cudaMemcpyAsync) REAL(cudaMemcpyAsync);

bool WRAP(vendor_has_driver)() {
    return !host::acts_as("no_driver");
}

cudaError_t WRAP(cudaDeviceSynchronize)() {
    host_cuda_device_waits++;
    return REAL(cudaDeviceSynchronize)();
}

cudaError_t WRAP(cudaMemcpyAsync)(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                  cudaStream_t stream) {
    if (kind == cudaMemcpyDeviceToHost) {
        const bool is_pinned = host::place_of(to, bytes) == host::PINNED;
        (is_pinned ? host_cuda_copies_to_pinned : host_cuda_copies_to_pageable)++;
    }
    return REAL(cudaMemcpyAsync)(to, from, bytes, kind, stream);
}
}
