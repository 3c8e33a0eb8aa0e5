/* The kernels of matmul and addmm. They cut a batch of products into blocks of the output, and a
 * task takes a block from its bias to its final dtype. Only a few very long sums are shared between
 * tasks. */
#include "cpu/driver/cast.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu/linalg/complex_matmul.h"
#include "cpu_kernels.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <math.h>
#include <string.h>

typedef struct product {
    c10i_gemm first; /* of the batch; its `sums` are not set */
    const c10l_tensor *a;
    const c10l_tensor *b;
    const c10l_tensor *output; /* its leading sizes are those of the batch */
    int32_t batch_ndim;
    bool is_transposed; /* a and b have changed places */
    c10i_matrix bias;   /* none if it has no data */
    c10i_gemm_factor beta;

    c10l_dtype sum_dtype;
    c10i_gemm_path path;
    int64_t start_offset; /* in the scratch space, after what the path needs */
    int64_t sums_offset;
    int64_t block_rows;
    int64_t block_columns;
    int64_t blocks_down;
    int64_t blocks_across;
    int64_t run_length; /* entries of the batch, of which a task takes the same block */
    int64_t runs;       /* along the batch's last dimension */
} product;

static c10i_gemm_factor factor_of_scalar(const c10l_scalar *scalar, c10l_dtype sum_dtype) {
    c10i_gemm_factor factor = {.i64 = 0};
    c10i_scalar_store(&factor, sum_dtype, scalar);
    return factor;
}

static bool factor_equals(c10i_gemm_factor factor, c10l_dtype sum_dtype, int value) {
    if (sum_dtype == C10L_FLOAT32)
        return factor.f32 == (float)value;
    return sum_dtype == C10L_FLOAT64 ? factor.f64 == value : factor.i64 == value;
}

static void scale_row(void *row, int64_t count, c10l_dtype sum_dtype, c10i_gemm_factor factor) {
    for (int64_t i = 0; i < count; i++) {
        if (sum_dtype == C10L_FLOAT32)
            ((float *)row)[i] *= factor.f32;
        else if (sum_dtype == C10L_FLOAT64)
            ((double *)row)[i] *= factor.f64;
        else
            ((int64_t *)row)[i] *= factor.i64;
    }
}

/* A bias that is the same in every row, or none, is loaded just once, to `start`. */
static void start_sums(const product *job, c10i_gemm *block, int64_t row, int64_t column,
                       char *start) {
    const c10l_dtype dtype = job->sum_dtype;
    const int64_t size = c10i_item_size(dtype);
    const bool rows_differ = job->bias.row_stride != 0;
    block->start = rows_differ ? NULL : start;
    if (!job->bias.data) {
        memset(start, 0, (size_t)(block->columns * size));
        return;
    }
    char *to = rows_differ ? block->sums : start;
    const int64_t rows = rows_differ ? block->rows : 1;
    c10i_load_matrix(to, dtype, block->sums_stride, c10i_matrix_at(job->bias, row, column), rows,
                     block->columns);
    for (int64_t i = 0; i < rows && !factor_equals(job->beta, dtype, 1); i++)
        scale_row(to + i * block->sums_stride * size, block->columns, dtype, job->beta);
}

/* Takes the innermost coordinate off a row-major index. A division takes as long as a tiny product
 * does, so none is spent on a count of 1. */
static int64_t take_coordinate(int64_t *index, int64_t count) {
    if (count == 1)
        return 0;
    const int64_t coordinate = *index % count;
    *index /= count;
    return coordinate;
}

static int64_t last_batch_size(const product *job) {
    return job->batch_ndim > 0 ? job->output->sizes[job->batch_ndim - 1] : 1;
}

/* The bytes from one of the tensor's matrices to the next, along the batch's last dimension. */
static int64_t batch_step(const c10l_tensor *tensor) {
    const int32_t dim = tensor->ndim - 3;
    return dim >= 0 && tensor->sizes[dim] > 1 ? tensor->strides[dim] * c10i_item_size(tensor->dtype)
                                              : 0;
}

static void multiply_block(const void *context, int64_t index, void *scratch) {
    const product *job = context;
    const c10i_gemm *first = &job->first;
    const c10l_tensor *output = job->output;
    const int64_t column = take_coordinate(&index, job->blocks_across) * job->block_columns;
    const int64_t row = take_coordinate(&index, job->blocks_down) * job->block_rows;
    const int64_t entries = last_batch_size(job);
    const int64_t entry = take_coordinate(&index, job->runs) * job->run_length;
    index = index * entries + entry;

    c10i_gemm block = *first;
    block.rows = c10i_min(job->block_rows, first->rows - row);
    block.columns = c10i_min(job->block_columns, first->columns - column);
    const int64_t size = c10i_item_size(output->dtype);
    char *result = output->data + ((index * first->rows + row) * first->columns + column) * size;
    const bool sums_in_output = output->dtype == job->sum_dtype;
    block.sums = sums_in_output ? result : (char *)scratch + job->sums_offset;
    block.sums_stride = sums_in_output ? first->columns : block.columns;
    start_sums(job, &block, row, column, (char *)scratch + job->start_offset);

    if (block.depth > 0) {
        block.a = c10i_matrix_at(first->a, row, 0);
        block.b = c10i_matrix_at(first->b, 0, column);
        block.a.data += c10i_batch_offset(job->a, output->sizes, job->batch_ndim, index);
        block.b.data += c10i_batch_offset(job->b, output->sizes, job->batch_ndim, index);
    }
    const int64_t a_step = batch_step(job->a);
    const int64_t b_step = batch_step(job->b);
    for (int64_t left = c10i_min(job->run_length, entries - entry);;) {
        c10i_gemm_run(job->path, &block, scratch);
        for (int64_t i = 0; i < block.rows && !sums_in_output; i++)
            c10i_cast(result + i * first->columns * size, output->dtype,
                      (char *)block.sums + i * block.columns * c10i_item_size(job->sum_dtype),
                      job->sum_dtype, block.columns);
        if (--left == 0)
            return;
        block.a.data += a_step;
        block.b.data += b_step;
        result += first->rows * first->columns * size;
        if (sums_in_output)
            block.sums = result;
    }
}

/* Threads share the batch, then the columns, and last the rows, since each block of rows packs b
 * again. A few rows want wide blocks, which read b in long runs. */
static void choose_blocks(product *job, int64_t batch, int64_t threads) {
    enum {
        MOST_ROWS = 1024, /* more would repay packing b no better, and need more scratch space */
        MOST_COLUMNS = PACKED_COLUMNS,
        MOST_STREAMED = 4080, /* columns for a few rows: whole tiles, within 16 KiB of sums a row */
        FEWEST_ROWS = 32,     /* to repay packing b once more */
    };
    const int64_t rows = job->first.rows;
    const int64_t columns = job->first.columns;
    const bool streams = rows <= C10I_GEMM_FEW_ROWS;
    int64_t down = c10i_ceil_div(rows, MOST_ROWS);
    int64_t across =
        streams ? c10i_ceil_div(columns, MOST_STREAMED) : c10i_ceil_div(columns, MOST_COLUMNS);
    if (threads > 1) {
        const int64_t wanted = c10i_ceil_div(streams ? threads : 2 * threads, batch);
        across = c10i_min(c10i_round_up(across, c10i_ceil_div(wanted, down)),
                          c10i_ceil_div(columns, TILE_COLUMNS));
        down = c10i_max(down, c10i_min(c10i_ceil_div(wanted, across), rows / FEWEST_ROWS));
    }
    job->block_rows = rows;
    job->block_columns = columns;
    job->blocks_down = job->blocks_across = 1;
    if (down > 1) {
        job->block_rows = c10i_round_up(c10i_ceil_div(rows, down), 8);
        job->blocks_down = c10i_ceil_div(rows, job->block_rows);
    }
    if (across > 1) {
        job->block_columns = c10i_round_up(c10i_ceil_div(columns, across), TILE_COLUMNS);
        job->blocks_across = c10i_ceil_div(columns, job->block_columns);
    }
}

/* A result of one column has the same layout as its transpose, which is one row. */
static void transpose_product(product *job) {
    const product before = *job;
    job->first.rows = before.first.columns;
    job->first.columns = before.first.rows;
    job->first.a = c10i_transposed(before.first.b);
    job->first.b = c10i_transposed(before.first.a);
    job->a = before.b;
    job->b = before.a;
    job->is_transposed = true;
}

/* Where the whole batch has one b and the rows of a are evenly spaced, it is one taller product. */
static void fold_batch_into_rows(product *job) {
    if (job->batch_ndim == 0 || job->b->numel != job->first.depth * job->first.columns)
        return;
    int64_t rows = job->first.rows;
    int64_t stride = job->first.a.row_stride;
    for (int32_t dim = job->a->ndim - 3; dim >= 0; dim--) {
        if (rows == 1)
            stride = job->a->strides[dim];
        else if (job->a->sizes[dim] > 1 && job->a->strides[dim] != rows * stride)
            return;
        rows *= job->a->sizes[dim];
    }
    job->first.rows = rows;
    job->first.a.row_stride = rows > 1 ? stride : 0;
    job->batch_ndim = 0;
}

static product product_of(const c10l_plan *plan, const c10l_tensor *a, const c10l_tensor *b) {
    product job = {
        .first.rows = a->ndim > 1 ? a->sizes[a->ndim - 2] : 1,
        .first.depth = a->sizes[a->ndim - 1],
        .first.columns = b->ndim > 1 ? b->sizes[b->ndim - 1] : 1,
        .first.a = c10i_matrix_of(a),
        .first.b = b->ndim > 1 ? c10i_matrix_of(b) : c10i_transposed(c10i_matrix_of(b)),
        .a = a,
        .b = b,
        .output = plan->outputs[0],
        .batch_ndim = (int32_t)c10i_max(c10i_max(a->ndim, b->ndim) - 2, 0),
        .sum_dtype = c10i_gemm_sum_dtype(plan->dtype),
    };
    if (job.first.depth > 0)
        fold_batch_into_rows(&job);
    if (job.first.columns == 1 && job.first.rows > 1)
        transpose_product(&job);
    return job;
}

static c10l_status multiply(product *job) {
    enum { ROWS_PER_LOAD = 8, DEPTH_PER_STORE = 16 }; /* what memory costs, in multiply-adds */
    /* In multiply-adds. Long runs repay setting up a task, and keep each thread to the same memory
     * from one call to the next. */
    enum { SMALL_WORK = 1 << 17, RUN_WORK = 1 << 22 };
    const c10i_gemm *first = &job->first;
    const int64_t batch = c10i_product(job->output->sizes, job->batch_ndim);
    const double work = (double)first->columns * ((double)first->rows + ROWS_PER_LOAD) *
                        ((double)first->depth + DEPTH_PER_STORE);
    const int64_t threads = c10i_threads_for((double)batch * work);
    choose_blocks(job, batch, threads);
    const int64_t entries = last_batch_size(job);
    const bool starts_alike = first->depth > 0 && job->bias.row_stride == 0;
    job->run_length = starts_alike && work < SMALL_WORK
                          ? c10i_min((int64_t)(RUN_WORK / work), c10i_ceil_div(batch, threads))
                          : 1;
    job->runs = c10i_ceil_div(entries, job->run_length);
    job->path = c10i_gemm_choose(first);
    job->start_offset =
        c10i_gemm_scratch_bytes(job->sum_dtype, job->block_rows, first->depth, job->block_columns);
    const int64_t row_bytes = job->block_columns * c10i_item_size(job->sum_dtype);
    job->sums_offset = job->start_offset + c10i_round_up(row_bytes, C10I_CACHE_LINE);

    c10i_tasks tasks = {multiply_block, job,
                        batch / entries * job->runs * job->blocks_down * job->blocks_across,
                        job->sums_offset};
    if (job->output->dtype != job->sum_dtype)
        tasks.scratch_bytes += job->block_rows * row_bytes;
    return c10i_run_tasks(&tasks, threads);
}

/* One product, by plain loops. Returns the end of its result. */
C10I_INLINE char *multiply_tiny(const c10i_gemm *sizes, const char *a, const char *b, char *result,
                                bool is_double) {
    for (int64_t i = 0; i < sizes->rows; i++) {
        for (int64_t j = 0; j < sizes->columns; j++) {
            int64_t in_a = i * sizes->a.row_stride;
            int64_t in_b = j * sizes->b.column_stride;
            float narrow = 0;
            double wide = 0;
            for (int64_t k = 0; k < sizes->depth; k++) {
                if (is_double)
                    wide += ((const double *)a)[in_a] * ((const double *)b)[in_b];
                else
                    narrow = fmaf(((const float *)a)[in_a], ((const float *)b)[in_b], narrow);
                in_a += sizes->a.column_stride;
                in_b += sizes->b.row_stride;
            }
            const size_t size = is_double ? sizeof wide : sizeof narrow;
            memcpy(result, is_double ? (void *)&wide : (void *)&narrow, size);
            result += size;
        }
    }
    return result;
}

static void multiply_tiny_part(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const product *job = context;
    const c10i_gemm first = job->first;
    const int64_t *batch = job->output->sizes;
    const int64_t a_step = batch_step(job->a);
    const int64_t b_step = batch_step(job->b);
    char *result =
        job->output->data + begin * first.rows * first.columns * c10i_item_size(job->sum_dtype);
    for (int64_t index = begin, count; index < end; index += count) {
        count = c10i_min(c10i_round_up(index + 1, batch[job->batch_ndim - 1]), end) - index;
        const char *a = first.a.data + c10i_batch_offset(job->a, batch, job->batch_ndim, index);
        const char *b = first.b.data + c10i_batch_offset(job->b, batch, job->batch_ndim, index);
        for (int64_t i = 0; i < count; i++)
            result = job->sum_dtype == C10L_FLOAT64
                         ? multiply_tiny(&first, a + i * a_step, b + i * b_step, result, true)
                         : multiply_tiny(&first, a + i * a_step, b + i * b_step, result, false);
    }
}

/* Whether the product is a batch of floats whose entries take less time than it takes to set up a
 * path for each. */
static bool is_batch_of_tiny(const product *job) {
    enum { MOST_TERMS = 64 };
    const c10i_gemm *first = &job->first;
    return job->batch_ndim > 0 && first->a.dtype == job->sum_dtype &&
           job->sum_dtype != C10L_INT64 && first->depth > 0 &&
           first->depth <= MOST_TERMS / (first->rows * first->columns);
}

/* A product with too few results to share among threads is cut along its depth, into slices that
 * the depth alone fixes. Their sums are added in double precision. */
enum { MOST_SLICES = 64, MOST_SLICED_RESULTS = 16, LEAST_SLICE = 2 * DEEP_SPAN };

typedef struct sliced_product {
    const product *job;
    int64_t slice_depth;
    double (*sums)[MOST_SLICED_RESULTS]; /* of each slice */
} sliced_product;

static void multiply_slice(const void *context, int64_t index, void *scratch) {
    const sliced_product *sliced = context;
    const product *job = sliced->job;
    const int64_t k = index * sliced->slice_depth;
    c10i_gemm_factor sums[MOST_SLICED_RESULTS] = {0};
    c10i_gemm slice = job->first;
    slice.depth = c10i_min(sliced->slice_depth, slice.depth - k);
    slice.a = c10i_matrix_at(slice.a, 0, k);
    slice.b = c10i_matrix_at(slice.b, k, 0);
    slice.sums = sums;
    slice.sums_stride = slice.columns;
    c10i_gemm_run(job->path, &slice, scratch);
    c10i_cast(sliced->sums[index], C10L_FLOAT64, sums, job->sum_dtype, MOST_SLICED_RESULTS);
}

static bool is_worth_slicing(const product *job) {
    return job->batch_ndim == 0 && job->output->numel <= MOST_SLICED_RESULTS &&
           job->first.depth >= 2 * LEAST_SLICE && job->sum_dtype != C10L_INT64;
}

C10I_COLD static c10l_status multiply_in_slices(product *job) {
    enum { TERM_COST = 16 /* of reading it, in multiply-adds */ };
    const c10i_gemm *whole = &job->first;
    job->path = c10i_gemm_choose(whole);
    double sums[MOST_SLICES][MOST_SLICED_RESULTS];
    const sliced_product sliced = {
        job, c10i_round_up(c10i_ceil_div(whole->depth, MOST_SLICES), LEAST_SLICE), sums};
    const c10i_tasks tasks = {
        multiply_slice, &sliced, c10i_ceil_div(whole->depth, sliced.slice_depth),
        c10i_gemm_scratch_bytes(job->sum_dtype, whole->rows, sliced.slice_depth, whole->columns)};
    C10I_TRY(c10i_run_tasks(&tasks, c10i_threads_for((double)whole->depth * TERM_COST)));
    for (int64_t slice = 1; slice < tasks.count; slice++) {
        for (int i = 0; i < MOST_SLICED_RESULTS; i++)
            sums[0][i] += sums[slice][i];
    }
    c10i_cast(job->output->data, job->output->dtype, sums[0], C10L_FLOAT64, job->output->numel);
    return C10L_OK;
}

c10l_status c10i_cpu_matmul(const c10l_plan *plan, const c10l_matmul_args *args) {
    if (c10i_is_among(plan->dtype, C10I_CPU_COMPLEX))
        return c10i_complex_matmul(plan, args->self, args->other);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, args->self, args->other));
    product job = product_of(plan, args->self, args->other);
    job.first.alpha = c10i_factor_of(1, job.sum_dtype);
    if (is_worth_slicing(&job))
        return multiply_in_slices(&job);
    if (!is_batch_of_tiny(&job))
        return multiply(&job);
    enum { TERM_COST = 32 /* in the multiply-adds of a vector path */ };
    const double terms = (double)job.output->numel * (double)job.first.depth;
    c10i_run_parts(multiply_tiny_part, &job, c10i_product(job.output->sizes, job.batch_ndim),
                   c10i_threads_for(terms * TERM_COST));
    return C10L_OK;
}

c10l_status c10i_cpu_addmm(const c10l_plan *plan, const c10l_addmm_args *args) {
    if (c10i_is_among(plan->dtype, C10I_CPU_COMPLEX))
        return c10i_complex_addmm(plan, args);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, args->self, args->mat1, args->mat2));
    product job = product_of(plan, args->mat1, args->mat2);
    job.first.alpha = factor_of_scalar(&args->alpha, job.sum_dtype);
    job.beta = factor_of_scalar(&args->beta, job.sum_dtype);
    if (!factor_equals(job.beta, job.sum_dtype, 0))
        job.bias = c10i_matrix_of(args->self);
    if (job.is_transposed)
        job.bias = c10i_transposed(job.bias);
    if (factor_equals(job.first.alpha, job.sum_dtype, 0))
        job.first.depth = 0;
    return multiply(&job);
}
