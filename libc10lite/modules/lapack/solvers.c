/* The triangular factorizations, and the solutions of linear systems. */
#include "task.h"

#include <math.h>
#include <string.h>

void lapack_cholesky(lapack_task *task) {
    const c10l_lapack_cholesky_args *args = task->args;
    const int64_t n = task->rows;
    void *factor = lapack_load(task, lapack_output(task, 0), task->height, args->A);
    CALL(task, POTRF, args->upper ? "U" : "L", &task->rows, factor, &task->height, &task->info);
    lapack_keep_triangle(task, factor, n, n, args->upper);
    /* OpenBLAS lets a NaN pass for positive. */
    for (int32_t i = 0; i < n && (task->info == 0 || i < task->info); i++) {
        if (isnan(lapack_part(task, factor, i * (n + 1) * (1 + task->is_complex))))
            task->info = i + 1;
    }
    *(int32_t *)lapack_output(task, 1) = task->info;
}

/* Fills the other triangle of a Hermitian matrix. */
static void mirror(const lapack_task *task, void *matrix, bool upper) {
    const int64_t n = task->rows, parts = 1 + task->is_complex;
    for (int64_t column = 0; column < n; column++) {
        for (int64_t row = 0; row < column; row++) {
            const int64_t above = (column * n + row) * parts, below = (row * n + column) * parts;
            const int64_t from = upper ? above : below, to = upper ? below : above;
            lapack_set_part(task, matrix, to, lapack_part(task, matrix, from));
            if (task->is_complex)
                lapack_set_part(task, matrix, to + 1, -lapack_part(task, matrix, from + 1));
        }
    }
}

void lapack_cholesky_inverse(lapack_task *task) {
    const c10l_lapack_cholesky_inverse_args *args = task->args;
    void *inverse = lapack_load(task, lapack_output(task, 0), task->height, args->factor);
    CALL(task, POTRI, args->upper ? "U" : "L", &task->rows, inverse, &task->height, &task->info);
    if (task->info > 0)
        lapack_fail(task, "has a zero on its diagonal");
    mirror(task, inverse, args->upper);
}

/* Up to this order, LAPACK's calls for each column cost several times their arithmetic. */
enum { TINY_ORDER = 12 };

/* getrf for a square of doubles in column-major order. Returns its `info`. */
static int32_t eliminate(double *matrix, int64_t order, int32_t *pivots) {
    int32_t info = 0;
    for (int64_t k = 0; k < order; k++) {
        double *column = matrix + k * order;
        int64_t pivot = k;
        for (int64_t row = k + 1; row < order; row++)
            pivot = fabs(column[row]) > fabs(column[pivot]) ? row : pivot;
        pivots[k] = (int32_t)pivot + 1;
        if (column[pivot] == 0) {
            info = info ? info : (int32_t)k + 1;
            continue;
        }
        for (double *other = matrix; other < matrix + order * order; other += order) {
            const double displaced = other[k];
            other[k] = other[pivot];
            other[pivot] = displaced;
        }
        for (int64_t row = k + 1; row < order; row++)
            column[row] /= column[k];
        for (double *other = column + order; other < matrix + order * order; other += order) {
            const double factor = other[k];
            for (int64_t row = k + 1; row < order; row++)
                other[row] -= column[row] * factor;
        }
    }
    return info;
}

static int32_t eliminate_floats(float *matrix, int64_t order, int32_t *pivots) {
    double wide[TINY_ORDER * TINY_ORDER] = {0};
    for (int64_t i = 0; i < order * order; i++)
        wide[i] = matrix[i];
    const int32_t info = eliminate(wide, order, pivots);
    for (int64_t i = 0; i < order * order; i++)
        matrix[i] = (float)wide[i];
    return info;
}

void lapack_lu(lapack_task *task) {
    const c10l_lapack_lu_args *args = task->args;
    void *factors = lapack_load(task, lapack_output(task, 0), task->height, args->A);
    int32_t *pivots = lapack_output(task, 1);
    if (task->status != C10L_OK || task->is_complex || task->rows != task->columns ||
        task->rows > TINY_ORDER)
        CALL(task, GETRF, &task->rows, &task->columns, factors, &task->height, pivots, &task->info);
    else if (task->dtype == C10L_FLOAT64)
        task->info = eliminate(factors, task->rows, pivots);
    else
        task->info = eliminate_floats(factors, task->rows, pivots);
    *(int32_t *)lapack_output(task, 2) = task->info;
}

/* Whether the last two dimensions are dense, with `inner` the one whose elements are adjacent. */
static bool is_dense(const c10l_tensor *square, int64_t inner) {
    return c10l_stride(square, inner) == 1 &&
           c10l_stride(square, -3 - inner) == c10l_size(square, inner);
}

static const void *column_major(lapack_task *task, const c10l_tensor *square) {
    return is_dense(square, -2) ? lapack_input(task, square, 2) : lapack_copy_of(task, square);
}

/* A copy, which stays in range whatever other threads write. */
static const int32_t *checked_pivots(lapack_task *task, const c10l_tensor *pivots) {
    int32_t *copy = lapack_room(task, task->rows, C10L_INT32);
    const int32_t *given = (const int32_t *)lapack_input(task, pivots, 1);
    const int64_t stride = c10l_stride(pivots, -1);
    for (int32_t i = 0; task->status == C10L_OK && i < task->rows; i++) {
        copy[i] = given[i * stride];
        if (copy[i] < 1 || copy[i] > task->rows)
            task->status =
                c10l_fail(C10L_ERROR_RUNTIME, "pivots must be from 1 to %d, but one is %d",
                          task->rows, copy[i]);
    }
    return copy;
}

void lapack_lu_solve(lapack_task *task) {
    const c10l_lapack_lu_solve_args *args = task->args;
    const int32_t width = (int32_t)c10l_size(args->B, -1);
    const void *factors = column_major(task, args->LU);
    const int32_t *pivots = checked_pivots(task, args->pivots);
    void *solution = lapack_load(task, lapack_output(task, 0), task->height, args->B);
    const char *adjoint = task->is_complex ? "C" : "T";
    CALL(task, GETRS, args->adjoint ? adjoint : "N", &task->rows, &width, factors, &task->height,
         pivots, solution, &task->height, &task->info);
}

void lapack_solve_triangular(lapack_task *task) {
    const c10l_lapack_solve_triangular_args *args = task->args;
    const int32_t rows = (int32_t)c10l_size(args->B, -2), columns = (int32_t)c10l_size(args->B, -1);
    const bool is_transposed = is_dense(args->A, -1);
    const void *triangle =
        is_transposed ? lapack_input(task, args->A, 2) : column_major(task, args->A);
    void *solution = lapack_load(task, lapack_output(task, 0), rows, args->B);
    static const float one_as_float[2] = {1, 0};
    static const double one_as_double[2] = {1, 0};
    const void *one = task->real_dtype == C10L_FLOAT32 ? (const void *)one_as_float : one_as_double;
    CALL(task, TRSM, args->left ? "L" : "R", args->upper != is_transposed ? "U" : "L",
         is_transposed ? "T" : "N", args->unitriangular ? "U" : "N", &rows, &columns, one, triangle,
         &task->height, solution, &rows);
}

/* The right-hand sides of a least-squares problem, which turn into its solutions. */
typedef struct sides {
    void *data;
    int32_t height, width;
} sides;

static void solve_by_pivoted_qr(lapack_task *task, void *a, const sides *b, const void *rcond) {
    const int64_t n = task->columns;
    int32_t *order = lapack_room(task, n, C10L_INT32);
    if (task->status == C10L_OK)
        memset(order, 0, (size_t)n * sizeof *order); /* every column may move */
    const void *reals = task->is_complex ? lapack_room(task, 2 * n, task->real_dtype) : OMITTED;
    CALL(task, GELSY, &task->rows, &task->columns, &b->width, a, &task->height, b->data, &b->height,
         order, rcond, lapack_output(task, 1), WORKSPACE, reals, &task->info);
}

static void solve_by_svd(lapack_task *task, void *a, const sides *b, const void *rcond) {
    /* GELSD's manual gives these lengths. A tree has fewer levels, and a leaf fewer rows. */
    const int64_t levels = 32, leaf = 32, k = task->smaller, width = b->width;
    const int64_t real_count = k * (10 + 2 * leaf + 8 * levels) + 3 * leaf * width +
                               (leaf + 1) * (leaf + 1) + task->columns * (1 + width) + 2 * width;
    const void *reals =
        task->is_complex ? lapack_room(task, real_count, task->real_dtype) : OMITTED;
    void *integers = lapack_room(task, k * (3 * levels + 11), C10L_INT32);
    CALL(task, GELSD, &task->rows, &task->columns, &b->width, a, &task->height, b->data, &b->height,
         lapack_output(task, 2), rcond, lapack_output(task, 1), WORKSPACE, reals, integers,
         &task->info);
    if (task->info > 0)
        lapack_fail(task, "has singular values that did not converge");
}

void lapack_lstsq(lapack_task *task) {
    const c10l_lapack_lstsq_args *args = task->args;
    const int64_t width = c10l_size(args->B, -1);
    void *a = lapack_copy_of(task, args->A);
    lapack_require_finite(task, a);
    /* With no right-hand side, the routines would not find the rank. */
    sides b = {NULL, (int32_t)larger_of(task->height, task->columns), (int32_t)larger_of(width, 1)};
    b.data = lapack_room(task, (int64_t)b.height * b.width, task->dtype);
    if (task->status != C10L_OK)
        return;
    memset(b.data, 0, (size_t)(task->item_size * b.height * b.width));
    lapack_load(task, b.data, b.height, args->B);
    const float narrow_rcond = (float)args->rcond;
    const void *rcond =
        task->real_dtype == C10L_FLOAT32 ? (const void *)&narrow_rcond : &args->rcond;

    *(int32_t *)lapack_output(task, 1) = task->smaller;
    if (task->smaller == 0) {
        memset(b.data, 0, (size_t)(task->item_size * b.height * b.width));
    } else if (strcmp(args->driver, "gelsy") == 0) {
        solve_by_pivoted_qr(task, a, &b, rcond);
    } else if (strcmp(args->driver, "gels") != 0) {
        solve_by_svd(task, a, &b, rcond);
    } else {
        CALL(task, GELS, "N", &task->rows, &task->columns, &b.width, a, &task->height, b.data,
             &b.height, WORKSPACE, &task->info);
        if (task->info > 0)
            lapack_fail(task, "lacks the full rank that the driver 'gels' needs");
    }
    lapack_copy_rows(task, lapack_output(task, 0), task->columns, b.data, b.height, width);
}
