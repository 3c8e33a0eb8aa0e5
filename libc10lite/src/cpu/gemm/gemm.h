/* General matrix products (GEMM) on one thread, for kernels to build on. Nothing here allocates or
 * fails. */
#pragma once

#include "cpu/driver/dtypes.h"
#include "cpu/driver/isa.h"

/* The strides are in elements. */
typedef struct c10i_matrix {
    const char *data;
    c10l_dtype dtype;
    int64_t row_stride;
    int64_t column_stride;
} c10i_matrix;

static inline c10i_matrix c10i_matrix_at(c10i_matrix matrix, int64_t row, int64_t column) {
    matrix.data +=
        (row * matrix.row_stride + column * matrix.column_stride) * c10i_item_size(matrix.dtype);
    return matrix;
}

static inline c10i_matrix c10i_transposed(c10i_matrix matrix) {
    return (c10i_matrix){matrix.data, matrix.dtype, matrix.column_stride, matrix.row_stride};
}

/* The tensor's last two dimensions. One that is missing or has size 1 gets stride 0. */
#define c10i_matrix_of C10I_FOR_THIS_ISA(c10i_matrix_of)
c10i_matrix c10i_matrix_of(const c10l_tensor *tensor);

/* The distance in bytes to the tensor's matrix at a row-major `index` into a batch. Each of the
 * tensor's leading sizes divides the batch's, and its entries are repeated to fill that. */
#define c10i_batch_offset C10I_FOR_THIS_ISA(c10i_batch_offset)
int64_t c10i_batch_offset(const c10l_tensor *tensor, const int64_t *batch_sizes, int32_t batch_ndim,
                          int64_t index);

/* Converts a matrix to rows of adjacent elements that start `stride` elements apart. */
#define c10i_load_matrix C10I_FOR_THIS_ISA(c10i_load_matrix)
void c10i_load_matrix(void *to, c10l_dtype dtype, int64_t stride, c10i_matrix from, int64_t rows,
                      int64_t columns);

/* What products of `dtype` are summed in. */
static inline c10l_dtype c10i_gemm_sum_dtype(c10l_dtype dtype) {
    C10I_ASSERT(c10i_is_among(dtype, C10I_CPU_NUMBERS));
    if (c10i_kind_of(dtype) == C10I_KIND_INT)
        return C10L_INT64;
    return dtype == C10L_FLOAT64 ? C10L_FLOAT64 : C10L_FLOAT32;
}

/* A number in the dtype of the sums. */
typedef union c10i_gemm_factor {
    float f32;
    double f64;
    int64_t i64;
} c10i_gemm_factor;

static inline c10i_gemm_factor c10i_factor_of(double value, c10l_dtype sum_dtype) {
    if (sum_dtype == C10L_FLOAT32)
        return (c10i_gemm_factor){.f32 = (float)value};
    C10I_ASSERT(sum_dtype == C10L_FLOAT64 || sum_dtype == C10L_INT64);
    return sum_dtype == C10L_FLOAT64 ? (c10i_gemm_factor){.f64 = value}
                                     : (c10i_gemm_factor){.i64 = (int64_t)value};
}

/* sums += alpha * a * b, where a is `rows` by `depth` and b is `depth` by `columns`. The two may
 * differ in dtype if they are summed in the same one. Only `depth` may be 0. */
typedef struct c10i_gemm {
    int64_t rows;
    int64_t depth;
    int64_t columns;
    c10i_matrix a;
    c10i_matrix b;
    c10i_gemm_factor alpha;
    void *sums;
    int64_t sums_stride;
    const void *start; /* if set, each row of sums starts as this one, whatever it holds now */
} c10i_gemm;

/* A way to compute a c10i_gemm. On one path, the order in which an element is summed depends on
 * `depth` alone, so a product can be cut into blocks of rows and columns without changing a bit. */
typedef void (*c10i_gemm_path)(const c10i_gemm *gemm, void *scratch);

/* Chooses a path by sizes, strides and dtypes only. Ask about the whole product, not about a block
 * of it. */
#define c10i_gemm_choose C10I_FOR_THIS_ISA(c10i_gemm_choose)
c10i_gemm_path c10i_gemm_choose(const c10i_gemm *gemm);

/* A deep product is carried as long_sums.h says, so it is as accurate as a shallow one. */
#define c10i_gemm_run C10I_FOR_THIS_ISA(c10i_gemm_run)
void c10i_gemm_run(c10i_gemm_path path, const c10i_gemm *gemm, void *scratch);

/* The scratch space that any path needs at these sizes or smaller ones. It is a multiple of the
 * cache line. */
#define c10i_gemm_scratch_bytes C10I_FOR_THIS_ISA(c10i_gemm_scratch_bytes)
int64_t c10i_gemm_scratch_bytes(c10l_dtype sum_dtype, int64_t rows, int64_t depth, int64_t columns);

enum {
    C10I_GEMM_FEW_ROWS = 24,        /* up to here, reading b costs more than the arithmetic */
    C10I_GEMM_COLUMN_MULTIPLE = 48, /* a whole number of tiles on every instruction set */

    /* The depth that may be added to the same sums, on any path, before they need a carry. */
    C10I_GEMM_SPAN = 1024,
};
