/* The paths for one row (GEMV). Each element of b is used once, so memory sets the pace: they read
 * several rows or columns side by side, and widen half types in registers. */
#include "cpu/gemm/paths.h"

enum {
    ROW_STREAMS = 4,    /* rows of b for each update of the sums; it fixes the order of summation */
    BYTES_AHEAD = 1024, /* the distance of the prefetches, to cover the latency of memory */
    COLUMN_STREAMS = VEC_PARTS == 1 ? 8 : 4, /* dot products at once, whose sums take registers */
};

C10I_INLINE int64_t item_size_of(c10l_dtype dtype) {
    return dtype == C10L_FLOAT32 ? sizeof(float) : sizeof(uint16_t);
}

/* Adds `depth` rows of b, weighted by `a`, to `count` sums from `column` on. */
VEC_INLINE void add_rows(float *sums, float alpha, const reg_f32 *a, c10i_matrix b, int64_t depth,
                         int64_t column, int64_t count) {
    reg_f32 terms = reg_splat(0);
    for (int64_t k = 0; k < depth; k++)
        terms = reg_fma(a[k], c10i_load_widened(b.data, b.dtype, k * b.row_stride + column, count),
                        terms);
    c10i_add_scaled(sums + column, sums + column, alpha, terms, count);
}

/* Prefetches ahead in each of the rows. Near their end, it goes on to the start of the next
 * ones. */
VEC_INLINE void prefetch_rows(c10i_matrix b, int64_t column, int64_t columns, int64_t next_row) {
    int64_t index = column + BYTES_AHEAD / item_size_of(b.dtype);
    index += index >= columns ? next_row - columns : 0;
    VEC_UNROLL
    for (int k = 0; k < ROW_STREAMS; k++, index += b.row_stride)
        c10i_prefetch_l1((uintptr_t)b.data + (uintptr_t)(index * item_size_of(b.dtype)));
}

/* Each stream takes its own range of rows, so that it goes on through memory when they are
 * adjacent. */
VEC_INLINE void stream_rows(const c10i_gemm *gemm, float *buffer, c10l_dtype dtype) {
    const float alpha = gemm->alpha.f32;
    const int64_t columns = gemm->columns;
    float *sums = gemm->sums;
    const int64_t depth = gemm->depth;
    const float *a = c10i_as_float_rows(gemm->a, 1, depth, buffer).data;
    const int64_t spacing = c10i_ceil_div(depth, ROW_STREAMS);
    for (int64_t first = 0; first < spacing; first++) {
        const int64_t streams = first + (ROW_STREAMS - 1) * spacing < depth
                                    ? ROW_STREAMS
                                    : c10i_ceil_div(depth - first, spacing);
        reg_f32 factors[ROW_STREAMS];
        VEC_UNROLL
        for (int64_t k = 0; k < ROW_STREAMS; k++)
            factors[k] = reg_splat(k < streams ? a[first + k * spacing] : 0);
        c10i_matrix b = c10i_matrix_at(gemm->b, first, 0);
        b.dtype = dtype;
        b.row_stride *= spacing;
        int64_t column = 0;
        for (; streams == ROW_STREAMS && column + VEC_LANES <= columns; column += VEC_LANES) {
            prefetch_rows(b, column, columns, gemm->b.row_stride);
            VEC_FOR_PARTS (i)
                add_rows(sums, alpha, factors, b, ROW_STREAMS, column + i * REG_LANES, REG_LANES);
        }
        for (; column < columns; column += REG_LANES)
            add_rows(sums, alpha, factors, b, streams, column,
                     c10i_min(REG_LANES, columns - column));
    }
}

/* The sums are rewritten all the time, so they are kept on the stack meanwhile, where no other
 * thread shares their cache lines. */
void c10i_gemv_rows(const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows == 1 && gemm->b.column_stride == 1 && gemm->depth <= C10I_GEMM_SPAN);
    enum { MOST_COLUMNS = 4096 /* 16 KiB of sums, in the first-level cache */ };
    _Alignas(C10I_CACHE_LINE) float sums[MOST_COLUMNS];
    c10i_gemm part = *gemm;
    part.sums = sums;
    for (int64_t column = 0; column < gemm->columns; column += MOST_COLUMNS) {
        part.columns = c10i_min(MOST_COLUMNS, gemm->columns - column);
        part.b = c10i_matrix_at(gemm->b, 0, column);
        const size_t bytes = (size_t)part.columns * sizeof(float);
        memcpy(sums, (float *)gemm->sums + column, bytes);
        if (gemm->b.dtype == C10L_FLOAT32)
            stream_rows(&part, scratch, C10L_FLOAT32);
        else if (gemm->b.dtype == C10L_FLOAT16)
            stream_rows(&part, scratch, C10L_FLOAT16);
        else
            stream_rows(&part, scratch, C10L_BFLOAT16);
        memcpy((float *)gemm->sums + column, sums, bytes);
    }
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
            c10i_prefetch_l1((uintptr_t)streams[j] + (uintptr_t)(k * item_size_of(b.dtype)) +
                             BYTES_AHEAD);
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
    const float *a = c10i_as_float_rows(gemm->a, 1, gemm->depth, buffer).data;
    /* A column that takes several steps is finished before the next, so that its stream goes on. */
    const int64_t at_once = gemm->depth > ONE_DOT_DEPTH ? 1 : spacing;
    for (int64_t begin = 0; begin < spacing; begin += at_once) {
        for (int64_t k = 0; k < gemm->depth; k += ONE_DOT_DEPTH) {
            const int64_t depth = c10i_min(ONE_DOT_DEPTH, gemm->depth - k);
            c10i_matrix b = c10i_matrix_at(gemm->b, k, 0);
            b.dtype = dtype;
            for (int64_t first = begin; first < begin + at_once; first++)
                add_dots(gemm, a + k, b, depth, first, spacing);
        }
    }
}

void c10i_gemv_dots(const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows == 1 && gemm->b.row_stride == 1 && gemm->depth <= DEEP_SPAN);
    if (gemm->b.dtype == C10L_FLOAT32)
        stream_columns(gemm, scratch, C10L_FLOAT32);
    else if (gemm->b.dtype == C10L_FLOAT16)
        stream_columns(gemm, scratch, C10L_FLOAT16);
    else
        stream_columns(gemm, scratch, C10L_BFLOAT16);
}
