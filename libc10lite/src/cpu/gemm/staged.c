/* The paths for thin products that no vector path takes: those of float64 and the integers, and the
 * dot product of long or strided floats. They read b once, in runs, and copy only a run that is not
 * adjacent elements of the sums' dtype. */
#include "cpu/driver/lanes.h"
#include "cpu/gemm/paths.h"

/* `count` elements from the start of the matrix's first row. */
static const void *run_of(c10i_matrix matrix, int64_t count, c10l_dtype dtype, void *buffer) {
    if (matrix.dtype == dtype && matrix.column_stride == 1)
        return matrix.data;
    c10i_load_matrix(buffer, dtype, count, matrix, 1, count);
    return buffer;
}

/* sum += alpha * dot(a, b), in as many lanes on every instruction set. */
#define DEFINE_DOT(name, type, item)                                                               \
    static void name(void *sum, type alpha, const item a[], const item b[], int64_t count) {       \
        type lanes[VEC_LANES] = {0};                                                               \
        int64_t k = 0;                                                                             \
        for (; k + VEC_LANES <= count; k += VEC_LANES) {                                           \
            C10I_KEEP_LOOP                                                                         \
            for (int64_t i = 0; i < VEC_LANES; i++)                                                \
                lanes[i] += (type)a[k + i] * b[k + i];                                             \
        }                                                                                          \
        type total = 0;                                                                            \
        C10I_KEEP_LOOP                                                                             \
        for (int64_t i = 0; i < VEC_LANES; i++)                                                    \
            total += k + i < count ? lanes[i] + (type)a[k + i] * b[k + i] : lanes[i];              \
        *(type *)sum += alpha * total;                                                             \
    }

DEFINE_DOT(add_dot_f32, float, float)
DEFINE_DOT(add_dot_f64, double, double)
DEFINE_DOT(add_dot_i32, int64_t, int32_t)
DEFINE_DOT(add_dot_i64, int64_t, int64_t)

/* The dot product of floats with any strides. Reading both side by side keeps two streams from
 * memory going, where copying them in turns would stall each. */
static void add_strided_dot(const c10i_gemm *gemm) {
    enum { CHAINS = 8 /* enough for two units that take four cycles */ };
    const float *a = (const float *)gemm->a.data;
    const float *b = (const float *)gemm->b.data;
    const int64_t a_step = gemm->a.column_stride;
    const int64_t b_step = gemm->b.row_stride;
    for (int64_t k = 0; k < gemm->depth;) {
        const int64_t end = c10i_min(k + STAGED_RUN, gemm->depth);
        float chains[CHAINS] = {0};
        for (; k + CHAINS <= end; k += CHAINS) {
            VEC_UNROLL
            for (int64_t i = 0; i < CHAINS; i++)
                chains[i] += a[(k + i) * a_step] * b[(k + i) * b_step];
        }
        float total = 0;
        for (; k < end; k++)
            total += a[k * a_step] * b[k * b_step];
        for (int64_t i = 0; i < CHAINS; i++)
            total += chains[i];
        *(float *)gemm->sums += gemm->alpha.f32 * total;
    }
}

void c10i_gemm_staged_dots(const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows <= STAGED_ROWS);
    if (gemm->a.dtype == C10L_FLOAT32 && gemm->b.dtype == C10L_FLOAT32 &&
        gemm->a.column_stride > 1 && gemm->b.row_stride > 1) {
        C10I_ASSERT(gemm->rows == 1 && gemm->columns == 1);
        add_strided_dot(gemm);
        return;
    }
    const c10l_dtype sum_dtype = c10i_gemm_sum_dtype(gemm->b.dtype);
    const int64_t size = c10i_item_size(sum_dtype);
    const bool is_narrow = gemm->a.dtype == C10L_INT32 && gemm->b.dtype == C10L_INT32;
    const c10l_dtype dtype = is_narrow ? C10L_INT32 : sum_dtype;
    for (int64_t k = 0; k < gemm->depth; k += STAGED_RUN) {
        const int64_t count = c10i_min(STAGED_RUN, gemm->depth - k);
        const void *a[STAGED_ROWS];
        for (int64_t i = 0; i < gemm->rows; i++)
            a[i] = run_of(c10i_matrix_at(gemm->a, i, k), count, dtype,
                          (char *)scratch + (i + 1) * count * size);
        for (int64_t j = 0; j < gemm->columns; j++) {
            const void *b =
                run_of(c10i_transposed(c10i_matrix_at(gemm->b, k, j)), count, dtype, scratch);
            for (int64_t i = 0; i < gemm->rows; i++) {
                void *sum = (char *)gemm->sums + (i * gemm->sums_stride + j) * size;
                if (dtype == C10L_FLOAT32)
                    add_dot_f32(sum, gemm->alpha.f32, a[i], b, count);
                else if (dtype == C10L_FLOAT64)
                    add_dot_f64(sum, gemm->alpha.f64, a[i], b, count);
                else if (dtype == C10L_INT32)
                    add_dot_i32(sum, gemm->alpha.i64, a[i], b, count);
                else
                    add_dot_i64(sum, gemm->alpha.i64, a[i], b, count);
            }
        }
    }
}

/* to += factor * from, in float64 or int64. */
static __attribute__((noinline)) void add_multiple(void *restrict to, c10i_gemm_factor factor,
                                                   const void *restrict from, int64_t count,
                                                   c10l_dtype dtype) {
    if (dtype == C10L_FLOAT64) {
        for (int64_t j = 0; j < count; j++)
            ((double *)to)[j] += factor.f64 * ((const double *)from)[j];
    } else {
        for (int64_t j = 0; j < count; j++)
            ((int64_t *)to)[j] += factor.i64 * ((const int64_t *)from)[j];
    }
}

void c10i_gemv_staged_rows(const c10i_gemm *gemm, void *scratch) {
    const c10l_dtype dtype = c10i_gemm_sum_dtype(gemm->b.dtype);
    C10I_ASSERT(gemm->rows == 1 && dtype != C10L_FLOAT32);
    c10i_gemm_factor a[GENERIC_DEPTH];
    for (int64_t column = 0; column < gemm->columns; column += STAGED_RUN) {
        const int64_t count = c10i_min(STAGED_RUN, gemm->columns - column);
        int64_t *terms = scratch;
        for (int64_t k = 0; k < gemm->depth; k += GENERIC_DEPTH) {
            const int64_t depth = c10i_min(GENERIC_DEPTH, gemm->depth - k);
            c10i_load_matrix(a, dtype, depth, c10i_matrix_at(gemm->a, 0, k), 1, depth);
            memset(terms, 0, (size_t)count * sizeof *terms);
            for (int64_t i = 0; i < depth; i++) {
                const c10i_matrix row = c10i_matrix_at(gemm->b, k + i, column);
                add_multiple(terms, a[i], run_of(row, count, dtype, terms + count), count, dtype);
            }
            add_multiple((int64_t *)gemm->sums + column, gemm->alpha, terms, count, dtype);
        }
    }
}
