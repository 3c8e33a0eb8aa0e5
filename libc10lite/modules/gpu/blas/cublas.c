/* Queueing products on cuBLAS, or on hipBLAS.
 *
 * A call borrows a handle, so a device has as many as there have been calls at once. It brings a
 * workspace from its stream's own memory: with one that streams share, cuBLAS chooses its algorithm
 * by what is free, and the bits vary from run to run. */
#include "blas/gemm.h"
#include "runtime/runtime.h"
#include "vendor/cublas_library.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct pooled_handle {
    void *handle;
    struct pooled_handle *next;
} pooled_handle;

/* Handles are never destroyed, since CUDA may be gone as the process exits. */
static pooled_handle *idle_handles[C10L_MAX_DEVICES];
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

/* NULL on failure. */
static pooled_handle *borrow_handle(const cublas_library *cublas, int32_t index) {
    pthread_mutex_lock(&idle_lock);
    pooled_handle *borrowed = idle_handles[index];
    if (borrowed)
        idle_handles[index] = borrowed->next;
    pthread_mutex_unlock(&idle_lock);
    if (borrowed)
        return borrowed;

    if (!C10L_WITH_ROOM((borrowed = malloc(sizeof *borrowed)) != NULL))
        c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "no memory for a %s handle", vendor_blas.name);
    else if (cublas->create(&borrowed->handle) == C10L_OK)
        return borrowed;
    free(borrowed);
    return NULL;
}

static void return_handle(pooled_handle *borrowed, int32_t index) {
    pthread_mutex_lock(&idle_lock);
    borrowed->next = idle_handles[index];
    idle_handles[index] = borrowed;
    pthread_mutex_unlock(&idle_lock);
}

/* The transposes of row-major matrices. The leading dimension is 0 if none describes the strides.
 * The stride of a dimension of size 1 means nothing, but cuBLAS checks it all the same. */
static cublas_operand transpose_of(const cuda_matrices *matrices, int64_t rows, int64_t columns) {
    cublas_operand operand = {.data = matrices->data, .stride = matrices->batch_stride};
    const int64_t row_stride = rows == 1 ? columns : matrices->row_stride;
    if ((columns == 1 || matrices->column_stride == 1) && row_stride >= columns) {
        operand.leading = row_stride;
    } else if ((rows == 1 || matrices->row_stride == 1) && matrices->column_stride >= rows) {
        operand.is_transposed = true;
        operand.leading = matrices->column_stride;
    }
    return operand;
}

bool cuda_cublas_takes(const cuda_matrices *matrices, int64_t rows, int64_t columns) {
    return transpose_of(matrices, rows, columns).leading > 0;
}

/* cuBLAS is column-major, so it is given the transposes: result.T = b.T @ a.T. */
static cublas_call call_for(const cuda_gemm *gemm) {
    return (cublas_call){
        .dtype = gemm->dtype,
        .has_wide_result = gemm->has_wide_result,
        .batch = gemm->batch,
        .m = gemm->columns,
        .n = gemm->rows,
        .k = gemm->depth,
        .alpha = gemm->alpha.real,
        .beta = gemm->beta.real,
        .a = transpose_of(&gemm->b, gemm->depth, gemm->columns),
        .b = transpose_of(&gemm->a, gemm->rows, gemm->depth),
        .c = {gemm->result.data, false, gemm->columns, gemm->result.batch_stride},
    };
}

static bool can_be_made(const cublas_call *call) {
    const bool has_dtype =
        call->dtype == C10L_FLOAT32 || call->dtype == C10L_FLOAT16 || call->dtype == C10L_BFLOAT16;
    return has_dtype && call->a.leading > 0 && call->b.leading > 0;
}

/* NULL on failure. */
static c10l_tensor *new_workspace(const cublas_library *cublas, const c10l_plan *plan,
                                  int32_t index) {
    int64_t bytes;
    if (cuda_check(cublas->workspace_bytes(index, &bytes), "cudaDeviceGetAttribute") != C10L_OK)
        return NULL;
    return c10l_plan_scratch(plan, &bytes, 1, C10L_UINT8);
}

static c10l_status queue_on_device(const cublas_library *cublas, const c10l_plan *plan,
                                   int32_t index, const cuda_gemm *gemm) {
    cublas_call call = call_for(gemm);
    if (!can_be_made(&call))
        return C10L_DECLINED;
    /* cuBLAS goes by the thread's context, and a new thread has a current device but none yet. */
    c10l_status status = cuda_check(cudaSetDevice(index), "cudaSetDevice");
    if (status != C10L_OK)
        return status;
    c10l_tensor *workspace = new_workspace(cublas, plan, index);
    pooled_handle *borrowed = workspace ? borrow_handle(cublas, index) : NULL;
    if (borrowed) {
        call.stream = vendor_stream(plan->stream);
        call.workspace = c10l_data(workspace);
        call.workspace_bytes = (size_t)c10l_numel(workspace);
        status = cublas->multiply(borrowed->handle, &call);
        return_handle(borrowed, index);
    } else {
        status = c10l_last_error();
    }
    c10l_release(workspace);
    return status;
}

c10l_status cuda_cublas_gemm(const cublas_library *cublas, const c10l_plan *plan,
                             const cuda_gemm *gemm) {
    const int32_t index = c10l_device_get_index(plan->device);
    int previous;
    c10l_status status = cuda_enter(index, &previous);
    if (status != C10L_OK)
        return status;
    status = queue_on_device(cublas, plan, index, gemm);
    cuda_leave(index, previous);
    return status;
}
