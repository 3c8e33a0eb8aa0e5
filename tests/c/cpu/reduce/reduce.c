/* The reduction driver, through the ops that use it: tiles, layouts, dtypes and threads. */
#include "support/test.h"

#include <inttypes.h>
#include <math.h>

typedef enum op { SUM, MEAN, NORM_1, NORM_2, AMAX, AMIN, ARGMAX, ARGMIN, MAX_VALUES, OP_COUNT } op;

/* A reduction of a matrix along `dim`, or over both dimensions. */
typedef struct reduction {
    op op;
    c10l_tensor *x;
    int64_t dim;
} reduction;

enum { BOTH = 2 };

static c10l_tensor *compute(void *context) {
    const reduction *r = context;
    const int64_t count = r->dim != BOTH;
    const int64_t *dim = count ? &r->dim : NULL;
    c10l_tensor *values;
    c10l_tensor *indices;
    switch (r->op) {
    case SUM:
        return c10l_sum_dims(r->x, dim, count, false, C10L_DTYPE_AUTO);
    case MEAN:
        return c10l_mean_dims(r->x, dim, count, false, C10L_DTYPE_AUTO);
    case NORM_1:
    case NORM_2:
        return c10l_norm_dims(r->x, C10L_INT(r->op == NORM_1 ? 1 : 2), dim, count, false,
                              C10L_DTYPE_AUTO);
    case AMAX:
        return c10l_amax_dims(r->x, dim, count, false);
    case AMIN:
        return c10l_amin_dims(r->x, dim, count, false);
    case ARGMAX:
        return c10l_argmax_dim(r->x, dim, false);
    case ARGMIN:
        return c10l_argmin_dim(r->x, dim, false);
    default:
        c10l_max_dim(r->x, r->dim, false, &values, &indices);
        c10l_release(indices);
        return values;
    }
}

/* `scale` is the size of the terms that rounding errors come from. */
typedef struct expectation {
    double value;
    double scale;
} expectation;

static expectation reference(op kind, const double *x, int64_t step, int64_t count) {
    double sum = 0;
    double sizes = 0;
    double squares = 0;
    int64_t largest = 0;
    int64_t smallest = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += x[i * step];
        sizes += fabs(x[i * step]);
        squares += x[i * step] * x[i * step];
        largest = x[i * step] > x[largest * step] ? i : largest;
        smallest = x[i * step] < x[smallest * step] ? i : smallest;
    }
    const expectation all[] = {
        [SUM] = {sum, sizes},
        [MEAN] = {sum / (double)count, sizes / (double)count},
        [NORM_1] = {sizes, sizes},
        [NORM_2] = {sqrt(squares), sqrt(squares)},
        [AMAX] = {x[largest * step]},
        [AMIN] = {x[smallest * step]},
        [ARGMAX] = {(double)largest},
        [ARGMIN] = {(double)smallest},
        [MAX_VALUES] = {x[largest * step]},
    };
    return all[kind];
}

static void check_reduction(reduction r, const double *x, double tolerance) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(compute, &r);
    const double *actual = values_of(result);
    const int64_t columns = c10l_size(r.x, 1);
    const int64_t count = r.dim == BOTH ? c10l_numel(r.x) : c10l_size(r.x, r.dim);
    CHECK_EQ(c10l_numel(result), c10l_numel(r.x) / count);
    for (int64_t i = 0; i < c10l_numel(result); i++) {
        const expectation expected = r.dim == 0 ? reference(r.op, x + i, columns, count)
                                                : reference(r.op, x + i * count, 1, count);
        if (!(fabs(actual[i] - expected.value) <= tolerance * expected.scale))
            FAIL("op %d along %" PRId64 " with %" PRId64 " columns has %.17g at %" PRId64
                 ", expected %.17g",
                 r.op, r.dim, columns, actual[i], i, expected.value);
    }
}

static void check_matrix(c10l_tensor *x, double tolerance) {
    const bool is_floating = c10l_dtype_is_floating_point(c10l_tensor_dtype(x));
    const double *values = values_of(x);
    for (op kind = 0; kind < OP_COUNT; kind++) {
        const bool needs_floats = kind == MEAN || kind == NORM_1 || kind == NORM_2;
        const int64_t last_dim = kind == MAX_VALUES ? 1 : BOTH;
        for (int64_t dim = 0; dim <= last_dim && (is_floating || !needs_floats); dim++)
            check_reduction((reduction){kind, x, dim}, values, tolerance);
    }
}

TEST(reductions_of_float32_around_each_tile) {
    static const int64_t shapes[][2] = {
        {1, 1},     {3, 15},   {4, 16},   {17, 17},  {16, 63},  {15, 64},
        {5, 65},    {255, 2},  {256, 3},  {257, 33}, {2, 1023}, {16, 1024},
        {17, 1025}, {1, 4095}, {2, 4096}, {3, 4097}, {2100, 5},
    };
    for (int i = 0; i < COUNT_OF(shapes); i++)
        check_matrix(random_tensor(C10L_FLOAT32, shapes[i], 2), 3e-7);
}

TEST(reductions_above_the_grain) {
    check_matrix(random_tensor(C10L_FLOAT32, INTS(301, 333)), 3e-7);
    check_matrix(random_tensor(C10L_FLOAT32, INTS(2, 70001)), 3e-7);
    check_matrix(random_tensor(C10L_INT8, INTS(70001, 2)), 0);
}

TEST(reductions_of_each_dtype_and_layout) {
    static const struct {
        c10l_dtype dtype;
        double tolerance;
    } dtypes[] = {
        {C10L_FLOAT32, 1e-6}, {C10L_FLOAT16, 5e-4}, {C10L_BFLOAT16, 4e-3}, {C10L_FLOAT64, 1e-13},
        {C10L_UINT8, 0},      {C10L_INT16, 0},      {C10L_INT32, 0},       {C10L_INT64, 0},
    };
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        c10l_tensor *x = random_tensor(dtypes[i].dtype, INTS(70, 131));
        check_matrix(x, dtypes[i].tolerance);
        check_matrix(MADE(c10l_t(x)), dtypes[i].tolerance);
        check_matrix(MADE(c10l_as_strided(x, INTS(35, 43), INTS(262, 3), NULL)),
                     dtypes[i].tolerance);
        check_matrix(MADE(c10l_as_strided(x, INTS(40, 50), INTS(0, 1), NULL)), dtypes[i].tolerance);
    }
}

TEST(a_nan_wins_wherever_it_is) {
    for (int64_t at = 0; at < 83; at++) {
        c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(83, 2));
        float *data = c10l_data(x);
        data[2 * at] = data[2 * at + 1] = data[165] = NAN;
        for (op kind = AMAX; kind <= ARGMIN; kind++) {
            const double row = kind < ARGMAX ? NAN : (double)at;
            CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(compute, (&(reduction){kind, x, 0})), row, row);
            CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(compute, (&(reduction){kind, x, BOTH})),
                         2 * row);
        }
    }
}

TEST(a_long_column_sum_is_exact) {
    /* A copy, since each masked load next to a protected page is slow. */
    c10l_tensor *row = MADE(c10l_clone(vector_of(C10L_FLOAT32, REALS(1, 3))));
    c10l_tensor *x = MADE(c10l_expand(row, INTS(1 << 25, 2)));
    CHECK_VALUES(MADE(c10l_mean_dims(x, INTS(0), false, C10L_DTYPE_AUTO)), 1, 3);
}

TEST(reductions_survive_allocation_failures) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(2, 70001));
    for (op kind = 0; kind < OP_COUNT; kind++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(compute, (&(reduction){kind, x, 1}));
}
