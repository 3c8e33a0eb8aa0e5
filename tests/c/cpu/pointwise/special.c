/* The special functions, the parts of floats and the gated and piecewise activations: the same bits
 * everywhere, and failures of allocation. tests/py holds their values. */
#include "support/test.h"

/* clang-format off */
static c10l_tensor *trigamma(c10l_tensor *x) { return c10l_polygamma(1, x); }
static c10l_tensor *glu_of_rows(c10l_tensor *x) { return c10l_glu_with(x, 0); }
/* clang-format on */

static c10l_tensor *(*const of_one[])(c10l_tensor *) = {
    c10l_erfinv,   c10l_special_erfcx, c10l_special_ndtri, c10l_logit,       c10l_lgamma,
    c10l_i0,       c10l_special_i0e,   c10l_special_i1,    c10l_special_i1e, c10l_digamma,
    trigamma,      c10l_mish,          c10l_selu,          c10l_hardswish,   c10l_hardsigmoid,
    c10l_hardtanh, c10l_relu6,         c10l_glu,           glu_of_rows,
};

static c10l_tensor *(*const of_two[])(c10l_tensor *, c10l_tensor *) = {
    c10l_fmax,       c10l_fmin,         c10l_hypot,           c10l_logaddexp,
    c10l_logaddexp2, c10l_xlogy_tensor, c10l_special_xlog1py, c10l_copysign_tensor,
    c10l_nextafter,
};

typedef struct call {
    int which; /* among the functions of one tensor, and then among those of two */
    c10l_tensor *x;
    c10l_tensor *y;
} call;

static c10l_tensor *apply(void *context) {
    const call *made = context;
    if (made->which < COUNT_OF(of_one))
        return of_one[made->which](made->x);
    return of_two[made->which - COUNT_OF(of_one)](made->x, made->y);
}

/* A kernel with a fused gradient, and that gradient. */
static c10l_tensor *differentiate(void *context) {
    const call *made = context;
    c10l_tensor *x = c10l_detach(made->x);
    c10l_tensor *gradient = NULL;
    if (x && c10l_set_requires_grad(x, true) == C10L_OK) {
        c10l_tensor *result = of_one[made->which](x);
        c10l_tensor *total = c10l_sum(result);
        if (total && c10l_backward(total) == C10L_OK)
            gradient = c10l_grad(x);
        c10l_release(total);
        c10l_release(result);
    }
    c10l_release(x);
    return gradient;
}

static c10l_tensor *spread(c10l_dtype dtype, int64_t rows, int64_t columns) {
    c10l_tensor *x = random_tensor(dtype, INTS(rows, columns));
    return MADE(c10l_mul(x, MADE(c10l_exp(MADE(c10l_mul_scalar(x, C10L_INT(3)))))));
}

TEST(special_functions_have_the_same_bits_everywhere) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        c10l_tensor *x = spread(dtypes[d], 2, 9002);
        c10l_tensor *y = spread(dtypes[d], 2, 9002);
        for (int i = 0; i < COUNT_OF(of_one) + COUNT_OF(of_two); i++)
            CHECK_SAME_BITS_EVERYWHERE(apply, (&(call){i, x, y}));
    }
}

TEST(the_gradients_of_special_functions_have_the_same_bits_everywhere) {
    c10l_tensor *x = spread(C10L_FLOAT32, 2, 9002);
    for (int i = 0; i < COUNT_OF(of_one); i++)
        CHECK_SAME_BITS_EVERYWHERE(differentiate, (&(call){i, x}));
}

TEST(special_functions_survive_allocation_failures) {
    c10l_tensor *x = MADE(c10l_t(spread(C10L_FLOAT16, 6, 4)));
    for (int i = 0; i < COUNT_OF(of_one) + COUNT_OF(of_two); i++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(apply, (&(call){i, x, x}));
}

static c10l_tensor *norm_of_sums(void *context) {
    c10l_tensor *sums = c10l_cumsum(context, 0);
    c10l_tensor *norm = c10l_norm(sums);
    c10l_release(sums);
    return norm;
}

TEST(complex_sums_and_norms_have_the_same_bits_and_survive_allocation_failures) {
    c10l_tensor *z = MADE(c10l_complex(spread(C10L_FLOAT32, 37, 5), spread(C10L_FLOAT32, 37, 5)));
    CHECK_SAME_BITS_EVERYWHERE(norm_of_sums, z);
    CHECK_SURVIVES_ALLOCATION_FAILURES(norm_of_sums, z);
}
