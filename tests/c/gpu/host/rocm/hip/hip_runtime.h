/* Stands in for ROCm's header of this name, which only clang can read. vendor/amd.h includes it,
 * and so comes first in every file. */
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

/* The fixture is written in CUDA's names. These are the ones that the module does not use. */
#define CUevent_st ihipEvent_t
#define CUstream_st ihipStream_t
#define cudaDevAttrComputeCapabilityMajor hipDeviceAttributeComputeCapabilityMajor
#define cudaDeviceAttr hipDeviceAttribute_t
#define cudaErrorIllegalAddress hipErrorIllegalAddress
#define cudaErrorInsufficientDriver hipErrorInsufficientDriver
#define cudaErrorInvalidConfiguration hipErrorInvalidConfiguration
#define cudaErrorInvalidDevice hipErrorInvalidDevice
#define cudaErrorInvalidResourceHandle hipErrorInvalidHandle
#define cudaErrorInvalidValue hipErrorInvalidValue
#define cudaErrorLaunchFailure hipErrorLaunchFailure
#define cudaErrorNoDevice hipErrorNoDevice
#define cudaErrorNotPermitted hipErrorIllegalState
#define cudaErrorNotSupported hipErrorNotSupported
#define cudaErrorTooManyPeers hipErrorPeerAccessUnsupported
#define cudaStreamLegacy nullptr

struct cudaLaunchConfig_t {
    dim3 gridDim;
    dim3 blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
};

#include <cuda_runtime.h>

/* It has no mask, and reaches the lanes of the same group of `width`. The other groups of the wave
 * may be elsewhere in the kernel. */
inline unsigned __shfl_xor(unsigned value, int lane_mask, unsigned width = host::LANES) {
    const unsigned lane = host::lane(), first = lane / width * width;
    const unsigned source = lane ^ static_cast<unsigned>(lane_mask);
    const uint64_t group = ~uint64_t{0} >> (host::LANES - width) << first;
    return host::exchange(group, value, source < first + width ? source : lane);
}

/* The unit is 64 cycles. */
inline void __builtin_amdgcn_s_sleep(unsigned units) {
    host::sleep(units * 32);
}

inline unsigned __float_as_uint(float value) {
    return __builtin_bit_cast(unsigned, value);
}
inline float __uint_as_float(unsigned bits) {
    return __builtin_bit_cast(float, bits);
}

namespace host {

template <typename... Params, size_t... Positions>
std::tuple<Params...> copy_arguments(void **addresses, std::index_sequence<Positions...>) {
    return {*static_cast<Params *>(addresses[Positions])...};
}

template <typename... Params>
hipError_t launch_by_address(void (*kernel)(Params...), const void *address, dim3 grid, dim3 block,
                             void **arguments, size_t shared_bytes, hipStream_t stream) {
    if (address != reinterpret_cast<const void *>(kernel))
        return hipErrorInvalidDeviceFunction;
    return launch({grid, block, shared_bytes, stream}, kernel,
                  copy_arguments<Params...>(arguments, std::index_sequence_for<Params...>{}));
}

} // namespace host

/* An address does not tell the parameters' types, so this takes them from the caller's `kernel`. */
#define hipLaunchKernel(...) host::launch_by_address(kernel, __VA_ARGS__)
