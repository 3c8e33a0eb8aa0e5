/* The elementwise driver, through binary ops: tiles, layouts and threads. */
#include "support/test.h"

#include <math.h>

typedef struct operands {
    c10l_tensor *(*op)(c10l_tensor *, c10l_tensor *);
    c10l_tensor *a;
    c10l_tensor *b;
} operands;

static c10l_tensor *apply(void *context) {
    const operands *call = context;
    return call->op(call->a, call->b);
}

static c10l_tensor *everywhere(c10l_tensor *(*op)(c10l_tensor *, c10l_tensor *), c10l_tensor *a,
                               c10l_tensor *b) {
    return CHECK_SAME_BITS_EVERYWHERE(apply, (&(operands){op, a, b}));
}

static c10l_tensor *add_clamp(c10l_tensor *a, c10l_tensor *b) {
    return c10l_add_clamp_alpha(a, b, C10L_INT(-2), C10L_INT(3), C10L_INT(2));
}

static c10l_tensor *smaller_by_where(c10l_tensor *a, c10l_tensor *b) {
    C10L_SCOPED(c10l_scope_begin());
    return c10l_where(c10l_defer(c10l_lt(a, b)), a, b);
}

static c10l_tensor *clamp_by_masks(c10l_tensor *a, c10l_tensor *b) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *clamped = c10l_defer(c10l_clamp(a, C10L_INT(-1), NULL));
    return c10l_masked_fill(clamped, c10l_defer(c10l_ge(a, b)), C10L_INT(9));
}

/* clang-format off */
static double ref_add(double a, double b) { return a + b; }
static double ref_sub(double a, double b) { return a - b; }
static double ref_mul(double a, double b) { return a * b; }
static double ref_div(double a, double b) { return a / b; }
static double ref_ne(double a, double b) { return a != b; }
static double ref_le(double a, double b) { return a <= b; }
static double ref_add_clamp(double a, double b) { return fmin(fmax(a + 2 * b, -2), 3); }
static double ref_clamp_by_masks(double a, double b) { return a >= b ? 9 : fmax(a, -1); }
/* clang-format on */

static const struct {
    c10l_tensor *(*op)(c10l_tensor *, c10l_tensor *);
    double (*reference)(double, double);
} binary_ops[] = {
    {c10l_add, ref_add},
    {c10l_sub, ref_sub},
    {c10l_mul, ref_mul},
    {c10l_div, ref_div},
    {c10l_maximum, fmax},
    {c10l_minimum, fmin},
    {c10l_ne, ref_ne},
    {c10l_le, ref_le},
    {add_clamp, ref_add_clamp},
    {smaller_by_where, fmin},
    {clamp_by_masks, ref_clamp_by_masks},
};

/* One rounding of the double result is the right answer for each of these ops. */
static void check_binary(int op, c10l_tensor *a, c10l_tensor *b) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *result = everywhere(binary_ops[op].op, a, b);
    const int64_t count = c10l_numel(result);
    const double *left = values_of(MADE(c10l_expand(a, c10l_sizes(result), c10l_dim(result))));
    const double *right = values_of(MADE(c10l_expand(b, c10l_sizes(result), c10l_dim(result))));
    double *exact = c10l_data(MADE(c10l_empty_with(&count, 1, C10L_FLOAT64, C10L_CPU)));
    for (int64_t i = 0; i < count; i++)
        exact[i] = binary_ops[op].reference(left[i], right[i]);
    const double *rounded = values_of(vector_of(c10l_tensor_dtype(result), exact, count));
    test_check_values(__FILE__, __LINE__, result, rounded, count);
}

TEST(binary_ops_are_right_at_sizes_around_each_tile) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_FLOAT16, C10L_BFLOAT16,
                                 C10L_INT8,    C10L_INT32,   C10L_INT64};
    const int64_t sizes[] = {0,  1,  3,  4,  5,  7,   8,   9,    15,   16,  17,
                             31, 32, 33, 63, 65, 511, 513, 1023, 1024, 1025};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int s = 0; s < COUNT_OF(sizes); s++) {
            C10L_SCOPED(c10l_scope_begin());
            c10l_tensor *a = random_tensor(dtypes[d], &sizes[s], 1);
            c10l_tensor *b = random_tensor(dtypes[d], &sizes[s], 1);
            for (int op = 0; op < COUNT_OF(binary_ops); op++)
                check_binary(op, a, b);
        }
    }
}

/* The shape with random dimensions broadcast, stepped and reordered in memory. */
static c10l_tensor *in_random_layout(c10l_dtype dtype, const int64_t *sizes, int ndim,
                                     bool broadcast) {
    int64_t own_sizes[4];
    int64_t strides[4];
    int64_t elements = 1;
    const int first = (int)random_below((uint64_t)ndim);
    const bool reversed = random_below(2);
    for (int i = 0; i < ndim; i++) {
        const int d = (first + (reversed ? ndim - i : i)) % ndim;
        own_sizes[d] = broadcast && random_below(4) == 0 ? 1 : sizes[d];
        strides[d] = elements * (random_below(5) == 0 ? 2 : 1);
        elements += strides[d] * (own_sizes[d] - 1);
    }
    return MADE(
        c10l_as_strided(random_tensor(dtype, &elements, 1), own_sizes, ndim, strides, ndim, NULL));
}

static int random_shape(int64_t *sizes) {
    const int64_t choices[] = {1, 2, 3, 5, 16, 17, 31, 32, 33, 48, 70, 1030};
    const int ndim = 1 + (int)random_below(4);
    for (int64_t d = 0, elements = 1; d < ndim; elements *= sizes[d++]) {
        sizes[d] = choices[random_below(COUNT_OF(choices))];
        sizes[d] = elements * sizes[d] > 12000 ? 2 : sizes[d];
    }
    return ndim;
}

TEST(any_layout_gives_the_same_values) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT32, C10L_FLOAT64, C10L_BFLOAT16,
                                 C10L_INT8};
    for (int round = 0; round < 400; round++) {
        C10L_SCOPED(c10l_scope_begin());
        int64_t sizes[4];
        const int ndim = random_shape(sizes);
        c10l_tensor *a =
            in_random_layout(dtypes[random_below(COUNT_OF(dtypes))], sizes, ndim, true);
        c10l_tensor *b =
            in_random_layout(dtypes[random_below(COUNT_OF(dtypes))], sizes, ndim, true);
        check_binary(1, a, b);

        c10l_tensor *out =
            in_random_layout(random_below(2) ? C10L_FLOAT32 : C10L_FLOAT64, sizes, ndim, false);
        c10l_tensor *whole = MADE(c10l_expand(a, sizes, ndim));
        CHECK_OK(c10l_sub_out(out, whole, b));
        CHECK(same_bits(out, MADE(c10l_to(MADE(c10l_sub(whole, b)), c10l_tensor_dtype(out)))));
    }
}

TEST(large_operands_are_shared_among_threads) {
    c10l_tensor *a = random_tensor(C10L_FLOAT32, INTS(517, 401));
    check_binary(0, a, a);
    check_binary(2, a, random_tensor(C10L_FLOAT32, NULL, 0));
    check_binary(3, a, random_tensor(C10L_FLOAT32, INTS(517, 1)));
    check_binary(8, a, MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(401, 517)))));
}

static bool is_negative_zero(c10l_tensor *tensor, int index) {
    const double value = values_of(tensor)[index];
    return value == 0 && signbit(value);
}

TEST(extrema_order_zeros_and_keep_nan) {
    for (c10l_dtype dtype = C10L_FLOAT16; dtype <= C10L_FLOAT64; dtype++) {
        c10l_tensor *a = vector_of(dtype, REALS(0.0, -0.0, NAN, 1));
        c10l_tensor *b = vector_of(dtype, REALS(-0.0, 0.0, 1, NAN));
        c10l_tensor *larger = everywhere(c10l_maximum, a, b);
        c10l_tensor *smaller = everywhere(c10l_minimum, a, b);
        CHECK_VALUES(larger, 0, 0, NAN, NAN);
        CHECK_VALUES(smaller, 0, 0, NAN, NAN);
        CHECK_VALUES(everywhere(add_clamp, a, b), 0, 0, NAN, NAN);
        for (int i = 0; i < 2; i++)
            CHECK(!is_negative_zero(larger, i) && is_negative_zero(smaller, i));
    }
}

TEST(add_clamp_has_all_its_forms) {
    c10l_tensor *a = counting(C10L_FLOAT32, INTS(4));
    c10l_tensor *out = MADE(c10l_empty(INTS(4)));
    CHECK_VALUES(MADE(c10l_add_clamp(a, a, C10L_INT(1), C10L_FLOAT(4.5))), 1, 2, 4, 4.5);
    CHECK_OK(c10l_add_clamp_alpha_out(out, a, a, C10L_INT(-2), C10L_INT(9), C10L_INT(-2)));
    CHECK_VALUES(out, 0, -1, -2, -2);
    CHECK_OK(c10l_add_clamp_(a, out, C10L_INT(5), C10L_INT(1)));
    CHECK_VALUES(a, 1, 1, 1, 1);
}
