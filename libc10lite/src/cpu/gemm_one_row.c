/* The paths for one row. Each element of b is used once, so memory sets the pace: they read several
 * rows or columns side by side, prefetch the next ones, and widen half types in registers. */
#include "cpu/gemm_paths.h"

enum {
    ROW_STREAMS = 8, /* fixes the order of summation */
    COLUMN_STREAMS = 4,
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
        const int64_t next = (index + ROW_STREAMS * b.row_stride) * item_size_of(b.dtype);
        c10i_prefetch((uintptr_t)b.data + (uintptr_t)next);
        terms = reg_fma(reg_splat(a[k]), c10i_load_widened(b.data, b.dtype, index, count), terms);
    }
    c10i_add_scaled(sums + column, alpha, terms, count);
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
        for (; depth == ROW_STREAMS && column + REG_LANES <= columns; column += REG_LANES)
            add_rows(sums, alpha, a, b, ROW_STREAMS, column, REG_LANES);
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

/* Adds the dot products of `a` with `width` columns of b. Spare streams repeat the last one. */
VEC_INLINE void add_dots(float *sums, float alpha, const float *a, c10i_matrix b, int64_t depth,
                         int64_t width) {
    const int64_t size = item_size_of(b.dtype);
    const uintptr_t ahead = (uintptr_t)(COLUMN_STREAMS * b.column_stride * size);
    const char *streams[COLUMN_STREAMS];
    vec_f32 terms[COLUMN_STREAMS];
    VEC_UNROLL
    for (int j = 0; j < COLUMN_STREAMS; j++) {
        streams[j] = b.data + c10i_min(j, width - 1) * b.column_stride * size;
        terms[j] = vec_zero();
    }
    int64_t k = 0;
    for (; k + VEC_LANES <= depth; k += VEC_LANES) {
        const vec_f32 factors = vec_load(a + k);
        VEC_UNROLL
        for (int j = 0; j < COLUMN_STREAMS; j++) {
            c10i_prefetch((uintptr_t)(streams[j] + k * size) + ahead);
            const vec_f32 column = c10i_load_widened_vec(streams[j], b.dtype, k, VEC_LANES);
            terms[j] = vec_fma(factors, column, terms[j]);
        }
    }
    VEC_UNROLL
    for (int j = 0; j < COLUMN_STREAMS; j++) {
        if (k < depth)
            terms[j] = vec_fma(vec_load_first(a + k, depth - k),
                               c10i_load_widened_vec(streams[j], b.dtype, k, depth - k), terms[j]);
        if (j < width)
            sums[j] = __builtin_fmaf(alpha, vec_sum(terms[j]), sums[j]);
    }
}

VEC_INLINE void stream_columns(const c10i_gemm *gemm, float *buffer, c10l_dtype dtype) {
    for (int64_t k = 0; k < gemm->depth; k += DOT_DEPTH) {
        const int64_t depth = c10i_min(DOT_DEPTH, gemm->depth - k);
        const float *a = c10i_as_float_rows(c10i_matrix_at(gemm->a, 0, k), 1, depth, buffer).data;
        for (int64_t column = 0; column < gemm->columns; column += COLUMN_STREAMS) {
            c10i_matrix b = c10i_matrix_at(gemm->b, k, column);
            b.dtype = dtype;
            add_dots((float *)gemm->sums + column, gemm->alpha.f32, a, b, depth,
                     c10i_min(COLUMN_STREAMS, gemm->columns - column));
        }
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
