#include "support/test.h"

#include <math.h>

enum { COUNT = 4096000 };

static c10l_status sum_ramp(void *context, int64_t begin, int64_t end, void *value) {
    (void)context;
    for (int64_t i = begin; i < end; i++)
        *(float *)value += (float)i * 0.37F - 700000;
    return C10L_OK;
}

static c10l_status add_floats(void *context, void *left, const void *right) {
    (void)context;
    *(float *)left += *(const float *)right;
    return C10L_OK;
}

TEST(a_float_sum_has_the_same_bits_at_any_thread_count) {
    uint32_t first = 0;
    for (int32_t threads = 1; threads <= 5; threads++) {
        CHECK_OK(c10l_set_num_threads(threads));
        float sum = 0;
        CHECK_OK(
            c10l_parallel_reduce(0, COUNT, 1000, &sum, sizeof sum, sum_ramp, add_floats, NULL));
        first = threads == 1 ? c10l_float_to_bits(sum) : first;
        CHECK(c10l_float_to_bits(sum) == first);
        CHECK(fabs(sum / (COUNT * (0.37 * (COUNT - 1) / 2 - 700000)) - 1) < 1e-4);
    }
}

/* Joining ranges is not commutative, so it shows the order. */
typedef struct span {
    int64_t begin;
    int64_t end;
} span;

static c10l_status take_span(void *failing_at, int64_t begin, int64_t end, void *value) {
    CHECK(((span *)value)->begin == 7 && begin < end);
    *(span *)value = (span){begin, end};
    return failing_at && begin == *(int64_t *)failing_at
               ? c10l_fail(C10L_ERROR_VALUE, "a bad block")
               : C10L_OK;
}

static c10l_status join_spans(void *context, void *left, const void *right) {
    (void)context;
    CHECK(((span *)left)->end == ((const span *)right)->begin);
    ((span *)left)->end = ((const span *)right)->end;
    return C10L_OK;
}

static c10l_status reduce_spans(int64_t begin, int64_t end, int64_t grain, span *value,
                                int64_t *failing_at) {
    *value = (span){7, 7};
    return c10l_parallel_reduce(begin, end, grain, value, sizeof *value, take_span, join_spans,
                                failing_at);
}

TEST(blocks_cover_the_range_and_combine_in_order) {
    const int64_t cases[][3] = {{-5, 6, 0},        {0, 1000, 7},
                                {3, 4, 100},       {0, 5000, 1},
                                {1, INT64_MAX, 1}, {INT64_MAX - 9, INT64_MAX, INT64_MAX}};
    span value;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        CHECK_OK(reduce_spans(cases[i][0], cases[i][1], cases[i][2], &value, NULL));
        CHECK(value.begin == cases[i][0] && value.end == cases[i][1]);
    }
    CHECK_OK(reduce_spans(9, 2, 1, &value, NULL));
    CHECK_EQ(value.end, 7);
}

TEST(a_failure_leaves_the_identity) {
    span value;
    CHECK_ERROR(reduce_spans(0, 100, 10, &value, (int64_t[]){50}), C10L_ERROR_VALUE, "a bad block");
    CHECK_EQ(value.end, 7);
    fail_allocation_after(0);
    CHECK_ERROR(reduce_spans(0, 100, 10, &value, NULL), C10L_ERROR_OUT_OF_MEMORY, "out of memory");
    CHECK_ERROR(reduce_spans(0, 100, -1, &value, NULL), C10L_ERROR_VALUE,
                "parallel_reduce: cannot split");
}
