/* Medians, mode, quantiles and unique, at sizes where threads share one line. */
#include "support/test.h"

enum { LONG = 70001 };

static c10l_tensor *keep_second(c10l_status status, c10l_tensor *const *pair) {
    if (status != C10L_OK)
        return NULL;
    c10l_release(pair[0]);
    return pair[1];
}

static c10l_tensor *index_of_median(void *input) {
    c10l_tensor *pair[2];
    return keep_second(c10l_median_dim(input, 0, &pair[0], &pair[1]), pair);
}

static c10l_tensor *index_of_mode(void *input) {
    c10l_tensor *pair[2];
    return keep_second(c10l_mode_with(input, 0, false, &pair[0], &pair[1]), pair);
}

static c10l_tensor *run_quantile(void *input) {
    return c10l_quantile_scalar(input, 0.25);
}

static c10l_tensor *inverse_of_unique(void *input) {
    c10l_tensor *made[3];
    const c10l_status status =
        c10l_unique_dim_with(input, 0, true, true, true, &made[0], &made[1], &made[2]);
    if (status == C10L_OK)
        c10l_release(made[2]);
    return keep_second(status, made);
}

static c10l_tensor *inverse_of_consecutive(void *input) {
    c10l_tensor *made[3];
    const c10l_status status =
        c10l_unique_dim_consecutive_with(input, 0, true, true, &made[0], &made[1], &made[2]);
    if (status == C10L_OK)
        c10l_release(made[2]);
    return keep_second(status, made);
}

TEST(ranks_in_one_long_line_are_those_of_sort) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_INT8};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        c10l_tensor *input = random_tensor(dtypes[i], INTS(LONG));
        const double *order = values_of(MADE(c10l_argsort(input)));
        CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(index_of_median, input), order[LONG / 2]);
        if (dtypes[i] == C10L_FLOAT32)
            CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(run_quantile, input),
                         values_of(input)[(int64_t)order[LONG / 4]]);
    }
}

TEST(the_mode_of_one_long_line) {
    c10l_tensor *input = MADE(c10l_abs(random_tensor(C10L_INT16, INTS(LONG))));
    const double mode = values_of(MADE(c10l_argmax(MADE(c10l_bincount(input)))))[0];
    const double index = values_of(CHECK_SAME_BITS_EVERYWHERE(index_of_mode, input))[0];
    CHECK(values_of(input)[(int64_t)index] == mode);
}

TEST(groups_of_many_rows) {
    for (int64_t width = 1; width <= 2; width++) {
        c10l_tensor *input = random_tensor(C10L_BOOL, INTS(LONG, width));
        const double *x = values_of(input);
        const double *sorted = values_of(CHECK_SAME_BITS_EVERYWHERE(inverse_of_unique, input));
        const double *runs = values_of(CHECK_SAME_BITS_EVERYWHERE(inverse_of_consecutive, input));
        for (int64_t row = 0; row < LONG; row++) {
            CHECK(sorted[row] == (width == 1 ? x[row] : 2 * x[2 * row] + x[2 * row + 1]));
            CHECK(runs[row] == (row ? runs[row - 1] + (sorted[row] != sorted[row - 1]) : 0));
        }
    }
}

TEST(selections_survive_allocation_failures) {
    c10l_tensor *strided = MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(2, 900))));
    CHECK_SURVIVES_ALLOCATION_FAILURES(index_of_median, random_tensor(C10L_INT8, INTS(900, 2)));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_quantile, strided);
    CHECK_SURVIVES_ALLOCATION_FAILURES(inverse_of_unique, strided);
    CHECK_SURVIVES_ALLOCATION_FAILURES(inverse_of_consecutive, strided);
}
