/* The scans, logsumexp and bincount. */
#include "support/test.h"

#include <math.h>

static c10l_tensor *run_cumsum(void *input) {
    return c10l_cumsum(input, 1);
}

static c10l_tensor *run_logsumexp(void *input) {
    return c10l_logsumexp(input, INTS(1), false);
}

/* Both run along the middle of three dimensions. */
static void check_lines(c10l_tensor *input, double tolerance) {
    const int64_t length = c10l_size(input, 1);
    const int64_t width = c10l_size(input, 2);
    const double *x = values_of(input);
    const double *sums = values_of(CHECK_SAME_BITS_EVERYWHERE(run_cumsum, input));
    const double *logs = values_of(CHECK_SAME_BITS_EVERYWHERE(run_logsumexp, input));
    for (int64_t line = 0; line < c10l_size(input, 0) * width; line++) {
        double sum = 0;
        double powers = 0;
        for (int64_t k = 0; k < length; k++) {
            const int64_t at = (line / width * length + k) * width + line % width;
            sum += x[at];
            powers += exp(x[at]);
            CHECK(fabs(sums[at] - sum) <= tolerance * fmax(fabs(sum), 1));
        }
        CHECK(fabs(logs[line] - log(powers)) <= fmax(tolerance, 3e-7) * fmax(log(powers), 1));
    }
}

TEST(scans_in_tiles_of_every_kind) {
    const int64_t shapes[][3] = {{1, 1, 1},   {301, 7, 1}, {70, 5, 3},  {2, 1025, 1},
                                 {2, 61, 19}, {2, 3, 257}, {1, 70, 523}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        check_lines(random_tensor(C10L_FLOAT32, shapes[i], 3), 1e-7);
        check_lines(random_tensor(C10L_FLOAT64, shapes[i], 3), 1e-13);
    }
    check_lines(random_tensor(C10L_INT16, INTS(2, 61, 19)), 0);
    check_lines(random_tensor(C10L_BFLOAT16, INTS(2, 61, 19)), 0x1p-8);
}

TEST(scans_of_one_long_strip_on_several_threads) {
    check_lines(random_tensor(C10L_FLOAT32, INTS(1, 70001, 1)), 1e-7);
    check_lines(random_tensor(C10L_FLOAT64, INTS(1, 70001, 1)), 1e-10);
    check_lines(random_tensor(C10L_FLOAT64, INTS(1, 17001, 3)), 1e-10);
}

static c10l_tensor *run_cumprod(void *input) {
    return c10l_cumprod(input, 1);
}

static c10l_tensor *run_logcumsumexp(void *input) {
    return c10l_logcumsumexp(input, 1);
}

/* The indices. */
static c10l_tensor *run_cummax(void *input) {
    c10l_tensor *values;
    c10l_tensor *indices;
    if (c10l_cummax(input, 1, &values, &indices))
        return NULL;
    c10l_release(values);
    return indices;
}

static void check_other_scans(c10l_tensor *input) {
    const int64_t length = c10l_size(input, 1);
    const int64_t width = c10l_size(input, 2);
    const double *x = values_of(input);
    const double *products = values_of(CHECK_SAME_BITS_EVERYWHERE(run_cumprod, input));
    const double *logs = values_of(CHECK_SAME_BITS_EVERYWHERE(run_logcumsumexp, input));
    const double *indices = values_of(CHECK_SAME_BITS_EVERYWHERE(run_cummax, input));
    for (int64_t line = 0; line < c10l_size(input, 0) * width; line++) {
        const double *first = x + line / width * length * width + line % width;
        double product = 1;
        double powers = 0;
        int64_t best = 0;
        for (int64_t k = 0; k < length; k++) {
            const int64_t at = first - x + k * width;
            product *= x[at];
            powers += exp(x[at]);
            best = x[at] >= first[best * width] ? k : best;
            CHECK(products[at] == (float)product && indices[at] == (double)best);
            CHECK(fabs(logs[at] - log(powers)) <= 3e-7 * fmax(log(powers), 1));
        }
    }
}

TEST(products_extremes_and_exponentials_in_tiles_of_every_kind) {
    const int64_t shapes[][3] = {{1, 1, 1},    {301, 7, 1}, {70, 5, 3},
                                 {3, 9001, 1}, {2, 61, 19}, {1, 70, 523}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        check_other_scans(random_tensor(C10L_FLOAT32, shapes[i], 3));
}

static c10l_tensor *run_bincount(void *context) {
    c10l_tensor *const *inputs = context;
    return c10l_bincount_with(inputs[0], inputs[1], 0);
}

TEST(bincount_above_its_grain) {
    c10l_tensor *numbers = MADE(c10l_abs(random_tensor(C10L_INT32, INTS(140001))));
    c10l_tensor *inputs[] = {numbers, random_tensor(C10L_FLOAT64, INTS(140001))};
    const double *bin_of = values_of(numbers);
    const double *weights = values_of(inputs[1]);
    double counts[101] = {0};
    double sums[101] = {0};
    for (int64_t i = 0; i < c10l_numel(numbers); i++) {
        counts[(int)bin_of[i]]++;
        sums[(int)bin_of[i]] += weights[i];
    }
    c10l_tensor *weighted = CHECK_SAME_BITS_EVERYWHERE(run_bincount, inputs);
    const double *actual_sums = values_of(weighted);
    inputs[1] = C10L_NONE;
    const double *actual_counts = values_of(CHECK_SAME_BITS_EVERYWHERE(run_bincount, inputs));
    for (int64_t bin = 0; bin < c10l_numel(weighted); bin++)
        CHECK(actual_counts[bin] == counts[bin] && fabs(actual_sums[bin] - sums[bin]) < 1e-10);
}

TEST(bincount_with_a_size_checks_every_element) {
    c10l_tensor *numbers = vector_of(C10L_INT64, REALS(0, 2, 2));
    CHECK_VALUES(MADE(c10l_bincount_sized(numbers, C10L_NONE, 4)), 1, 0, 2, 0);
    CHECK_ERROR(!c10l_bincount_sized(numbers, C10L_NONE, 2), C10L_ERROR_RUNTIME, "element 1 is 2");
    CHECK_ERROR(!c10l_bincount_sized(numbers, C10L_NONE, 0), C10L_ERROR_RUNTIME, "size is 0");
    CHECK_ERROR(!c10l_bincount_sized(numbers, C10L_NONE, -1), C10L_ERROR_RUNTIME, "-1");
}

TEST(scans_survive_allocation_failures) {
    c10l_tensor *strided = MADE(c10l_t(counting(C10L_FLOAT32, INTS(9, 5))));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_cumsum, strided);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_cumsum, random_tensor(C10L_INT8, INTS(1, 70001)));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_cummax, strided);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_logsumexp, strided);
    c10l_tensor *inputs[] = {counting(C10L_INT8, INTS(9)), MADE(c10l_select(strided, 0, 1))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_bincount, inputs);
}
