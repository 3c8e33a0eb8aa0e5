/* Stands in for the toolkit's header of this name, so that g++ compiles CUDA kernels as they are.
 * The runtime's C interface and the half types are NVIDIA's own declarations. */
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <cuda_runtime_api.h>
#include <functional>
#include <math.h>
#include <tuple>
#include <vector>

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

/* Waits for the warp's other threads, and gives the value that the lane `source` came with. */
uint32_t exchange(unsigned mask, uint32_t value, unsigned source);
unsigned ballot(unsigned mask, bool vote);
unsigned lane();

/* `pointers` are those among the arguments, which must lie on the device or be pinned. */
cudaError_t launch(const cudaLaunchConfig_t &config, std::function<void()> thread,
                   const std::vector<uintptr_t> &pointers, size_t argument_bytes);

template <typename T> T shuffle(unsigned mask, T value, unsigned source) {
    static_assert(sizeof(T) % 4 == 0);
    uint32_t words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (uint32_t &word : words)
        word = exchange(mask, word, source);
    memcpy(&value, words, sizeof value);
    return value;
}

template <typename T> void note_pointer(std::vector<uintptr_t> &pointers, const T &value) {
    if constexpr (std::is_pointer_v<T>)
        pointers.push_back(reinterpret_cast<uintptr_t>(value));
}

} // namespace host

void __syncthreads();
void __nanosleep(unsigned nanoseconds);

inline void __syncwarp(unsigned mask = 0xFFFFFFFF) {
    host::ballot(mask, true);
}
inline unsigned __ballot_sync(unsigned mask, int vote) {
    return host::ballot(mask, vote);
}
inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
inline void __threadfence_system() {
    __threadfence();
}

template <typename T> T __shfl_sync(unsigned mask, T value, int source) {
    return host::shuffle(mask, value, static_cast<unsigned>(source) % 32);
}

template <typename T> T __shfl_xor_sync(unsigned mask, T value, int lane_mask) {
    return host::shuffle(mask, value, host::lane() ^ static_cast<unsigned>(lane_mask));
}

template <typename T> T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
    const unsigned source = host::lane() + distance;
    return host::shuffle(mask, value, source < 32 ? source : host::lane());
}

inline void __stwb(uint4 *to, uint4 value) {
    *to = value;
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

template <typename... Params, typename... Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Params...),
                               Args &&...args) {
    const std::tuple<Params...> copies(args...);
    std::vector<uintptr_t> pointers;
    std::apply([&](const auto &...each) { (host::note_pointer(pointers, each), ...); }, copies);
    return host::launch(
        *config, [kernel, copies] { std::apply(kernel, copies); }, pointers,
        (sizeof(Params) + ... + 0));
}
