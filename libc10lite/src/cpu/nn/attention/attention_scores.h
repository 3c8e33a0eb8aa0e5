/* The steps that attention's forward and backward share. `dtype` is float32 or float64. */
#pragma once

#include "cpu/gemm/gemm.h"

/* The state of one query's online softmax. */
typedef struct c10i_softmax_state {
    double largest; /* score so far, or one near it. For float32 it is exactly a float. */
    double total;   /* of exp(score - largest) */
} c10i_softmax_state;

/* The tensor's matrix at a row-major `index` into the batch of attention's `output`. */
static inline c10i_matrix c10i_matrix_in_batch(const c10l_tensor *output, const c10l_tensor *tensor,
                                               int64_t index) {
    if (tensor->numel == 0)
        return (c10i_matrix){tensor->data, tensor->dtype, 0, 0};
    c10i_matrix matrix = c10i_matrix_of(tensor);
    matrix.data += c10i_batch_offset(tensor, output->sizes, output->ndim - 2, index);
    return matrix;
}

/* Converts one matrix into another, whose rows have adjacent elements. */
static inline void c10i_store_matrix(c10i_matrix to, c10i_matrix from, int64_t rows,
                                     int64_t columns) {
    if (columns > 0)
        c10i_load_matrix((char *)to.data, to.dtype, to.row_stride, from, rows, columns);
}

static inline void c10i_clear_items(void *items, c10l_dtype dtype, int64_t begin, int64_t end) {
    const int64_t size = c10i_item_size(dtype);
    if (begin < end)
        memset((char *)items + begin * size, 0, (size_t)((end - begin) * size));
}

/* The scores start as the mask, or as zero if that has no data. A row that all queries share goes
 * after the last query's. */
#define c10i_start_scores C10I_FOR_THIS_ISA(c10i_start_scores)
void c10i_start_scores(c10i_gemm *scores, c10l_dtype dtype, c10i_matrix mask);

/* Turns a query's next `count` scores into weights, which are 0 after the first `visible`. Returns
 * the factor that brings earlier sums into line. The row has room for whole vectors. */
#define c10i_weigh_scores C10I_FOR_THIS_ISA(c10i_weigh_scores)
double c10i_weigh_scores(void *scores, c10l_dtype dtype, int64_t visible, int64_t count,
                         c10i_softmax_state *state);

#define c10i_store_logsumexp C10I_FOR_THIS_ISA(c10i_store_logsumexp)
void c10i_store_logsumexp(void *to, c10l_dtype dtype, const c10i_softmax_state *states,
                          int64_t rows);
