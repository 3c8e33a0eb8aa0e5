/* QR, eigenvalues and singular values. The work arrays are as long as LAPACK's manual says. */
#include "task.h"

#include <string.h>

void lapack_qr(lapack_task *task) {
    const c10l_lapack_qr_args *args = task->args;
    const int32_t q_columns = (int32_t)c10l_size(task->plan->outputs[0], -1);
    const int64_t r_rows = c10l_size(task->plan->outputs[1], -2);
    /* Q is made from the reflectors where they lie, and may have no room for all of R. */
    void *q = lapack_output(task, 0), *r = lapack_output(task, 1);
    void *a = q_columns >= task->columns ? lapack_load(task, q, task->height, args->A)
                                         : lapack_copy_of(task, args->A);
    void *scales = lapack_room(task, task->smaller, task->dtype);
    if (task->smaller > 0)
        CALL(task, GEQRF, &task->rows, &task->columns, a, &task->height, scales, WORKSPACE,
             &task->info);
    lapack_copy_rows(task, r, r_rows, a, task->height, task->columns);
    lapack_keep_triangle(task, r, r_rows, task->columns, true);
    if (q_columns == 0)
        return;
    if (a != q)
        lapack_copy_rows(task, q, task->rows, a, task->height, q_columns);
    CALL(task, ORGQR, &task->rows, &q_columns, &task->smaller, q, &task->height, scales, WORKSPACE,
         &task->info);
}

void lapack_eigh(lapack_task *task) {
    const c10l_lapack_eigh_args *args = task->args;
    const int64_t n = task->rows;
    const int64_t real_count = args->vectors ? 2 * n * n + 6 * n + 1 : n;
    lapack_check_length(task, (double)real_count);
    void *a = args->vectors ? lapack_load(task, lapack_output(task, 1), n, args->A)
                            : lapack_copy_of(task, args->A);
    lapack_keep_triangle(task, a, n, n, args->upper);
    lapack_require_finite(task, a);
    const int32_t real_length = (int32_t)real_count, integer_length = (int32_t)(5 * n + 3);
    const void *reals =
        task->is_complex ? lapack_room(task, real_count, task->real_dtype) : OMITTED;
    void *integers = lapack_room(task, integer_length, C10L_INT32);
    CALL(task, SYEVD, args->vectors ? "V" : "N", args->upper ? "U" : "L", &task->rows, a,
         &task->height, lapack_output(task, 0), WORKSPACE, reals,
         task->is_complex ? &real_length : OMITTED, integers, &integer_length, &task->info);
    if (task->info > 0)
        lapack_fail(task, "has eigenvalues that did not converge");
}

/* The real routine gives the vectors of a conjugate pair as their real and their imaginary part. */
static void join_parts(lapack_task *task, const void *real, const void *imaginary,
                       const void *packed) {
    const int64_t n = task->rows;
    void *values = lapack_output(task, 0), *vectors = lapack_output(task, 1);
    for (int64_t column = 0; column < n; column++) {
        const double turn = lapack_part(task, imaginary, column);
        lapack_set_part(task, values, 2 * column, lapack_part(task, real, column));
        lapack_set_part(task, values, 2 * column + 1, turn);
        const bool is_second = turn < 0 && column > 0, is_first = turn > 0 && column + 1 < n;
        for (int64_t row = 0; packed && row < n; row++) {
            const int64_t here = column * n + row, first = here - (is_second ? n : 0);
            const double part = is_first || is_second ? lapack_part(task, packed, first + n) : 0;
            lapack_set_part(task, vectors, 2 * here, lapack_part(task, packed, first));
            lapack_set_part(task, vectors, 2 * here + 1, is_second ? -part : part);
        }
    }
}

void lapack_eig(lapack_task *task) {
    const c10l_lapack_eig_args *args = task->args;
    const int64_t n = task->rows;
    const char *job = args->vectors ? "V" : "N";
    void *a = lapack_copy_of(task, args->A);
    lapack_require_finite(task, a);
    if (task->is_complex) {
        void *reals = lapack_room(task, 2 * n, task->real_dtype);
        CALL(task, GEEV, "N", job, &task->rows, a, &task->height, lapack_output(task, 0),
             task->nowhere, &task->height, lapack_output(task, 1), &task->height, WORKSPACE, reals,
             &task->info);
    } else {
        void *real = lapack_room(task, n, task->dtype);
        void *imaginary = lapack_room(task, n, task->dtype);
        void *packed = lapack_room(task, args->vectors ? n * n : 0, task->dtype);
        CALL(task, GEEV, "N", job, &task->rows, a, &task->height, real, imaginary, task->nowhere,
             &task->height, packed, &task->height, WORKSPACE, &task->info);
        if (task->status == C10L_OK && task->info == 0)
            join_parts(task, real, imaginary, args->vectors ? packed : NULL);
    }
    if (task->info > 0)
        lapack_fail(task, "has eigenvalues that did not converge");
}

static void fill_identity(const lapack_task *task, void *matrix, int64_t n) {
    memset(matrix, 0, (size_t)(n * n * task->item_size));
    for (int64_t i = 0; i < n; i++)
        lapack_set_part(task, matrix, i * (n + 1) * (1 + task->is_complex), 1);
}

void lapack_svd(lapack_task *task) {
    const c10l_lapack_svd_args *args = task->args;
    const int64_t k = task->smaller, longer = larger_of(task->rows, task->columns);
    void *u = lapack_output(task, 0), *vh = lapack_output(task, 2);
    if (k == 0) {
        fill_identity(task, task->rows > 0 ? u : vh, longer);
        return;
    }
    const int64_t real_count =
        args->vectors ? k * larger_of(5 * k + 7, 2 * (longer + k) + 1) : 7 * k;
    lapack_check_length(task, (double)(args->vectors ? k * (5 * k + 7) : 0));
    void *a = lapack_copy_of(task, args->A);
    lapack_require_finite(task, a);
    const void *reals =
        task->is_complex ? lapack_room(task, real_count, task->real_dtype) : OMITTED;
    void *integers = lapack_room(task, 8 * k, C10L_INT32);
    const int32_t vh_height = args->full_matrices ? task->columns : task->smaller;
    const char *job = args->full_matrices ? "A" : "S";
    CALL(task, GESDD, args->vectors ? job : "N", &task->rows, &task->columns, a, &task->height,
         lapack_output(task, 1), u, &task->height, vh, &vh_height, WORKSPACE, reals, integers,
         &task->info);
    if (task->info > 0)
        lapack_fail(task, "has singular values that did not converge");
}
