/* Queueing products on cuBLAS.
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
    cublas_handle handle;
    struct pooled_handle *next;
} pooled_handle;

/* Handles are never destroyed, since CUDA may be gone as the process exits. */
static pooled_handle *idle_handles[C10L_MAX_DEVICES];
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

static c10l_status check(const cublas_library *cublas, int result, const char *call) {
    if (result == CUBLAS_STATUS_SUCCESS)
        return C10L_OK;
    return c10l_fail(result == CUBLAS_STATUS_ALLOC_FAILED ? C10L_ERROR_OUT_OF_MEMORY
                                                          : C10L_ERROR_RUNTIME,
                     "%s: %s (cuBLAS status %d); C10LITE_CUBLAS=off does without cuBLAS", call,
                     cublas->describe_status(result), result);
}

/* The mode leaves TF32 off, and keeps the partial sums of halves in float32. */
static c10l_status create_handle(const cublas_library *cublas, cublas_handle *handle) {
    const c10l_status status = check(cublas, cublas->create(handle), "cublasCreate");
    if (status != C10L_OK)
        return status;
    const int result =
        cublas->set_math_mode(*handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (result != CUBLAS_STATUS_SUCCESS)
        cublas->destroy(*handle);
    return check(cublas, result, "cublasSetMathMode");
}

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
        c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "no memory for a cuBLAS handle");
    else if (create_handle(cublas, &borrowed->handle) == C10L_OK)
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

/* cuBLAS is column-major, so it is given the transposes: result.T = b.T @ a.T. */
typedef struct transpose {
    int operation;
    int64_t leading; /* the leading dimension, or 0 if none describes the strides */
} transpose;

/* The stride of a dimension of size 1 means nothing, but cuBLAS checks it all the same. */
static transpose transpose_of(const cuda_matrices *matrices, int64_t rows, int64_t columns) {
    const int64_t row_stride = rows == 1 ? columns : matrices->row_stride;
    if ((columns == 1 || matrices->column_stride == 1) && row_stride >= columns)
        return (transpose){CUBLAS_OP_N, row_stride};
    if ((rows == 1 || matrices->row_stride == 1) && matrices->column_stride >= rows)
        return (transpose){CUBLAS_OP_T, matrices->column_stride};
    return (transpose){CUBLAS_OP_N, 0};
}

bool cuda_cublas_takes(const cuda_matrices *matrices, int64_t rows, int64_t columns) {
    return transpose_of(matrices, rows, columns).leading > 0;
}

/* False for a dtype that is not multiplied by cuBLAS. */
static bool find_data_type(c10l_dtype dtype, cudaDataType *type) {
    switch (dtype) {
    case C10L_FLOAT32:
        *type = CUDA_R_32F;
        return true;
    case C10L_FLOAT16:
        *type = CUDA_R_16F;
        return true;
    case C10L_BFLOAT16:
        *type = CUDA_R_16BF;
        return true;
    default:
        return false;
    }
}

static int call_gemm(const cublas_library *cublas, cublas_handle handle, const cuda_gemm *gemm) {
    const transpose a = transpose_of(&gemm->a, gemm->rows, gemm->depth);
    const transpose b = transpose_of(&gemm->b, gemm->depth, gemm->columns);
    cudaDataType type;
    if (a.leading == 0 || b.leading == 0 || !find_data_type(gemm->dtype, &type))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (gemm->batch == 1)
        return cublas->gemm(handle, b.operation, a.operation, gemm->columns, gemm->rows,
                            gemm->depth, &gemm->alpha.real, gemm->b.data, type, b.leading,
                            gemm->a.data, type, a.leading, &gemm->beta.real, gemm->result.data,
                            type, gemm->columns, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    return cublas->batched_gemm(
        handle, b.operation, a.operation, gemm->columns, gemm->rows, gemm->depth, &gemm->alpha.real,
        gemm->b.data, type, b.leading, gemm->b.batch_stride, gemm->a.data, type, a.leading,
        gemm->a.batch_stride, &gemm->beta.real, gemm->result.data, type, gemm->columns,
        gemm->result.batch_stride, gemm->batch, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

/* Setting the stream forgets the workspace, so the workspace is set second. */
static c10l_status queue_with(const cublas_library *cublas, cublas_handle handle, void *stream,
                              const c10l_tensor *workspace, const cuda_gemm *gemm) {
    int result = cublas->set_stream(handle, vendor_stream(stream));
    if (result != CUBLAS_STATUS_SUCCESS)
        return check(cublas, result, "cublasSetStream");
    result = cublas->set_workspace(handle, c10l_data(workspace), (size_t)c10l_numel(workspace));
    if (result != CUBLAS_STATUS_SUCCESS)
        return check(cublas, result, "cublasSetWorkspace");
    result = call_gemm(cublas, handle, gemm);
    if (result == CUBLAS_STATUS_NOT_SUPPORTED || result == CUBLAS_STATUS_ARCH_MISMATCH)
        return C10L_DECLINED;
    return check(cublas, result, "cublasGemmEx");
}

/* NULL on failure. */
static c10l_tensor *new_workspace(const c10l_plan *plan, int32_t index) {
    int64_t bytes;
    if (cuda_check(cuda_cublas_workspace_bytes(index, &bytes), "cudaDeviceGetAttribute") != C10L_OK)
        return NULL;
    return c10l_plan_scratch(plan, &bytes, 1, C10L_UINT8);
}

static c10l_status queue_on_device(const cublas_library *cublas, const c10l_plan *plan,
                                   int32_t index, const cuda_gemm *gemm) {
    /* cuBLAS goes by the thread's context, and a new thread has a current device but none yet. */
    c10l_status status = cuda_check(cudaSetDevice(index), "cudaSetDevice");
    if (status != C10L_OK)
        return status;
    c10l_tensor *workspace = new_workspace(plan, index);
    pooled_handle *borrowed = workspace ? borrow_handle(cublas, index) : NULL;
    if (borrowed) {
        status = queue_with(cublas, borrowed->handle, plan->stream, workspace, gemm);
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
