/* The module's one entry point, which runs a kernel on each matrix of a batch. */
#include "task.h"

#include <c10lite/object.h>
#include <c10lite/parallel.h>
#include <inttypes.h>
#include <string.h>

typedef struct entry {
    const char *schema;
    lapack_kernel *kernel;
    int64_t result_ndim; /* of the first output, without its batch */
} entry;

static const entry entries[] = {
    {C10L_SCHEMA_lapack_cholesky, lapack_cholesky, 2},
    {C10L_SCHEMA_lapack_cholesky_inverse, lapack_cholesky_inverse, 2},
    {C10L_SCHEMA_lapack_eig, lapack_eig, 1},
    {C10L_SCHEMA_lapack_eigh, lapack_eigh, 1},
    {C10L_SCHEMA_lapack_lstsq, lapack_lstsq, 2},
    {C10L_SCHEMA_lapack_lu, lapack_lu, 2},
    {C10L_SCHEMA_lapack_lu_solve, lapack_lu_solve, 2},
    {C10L_SCHEMA_lapack_qr, lapack_qr, 2},
    {C10L_SCHEMA_lapack_solve_triangular, lapack_solve_triangular, 2},
    {C10L_SCHEMA_lapack_svd, lapack_svd, 2},
};

typedef struct job {
    lapack_kernel *kernel;
    lapack_task model;
} job;

static c10l_status run_range(void *context, int64_t begin, int64_t end) {
    const job *batch = context;
    lapack_task task = batch->model;
    for (task.index = begin; task.index < end && task.status == C10L_OK; task.index++) {
        task.rooms_taken = 0;
        batch->kernel(&task);
    }
    for (int i = 0; i < LAPACK_MAX_ROOMS; i++)
        c10l_release(task.rooms[i]);
    return task.status;
}

/* Either our threads share the matrices, or LAPACK's share the work on each. */
static c10l_status run_batch(job *batch, double multiply_adds) {
    enum {
        CALL_COST = 1 << 10,   /* of the smallest matrix, in multiply-adds */
        LEAST_SHARE = 1 << 16, /* some tens of microseconds, at the pace of small matrices */
        LEAST_SPLIT = 1 << 26, /* below it, LAPACK's threads mostly wait for each other */
        MOST_CALLERS = 64,     /* OpenBLAS has buffers for no more at a time */
    };
    const lapack_task *task = &batch->model;
    const int32_t threads = c10l_in_parallel_region() ? 1 : c10l_get_num_threads();
    const bool splits_matrices = multiply_adds >= LEAST_SPLIT && task->count < threads;
    const int64_t grain = larger_of((int64_t)(LEAST_SHARE / (multiply_adds + CALL_COST)),
                                    (task->count - 1) / MOST_CALLERS + 1);
    /* Each call takes OpenBLAS's lock twice, and threads with such brief ones only contend for it.
     */
    const bool is_brief = multiply_adds <= CALL_COST && (batch->kernel == lapack_solve_triangular ||
                                                         batch->kernel == lapack_lu_solve);
    lapack_enter(task->library, splits_matrices ? threads : 1);
    const c10l_status status = c10l_parallel_for(
        0, task->count, splits_matrices || is_brief ? task->count : grain, run_range, batch);
    lapack_leave();
    return status;
}

static c10l_status run(const entry *op, const lapack_library *library, const c10l_plan *plan,
                       const void *args) {
    /* Every op's struct begins with its matrices. Their shape function has bounded the sizes. */
    const c10l_tensor *matrices = *(c10l_tensor *const *)args, *result = plan->outputs[0];
    const c10l_dtype dtype = plan->dtype;
    const int32_t rows = (int32_t)c10l_size(matrices, -2);
    const int32_t columns = (int32_t)c10l_size(matrices, -1);
    lapack_task task = {
        .plan = plan,
        .args = args,
        .library = library,
        .dtype = dtype,
        .real_dtype =
            dtype == C10L_FLOAT32 || dtype == C10L_COMPLEX64 ? C10L_FLOAT32 : C10L_FLOAT64,
        .is_complex = c10l_dtype_is_complex(dtype),
        .item_size = c10l_dtype_size(dtype),
        .rows = rows,
        .columns = columns,
        .height = (int32_t)larger_of(rows, 1),
        .smaller = rows < columns ? rows : columns,
        .batch_ndim = c10l_dim(result) - op->result_ndim,
        .count = 1,
    };
    for (int64_t dim = 0; dim < task.batch_ndim; dim++)
        task.count *= c10l_size(result, dim);
    const int64_t result_size = c10l_numel(result) / task.count;
    const int64_t area = larger_of((int64_t)rows * columns, result_size);
    return run_batch(&(job){op->kernel, task}, (double)area * task.smaller);
}

/* Runs the internal op of that schema. `folders` are as for lapack_find. */
C10L_API c10l_status c10l_lapack_run(const char *schema, const char *folders, const c10l_plan *plan,
                                     const void *args);

c10l_status c10l_lapack_run(const char *schema, const char *folders, const c10l_plan *plan,
                            const void *args) {
    const lapack_library *library = lapack_find(folders);
    if (!library)
        return c10l_last_error();
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i].schema, schema) == 0)
            return run(&entries[i], library, plan, args);
    }
    return c10l_fail(C10L_ERROR_RUNTIME, "libc10lite_lapack.so is of another release, and lacks %s",
                     schema);
}
