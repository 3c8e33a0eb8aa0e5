/* The shape functions of LAPACK's steps, and the checks that the ops made of them share. */
#include "bodies.h"
#include "ops/core/planner.h"

c10l_status c10i_require_inexact(const char *name, c10l_tensor *tensor) {
    if (c10i_kind_of(tensor->dtype) >= C10I_KIND_FLOAT)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must be floating-point or complex, but is %s", name,
                     c10l_dtype_name(tensor->dtype));
}

static c10l_status check_shape(const char *name, const c10l_tensor *matrices) {
    if (matrices->ndim < 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must have at least 2 dimensions, but has shape %s",
                         name, c10i_format_shape(matrices).chars);
    const int64_t *sizes = matrices->sizes + matrices->ndim - 2;
    if (c10i_max(sizes[0], 1) * c10i_max(sizes[1], 1) > INT32_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s has shape %s, but LAPACK takes at most %d elements in a matrix", name,
                         c10i_format_shape(matrices).chars, INT32_MAX);
    return C10L_OK;
}

c10l_status c10i_require_matrices(const char *name, c10l_tensor *matrices) {
    C10I_TRY(check_shape(name, matrices));
    C10I_TRY(c10i_require_inexact(name, matrices));
    const c10l_dtype dtype = matrices->dtype;
    if (dtype == C10L_FLOAT32 || dtype == C10L_FLOAT64 || dtype == C10L_COMPLEX64 ||
        dtype == C10L_COMPLEX128)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                     "%s must be float32, float64, complex64 or complex128, but is %s", name,
                     c10l_dtype_name(dtype));
}

static int64_t rows_of(const c10l_tensor *matrices) {
    return matrices->sizes[matrices->ndim - 2];
}

static int64_t columns_of(const c10l_tensor *matrices) {
    return matrices->sizes[matrices->ndim - 1];
}

static int64_t smaller_side(const c10l_tensor *matrices) {
    return c10i_min(rows_of(matrices), columns_of(matrices));
}

c10l_status c10i_require_square(const char *name, c10l_tensor *matrices) {
    C10I_TRY(c10i_require_matrices(name, matrices));
    if (rows_of(matrices) == columns_of(matrices))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must be square, but has shape %s", name,
                     c10i_format_shape(matrices).chars);
}

static c10i_shape batch_of(const c10l_tensor *matrices) {
    c10i_shape batch = {.ndim = matrices->ndim - 2};
    memcpy(batch.sizes, matrices->sizes, (size_t)batch.ndim * sizeof *batch.sizes);
    return batch;
}

static c10l_status batch_of_system(c10i_shape *batch, c10l_tensor *a, c10l_tensor *b, bool left) {
    C10I_TRY(c10i_require_matrices("the matrix", a));
    C10I_TRY(check_shape("the right-hand side", b));
    C10I_TRY(c10i_check_alike_factors(a, b));
    if (left ? rows_of(a) != rows_of(b) : columns_of(a) != columns_of(b))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s has no solution for A of shape %s and B of %s",
                         left ? "A @ X = B" : "X @ A = B", c10i_format_shape(a).chars,
                         c10i_format_shape(b).chars);
    *batch = batch_of(a);
    return c10i_broadcast(batch, b->sizes, b->ndim - 2);
}

/* For A @ X = B, or X @ A = B. */
c10l_status c10i_require_system(c10l_tensor *a, c10l_tensor *b, bool left) {
    c10i_shape batch;
    return batch_of_system(&batch, a, b, left);
}

/* Raises for the first matrix whose `info` is not 0. That number ends the message. */
static c10l_status require_success(c10l_tensor *info, const char *what) {
    if (c10i_device_type(info->device) == C10L_DEVICE_TYPE_META)
        return C10L_OK;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *host = c10l_defer(c10i_tensor_new(info->sizes, info->ndim, C10L_INT32, C10L_CPU));
    C10I_TRY(c10i_status_of(host));
    C10I_TRY(c10l_tensor_to_data(info, host->data, C10L_INT32));
    const int32_t *places = (const int32_t *)host->data;
    for (int64_t i = 0; i < host->numel; i++) {
        if (places[i] != 0 && host->ndim == 0)
            return c10l_fail(C10L_ERROR_LINALG, "the matrix %s %d", what, places[i]);
        if (places[i] != 0)
            return c10l_fail(C10L_ERROR_LINALG, "matrix %" PRId64 " of the batch %s %d", i, what,
                             places[i]);
    }
    return C10L_OK;
}

c10l_status c10i_require_regular(c10l_tensor *info) {
    return require_success(info, "is singular: elimination meets a zero at step");
}

c10l_status c10i_require_definite(c10l_tensor *info) {
    return require_success(info, "is not positive-definite, nor is its leading block of size");
}

static c10l_status declare_matrices(c10i_planner *planner, c10i_shape shape, int64_t rows,
                                    int64_t columns, c10l_dtype dtype) {
    if (rows > 0 && columns > INT32_MAX / rows)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a result of %" PRId64 " by %" PRId64 " is too large for LAPACK", rows,
                         columns);
    shape.sizes[shape.ndim++] = rows;
    shape.sizes[shape.ndim++] = columns;
    int8_t order[C10L_MAX_DIMS] = {(int8_t)(shape.ndim - 2), (int8_t)(shape.ndim - 1)};
    for (int32_t i = 2; i < shape.ndim; i++)
        order[i] = (int8_t)(shape.ndim - 1 - i);
    return c10i_declare_ordered_output(planner, shape.sizes, shape.ndim, order, dtype);
}

static c10l_status declare_vectors(c10i_planner *planner, c10i_shape shape, int64_t length,
                                   c10l_dtype dtype) {
    shape.sizes[shape.ndim++] = length;
    return c10i_declare_output(planner, shape.sizes, shape.ndim, dtype);
}

static c10l_status declare_counts(c10i_planner *planner, c10i_shape shape) {
    return c10i_declare_output(planner, shape.sizes, shape.ndim, C10L_INT32);
}

static c10l_status declare_like(c10i_planner *planner, c10i_shape batch, const c10l_tensor *model) {
    planner->plan.dtype = model->dtype;
    return declare_matrices(planner, batch, rows_of(model), columns_of(model), model->dtype);
}

c10l_status c10i_lapack_cholesky_shape(c10i_planner *planner, c10l_lapack_cholesky_args *args) {
    C10I_TRY(c10i_require_square("the input", args->A));
    C10I_TRY(declare_like(planner, batch_of(args->A), args->A));
    return declare_counts(planner, batch_of(args->A));
}

c10l_status c10i_lapack_cholesky_inverse_shape(c10i_planner *planner,
                                               c10l_lapack_cholesky_inverse_args *args) {
    C10I_TRY(c10i_require_square("the input", args->factor));
    return declare_like(planner, batch_of(args->factor), args->factor);
}

c10l_status c10i_lapack_lu_shape(c10i_planner *planner, c10l_lapack_lu_args *args) {
    C10I_TRY(c10i_require_matrices("the input", args->A));
    const c10i_shape batch = batch_of(args->A);
    C10I_TRY(declare_like(planner, batch, args->A));
    C10I_TRY(declare_vectors(planner, batch, smaller_side(args->A), C10L_INT32));
    return declare_counts(planner, batch);
}

static c10l_status check_pivot_dtype(const c10l_tensor *pivots) {
    if (pivots->dtype == C10L_INT32)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "pivots must be int32, as lu_factor gives them, not %s",
                     c10l_dtype_name(pivots->dtype));
}

c10l_status c10i_lapack_lu_solve_shape(c10i_planner *planner, c10l_lapack_lu_solve_args *args) {
    c10i_shape batch;
    C10I_TRY(c10i_require_square("LU", args->LU));
    C10I_TRY(batch_of_system(&batch, args->LU, args->B, true));
    C10I_TRY(check_pivot_dtype(args->pivots));
    if (!c10i_has_shape(args->pivots, args->LU->sizes, args->LU->ndim - 1))
        return c10l_fail(C10L_ERROR_RUNTIME, "pivots of shape %s do not go with LU of shape %s",
                         c10i_format_shape(args->pivots).chars, c10i_format_shape(args->LU).chars);
    return declare_like(planner, batch, args->B);
}

c10l_status c10i_lapack_solve_triangular_shape(c10i_planner *planner,
                                               c10l_lapack_solve_triangular_args *args) {
    c10i_shape batch;
    C10I_TRY(c10i_require_square("the matrix", args->A));
    C10I_TRY(batch_of_system(&batch, args->A, args->B, args->left));
    return declare_like(planner, batch, args->B);
}

c10l_status c10i_lapack_lstsq_shape(c10i_planner *planner, c10l_lapack_lstsq_args *args) {
    c10i_shape batch;
    C10I_TRY(batch_of_system(&batch, args->A, args->B, true));
    const char *driver = args->driver;
    const bool uses_svd = c10i_is_text(driver, "gelsd") || c10i_is_text(driver, "gelss");
    if (!uses_svd && !c10i_is_text(driver, "gels") && !c10i_is_text(driver, "gelsy"))
        return c10l_fail(C10L_ERROR_RUNTIME, "driver must be gels, gelsy, gelsd or gelss, not '%s'",
                         driver);
    if (isnan(args->rcond))
        return c10l_fail(C10L_ERROR_VALUE, "rcond must not be NaN");
    const c10l_dtype dtype = planner->plan.dtype = args->A->dtype;
    C10I_TRY(declare_matrices(planner, batch, columns_of(args->A), columns_of(args->B), dtype));
    C10I_TRY(declare_counts(planner, batch));
    return declare_vectors(planner, batch, uses_svd ? smaller_side(args->A) : 0,
                           c10i_builtin_real_dtype(dtype));
}

c10l_status c10i_lapack_qr_shape(c10i_planner *planner, c10l_lapack_qr_args *args) {
    C10I_TRY(c10i_require_matrices("the input", args->A));
    const bool is_complete = c10i_is_text(args->mode, "complete");
    const bool has_q = is_complete || c10i_is_text(args->mode, "reduced");
    if (!has_q && !c10i_is_text(args->mode, "r"))
        return c10l_fail(C10L_ERROR_RUNTIME, "mode must be reduced, complete or r, not '%s'",
                         args->mode);
    const c10i_shape batch = batch_of(args->A);
    const c10l_dtype dtype = planner->plan.dtype = args->A->dtype;
    const int64_t inner = is_complete ? rows_of(args->A) : smaller_side(args->A);
    C10I_TRY(declare_matrices(planner, batch, rows_of(args->A), has_q ? inner : 0, dtype));
    return declare_matrices(planner, batch, inner, columns_of(args->A), dtype);
}

static c10l_status declare_eigenpairs(c10i_planner *planner, c10l_tensor *a, bool has_vectors,
                                      bool is_hermitian) {
    C10I_TRY(c10i_require_square("the input", a));
    planner->plan.dtype = a->dtype;
    const c10l_dtype real = c10i_builtin_real_dtype(a->dtype), complex = c10i_complex_dtype(real);
    const int64_t n = rows_of(a);
    C10I_TRY(declare_vectors(planner, batch_of(a), n, is_hermitian ? real : complex));
    return declare_matrices(planner, batch_of(a), n, has_vectors ? n : 0,
                            is_hermitian ? a->dtype : complex);
}

c10l_status c10i_lapack_eigh_shape(c10i_planner *planner, c10l_lapack_eigh_args *args) {
    return declare_eigenpairs(planner, args->A, args->vectors, true);
}

c10l_status c10i_lapack_eig_shape(c10i_planner *planner, c10l_lapack_eig_args *args) {
    return declare_eigenpairs(planner, args->A, args->vectors, false);
}

c10l_status c10i_lapack_svd_shape(c10i_planner *planner, c10l_lapack_svd_args *args) {
    C10I_TRY(c10i_require_matrices("the input", args->A));
    const c10i_shape batch = batch_of(args->A);
    const c10l_dtype dtype = planner->plan.dtype = args->A->dtype;
    const int64_t m = rows_of(args->A), n = columns_of(args->A), k = c10i_min(m, n);
    const int64_t left = args->full_matrices ? m : k, right = args->full_matrices ? n : k;
    C10I_TRY(declare_matrices(planner, batch, m, args->vectors ? left : 0, dtype));
    C10I_TRY(declare_vectors(planner, batch, k, c10i_builtin_real_dtype(dtype)));
    return declare_matrices(planner, batch, args->vectors ? right : 0, n, dtype);
}

c10l_status c10i_pivot_order_shape(c10i_planner *planner, c10l_pivot_order_args *args) {
    const c10l_tensor *pivots = args->pivots;
    C10I_TRY(check_pivot_dtype(pivots));
    if (pivots->ndim == 0 || columns_of(pivots) > args->rows)
        return c10l_fail(C10L_ERROR_RUNTIME, "pivots of shape %s do not go with %" PRId64 " rows",
                         c10i_format_shape(pivots).chars, args->rows);
    c10i_shape batch = {0};
    C10I_TRY(c10i_broadcast(&batch, pivots->sizes, pivots->ndim - 1));
    return declare_vectors(planner, batch, args->rows, C10L_INT64);
}
