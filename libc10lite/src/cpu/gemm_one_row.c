/* The paths for one row. Each element of b is used once, so memory sets the pace: they read several
 * rows or columns side by side, and widen half types in registers. */
#include "cpu/gemm_paths.h"

enum {
    ROW_STREAMS = 8, /* fixes the order of summation */
    COLUMN_STREAMS = VEC_PARTS == 1 ? 8 : 4,
};

C10I_INLINE int64_t item_size_of(c10l_dtype dtype) {
    return dtype == C10L_FLOAT32 ? sizeof(float) : sizeof(uint16_t);
}

/* Adds `depth` rows of b, weighted by `a`, to `count` sums from `column` on. */
VEC_INLINE void add_rows(float *sums, float alpha, const float *a, c10i_matrix b, int64_t depth,
                         int64_t column, int64_t count) {
    reg_f32 terms = reg_splat(0);
    for (int64_t k = 0; k < depth; k++) {
        const int64_t index = k * b.row_stride + column;
        terms = reg_fma(reg_splat(a[k]), c10i_load_widened(b.data, b.dtype, index, count), terms);
    }
    c10i_add_scaled(sums + column, sums + column, alpha, terms, count);
}

/* Near the end of these rows, it goes on to the start of the next ones. */
VEC_INLINE void prefetch_rows(c10i_matrix b, int64_t column, int64_t columns) {
    enum { COLUMNS_AHEAD = 64 };
    int64_t index = column + COLUMNS_AHEAD;
    if (index >= columns)
        index += ROW_STREAMS * b.row_stride - columns;
    for (int k = 0; k < ROW_STREAMS; k++, index += b.row_stride)
        c10i_prefetch_near((uintptr_t)b.data + (uintptr_t)(index * item_size_of(b.dtype)));
}

VEC_INLINE void stream_rows(const c10i_gemm *gemm, c10l_dtype dtype) {
    const float alpha = gemm->alpha.f32;
    const int64_t columns = gemm->columns;
    float *sums = gemm->sums;
    for (int64_t k = 0; k < gemm->depth; k += ROW_STREAMS) {
        const int64_t depth = c10i_min(ROW_STREAMS, gemm->depth - k);
        float buffer[ROW_STREAMS];
        const float *a = c10i_as_float_rows(c10i_matrix_at(gemm->a, 0, k), 1, depth, buffer).data;
        c10i_matrix b = c10i_matrix_at(gemm->b, k, 0);
        b.dtype = dtype;
        int64_t column = 0;
        for (; depth == ROW_STREAMS && column + REG_LANES <= columns; column += REG_LANES) {
            if (column % VEC_LANES == 0)
                prefetch_rows(b, column, columns);
            add_rows(sums, alpha, a, b, ROW_STREAMS, column, REG_LANES);
        }
        for (; column < columns; column += REG_LANES)
            add_rows(sums, alpha, a, b, depth, column, c10i_min(REG_LANES, columns - column));
    }
}

void c10i_gemm_one_row_rows(const c10i_gemm *gemm, void *scratch) {
    (void)scratch;
    if (gemm->b.dtype == C10L_FLOAT32)
        stream_rows(gemm, C10L_FLOAT32);
    else if (gemm->b.dtype == C10L_FLOAT16)
        stream_rows(gemm, C10L_FLOAT16);
    else
        stream_rows(gemm, C10L_BFLOAT16);
}

/* Adds the dot products of `a` with columns `first`, `first + spacing` and so on. Streams past the
 * last column repeat the first. */
VEC_INLINE void add_dots(const c10i_gemm *gemm, const float *a, c10i_matrix b, int64_t depth,
                         int64_t first, int64_t spacing) {
    const char *streams[COLUMN_STREAMS];
    vec_f32 terms[COLUMN_STREAMS];
    VEC_UNROLL
    for (int j = 0; j < COLUMN_STREAMS; j++) {
        const int64_t column = first + j * spacing;
        streams[j] = b.data + (column < gemm->columns ? column : first) * b.column_stride *
                                  item_size_of(b.dtype);
        terms[j] = vec_zero();
    }
    int64_t k = 0;
    for (; k + VEC_LANES <= depth; k += VEC_LANES) {
        const vec_f32 factors = vec_load(a + k);
        VEC_UNROLL
        for (int j = 0; j < COLUMN_STREAMS; j++) {
            const vec_f32 column = c10i_load_widened_vec(streams[j], b.dtype, k, VEC_LANES);
            terms[j] = vec_fma(factors, column, terms[j]);
        }
    }
    float *sums = gemm->sums;
    for (int64_t j = 0, column = first; j < COLUMN_STREAMS && column < gemm->columns;
         j++, column += spacing) {
        vec_f32 total = terms[j];
        if (k < depth)
            total = vec_fma(vec_load_first(a + k, depth - k),
                            c10i_load_widened_vec(streams[j], b.dtype, k, depth - k), total);
        sums[column] = __builtin_fmaf(gemm->alpha.f32, vec_sum(total), sums[column]);
    }
}

/* Each stream takes its own range of columns, since processors prefetch one stream in a page. */
VEC_INLINE void stream_columns(const c10i_gemm *gemm, float *buffer, c10l_dtype dtype) {
    const int64_t spacing = c10i_ceil_div(gemm->columns, COLUMN_STREAMS);
    for (int64_t k = 0; k < gemm->depth; k += DOT_DEPTH) {
        const int64_t depth = c10i_min(DOT_DEPTH, gemm->depth - k);
        const float *a = c10i_as_float_rows(c10i_matrix_at(gemm->a, 0, k), 1, depth, buffer).data;
        c10i_matrix b = c10i_matrix_at(gemm->b, k, 0);
        b.dtype = dtype;
        for (int64_t first = 0; first < spacing; first++)
            add_dots(gemm, a, b, depth, first, spacing);
    }
}

void c10i_gemm_one_row_dots(const c10i_gemm *gemm, void *scratch) {
    if (gemm->b.dtype == C10L_FLOAT32)
        stream_columns(gemm, scratch, C10L_FLOAT32);
    else if (gemm->b.dtype == C10L_FLOAT16)
        stream_columns(gemm, scratch, C10L_FLOAT16);
    else
        stream_columns(gemm, scratch, C10L_BFLOAT16);
}
