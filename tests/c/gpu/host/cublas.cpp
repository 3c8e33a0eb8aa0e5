/* A cuBLAS on the host, for tests alone: a library of its own, which the module opens as it would
 * NVIDIA's. It also refuses what the real one would let pass with other bits: a missing workspace,
 * or a mode in which partial sums are rounded. */
#include "host.h"

#include <atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <dlfcn.h>
#include <vendor/cublas_abi.h>

struct cublasContext {
    int device;
    decltype(&host_cuda_current_device) current_device;
    decltype(&host_cuda_place_of) place_of;
    decltype(&host_cuda_enqueue) enqueue;
    cudaStream_t stream = nullptr;
    int math_mode = 0;
    bool has_workspace = false;
};

#pragma GCC visibility push(default)
extern "C" {
cublasCreate_v2_type cublasCreate_v2;
cublasDestroy_v2_type cublasDestroy_v2;
cublasSetMathMode_type cublasSetMathMode;
cublasSetStream_v2_type cublasSetStream_v2;
cublasSetWorkspace_v2_type cublasSetWorkspace_v2;
cublasGetStatusString_type cublasGetStatusString;
cublasGemmEx_64_type cublasGemmEx_64;
cublasGemmStridedBatchedEx_64_type cublasGemmStridedBatchedEx_64;

/* For tests: counts of what was queued and is alive, the newest call's factors, and a status
 * for the next call to return. */
std::atomic<int> host_cublas_calls;
std::atomic<int> host_cublas_handles;
std::atomic<const void *> host_cublas_newest_factors[2];
std::atomic<int> host_cublas_next_status;
}
#pragma GCC visibility pop

namespace {

/* A batch of column-major matrices, of these sizes once they have been transposed or not. */
struct Operand {
    const void *data;
    cudaDataType type;
    bool is_transposed;
    int64_t rows, columns, leading, stride;

    bool has_valid_leading() const {
        return leading >= std::max<int64_t>(1, is_transposed ? columns : rows);
    }
    int64_t offset(int64_t matrix, int64_t row, int64_t column) const {
        return matrix * stride + (is_transposed ? row * leading + column : column * leading + row);
    }
    bool is_on_device(const cublasContext &handle, int64_t batch) const {
        if (rows == 0 || columns == 0)
            return true;
        const auto count = static_cast<size_t>(offset(batch - 1, rows - 1, columns - 1) + 1);
        return handle.place_of(data, count * (type == CUDA_R_32F ? 4 : 2)) == handle.device;
    }
};

template <typename T>
void multiply(const Operand &a, const Operand &b, const Operand &c, int64_t batch, float alpha,
              float beta) {
    const auto read = [](const Operand &from, int64_t matrix, int64_t row, int64_t column) {
        return static_cast<float>(
            static_cast<const T *>(from.data)[from.offset(matrix, row, column)]);
    };
    for (int64_t i = 0; i < batch * c.columns * c.rows; i++) {
        const int64_t row = i % c.rows, column = i / c.rows % c.columns;
        const int64_t matrix = i / c.rows / c.columns;
        float sum = 0;
        for (int64_t k = 0; k < a.columns && alpha != 0; k++)
            sum += read(a, matrix, row, k) * read(b, matrix, k, column);
        const float term = beta == 0 ? 0 : beta * read(c, matrix, row, column);
        static_cast<T *>(const_cast<void *>(c.data))[c.offset(matrix, row, column)] =
            static_cast<T>(alpha * sum + term);
    }
}

bool is_operation(int operation) {
    return operation == CUBLAS_OP_N || operation == CUBLAS_OP_T;
}

template <typename Function> void look_up(void *module, const char *name, Function *&function) {
    function = reinterpret_cast<Function *>(dlsym(module, name));
}

} // namespace

/* The runtime is the one inside the module that calls. */
int cublasCreate_v2(cublas_handle *handle) {
    Dl_info caller;
    void *module = dladdr(__builtin_return_address(0), &caller)
                       ? dlopen(caller.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                       : nullptr;
    if (!module)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasContext context = {};
    look_up(module, "host_cuda_current_device", context.current_device);
    look_up(module, "host_cuda_place_of", context.place_of);
    look_up(module, "host_cuda_enqueue", context.enqueue);
    dlclose(module);
    if (!context.current_device || !context.place_of || !context.enqueue)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    context.device = context.current_device();
    *handle = new cublasContext(context);
    host_cublas_handles++;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasDestroy_v2(cublas_handle handle) {
    delete handle;
    host_cublas_handles--;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasSetMathMode(cublas_handle handle, int mode) {
    handle->math_mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasSetStream_v2(cublas_handle handle, cudaStream_t stream) {
    handle->stream = stream;
    handle->has_workspace = false;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasSetWorkspace_v2(cublas_handle handle, void *workspace, size_t bytes) {
    if (reinterpret_cast<uintptr_t>(workspace) % 256 != 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    handle->has_workspace = handle->place_of(workspace, bytes) == handle->device;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(int status) {
    return status == CUBLAS_STATUS_INVALID_VALUE ? "invalid value" : "another status";
}

int cublasGemmStridedBatchedEx_64(cublas_handle handle, int a_operation, int b_operation, int64_t m,
                                  int64_t n, int64_t k, const void *alpha, const void *a_data,
                                  cudaDataType a_type, int64_t a_leading, long long a_stride,
                                  const void *b_data, cudaDataType b_type, int64_t b_leading,
                                  long long b_stride, const void *beta, void *c_data,
                                  cudaDataType c_type, int64_t c_leading, long long c_stride,
                                  int64_t batch, int compute_type, int algorithm) {
    if (const int status = host_cublas_next_status.exchange(CUBLAS_STATUS_SUCCESS))
        return status;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    const Operand a = {a_data, a_type, a_operation == CUBLAS_OP_T, m, k, a_leading, a_stride};
    const Operand b = {b_data, b_type, b_operation == CUBLAS_OP_T, k, n, b_leading, b_stride};
    const Operand c = {c_data, c_type, false, m, n, c_leading, c_stride};
    if (m < 0 || n < 0 || k < 0 || batch < 0 || !is_operation(a_operation) ||
        !is_operation(b_operation) || !a.has_valid_leading() || !b.has_valid_leading() ||
        !c.has_valid_leading() || !alpha || !beta)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (a_type != c_type || b_type != c_type || compute_type != CUBLAS_COMPUTE_32F ||
        (c_type != CUDA_R_32F && c_type != CUDA_R_16F && c_type != CUDA_R_16BF) ||
        algorithm != CUBLAS_GEMM_DEFAULT)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (handle->current_device() != handle->device || !handle->has_workspace ||
        handle->math_mode != CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)
        return CUBLAS_STATUS_EXECUTION_FAILED;
    if (m == 0 || n == 0 || batch == 0)
        return CUBLAS_STATUS_SUCCESS;

    /* The factors are read now. A bad pointer shows only when the work runs, as a sticky error. */
    const std::function<cudaError_t()> work = [=, context = *handle,
                                               alpha = *static_cast<const float *>(alpha),
                                               beta = *static_cast<const float *>(beta)] {
        if (!a.is_on_device(context, batch) || !b.is_on_device(context, batch) ||
            !c.is_on_device(context, batch))
            return cudaErrorIllegalAddress;
        const auto for_halves = c_type == CUDA_R_16F ? multiply<__half> : multiply<__nv_bfloat16>;
        (c_type == CUDA_R_32F ? multiply<float> : for_halves)(a, b, c, batch, alpha, beta);
        return cudaSuccess;
    };
    if (handle->enqueue(handle->stream, &work) != cudaSuccess)
        return CUBLAS_STATUS_EXECUTION_FAILED;
    host_cublas_calls++;
    host_cublas_newest_factors[0] = a_data;
    host_cublas_newest_factors[1] = b_data;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasGemmEx_64(cublas_handle handle, int a_operation, int b_operation, int64_t m, int64_t n,
                    int64_t k, const void *alpha, const void *a, cudaDataType a_type,
                    int64_t a_leading, const void *b, cudaDataType b_type, int64_t b_leading,
                    const void *beta, void *c, cudaDataType c_type, int64_t c_leading,
                    int compute_type, int algorithm) {
    return cublasGemmStridedBatchedEx_64(handle, a_operation, b_operation, m, n, k, alpha, a,
                                         a_type, a_leading, 0, b, b_type, b_leading, 0, beta, c,
                                         c_type, c_leading, 0, 1, compute_type, algorithm);
}
