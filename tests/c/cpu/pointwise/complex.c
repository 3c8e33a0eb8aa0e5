/* Complex ops. tests/py/ops/pointwise/test_complex.py compares their values with NumPy's. */
#include "support/test.h"

static c10l_tensor *add_scaled(c10l_tensor *a, c10l_tensor *b) {
    return c10l_add_alpha(a, b, &(c10l_scalar){C10L_SCALAR_COMPLEX, .real = 0.3, .imag = -1.7});
}

static c10l_tensor *sum_rows(c10l_tensor *z) {
    return c10l_sum_dims(z, INTS(0), false, C10L_DTYPE_AUTO);
}

static c10l_tensor *(*const unary_ops[])(c10l_tensor *) = {
    c10l_neg, c10l_abs, c10l_conj, c10l_real, c10l_imag, c10l_sum, c10l_mean, sum_rows,
};

static c10l_tensor *(*const binary_ops[])(c10l_tensor *, c10l_tensor *) = {
    c10l_add, add_scaled, c10l_sub, c10l_mul, c10l_div, c10l_eq, c10l_ne,
};

enum { OP_COUNT = COUNT_OF(unary_ops) + COUNT_OF(binary_ops) };

typedef struct call {
    int op;
    c10l_tensor *a;
    c10l_tensor *b;
} call;

/* A complex result is given as its parts, so that both are compared. */
static c10l_tensor *apply(void *context) {
    const call *made = context;
    c10l_tensor *result = made->op < COUNT_OF(unary_ops)
                              ? unary_ops[made->op](made->a)
                              : binary_ops[made->op - COUNT_OF(unary_ops)](made->a, made->b);
    if (!result || !c10l_dtype_is_complex(c10l_tensor_dtype(result)))
        return result;
    c10l_tensor *parts = c10l_view_as_real(result);
    c10l_release(result);
    return parts;
}

static c10l_tensor *random_complex(c10l_dtype part, int64_t rows, int64_t columns) {
    return MADE(c10l_view_as_complex(random_tensor(part, INTS(rows, columns, 2))));
}

TEST(complex_ops_give_the_same_bits_everywhere) {
    const c10l_dtype parts[] = {C10L_FLOAT16, C10L_FLOAT32, C10L_FLOAT64};
    for (int k = 0; k < COUNT_OF(parts); k++) {
        const int64_t rows = parts[k] == C10L_FLOAT32 ? 131 : 3;
        c10l_tensor *a = random_complex(parts[k], rows, 509);
        c10l_tensor *b = random_complex(parts[k], 1, 509);
        for (int op = 0; op < OP_COUNT; op++) {
            C10L_SCOPED(c10l_scope_begin());
            CHECK_SAME_BITS_EVERYWHERE(apply, (&(call){op, a, b}));
        }
    }
}

TEST(parts_are_views_of_the_same_memory) {
    c10l_tensor *parts = counting(C10L_FLOAT32, INTS(3, 2));
    c10l_tensor *z = MADE(c10l_view_as_complex(parts));
    CHECK_VALUES(MADE(c10l_real(z)), 0, 2, 4);
    CHECK_OK(c10l_neg_(MADE(c10l_imag(z))));
    CHECK_VALUES(parts, 0, -1, 2, -3, 4, -5);
    CHECK(same_bits(MADE(c10l_complex(MADE(c10l_real(z)), MADE(c10l_imag(z)))), z));
    CHECK(MADE(c10l_real(parts)) == parts && MADE(c10l_conj(parts)) == parts);
}

TEST(complex_ops_survive_allocation_failures) {
    c10l_tensor *z = random_complex(C10L_FLOAT32, 3, 5);
    for (int op = 0; op < OP_COUNT; op++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(apply, (&(call){op, z, z}));
}
