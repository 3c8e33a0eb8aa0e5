/* The host runtime's devices, errors and memory. */
#include "host.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

namespace {

constexpr size_t CAPACITY = size_t{8} << 30; /* of one allocation */

struct Allocation {
    size_t bytes;
    int place;
};

/* Never destroyed, since streams may still be at work as the process exits. */
std::map<uintptr_t, Allocation> &allocations = *new std::map<uintptr_t, Allocation>;
std::mutex lock;
std::atomic<bool> has_context[host::DEVICE_COUNT];
std::atomic<bool> is_peer_enabled[host::DEVICE_COUNT][host::DEVICE_COUNT];
thread_local int current_device;
thread_local cudaError_t last_error;

using host::acts_as;

int device_count() {
    return acts_as("one_device") ? 1 : host::DEVICE_COUNT;
}

bool is_device(int device) {
    return device >= 0 && device < device_count();
}

bool can_access(int device, int peer) {
    return device != peer && !acts_as("no_peer_access");
}

cudaError_t allocate(void **address, size_t bytes, int place) {
    if (const cudaError_t refusal = host::refuse_while_held("allocating memory"))
        return refusal;
    if (bytes > CAPACITY || posix_memalign(address, 256, bytes) != 0)
        return host::result(cudaErrorMemoryAllocation);
    memset(*address, 0xFF, bytes); /* NaN, to whoever reads too early */
    const std::lock_guard<std::mutex> guard(lock);
    allocations[reinterpret_cast<uintptr_t>(*address)] = {bytes, place};
    return cudaSuccess;
}

/* The real one may wait for the streams, but need not, and this one never does. */
cudaError_t release(void *address, bool is_pinned) {
    host::use_device();
    if (const cudaError_t refusal = host::refuse_while_held("freeing memory"))
        return refusal;
    const std::lock_guard<std::mutex> guard(lock);
    const auto found = allocations.find(reinterpret_cast<uintptr_t>(address));
    if (found == allocations.end() || (found->second.place == host::PINNED) != is_pinned)
        return host::result(cudaErrorInvalidValue);
    allocations.erase(found);
    free(address);
    return cudaSuccess;
}

} // namespace

bool host::acts_as(const char *machine) {
#ifdef VENDOR_IS_AMD
    const char *setting = getenv("C10LITE_HOST_ROCM");
#else
    const char *setting = getenv("C10LITE_HOST_CUDA");
#endif
    return setting && strcmp(setting, machine) == 0;
}

cudaError_t host::result(cudaError_t error) {
    last_error = error == cudaSuccess ? last_error : error;
    return error;
}

int host::use_device() {
    has_context[current_device] = true;
    return current_device;
}

int host::place_of(const void *address, size_t bytes) {
    const auto start = reinterpret_cast<uintptr_t>(address);
    const std::lock_guard<std::mutex> guard(lock);
    auto found = allocations.upper_bound(start);
    if (found == allocations.begin())
        return PAGEABLE;
    --found;
    return start + bytes <= found->first + found->second.bytes ? found->second.place : PAGEABLE;
}

bool host::has_peer_access(int device, int peer) {
    return is_device(device) && is_device(peer) && is_peer_enabled[device][peer];
}

/* For tests: a bit for each device that has a context, and the error that the thread has left. */
extern "C" __attribute__((visibility("default"))) int host_cuda_contexts() {
    return int{has_context[0]} | int{has_context[1]} << 1;
}

extern "C" __attribute__((visibility("default"))) int host_cuda_last_error() {
    return last_error;
}

extern "C" __attribute__((visibility("default"))) int host_cuda_current_device() {
    return current_device;
}

/* For tests, which act as another library that uses the runtime. */
extern "C" __attribute__((visibility("default"))) int host_cuda_enable_peer(int device, int peer) {
    cudaSetDevice(device);
    return cudaDeviceEnablePeerAccess(peer, 0);
}

int host_cuda_place_of(const void *address, size_t bytes) {
    return host::place_of(address, bytes);
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error) {
    static const std::map<cudaError_t, const char *> &texts =
        *new std::map<cudaError_t, const char *>{
            {cudaErrorInvalidValue, "invalid argument"},
            {cudaErrorMemoryAllocation, "out of memory"},
            {cudaErrorInvalidConfiguration, "invalid launch size"},
            {cudaErrorInvalidDevice, "invalid device"},
            {cudaErrorInvalidResourceHandle, "invalid handle"},
            {cudaErrorIllegalAddress, "illegal address"},
            {cudaErrorLaunchFailure, "launch failure"},
            {cudaErrorNotPermitted, "not permitted while a stream is held"},
        };
    return texts.count(error) ? texts.at(error) : "another error";
}

cudaError_t cudaGetDeviceCount(int *count) {
    if (acts_as("no_driver") || acts_as("old_driver"))
        return host::result(cudaErrorInsufficientDriver);
    if (acts_as("no_device"))
        return host::result(cudaErrorNoDevice);
    *count = device_count();
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    if (!is_device(device))
        return host::result(cudaErrorInvalidDevice);
    current_device = device;
    host::use_device();
    return cudaSuccess;
}

/* With one multiprocessor, small tensors already make a kernel stride over its grid. */
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    if (!is_device(device))
        return host::result(cudaErrorInvalidDevice);
    if (attribute != cudaDevAttrMultiProcessorCount &&
        attribute != cudaDevAttrComputeCapabilityMajor)
        return host::result(cudaErrorInvalidValue);
    *value = attribute == cudaDevAttrMultiProcessorCount ? 1 : 8;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    if (!is_device(device))
        return host::result(cudaErrorInvalidDevice);
    *properties = {};
    snprintf(properties->name, sizeof properties->name, "Host GPU %d", device);
    properties->totalGlobalMem = CAPACITY;
    properties->major = 8;
    properties->multiProcessorCount = 1;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    const int device = host::use_device();
    const std::lock_guard<std::mutex> guard(lock);
    *free_bytes = *total_bytes = CAPACITY;
    for (const auto &[address, allocation] : allocations)
        *free_bytes -= allocation.place == device ? std::min(allocation.bytes, *free_bytes) : 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *answer, int device, int peer) {
    if (!is_device(device) || !is_device(peer))
        return host::result(cudaErrorInvalidDevice);
    *answer = can_access(device, peer);
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    const int device = host::use_device();
    if (flags != 0)
        return host::result(cudaErrorInvalidValue);
    if (!is_device(peer) || !can_access(device, peer))
        return host::result(cudaErrorInvalidDevice);
    if (acts_as("too_many_peers"))
        return host::result(cudaErrorTooManyPeers);
    if (const cudaError_t refusal = host::refuse_while_held("enabling peer access"))
        return refusal;
    const bool was_enabled = is_peer_enabled[device][peer].exchange(true);
    return host::result(was_enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaSuccess);
}

cudaError_t cudaMalloc(void **address, size_t bytes) {
    return allocate(address, bytes, host::use_device());
}

cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned) {
    host::use_device();
    return allocate(address, bytes, host::PINNED);
}

cudaError_t cudaFree(void *address) {
    return release(address, false);
}

cudaError_t cudaFreeHost(void *address) {
    return release(address, true);
}

#ifndef VENDOR_IS_AMD

static int context_state(int device, unsigned *flags, int *is_active) {
    *flags = 0;
    *is_active = has_context[device];
    return 0;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = acts_as("no_driver") ? 0 : acts_as("old_driver") ? 11080 : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned,
                                             unsigned long long,
                                             cudaDriverEntryPointQueryResult *found) {
    const bool is_known = strcmp(symbol, "cuDevicePrimaryCtxGetState") == 0;
    *function = is_known ? reinterpret_cast<void *>(context_state) : nullptr;
    *found = is_known ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
    return cudaSuccess;
}

#endif
