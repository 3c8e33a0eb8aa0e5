/* The reductions on the device. They share their driver, so each case takes several. */
#include "gpu/check.h"

#include <math.h>

typedef enum kind {
    SUM,
    AMAX,
    AMIN,
    ANY,
    ALL,
    COUNT_NONZERO,
    PROD,
    MAX_VALUES,
    MIN_VALUES,
    MAX_INDICES,
    MIN_INDICES,
    ARGMAX,
    ARGMIN,
    MEAN, /* from here on, for floats only */
    NORM,
    VAR,
    STD,
    LOGSUMEXP,
    KIND_COUNT
} kind;

/* Bit d of `dims` stands for dimension d, and none for all. An op that takes one gets the first. */
typedef struct call {
    kind op;
    unsigned dims;
    double number;           /* the order of a norm, or a variance's correction */
    const c10l_dtype *dtype; /* of a total */
} call;

static c10l_tensor *reduced(c10l_tensor *const *inputs, const void *context) {
    const call *how = context;
    c10l_tensor *x = inputs[0];
    int64_t dims[32] = {0};
    int64_t count = 0;
    for (int64_t d = 0; d < c10l_dim(x); d++) {
        if (how->dims == 0 || how->dims >> d & 1)
            dims[count++] = d;
    }
    const int64_t *dim = how->dims ? dims : NULL;
    const c10l_dtype dtype = how->dtype ? *how->dtype : C10L_DTYPE_AUTO;
    const c10l_scalar *number = C10L_FLOAT(how->number);
    switch (how->op) {
    case SUM:
        return MADE(c10l_sum_dims(x, dims, count, false, dtype));
    case AMAX:
        return MADE(c10l_amax_dims(x, dims, count, true));
    case AMIN:
        return MADE(c10l_amin_dims(x, dims, count, false));
    case ANY:
        return MADE(c10l_any_dims(x, dims, count, false));
    case ALL:
        return MADE(c10l_all_dims(x, dims, count, false));
    case COUNT_NONZERO:
        return MADE(c10l_count_nonzero_dims(x, dims, count));
    case PROD:
        return MADE(c10l_prod_dim(x, dim, false, dtype));
    case ARGMAX:
        return MADE(c10l_argmax_dim(x, dim, false));
    case ARGMIN:
        return MADE(c10l_argmin_dim(x, dim, false));
    case MEAN:
        return MADE(c10l_mean_dims(x, dims, count, false, dtype));
    case NORM:
        return MADE(c10l_norm_dims(x, number, dims, count, false, dtype));
    case VAR:
        return MADE(c10l_var_dims(x, dims, count, true, false, number));
    case STD:
        return MADE(c10l_std_dims(x, dims, count, true, false, number));
    case LOGSUMEXP:
        return MADE(c10l_logsumexp(x, dims, count, false));
    default:
        break;
    }
    c10l_tensor *values = NULL;
    c10l_tensor *indices = NULL;
    const bool is_max = how->op == MAX_VALUES || how->op == MAX_INDICES;
    CHECK_OK((is_max ? c10l_max_dim : c10l_min_dim)(x, dims[0], false, &values, &indices));
    MADE(values);
    MADE(indices);
    return how->op <= MIN_VALUES ? values : indices;
}

/* The sums in these tests are exact in any order, and so are the choices of an element. */
static c10l_tensor *check(c10l_tensor *x, call how) {
    const bool rounds = how.op >= MEAN || how.op == PROD;
    const c10l_dtype dtype = how.dtype ? *how.dtype : c10l_tensor_dtype(x);
    return CHECK_LIKE_CPU(rounds ? tolerance_of(dtype) : 0, reduced, &how, x);
}

/* Whole numbers, so with many ties. */
static c10l_tensor *whole_numbers(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *x = random_tensor(dtype, sizes, ndim);
    return c10l_dtype_is_floating_point(dtype) ? MADE(c10l_round(x)) : x;
}

/* Between them these two see every element, and where it is. */
static void check_layout(c10l_tensor *x, unsigned dims) {
    check(x, (call){.op = SUM, .dims = dims});
    check(x, (call){.op = ARGMAX, .dims = dims});
}

static const c10l_dtype integer_dtypes[] = {C10L_BOOL,  C10L_UINT8, C10L_INT8,
                                            C10L_INT16, C10L_INT32, C10L_INT64};

TEST(each_reduction_takes_each_float_dtype) {
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        for (kind op = 0; op < KIND_COUNT; op++) {
            c10l_tensor *x = (op == SUM || op == MEAN || op == ALL ? whole_numbers : random_tensor)(
                float_dtypes[t], INTS(6, op % 2 ? 7 : 8));
            for (unsigned dims = 1; dims <= 2; dims++)
                check(x, (call){.op = op, .dims = dims, .number = 2});
        }
    }
}

TEST(each_reduction_takes_each_integer_dtype) {
    for (int t = 0; t < COUNT_OF(integer_dtypes); t++) {
        const kind end = integer_dtypes[t] == C10L_BOOL ? ARGMAX : MEAN;
        for (kind op = 0; op < end; op++) {
            check(random_tensor(integer_dtypes[t], INTS(3, 20)), (call){.op = op, .dims = 1});
            check(random_tensor(integer_dtypes[t], INTS(5, 19)), (call){.op = op, .dims = 2});
        }
    }
}

TEST(the_ends_of_int64_are_found) {
    c10l_tensor *x = random_tensor(C10L_INT64, INTS(3, 2));
    const int64_t ends[] = {INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX, INT64_MAX - 1, INT64_MAX};
    for (int i = 0; i < COUNT_OF(ends); i++)
        ((int64_t *)c10l_data(x))[i] = ends[i];
    for (kind op = 0; op < MEAN; op++)
        check(x, (call){.op = op, .dims = 2});
}

TEST(groups_of_each_size_reduce_rows_and_columns) {
    const int64_t lengths[] = {1, 3, 17, 36, 100, 131, 260, 515, 1028, 2051, 4100};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        const c10l_dtype dtype = float_dtypes[i % 3];
        check_layout(whole_numbers(dtype, INTS(5, lengths[i])), 2);
        check_layout(whole_numbers(dtype, INTS(lengths[i], 2 + i)), 1);
    }
    check_layout(whole_numbers(C10L_FLOAT32, INTS(70, 261)), 1);
}

TEST(many_outputs_stride_over_the_grid) {
    check_layout(whole_numbers(C10L_FLOAT32, INTS(8300, 3)), 2);
    check_layout(whole_numbers(C10L_FLOAT16, INTS(2, 33001)), 1);
}

TEST(few_outputs_take_a_second_pass) {
    c10l_tensor *rows = whole_numbers(C10L_FLOAT32, INTS(2, 50001));
    c10l_tensor *columns = whole_numbers(C10L_FLOAT32, INTS(650, 133));
    c10l_tensor *integers = random_tensor(C10L_INT16, INTS(100003));
    const kind ops[] = {SUM, AMIN, MAX_VALUES, ARGMIN, COUNT_NONZERO, MEAN, VAR, LOGSUMEXP};
    for (int i = 0; i < COUNT_OF(ops); i++) {
        check(rows, (call){.op = ops[i], .dims = 2});
        check(columns, (call){.op = ops[i], .dims = 1});
    }
    check_layout(integers, 0);
    check_layout(whole_numbers(C10L_BFLOAT16, INTS(9000, 3)), 1);

    /* Each split has the only extreme in turn. */
    for (int64_t at = 5; at < 6 * 4096; at += 4096) {
        ((int16_t *)c10l_data(integers))[at] = (int16_t)(at + 100);
        CHECK_VALUES(check(integers, (call){.op = ARGMAX}), (double)at);
    }
}

TEST(any_dimensions_of_any_layout_are_reduced) {
    c10l_tensor *x = whole_numbers(C10L_FLOAT32, INTS(3, 5, 4, 12));
    c10l_tensor *const layouts[] = {
        x,
        MADE(c10l_permute(x, INTS(3, 0, 2, 1))),
        MADE(c10l_narrow(x, 3, 1, 8)),
        MADE(c10l_narrow(x, 3, 4, 6)),
        MADE(c10l_slice(x, 3, 0, 12, 5)),
        MADE(c10l_expand(MADE(c10l_narrow(x, 1, 2, 1)), INTS(3, 6, 4, 12))),
        MADE(c10l_expand(MADE(c10l_narrow(x, 3, 2, 1)), INTS(3, 5, 4, 9))),
    };
    for (int i = 0; i < COUNT_OF(layouts); i++) {
        for (unsigned dims = 1; dims < 16; dims++)
            check(layouts[i], (call){.op = i % 2 ? VAR : SUM, .dims = dims});
        for (unsigned dims = 0; dims < 16; dims = dims ? 2 * dims : 1)
            check(layouts[i], (call){.op = ARGMIN, .dims = dims});
    }
    check(whole_numbers(C10L_INT32, INTS(2, 3, 2, 2, 2, 3, 2, 2)), (call){.op = SUM, .dims = 0x55});
}

TEST(special_values_are_reduced_as_on_the_cpu) {
    const double specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1};
    enum { COUNT = COUNT_OF(specials), LENGTH = 21 };
    double values[COUNT * COUNT][LENGTH];
    for (int row = 0; row < COUNT * COUNT; row++) {
        for (int i = 0; i < LENGTH; i++)
            values[row][i] = specials[i == 6 || i == 17 ? row / COUNT : row % COUNT];
    }
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        c10l_tensor *flat = vector_of(float_dtypes[t], values[0], (int64_t)COUNT * COUNT * LENGTH);
        c10l_tensor *rows = MADE(c10l_reshape(flat, INTS(-1, LENGTH)));
        c10l_tensor *columns = MADE(c10l_contiguous(MADE(c10l_t(rows))));
        for (kind op = 0; op < KIND_COUNT; op++) {
            const call how = {.op = op, .dims = t == 1 ? 1 : 2, .number = 2};
            c10l_tensor *x = t == 1 ? columns : rows;
            c10l_tensor *result = check(x, how);
            if (op == AMAX || op == AMIN || op == MAX_VALUES || op == MIN_VALUES)
                CHECK(same_bits(result, reduced(&x, &how))); /* with the signs of zeros */
        }
    }
}

TEST(no_elements_and_no_dimensions_are_reduced) {
    const kind ops[] = {SUM, ANY, ALL, COUNT_NONZERO, PROD, MEAN, NORM, VAR, LOGSUMEXP};
    for (int i = 0; i < COUNT_OF(ops); i++) {
        const call how = {.op = ops[i], .dims = 2, .number = ops[i] == VAR ? -1 : 2};
        check(MADE(c10l_zeros(INTS(5, 0, 3))), how);
        check(MADE(c10l_zeros(INTS(0))), (call){.op = ops[i], .number = how.number});
    }
    c10l_tensor *single = MADE(c10l_select(random_tensor(C10L_FLOAT32, INTS(2)), 0, 1));
    for (kind op = 0; op < KIND_COUNT; op++)
        check(single, (call){.op = op});
}

TEST(norms_of_each_order_are_taken) {
    const double orders[] = {0, 1, 2, 3, 0.5, -1, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
            const call how = {.op = NORM, .dims = 1 + t % 2, .number = orders[i]};
            check((t ? whole_numbers : random_tensor)(float_dtypes[t], INTS(9, 21)), how);
        }
    }
}

TEST(a_variance_survives_a_large_mean_and_large_squares) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(40, 50));
    c10l_tensor *large = vector_of(C10L_FLOAT32, REALS(1e6));
    c10l_tensor *huge = vector_of(C10L_FLOAT32, REALS(1e30));
    check(MADE(c10l_add(x, large)), (call){.op = VAR, .dims = 1, .number = 1});
    check(MADE(c10l_mul(x, huge)), (call){.op = STD, .dims = 2, .number = 1});
}

TEST(a_total_has_the_dtype_that_is_asked_for) {
    const c10l_dtype pairs[][2] = {
        {C10L_FLOAT16, C10L_FLOAT32}, {C10L_BFLOAT16, C10L_FLOAT32}, {C10L_INT64, C10L_INT8},
        {C10L_INT8, C10L_UINT8},      {C10L_UINT8, C10L_INT16},      {C10L_BOOL, C10L_INT32},
        {C10L_INT32, C10L_BOOL},      {C10L_FLOAT32, C10L_BOOL},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        c10l_tensor *x = whole_numbers(pairs[i][0], INTS(7, 9));
        check(x, (call){.op = SUM, .dims = 2, .dtype = &pairs[i][1]});
        check(x, (call){.op = PROD, .dims = 1, .dtype = &pairs[i][1]});
    }
    check(random_tensor(C10L_UINT16, INTS(37)), (call){.op = SUM});
    check(whole_numbers(C10L_FLOAT64, INTS(37)), (call){.op = COUNT_NONZERO});
}

static c10l_tensor *gradient_of_sums(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *wide = MADE(c10l_expand(inputs[0], INTS(5, 33, 7)));
    CHECK_OK(c10l_backward(MADE(c10l_sum(reduced(&wide, context)))));
    return MADE(c10l_grad(inputs[0]));
}

TEST(the_gradient_of_a_broadcast_is_summed) {
    c10l_tensor *x = whole_numbers(C10L_FLOAT32, INTS(5, 1, 7));
    CHECK_OK(c10l_set_requires_grad(x, true));
    const call how = {.op = SUM, .dims = 1};
    CHECK_LIKE_CPU(0, gradient_of_sums, &how, x);
}
