/* The gradient of embedding, and others that write through indices. */
#include "support/test.h"

#include <math.h>

typedef struct problem {
    c10l_tensor *grad;
    c10l_tensor *indices;
    int64_t rows;
    const int64_t *padding;
    bool scales;
} problem;

static c10l_tensor *backward(void *context) {
    const problem *p = context;
    return c10l_embedding_dense_backward(p->grad, p->indices, p->rows, p->padding, p->scales);
}

static problem random_problem(c10l_dtype dtype, int64_t count, int64_t rows, int64_t width) {
    double ids[1024];
    for (int64_t i = 0; i < count; i++)
        ids[i] = (double)random_below((uint64_t)rows);
    c10l_tensor *indices = vector_of(width % 2 ? C10L_INT32 : C10L_INT64, ids, count);
    return (problem){random_tensor(dtype, INTS(count, width)), indices, rows, NULL, false};
}

/* A sum is rounded once to its dtype, with that relative error, after the errors of float32. */
static void check_sums(problem p, double rounding) {
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(backward, &p));
    const double *grad = values_of(p.grad);
    const double *ids = values_of(p.indices);
    const int64_t width = c10l_size(p.grad, 1);
    const int64_t count = c10l_numel(p.indices);
    for (int64_t row = 0; row < p.rows; row++) {
        const bool is_padding = p.padding && (*p.padding + p.rows) % p.rows == row;
        for (int64_t column = 0; column < width; column++) {
            double sum = 0;
            double terms = 0;
            for (int64_t i = 0; !is_padding && i < count; i++) {
                sum += ids[i] == (double)row ? grad[i * width + column] : 0;
                terms += ids[i] == (double)row;
            }
            sum /= p.scales && terms > 0 ? terms : 1;
            const double bound = rounding * fabs(sum) + fmin(rounding, 0x1p-24) * 32 * terms;
            CHECK(fabs(actual[row * width + column] - sum) <= bound);
        }
    }
}

TEST(embedding_backward_sums_rows) {
    const c10l_dtype dtypes[] = {C10L_FLOAT64, C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16};
    const double roundings[] = {0x1p-53, 0x1p-24, 0x1p-11, 0x1p-8};
    const int64_t sizes[][3] = {{1, 1, 1},    {9, 40, 15},  {9, 4, 16},     {30, 4, 17},
                                {20, 3, 512}, {20, 3, 513}, {1021, 7, 131}, {131, 5, 1027}};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int s = 0; s < COUNT_OF(sizes); s++) {
            problem p = random_problem(dtypes[d], sizes[s][0], sizes[s][1], sizes[s][2]);
            check_sums(p, roundings[d]);
            p.padding = &(int64_t){s % 2 - 1};
            p.scales = true;
            check_sums(p, roundings[d]);
        }
    }
}

TEST(embedding_backward_takes_any_strides) {
    problem p = random_problem(C10L_FLOAT32, 50, 6, 19);
    p.grad = MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(19, 50))));
    check_sums(p, 0x1p-24);
    p.grad = MADE(c10l_expand(random_tensor(C10L_FLOAT32, INTS(1)), INTS(25, 19)));
    p.indices = MADE(c10l_slice(p.indices, 0, 1, 50, 2));
    check_sums(p, 0x1p-24);
    CHECK_SURVIVES_ALLOCATION_FAILURES(backward, &p);
}

TEST(embedding_backward_of_no_rows_is_zero) {
    problem p = {counting(C10L_FLOAT32, INTS(0, 2)), counting(C10L_INT64, INTS(0)), 2, NULL, true};
    CHECK_VALUES(MADE(backward(&p)), 0, 0, 0, 0);
    p = (problem){counting(C10L_FLOAT32, INTS(2, 2)), vector_of(C10L_INT64, REALS(1, 1)), 2,
                  &(int64_t){1}, true};
    CHECK_VALUES(MADE(backward(&p)), 0, 0, 0, 0);
}

TEST(embedding_backward_refuses_bad_arguments) {
    c10l_tensor *grad = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *ids = vector_of(C10L_INT64, REALS(0, 4));
    const struct {
        problem given;
        c10l_status kind;
        const char *text;
    } cases[] = {
        {{grad, ids, 4}, C10L_ERROR_INDEX, "index 4 is out of bounds for 4 embeddings"},
        {{grad, vector_of(C10L_INT32, REALS(-1, 0)), 4}, C10L_ERROR_INDEX, "index -1 is out"},
        {{grad, ids, 0}, C10L_ERROR_INDEX, "for 0 embeddings"},
        {{grad, ids, -1}, C10L_ERROR_RUNTIME, "num_weights is negative"},
        {{grad, ids, 5, &(int64_t){-6}}, C10L_ERROR_INDEX, "padding_idx -6"},
        {{grad, counting(C10L_INT64, INTS(3)), 5}, C10L_ERROR_RUNTIME, "a row for each"},
        {{grad, counting(C10L_INT64, INTS(2, 3)), 9}, C10L_ERROR_RUNTIME, "a row for each"},
        {{grad, counting(C10L_INT16, INTS(2)), 5}, C10L_ERROR_RUNTIME, "int64 or int32"},
        {{counting(C10L_INT64, INTS(2, 3)), ids, 5}, C10L_ERROR_NOT_IMPLEMENTED, "int64"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        problem given = cases[i].given;
        CHECK_ERROR(!backward(&given), cases[i].kind, cases[i].text);
    }
}

/* The gradients of the inputs of a chain that has each formula with C code of its own. */
static c10l_tensor *gradient_through_writes(void *context) {
    c10l_tensor *const *given = context;
    c10l_tensor *x = given[0], *ids = given[1], *mask = given[2], *index = given[3];
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *y = c10l_defer(c10l_embedding(ids, x));
    y = c10l_defer(c10l_index_put(x, TENSORS(ids, mask), c10l_defer(c10l_select(y, 1, 0))));
    y = c10l_defer(c10l_scatter(y, 0, index, x));
    y = c10l_defer(c10l_repeat(y, INTS(2, 1)));
    y = c10l_defer(c10l_roll(y, INTS(1)));
    y = c10l_defer(c10l_sum(c10l_defer(c10l_pad(y, INTS(1, 1)))));
    c10l_tensor_list *grads = y ? c10l_defer(c10l_gradients(&y, NULL, 1, &x, 1, 0)) : NULL;
    return grads ? c10l_tensor_list_get(grads, 0) : NULL;
}

TEST(gradients_through_indices_survive_allocation_failures) {
    c10l_tensor *given[] = {counting(C10L_FLOAT32, INTS(2, 2)), vector_of(C10L_INT64, REALS(1, 1)),
                            vector_of(C10L_BOOL, REALS(0, 1)),
                            MADE(c10l_view(vector_of(C10L_INT64, REALS(0, 0)), INTS(2, 1)))};
    CHECK_OK(c10l_set_requires_grad(given[0], true));
    CHECK_VALUES(MADE(gradient_through_writes(given)), 0, 2, 6, 0);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_through_writes, given);
}
