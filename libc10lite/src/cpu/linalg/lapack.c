/* The kernels that modules/lapack has, and the one of their family that needs no LAPACK. */
#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "device/module.h"

#include <inttypes.h>
#include <stdatomic.h>

typedef c10l_status (*lapack_entry)(const char *schema, const char *folders, const c10l_plan *plan,
                                    const void *args);

static c10l_status run_in_module(const char *schema, const c10l_plan *plan, const void *args) {
    enum {
        DTYPES = 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64 | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128
    };
    C10I_TRY(c10i_check_among(plan->dtype, DTYPES));
    static _Atomic(lapack_entry) known;
    lapack_entry run = atomic_load(&known);
    if (!run) {
        run = (lapack_entry)c10i_module_function("lapack", "routines", "c10l_lapack_run");
        if (!run)
            return c10i_pending_failure();
        atomic_store(&known, run);
    }
    return run(schema, c10i_package_folders(), plan, args);
}

#define DEFINE_IN_MODULE(name)                                                                     \
    c10l_status c10i_cpu_##name(const c10l_plan *plan, const c10l_##name##_args *args) {           \
        return run_in_module(C10L_SCHEMA_##name, plan, args);                                      \
    }

DEFINE_IN_MODULE(lapack_cholesky)
DEFINE_IN_MODULE(lapack_cholesky_inverse)
DEFINE_IN_MODULE(lapack_eig)
DEFINE_IN_MODULE(lapack_eigh)
DEFINE_IN_MODULE(lapack_lstsq)
DEFINE_IN_MODULE(lapack_lu)
DEFINE_IN_MODULE(lapack_lu_solve)
DEFINE_IN_MODULE(lapack_qr)
DEFINE_IN_MODULE(lapack_solve_triangular)
DEFINE_IN_MODULE(lapack_svd)

static c10l_status apply_swaps(int64_t *order, int64_t rows, const int32_t *pivots, int64_t count) {
    for (int64_t row = 0; row < rows; row++)
        order[row] = row;
    for (int64_t row = 0; row < count; row++) {
        const int64_t pivot = pivots[row];
        if (pivot < 1 || pivot > rows)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "pivots must be from 1 to %" PRId64 ", but one is %" PRId64, rows,
                             pivot);
        const int64_t displaced = order[row];
        order[row] = order[pivot - 1];
        order[pivot - 1] = displaced;
    }
    return C10L_OK;
}

c10l_status c10i_cpu_pivot_order(const c10l_plan *plan, const c10l_pivot_order_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_INT32, args->pivots));
    C10I_STAGING(staging);
    const c10l_tensor *pivots = c10i_stage_copy(&staging, args->pivots, C10L_INT32);
    C10I_TRY(staging.status);
    const c10l_tensor *orders = plan->outputs[0];
    const int64_t count = pivots->sizes[pivots->ndim - 1];
    for (int64_t i = 0; i < orders->numel / args->rows; i++)
        C10I_TRY(apply_swaps((int64_t *)orders->data + i * args->rows, args->rows,
                             (const int32_t *)pivots->data + i * count, count));
    return C10L_OK;
}
