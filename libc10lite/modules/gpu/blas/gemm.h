/* A batch of matrix products, and the two ways to queue one. */
#pragma once

#include <c10lite/c10lite.h>
#include <c10lite/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cublas_library;

/* Strides count elements. */
typedef struct cuda_matrices {
    char *data;
    int64_t batch_stride;
    int64_t row_stride;
    int64_t column_stride;
} cuda_matrices;

/* alpha or beta: `real` for a floating-point dtype, and else `integer`. */
typedef union cuda_coefficient {
    float real;
    int64_t integer;
} cuda_coefficient;

/* result = alpha * (a @ b) + beta * bias. Only `depth` may be 0, and then `alpha` is too. */
typedef struct cuda_gemm {
    c10l_dtype dtype;
    int64_t batch;
    int64_t rows;
    int64_t columns;
    int64_t depth;
    cuda_matrices a;
    cuda_matrices b;
    cuda_matrices bias;   /* none if it has no data, and then `beta` is 0 */
    cuda_matrices result; /* each matrix is contiguous */
    cuda_coefficient alpha;
    cuda_coefficient beta;
    bool has_wide_result; /* the result and the bias are float32, also for factors of a half type */
} cuda_gemm;

/* gemm.cu: whether our own kernel has a dtype. cuBLAS has the floating-point ones among them. */
bool cuda_gemm_has_dtype(c10l_dtype dtype);

/* Queues our own kernel, which takes any strides. */
c10l_status cuda_tiled_gemm(const c10l_plan *plan, const cuda_gemm *gemm);

/* cublas.c: whether a transpose and a leading dimension describe such matrices. */
bool cuda_cublas_takes(const cuda_matrices *matrices, int64_t rows, int64_t columns);

/* Queues a call of cuBLAS, or returns C10L_DECLINED. Any bias must already be in the result. */
c10l_status cuda_cublas_gemm(const struct cublas_library *cublas, const c10l_plan *plan,
                             const cuda_gemm *gemm);

#ifdef __cplusplus
}
#endif
