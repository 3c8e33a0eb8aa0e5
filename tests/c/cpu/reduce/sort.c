/* sort and topk, around the sizes at which their methods change. */
#include "support/test.h"

#include <math.h>

enum { WHOLE_LINE = -1 };

typedef struct ordering {
    c10l_tensor *input;
    int64_t k;
    int64_t dim;
    bool descending;
} ordering;

/* The indices. */
static c10l_tensor *run_ordering(void *context) {
    const ordering *call = context;
    c10l_tensor *values;
    c10l_tensor *indices;
    if (call->k == WHOLE_LINE)
        return c10l_argsort_dim(call->input, call->dim, call->descending, true);
    if (c10l_topk_dim(call->input, call->k, call->dim, call->descending, true, &values, &indices))
        return NULL;
    c10l_release(values);
    return indices;
}

static bool comes_before(const double *values, int64_t a, int64_t b, bool descending) {
    const double low = values[descending ? b : a];
    const double high = values[descending ? a : b];
    if (low == high || (isnan(low) && isnan(high)))
        return a < b;
    return low < high || isnan(high);
}

/* A strict order holds between neighbours, so no index can come twice. */
static void check_vector(c10l_tensor *input, int64_t k, bool descending) {
    const double *values = values_of(input);
    ordering sort = {input, WHOLE_LINE, 0, descending};
    c10l_tensor *indices = CHECK_SAME_BITS_EVERYWHERE(run_ordering, &sort);
    const int64_t *order = c10l_data(indices);
    for (int64_t i = 1; i < c10l_numel(input); i++)
        CHECK(comes_before(values, order[i - 1], order[i], descending));

    ordering topk = {input, k, 0, descending};
    if (c10l_tensor_dtype(input) != C10L_BOOL)
        CHECK(same_bits(CHECK_SAME_BITS_EVERYWHERE(run_ordering, &topk),
                        MADE(c10l_narrow(indices, 0, 0, k))));
}

TEST(sorting_every_dtype_around_each_change_of_method) {
    const int64_t lengths[] = {1, 2, 9, 64, 65, 66, 289, 700};
    for (c10l_dtype dtype = 0; dtype < C10L_DTYPE_COUNT; dtype++) {
        if (dtype == C10L_COMPLEX32 || dtype == C10L_COMPLEX64 || dtype == C10L_COMPLEX128 ||
            dtype == C10L_UINT64)
            continue;
        for (int i = 0; i < COUNT_OF(lengths); i++)
            check_vector(random_tensor(dtype, &lengths[i], 1), 1 + lengths[i] / 50, i % 2);
    }
}

TEST(sorting_one_line_on_several_threads) {
    check_vector(random_tensor(C10L_FLOAT32, INTS(33001)), 1500, true);
    check_vector(random_tensor(C10L_INT8, INTS(49999)), 1100, false);
}

TEST(sorting_keys_that_differ_only_in_their_last_bits) {
    c10l_tensor *input = random_tensor(C10L_FLOAT64, INTS(33001));
    double *values = c10l_data(input);
    for (int64_t i = 0; i < c10l_numel(input); i++) {
        if (i % 8)
            values[i] = 1 + (double)random_below(3000) * 0x1p-52;
    }
    check_vector(input, 7, false);
}

TEST(sorting_special_values) {
    const double specials[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 1, -1};
    const c10l_dtype dtypes[] = {C10L_FLOAT16, C10L_BFLOAT16, C10L_FLOAT32, C10L_FLOAT64};
    double values[900];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = specials[random_below(COUNT_OF(specials))];
    for (int i = 0; i < 2 * COUNT_OF(dtypes); i++)
        check_vector(vector_of(dtypes[i / 2], values, COUNT_OF(values)), 20, i % 2);
}

TEST(sorting_many_strided_lines) {
    c10l_tensor *input = random_tensor(C10L_FLOAT32, INTS(3, 301, 19));
    c10l_tensor *rows = MADE(c10l_contiguous(MADE(c10l_transpose(input, 1, 2))));
    for (int64_t k = WHOLE_LINE; k <= 5; k += 6) {
        ordering strided = {input, k, 1, true};
        ordering adjacent = {rows, k, 2, true};
        CHECK(same_bits(CHECK_SAME_BITS_EVERYWHERE(run_ordering, &strided),
                        MADE(c10l_transpose(MADE(run_ordering(&adjacent)), 1, 2))));
    }
}

TEST(sorting_survives_allocation_failures) {
    ordering call = {random_tensor(C10L_FLOAT32, INTS(1000)), WHOLE_LINE, 0, false};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_ordering, &call);
    call.k = 100;
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_ordering, &call);
}
