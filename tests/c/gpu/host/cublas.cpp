/* A cuBLAS on the host, for tests alone. */
#include "blas.h"

#include <vendor/cublas_abi.h>

struct cublasContext : Handle {};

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
}
#pragma GCC visibility pop

static bool is_operation(int operation) {
    return operation == CUBLAS_OP_N || operation == CUBLAS_OP_T;
}

int cublasCreate_v2(cublas_handle *handle) {
    cublasContext made = {};
    if (!connect(made, __builtin_return_address(0)))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = new cublasContext(made);
    host_cublas_handles++;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasDestroy_v2(cublas_handle handle) {
    delete handle;
    host_cublas_handles--;
    return CUBLAS_STATUS_SUCCESS;
}

int cublasSetMathMode(cublas_handle handle, int mode) {
    handle->repeats_its_bits = mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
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
    if (!is_operation(a_operation) || !is_operation(b_operation) || !alpha || !beta)
        return CUBLAS_STATUS_INVALID_VALUE;
    const Product product = {{a_data, a_operation == CUBLAS_OP_T, m, k, a_leading, a_stride},
                             {b_data, b_operation == CUBLAS_OP_T, k, n, b_leading, b_stride},
                             {c_data, false, m, n, c_leading, c_stride},
                             batch,
                             *static_cast<const float *>(alpha),
                             *static_cast<const float *>(beta)};
    if (!product.is_valid())
        return CUBLAS_STATUS_INVALID_VALUE;
    const Multiply run = multiply_for(a_type, c_type, CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF);
    if (!run || a_type != b_type || compute_type != CUBLAS_COMPUTE_32F ||
        algorithm != CUBLAS_GEMM_DEFAULT)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return queue(*handle, run, product) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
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
