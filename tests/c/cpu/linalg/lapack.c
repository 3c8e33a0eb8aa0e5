/* The factorizations from C. Where no LAPACK can be opened, they are reported as skipped. */
#include "support/test.h"

#include <stdio.h>

static c10l_tensor *square_of(const double *values, int64_t count) {
    return MADE(c10l_view(vector_of(C10L_FLOAT64, values, count), INTS(2, 2)));
}

static bool has_lapack(const char *test) {
    allow_lasting_allocations(); /* the record of the module */
    if (c10l_defer(c10l_det(square_of(REALS(1, 0, 0, 1)))))
        return true;
    CHECK_ERROR(true, C10L_ERROR_RUNTIME, "pip install scipy-openblas32");
    printf("skipped, since it needs a LAPACK: %s\n", test);
    return false;
}

TEST(a_singular_matrix_has_a_status_of_its_own) {
    if (!has_lapack(__func__))
        return;
    CHECK_VALUES(MADE(c10l_linalg_inv(square_of(REALS(0, 2, 4, 0)))), 0, 0.25, 0.5, 0);
    CHECK_ERROR(!c10l_linalg_inv(square_of(REALS(1, 2, 2, 4))), C10L_ERROR_LINALG, "is singular");
}

static c10l_tensor *pseudoinverse(void *matrices) {
    return c10l_pinverse(matrices);
}

static c10l_tensor *eigenvalues(void *matrices) {
    return c10l_linalg_eigvals(matrices);
}

static c10l_tensor *solution(void *matrices) {
    return c10l_linalg_solve(matrices, matrices);
}

TEST(factorizations_survive_a_lack_of_memory) {
    if (!has_lapack(__func__))
        return;
    c10l_tensor *matrices = random_tensor(C10L_FLOAT32, INTS(2, 5, 5));
    CHECK_SURVIVES_ALLOCATION_FAILURES(pseudoinverse, matrices);
    CHECK_SURVIVES_ALLOCATION_FAILURES(eigenvalues, matrices);
    CHECK_SURVIVES_ALLOCATION_FAILURES(solution, matrices);
}

static c10l_tensor *permutation(void *pivots) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *factors[3];
    c10l_tensor *both = c10l_defer(c10l_ones(INTS(3, 2)));
    if (c10l_lu_unpack(both, pivots, &factors[0], &factors[1], &factors[2]) != C10L_OK)
        return NULL;
    c10l_release(factors[1]);
    c10l_release(factors[2]);
    return factors[0];
}

TEST(unpacking_pivots_needs_no_lapack) {
    c10l_tensor *pivots = vector_of(C10L_INT32, REALS(3, 3));
    CHECK_VALUES(MADE(permutation(pivots)), 0, 1, 0, 0, 0, 1, 1, 0, 0);
    CHECK_SURVIVES_ALLOCATION_FAILURES(permutation, pivots);
}
