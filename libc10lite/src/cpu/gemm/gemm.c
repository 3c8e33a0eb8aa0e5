/* Reading matrices out of tensors, and choosing a path for their product. */
#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/long_sums.h"
#include "cpu/gemm/paths.h"

c10i_matrix c10i_matrix_of(const c10l_tensor *tensor) {
    c10i_matrix matrix = {tensor->data, tensor->dtype, 0, 0};
    const int32_t last = tensor->ndim - 1;
    if (last >= 0 && tensor->sizes[last] > 1)
        matrix.column_stride = tensor->strides[last];
    if (last >= 1 && tensor->sizes[last - 1] > 1)
        matrix.row_stride = tensor->strides[last - 1];
    return matrix;
}

int64_t c10i_batch_offset(const c10l_tensor *tensor, const int64_t *batch_sizes, int32_t batch_ndim,
                          int64_t index) {
    int64_t offset = 0;
    for (int32_t dim = tensor->ndim - 3; dim >= 0 && index > 0; dim--) {
        const int64_t batch_size = batch_sizes[--batch_ndim];
        const int64_t outer = index < batch_size ? 0 : index / batch_size;
        const int64_t position = index - outer * batch_size;
        const int64_t size = tensor->sizes[dim];
        if (size == batch_size)
            offset += position * tensor->strides[dim];
        else if (size > 1)
            offset += position / (batch_size / size) * tensor->strides[dim];
        index = outer;
    }
    return tensor->numel > 0 ? offset * c10i_item_size(tensor->dtype) : 0;
}

static void gather(void *to, int64_t stride, c10i_matrix from, int64_t rows, int64_t columns) {
    const int64_t size = c10i_item_size(from.dtype);
    const c10i_block source = {(char *)from.data, from.column_stride * size,
                               from.row_stride * size};
    c10i_copy_block((c10i_block){to, size, stride * size}, source, columns, rows, size);
}

static void gather_and_cast(char *to, c10l_dtype dtype, int64_t stride, c10i_matrix from,
                            int64_t rows, int64_t columns) {
    C10I_ASSERT(c10i_item_size(from.dtype) <= (int64_t)sizeof(int64_t));
    enum { RUN = 256 /* elements that are gathered at a time, on the stack */ };
    int64_t run[RUN];
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column += RUN) {
            const int64_t count = c10i_min(RUN, columns - column);
            gather(run, RUN, c10i_matrix_at(from, row, column), 1, count);
            c10i_cast(to + (row * stride + column) * c10i_item_size(dtype), dtype, run, from.dtype,
                      count);
        }
    }
}

void c10i_load_matrix(void *to, c10l_dtype dtype, int64_t stride, c10i_matrix from, int64_t rows,
                      int64_t columns) {
    if (from.dtype == dtype) {
        gather(to, stride, from, rows, columns);
    } else if (from.column_stride == 1) {
        for (int64_t row = 0; row < rows; row++)
            c10i_cast((char *)to + row * stride * c10i_item_size(dtype), dtype,
                      c10i_matrix_at(from, row, 0).data, from.dtype, columns);
    } else {
        gather_and_cast(to, dtype, stride, from, rows, columns);
    }
}

/* For float64 and the integers. A run of b must be long enough to repay its call. */
static c10i_gemm_path choose_generic(const c10i_gemm *gemm) {
    const bool has_runs_down = gemm->b.row_stride == 1 || gemm->columns == 1;
    if (has_runs_down && gemm->rows <= STAGED_ROWS && gemm->depth >= gemm->rows * VEC_LANES)
        return c10i_gemm_staged_dots;
    if (gemm->b.column_stride == 1 && gemm->rows == 1 && gemm->columns >= VEC_LANES)
        return c10i_gemv_staged_rows;
    return c10i_gemm_generic;
}

/* Packing aligns b and keeps it in a nearer cache, which repays only a larger product. */
static bool is_small(const c10i_gemm *gemm) {
    enum {
        MOST_ROWS = 128,
        MOST_B_ELEMENTS = 32 << 10, /* which stay in the second-level cache */
        NEAR_B_ELEMENTS = 6 << 10,  /* and in the first, for any number of rows */
        MOST_FOR_ONE_ROW = 1 << 10, /* whose chains are too few to keep the units busy for long */
    };
    const c10i_matrix a = gemm->a;
    if (a.dtype != C10L_FLOAT32 || gemm->b.dtype != C10L_FLOAT32 || a.column_stride == 0 ||
        (a.column_stride != 1 && a.row_stride != 1))
        return false;
    const int64_t most = gemm->rows == 1          ? MOST_FOR_ONE_ROW
                         : gemm->rows > MOST_ROWS ? NEAR_B_ELEMENTS
                                                  : MOST_B_ELEMENTS;
    return gemm->depth <= C10I_GEMM_SPAN && gemm->depth * gemm->columns <= most;
}

c10i_gemm_path c10i_gemm_choose(const c10i_gemm *gemm) {
    if (c10i_gemm_sum_dtype(gemm->b.dtype) != C10L_FLOAT32)
        return choose_generic(gemm);
    const c10i_gemm_path tiles = is_small(gemm) ? c10i_gemm_small : c10i_gemm_packed;
    if (gemm->rows > C10I_GEMM_FEW_ROWS || (tiles == c10i_gemm_small && gemm->b.column_stride == 1))
        return tiles;
    if (gemm->b.column_stride == 1)
        return gemm->rows == 1 ? c10i_gemv_rows : c10i_gemm_unpacked_rows;
    if (gemm->b.row_stride != 1)
        return gemm->rows == 1 && gemm->columns == 1 ? c10i_gemm_staged_dots : tiles;
    if (gemm->rows == 1)
        return gemm->columns == 1 && gemm->depth >= STAGED_RUN ? c10i_gemm_staged_dots
                                                               : c10i_gemv_dots;
    /* Each dot product ends in a sum across lanes, which only a long one repays. */
    return gemm->depth >= gemm->rows * VEC_LANES ? c10i_gemm_unpacked_dots : tiles;
}

/* What a path needs of the scratch space. The totals of a deep product come after it. */
static int64_t path_bytes(c10l_dtype sum_dtype, int64_t rows, int64_t depth, int64_t columns) {
    const int64_t width = c10i_round_up(columns, TILE_COLUMNS);
    const int64_t a_rows = c10i_min(rows, C10I_GEMM_FEW_ROWS);
    const int64_t a_panels = c10i_ceil_div(c10i_min(rows, A_STRIP_ROWS), TILE_ROWS) * A_PANEL_WIDTH;
    const int64_t tiles = (c10i_max(a_rows, a_panels) + c10i_min(width, PACKED_COLUMNS)) *
                          c10i_min(depth, PACKED_DEPTH);
    const int64_t dots =
        c10i_max((a_rows + DOT_COLUMNS) * c10i_min(depth, DOT_DEPTH), c10i_min(depth, DEEP_SPAN));
    const int64_t generic =
        c10i_max((GENERIC_ROWS + GENERIC_COLUMNS) * c10i_min(depth, GENERIC_DEPTH),
                 2 * c10i_min(columns, STAGED_RUN));
    const int64_t items = sum_dtype == C10L_FLOAT32 ? c10i_max(tiles, dots) : generic;
    return c10i_round_up(items * c10i_item_size(sum_dtype), C10I_CACHE_LINE);
}

int64_t c10i_gemm_scratch_bytes(c10l_dtype sum_dtype, int64_t rows, int64_t depth,
                                int64_t columns) {
    const int64_t carried_rows = depth > UNPACKED_SPAN ? rows : 1;
    return path_bytes(sum_dtype, rows, depth, columns) +
           c10i_totals_bytes(sum_dtype, carried_rows * columns, depth, C10I_GEMM_SPAN);
}

static int64_t span_of(c10i_gemm_path path) {
    if (path == c10i_gemv_rows)
        return C10I_GEMM_SPAN;
    return path == c10i_gemm_unpacked_rows ? UNPACKED_SPAN : DEEP_SPAN;
}

static void run_in_spans(c10i_gemm_path path, const c10i_gemm *gemm, char *scratch) {
    const c10l_dtype dtype = c10i_gemm_sum_dtype(gemm->b.dtype);
    c10i_long_sums sums = {
        .running = gemm->sums,
        .dtype = dtype,
        .rows = gemm->rows,
        .columns = gemm->columns,
        .stride = gemm->sums_stride,
        .totals = scratch + path_bytes(dtype, gemm->rows, gemm->depth, gemm->columns),
        .span = span_of(path),
    };
    c10i_gemm part = *gemm;
    for (int64_t k = 0; k < gemm->depth; k += sums.span) {
        part.depth = c10i_min(sums.span, gemm->depth - k);
        part.a = c10i_matrix_at(gemm->a, 0, k);
        part.b = c10i_matrix_at(gemm->b, k, 0);
        c10i_admit_terms(&sums, part.depth);
        path(&part, scratch);
        part.start = NULL;
    }
    c10i_finish_sums(&sums);
}

void c10i_gemm_run(c10i_gemm_path path, const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows > 0 && gemm->columns > 0 && gemm->depth >= 0);
    const bool reads_start = path == c10i_gemm_packed || path == c10i_gemm_small;
    if (gemm->start && (!reads_start || gemm->depth == 0)) {
        const int64_t size = c10i_item_size(c10i_gemm_sum_dtype(gemm->b.dtype));
        for (int64_t row = 0; row < gemm->rows; row++)
            memcpy((char *)gemm->sums + row * gemm->sums_stride * size, gemm->start,
                   (size_t)(gemm->columns * size));
    }
    if (gemm->depth > span_of(path) && c10i_gemm_sum_dtype(gemm->b.dtype) != C10L_INT64)
        run_in_spans(path, gemm, scratch);
    else if (gemm->depth > 0)
        path(gemm, scratch);
}
