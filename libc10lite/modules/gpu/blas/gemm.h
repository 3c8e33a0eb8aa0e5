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

/* The member for the dtype's kind holds. */
typedef union cuda_factor {
    float real;
    int64_t integer;
} cuda_factor;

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
    cuda_matrices result; /* each is contiguous */
    cuda_factor alpha;
    cuda_factor beta;
} cuda_gemm;

/* gemm.cu: our own kernel, for any strides, and for the integer dtypes too. */
c10l_status cuda_tiled_gemm(const c10l_plan *plan, const cuda_gemm *gemm);

/* cublas.c: whether a transpose and a leading dimension describe such matrices. */
bool cuda_cublas_takes(const cuda_matrices *matrices, int64_t rows, int64_t columns);

/* Any bias must already be in the result. It may return C10L_DECLINED. */
c10l_status cuda_cublas_gemm(const struct cublas_library *cublas, const c10l_plan *plan,
                             const cuda_gemm *gemm);

#ifdef __cplusplus
}
#endif
