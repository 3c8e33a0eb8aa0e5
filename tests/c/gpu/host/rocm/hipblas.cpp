/* A hipBLAS on the host, for tests alone. It is linked once for each major version, and acts as the
 * one that its file is named for. Its numbers are written out apart from the module's. */
#include "blas.h"

#include <vendor/hipblas_abi.h>

#pragma GCC visibility push(default)
extern "C" {
hipblasCreate_type hipblasCreate;
hipblasDestroy_type hipblasDestroy;
hipblasSetAtomicsMode_type hipblasSetAtomicsMode;
hipblasSetStream_type hipblasSetStream;
hipblasStatusToString_type hipblasStatusToString;
hipblasGemmStridedBatchedEx_type hipblasGemmStridedBatchedEx;
hipblasGemmStridedBatchedEx_type hipblasGemmStridedBatchedEx_v2;
rocblas_set_workspace_type rocblas_set_workspace;
}
#pragma GCC visibility pop

namespace {

enum {
    SUCCESS = 0,
    NOT_INITIALIZED = 1,
    INVALID_VALUE = 3,
    EXECUTION_FAILED = 5,
    INVALID_ENUM = 10
};
enum { OP_N = 111, OP_T = 112, GEMM_DEFAULT = 160 };

struct Numbering {
    int float32, float16, bfloat16, compute_float32;
};
constexpr Numbering OF_HIPBLAS = {151, 150, 168, 151}, OF_HIP = {0, 2, 14, 2};

int major_version() {
    Dl_info own;
    dladdr(&OF_HIP, &own);
    return atoi(strrchr(own.dli_fname, '.') + 1);
}

bool is_operation(int operation) {
    return operation == OP_N || operation == OP_T;
}

int gemm(const Numbering *numbers, void *handle, int a_operation, int b_operation, int m, int n,
         int k, const void *alpha, const void *a, int a_type, int a_leading, int64_t a_stride,
         const void *b, int b_type, int b_leading, int64_t b_stride, const void *beta, void *c,
         int c_type, int c_leading, int64_t c_stride, int batch, int compute_type, int algorithm) {
    if (const int status = host_cublas_next_status.exchange(SUCCESS))
        return status;
    const Multiply run = numbers ? multiply_for(a_type, c_type, numbers->float32, numbers->float16,
                                                numbers->bfloat16)
                                 : nullptr;
    if (!run || a_type != b_type || compute_type != numbers->compute_float32 ||
        algorithm != GEMM_DEFAULT || !is_operation(a_operation) || !is_operation(b_operation))
        return INVALID_ENUM;
    const Product product = {{a, a_operation == OP_T, m, k, a_leading, a_stride},
                             {b, b_operation == OP_T, k, n, b_leading, b_stride},
                             {c, false, m, n, c_leading, c_stride},
                             batch,
                             *static_cast<const float *>(alpha),
                             *static_cast<const float *>(beta)};
    if (!product.is_valid())
        return INVALID_VALUE;
    Handle &own = *static_cast<Handle *>(handle);
    const bool is_queued = queue(own, run, product);
    own.has_workspace = false; /* the module frees it after each call */
    return is_queued ? SUCCESS : EXECUTION_FAILED;
}

} // namespace

int hipblasCreate(void **handle) {
    Handle made = {};
    if (!connect(made, __builtin_return_address(0)))
        return NOT_INITIALIZED;
    *handle = new Handle(made);
    host_cublas_handles++;
    return SUCCESS;
}

int hipblasDestroy(void *handle) {
    delete static_cast<Handle *>(handle);
    host_cublas_handles--;
    return SUCCESS;
}

int hipblasSetAtomicsMode(void *handle, int is_allowed) {
    static_cast<Handle *>(handle)->repeats_its_bits = !is_allowed;
    return SUCCESS;
}

int hipblasSetStream(void *handle, hipStream_t stream) {
    static_cast<Handle *>(handle)->stream = stream;
    return SUCCESS;
}

int rocblas_set_workspace(void *handle, void *workspace, size_t bytes) {
    Handle &own = *static_cast<Handle *>(handle);
    own.has_workspace = own.place_of(workspace, bytes) == own.device;
    return SUCCESS;
}

const char *hipblasStatusToString(int status) {
    return status == INVALID_ENUM ? "invalid enum" : "another status";
}

int hipblasGemmStridedBatchedEx(void *handle, int a_operation, int b_operation, int m, int n, int k,
                                const void *alpha, const void *a, int a_type, int a_leading,
                                int64_t a_stride, const void *b, int b_type, int b_leading,
                                int64_t b_stride, const void *beta, void *c, int c_type,
                                int c_leading, int64_t c_stride, int batch, int compute_type,
                                int algorithm) {
    return gemm(major_version() < 3 ? &OF_HIPBLAS : &OF_HIP, handle, a_operation, b_operation, m, n,
                k, alpha, a, a_type, a_leading, a_stride, b, b_type, b_leading, b_stride, beta, c,
                c_type, c_leading, c_stride, batch, compute_type, algorithm);
}

/* Only version 2 has it. */
int hipblasGemmStridedBatchedEx_v2(void *handle, int a_operation, int b_operation, int m, int n,
                                   int k, const void *alpha, const void *a, int a_type,
                                   int a_leading, int64_t a_stride, const void *b, int b_type,
                                   int b_leading, int64_t b_stride, const void *beta, void *c,
                                   int c_type, int c_leading, int64_t c_stride, int batch,
                                   int compute_type, int algorithm) {
    return gemm(major_version() == 2 ? &OF_HIP : nullptr, handle, a_operation, b_operation, m, n, k,
                alpha, a, a_type, a_leading, a_stride, b, b_type, b_leading, b_stride, beta, c,
                c_type, c_leading, c_stride, batch, compute_type, algorithm);
}
