/* Stands in for the toolkit's header of this name, so that g++ compiles CUDA kernels as they are.
 * The runtime's C interface and the half types are the vendor's own declarations. For AMD,
 * rocm/hip/hip_runtime.h includes this, and has the parts that are NVIDIA's here. */
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <math.h>
#include <tuple>
#include <vector>

#ifndef VENDOR_IS_AMD
#include <cuda_runtime_api.h>
#endif

#undef __shared__
#undef __global__
#undef __device__
#undef __host__
#undef __forceinline__
#undef __launch_bounds__
#undef __noinline__
/* One block runs at a time. */
#define __shared__ static
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)

extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;

namespace host {

/* The threads that are scheduled together: a warp, or a wave. */
#ifdef VENDOR_IS_AMD
constexpr unsigned LANES = 64;
#else
constexpr unsigned LANES = 32;
#endif

/* Waits for the lanes of the mask, and gives the value that the lane `source` came with. */
uint32_t exchange(uint64_t mask, uint32_t value, unsigned source);
unsigned lane();

/* Other kernels run meanwhile, so one that sleeps must use no shared memory. */
void sleep(unsigned nanoseconds);

/* `pointers` are those among the arguments, which must lie on the device or be pinned. */
cudaError_t launch(const cudaLaunchConfig_t &config, std::function<void()> thread,
                   const std::vector<uintptr_t> &pointers, size_t argument_bytes);

template <typename T> void note_pointer(std::vector<uintptr_t> &pointers, const T &value) {
    if constexpr (std::is_pointer_v<T>)
        pointers.push_back(reinterpret_cast<uintptr_t>(value));
}

template <typename... Params>
cudaError_t launch(const cudaLaunchConfig_t &config, void (*kernel)(Params...),
                   const std::tuple<Params...> &copies) {
    std::vector<uintptr_t> pointers;
    std::apply([&](const auto &...each) { (note_pointer(pointers, each), ...); }, copies);
    return launch(
        config, [kernel, copies] { std::apply(kernel, copies); }, pointers,
        (sizeof(Params) + ... + 0));
}

} // namespace host

void __syncthreads();

inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
inline void __threadfence_system() {
    __threadfence();
}
inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}
inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}
inline unsigned __umulhi(unsigned a, unsigned b) {
    return static_cast<unsigned>(uint64_t{a} * b >> 32);
}
inline float rsqrtf(float x) {
    return 1 / sqrtf(x);
}

#ifndef VENDOR_IS_AMD

inline unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lane_mask) {
    return host::exchange(mask, value, host::lane() ^ static_cast<unsigned>(lane_mask));
}
inline void __nanosleep(unsigned nanoseconds) {
    host::sleep(nanoseconds);
}
inline void __stwb(uint4 *to, uint4 value) {
    *to = value;
}

template <typename... Params, typename... Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Params...),
                               Args &&...args) {
    return host::launch(*config, kernel, std::tuple<Params...>(args...));
}

#endif
