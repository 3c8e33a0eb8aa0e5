/* The kernels of matmul and addmm. They cut a product into strided batched GEMMs, for cuBLAS or for
 * our own kernel, and copy a factor only where that cannot be done or would take many calls. */
#include "kernels/linalg/matmul.h"

#include "runtime/registry.h"
#include "vendor/cublas_library.h"

#include <c10lite/op_args.h>

enum { A, B, RESULT };

typedef struct batch_dim {
    int64_t size;
    int64_t strides[3]; /* of A, B and RESULT */
} batch_dim;

typedef struct product {
    const c10l_plan *plan;
    const cublas_library *cublas; /* NULL if it is not to be used */
    c10l_tensor *factors[2];      /* owned */
    cuda_gemm first;              /* the first matrix product of the batch */
    int32_t batch_ndim;
    batch_dim batch[C10L_MAX_DIMS]; /* merged, and the innermost first */
} product;

/* `back` is 1 for the last dimension. One that is missing is broadcast. */
static int64_t size_from_end(const c10l_tensor *tensor, int64_t back) {
    return back <= c10l_dim(tensor) ? c10l_size(tensor, -back) : 1;
}

static int64_t stride_from_end(const c10l_tensor *tensor, int64_t back) {
    return size_from_end(tensor, back) == 1 ? 0 : c10l_stride(tensor, -back);
}

/* A vector is a row. */
static cuda_matrices matrices_of(const c10l_tensor *tensor) {
    return (cuda_matrices){c10l_data(tensor), 0, stride_from_end(tensor, 2),
                           stride_from_end(tensor, 1)};
}

static int64_t unmerged_batch_ndim(const product *job) {
    const int64_t a = c10l_dim(job->factors[A]);
    const int64_t b = c10l_dim(job->factors[B]);
    return (a > b ? a : b) - 2;
}

/* Whether two dimensions of an operand can be merged. */
static bool continues(const batch_dim *inner, const batch_dim *outer, int operand) {
    return outer->strides[operand] == inner->size * inner->strides[operand];
}

static void find_batch(product *job) {
    const int64_t ndim = unmerged_batch_ndim(job);
    int64_t result_stride = job->first.rows * job->first.columns;
    job->batch_ndim = 0;
    for (int64_t i = 0; i < ndim; i++) {
        const batch_dim dim = {c10l_size(job->plan->outputs[0], ndim - 1 - i),
                               {stride_from_end(job->factors[A], i + 3),
                                stride_from_end(job->factors[B], i + 3), result_stride}};
        result_stride *= dim.size;
        batch_dim *inner = job->batch_ndim > 0 ? &job->batch[job->batch_ndim - 1] : NULL;
        if (inner && continues(inner, &dim, A) && continues(inner, &dim, B))
            inner->size *= dim.size;
        else if (dim.size > 1)
            job->batch[job->batch_ndim++] = dim;
    }
}

/* Matrices that share their b and whose rows are evenly spaced are one taller matrix. */
static void fold_batch_into_rows(product *job) {
    cuda_gemm *first = &job->first;
    if (job->batch_ndim == 0 || job->batch[0].strides[B] != 0)
        return;
    const int64_t rows = first->rows * job->batch[0].size;
    cuda_matrices taller = first->a;
    if (first->rows == 1)
        taller.row_stride = job->batch[0].strides[A];
    if (job->batch[0].strides[A] != first->rows * taller.row_stride ||
        !cuda_cublas_takes(&taller, rows, first->depth))
        return;
    first->a = taller;
    first->rows = rows;
    job->batch_ndim--;
    for (int32_t i = 0; i < job->batch_ndim; i++)
        job->batch[i] = job->batch[i + 1];
}

/* Fills in the sizes, the strides and the batch from the factors. */
static void describe(product *job) {
    const c10l_tensor *b = job->factors[B];
    cuda_gemm *first = &job->first;
    first->rows = size_from_end(job->factors[A], 2);
    first->columns = c10l_dim(b) > 1 ? c10l_size(b, -1) : 1;
    first->a = matrices_of(job->factors[A]);
    first->b =
        c10l_dim(b) > 1 ? matrices_of(b) : (cuda_matrices){c10l_data(b), 0, c10l_stride(b, 0), 0};
    first->result = (cuda_matrices){c10l_data(job->plan->outputs[0]), 0, first->columns, 1};
    find_batch(job);
    fold_batch_into_rows(job);
}

/* Takes over `copy`, which is NULL after a failure. */
static c10l_status replace_factor(product *job, int factor, c10l_tensor *copy) {
    if (!copy)
        return c10l_last_error();
    c10l_release(job->factors[factor]);
    job->factors[factor] = copy;
    describe(job);
    return C10L_OK;
}

/* Copies a factor whose strides cuBLAS cannot take. */
static c10l_status suit_cublas(product *job, int factor) {
    const cuda_gemm *first = &job->first;
    if (factor == A ? cuda_cublas_takes(&first->a, first->rows, first->depth)
                    : cuda_cublas_takes(&first->b, first->depth, first->columns))
        return C10L_OK;
    return replace_factor(job, factor, c10l_plan_contiguous(job->factors[factor], first->dtype));
}

/* Copies a factor, expanded to the whole batch, unless one stride leads through its matrices. */
static c10l_status space_evenly(product *job, int factor) {
    bool is_even = true;
    for (int32_t i = 1; i < job->batch_ndim; i++)
        is_even = is_even && continues(&job->batch[i - 1], &job->batch[i], factor);
    if (is_even)
        return C10L_OK;
    const int64_t ndim = unmerged_batch_ndim(job);
    int64_t sizes[C10L_MAX_DIMS];
    for (int64_t dim = 0; dim < ndim; dim++)
        sizes[dim] = c10l_size(job->plan->outputs[0], dim);
    sizes[ndim] = c10l_size(job->factors[factor], -2);
    sizes[ndim + 1] = c10l_size(job->factors[factor], -1);
    c10l_tensor *copy = c10l_plan_scratch(job->plan, sizes, ndim + 2, job->first.dtype);
    const c10l_status status = c10l_plan_copy(copy, job->factors[factor]);
    if (status == C10L_OK)
        return replace_factor(job, factor, copy);
    c10l_release(copy);
    return status;
}

/* One call takes the longest dimension of the batch. -1 if there is none. */
static int32_t longest_dim(const product *job) {
    int32_t longest = -1;
    for (int32_t i = 0; i < job->batch_ndim; i++)
        longest = longest < 0 || job->batch[i].size > job->batch[longest].size ? i : longest;
    return longest;
}

static int64_t count_calls(const product *job) {
    const int32_t longest = longest_dim(job);
    int64_t calls = 1;
    for (int32_t i = 0; i < job->batch_ndim; i++)
        calls *= i == longest ? 1 : job->batch[i].size;
    return calls;
}

/* Whether queueing the calls would take longer than the device does for them, or for a copy. */
static bool has_many_small_calls(const product *job) {
    /* A copy is itself a launch or two. LARGE_CALL, in multiply-adds, is an estimate of the work
     * that hides the cost of queueing the next call. */
    enum { FEW_CALLS = 4, LARGE_CALL = 1 << 28 };
    const int64_t calls = count_calls(job);
    const int64_t results_per_call = c10l_numel(job->plan->outputs[0]) / calls;
    return calls > FEW_CALLS && (double)results_per_call * (double)job->first.depth < LARGE_CALL;
}

static cuda_gemm call_at(const product *job, int64_t index) {
    cuda_gemm gemm = job->first;
    cuda_matrices *operands[] = {[A] = &gemm.a, [B] = &gemm.b, [RESULT] = &gemm.result};
    const int32_t longest = longest_dim(job);
    for (int32_t i = 0; i < job->batch_ndim; i++) {
        const batch_dim *dim = &job->batch[i];
        if (i == longest) {
            gemm.batch = dim->size;
            for (int k = A; k <= RESULT; k++)
                operands[k]->batch_stride = dim->strides[k];
        } else {
            for (int k = A; k <= RESULT; k++)
                operands[k]->data +=
                    index % dim->size * dim->strides[k] * c10l_dtype_size(gemm.dtype);
            index /= dim->size;
        }
    }
    return gemm;
}

static c10l_status queue_calls(const product *job) {
    const int64_t calls = count_calls(job);
    c10l_status status = C10L_OK;
    for (int64_t i = 0; i < calls && status == C10L_OK; i++) {
        const cuda_gemm gemm = call_at(job, i);
        status = job->cublas ? cuda_cublas_gemm(job->cublas, job->plan, &gemm) : C10L_DECLINED;
        if (status == C10L_DECLINED)
            status = cuda_tiled_gemm(job->plan, &gemm);
    }
    return status;
}

static c10l_status prepare_factors(product *job) {
    c10l_status status = C10L_OK;
    describe(job);
    if (has_many_small_calls(job)) {
        for (int factor = A; factor <= B && status == C10L_OK; factor++)
            status = space_evenly(job, factor);
    }
    for (int factor = A; factor <= B && job->cublas && status == C10L_OK; factor++)
        status = suit_cublas(job, factor);
    return status;
}

static bool is_zero(cuda_coefficient value, bool is_real) {
    return is_real ? value.real == 0 : value.integer == 0;
}

/* For a product of depth 0 or with an alpha of 0, whose factors are not read. */
static c10l_status write_bias(const c10l_plan *plan, cuda_gemm gemm) {
    const c10l_tensor *result = plan->outputs[0];
    gemm.depth = 0;
    gemm.alpha = (cuda_coefficient){.integer = 0};
    gemm.columns = size_from_end(result, 1);
    gemm.rows = c10l_numel(result) / gemm.columns;
    gemm.result = (cuda_matrices){c10l_data(result), 0, gemm.columns, 1};
    return cuda_tiled_gemm(plan, &gemm);
}

static c10l_status multiply(const c10l_plan *plan, const c10l_addmm_args *args) {
    if (!cuda_gemm_has_dtype(plan->dtype))
        return C10L_DECLINED;
    const bool is_real = c10l_dtype_is_floating_point(plan->dtype);
    cuda_gemm first = {.dtype = plan->dtype, .batch = 1, .depth = c10l_size(args->mat1, -1)};
    c10l_element_store(&first.alpha, is_real ? C10L_FLOAT32 : C10L_INT64, &args->alpha);
    c10l_element_store(&first.beta, is_real ? C10L_FLOAT32 : C10L_INT64, &args->beta);
    if (!is_zero(first.beta, is_real))
        first.bias = matrices_of(args->self);
    if (first.depth == 0 || is_zero(first.alpha, is_real))
        return write_bias(plan, first);

    product job;
    job.plan = plan;
    job.first = first;
    job.cublas = NULL;
    c10l_status status = is_real ? cuda_find_cublas(&job.cublas) : C10L_OK;
    job.factors[A] = c10l_retain(args->mat1);
    job.factors[B] = c10l_retain(args->mat2);
    if (status == C10L_OK)
        status = prepare_factors(&job);
    if (status == C10L_OK && job.cublas && first.bias.data)
        status = c10l_plan_copy(plan->outputs[0], args->self);
    if (status == C10L_OK)
        status = queue_calls(&job);
    c10l_release(job.factors[A]);
    c10l_release(job.factors[B]);
    return status;
}

static c10l_status matmul(const c10l_plan *plan, const void *untyped) {
    const c10l_matmul_args *args = untyped;
    return multiply(plan, &(c10l_addmm_args){.self = C10L_NONE,
                                             .mat1 = args->self,
                                             .mat2 = args->other,
                                             .beta = *C10L_INT(0),
                                             .alpha = *C10L_INT(1)});
}

static c10l_status addmm(const c10l_plan *plan, const void *args) {
    return multiply(plan, args);
}

c10l_status cuda_multiply(const c10l_plan *plan, cuda_gemm gemm, bool accumulates) {
    if (gemm.batch == 0 || gemm.rows == 0 || gemm.columns == 0)
        return C10L_OK;
    if (gemm.depth == 0) {
        gemm.alpha.real = 0;
        return accumulates ? C10L_OK : cuda_tiled_gemm(plan, &gemm);
    }
    if (accumulates) {
        gemm.bias = gemm.result;
        gemm.beta.real = 1;
    }
    const cublas_library *cublas = NULL;
    c10l_status status = cuda_find_cublas(&cublas);
    if (status == C10L_OK)
        status = cublas ? cuda_cublas_gemm(cublas, plan, &gemm) : C10L_DECLINED;
    return status == C10L_DECLINED ? cuda_tiled_gemm(plan, &gemm) : status;
}

c10l_status cuda_register_matmul(void) {
    static const cuda_kernel_entry entries[] = {{"addmm", addmm}, {"matmul", matmul}};
    return cuda_register_kernels(entries, sizeof entries / sizeof *entries);
}
