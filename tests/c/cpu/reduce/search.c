/* Searching and histograms, above their grains. */
#include "support/test.h"

enum { COUNT = 140001, BINS = 8 };

static c10l_tensor *run_bucketize(void *context) {
    c10l_tensor *const *inputs = context;
    return c10l_bucketize_tensor_with(inputs[0], inputs[1], false, true);
}

static c10l_tensor *run_histogram(void *context) {
    c10l_tensor *const *inputs = context;
    c10l_tensor *hist;
    c10l_tensor *edges;
    if (c10l_histogram_bins_tensor(inputs[0], inputs[1], &hist, &edges))
        return NULL;
    c10l_release(edges);
    return hist;
}

static c10l_tensor *run_histc(void *context) {
    c10l_tensor *const *inputs = context;
    return c10l_histc_with(inputs[0], BINS, C10L_INT(0), C10L_INT(BINS));
}

static c10l_tensor *whole_edges(c10l_dtype dtype) {
    return vector_of(dtype, REALS(0, 1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(buckets_and_their_counts) {
    c10l_tensor *numbers = MADE(c10l_to(random_tensor(C10L_INT8, INTS(COUNT)), C10L_FLOAT32));
    c10l_tensor *inputs[] = {numbers, whole_edges(C10L_FLOAT32)};
    const double *x = values_of(numbers);
    const double *buckets = values_of(CHECK_SAME_BITS_EVERYWHERE(run_bucketize, inputs));
    double counts[BINS] = {0};
    for (int64_t i = 0; i < COUNT; i++) {
        CHECK(buckets[i] == (x[i] < 0 ? 0 : x[i] > BINS ? BINS + 1 : x[i] + 1));
        if (x[i] >= 0 && x[i] <= BINS)
            counts[x[i] == BINS ? BINS - 1 : (int)x[i]]++;
    }
    const double *by_edges = values_of(CHECK_SAME_BITS_EVERYWHERE(run_histogram, inputs));
    const double *by_range = values_of(CHECK_SAME_BITS_EVERYWHERE(run_histc, inputs));
    for (int bin = 0; bin < BINS; bin++)
        CHECK(by_edges[bin] == counts[bin] && by_range[bin] == counts[bin]);
}

TEST(searches_survive_allocation_failures) {
    c10l_tensor *inputs[] = {MADE(c10l_t(counting(C10L_FLOAT16, INTS(3, 5)))),
                             whole_edges(C10L_FLOAT16)};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_bucketize, inputs);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_histogram, inputs);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_histc, inputs);
}
