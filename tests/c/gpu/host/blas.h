/* What the host's cuBLAS and hipBLAS share. Each is a library of its own, which the module opens as
 * it would the vendor's, and includes this once. */
#pragma once

#include "host.h"

#include <atomic>
#include <dlfcn.h>
#include <vendor/half.cuh>

/* For tests: counts of what was queued and is alive, the newest call's factors, and a status
 * for the next call to return. */
#pragma GCC visibility push(default)
extern "C" {
std::atomic<int> host_cublas_calls;
std::atomic<int> host_cublas_handles;
std::atomic<const void *> host_cublas_newest_factors[2];
std::atomic<int> host_cublas_next_status;
}
#pragma GCC visibility pop

struct Handle {
    int device;
    decltype(&host_cuda_current_device) current_device;
    decltype(&host_cuda_place_of) place_of;
    decltype(&host_cuda_enqueue) enqueue;
    cudaStream_t stream = nullptr;
    bool repeats_its_bits = false; /* whether the mode for that has been set */
    bool has_workspace = false;
};

namespace {

/* A batch of column-major matrices, of these sizes once they have been transposed or not. */
struct Operand {
    const void *data;
    bool is_transposed;
    int64_t rows, columns, leading, stride;

    bool is_valid() const {
        return rows >= 0 && columns >= 0 &&
               leading >= std::max<int64_t>(1, is_transposed ? columns : rows);
    }
    int64_t offset(int64_t matrix, int64_t row, int64_t column) const {
        return matrix * stride + (is_transposed ? row * leading + column : column * leading + row);
    }
    bool is_on_device(const Handle &handle, int64_t batch, size_t element_bytes) const {
        if (rows == 0 || columns == 0)
            return true;
        const auto count = static_cast<size_t>(offset(batch - 1, rows - 1, columns - 1) + 1);
        return handle.place_of(data, count * element_bytes) == handle.device;
    }
};

struct Product {
    Operand a, b, c;
    int64_t batch;
    float alpha, beta;

    bool is_valid() const {
        return batch >= 0 && a.is_valid() && b.is_valid() && c.is_valid();
    }
};

/* A bad pointer shows only when the work runs, as a sticky error. */
template <typename T, typename Result = T>
cudaError_t multiply(const Handle &handle, const Product &product) {
    const auto &[a, b, c, batch, alpha, beta] = product;
    if (!a.is_on_device(handle, batch, sizeof(T)) || !b.is_on_device(handle, batch, sizeof(T)) ||
        !c.is_on_device(handle, batch, sizeof(Result)))
        return cudaErrorIllegalAddress;
    const auto read = [](const Operand &from, int64_t matrix, int64_t row, int64_t column) {
        return widen(static_cast<const T *>(from.data)[from.offset(matrix, row, column)]);
    };
    for (int64_t i = 0; i < batch * c.columns * c.rows; i++) {
        const int64_t row = i % c.rows, column = i / c.rows % c.columns;
        const int64_t matrix = i / c.rows / c.columns;
        float sum = 0;
        for (int64_t k = 0; k < a.columns && alpha != 0; k++)
            sum += read(a, matrix, row, k) * read(b, matrix, k, column);
        Result &result =
            static_cast<Result *>(const_cast<void *>(c.data))[c.offset(matrix, row, column)];
        result = narrow<Result>(alpha * sum + (beta == 0 ? 0 : beta * widen(result)));
    }
    return cudaSuccess;
}

using Multiply = decltype(&multiply<float>);

/* NULL for a type that is none of the library's three numbers. The result has the factors' type, or
 * is float32. */
Multiply multiply_for(int type, int result_type, int float32, int float16, int bfloat16) {
    if (result_type == float32 && (type == float16 || type == bfloat16))
        return type == float16 ? multiply<Half, float> : multiply<BFloat16, float>;
    if (result_type != type)
        return nullptr;
    if (type == float32)
        return multiply<float>;
    if (type == float16)
        return multiply<Half>;
    return type == bfloat16 ? multiply<BFloat16> : nullptr;
}

/* It also refuses what a real library would let pass with other bits: a missing workspace, or a
 * mode in which sums are rounded or reordered. */
bool queue(const Handle &handle, Multiply run, const Product &product) {
    if (handle.current_device() != handle.device || !handle.has_workspace ||
        !handle.repeats_its_bits)
        return false;
    if (product.c.rows == 0 || product.c.columns == 0 || product.batch == 0)
        return true;
    const std::function<cudaError_t()> work = [=] { return run(handle, product); };
    if (handle.enqueue(handle.stream, &work) != cudaSuccess)
        return false;
    host_cublas_calls++;
    host_cublas_newest_factors[0] = product.a.data;
    host_cublas_newest_factors[1] = product.b.data;
    return true;
}

template <typename Function> bool look_up(void *module, const char *name, Function *&function) {
    function = reinterpret_cast<Function *>(dlsym(module, name));
    return function;
}

/* Finds the runtime, which is the one inside the module that has the address `caller`. */
bool connect(Handle &handle, const void *caller) {
    Dl_info info;
    void *module = dladdr(caller, &info) ? dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD) : nullptr;
    if (!module)
        return false;
    const bool is_found = look_up(module, "host_cuda_current_device", handle.current_device) &&
                          look_up(module, "host_cuda_place_of", handle.place_of) &&
                          look_up(module, "host_cuda_enqueue", handle.enqueue);
    dlclose(module);
    handle.device = is_found ? handle.current_device() : -1;
    return is_found;
}

} // namespace
