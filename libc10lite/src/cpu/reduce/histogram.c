/* How the histograms find an element's bin. The counting is bincount's. */
#include "cpu/driver/staging.h"
#include "cpu/reduce/bincount.h"
#include "cpu/reduce/search.h"
#include "cpu_kernels.h"

#include <float.h>

typedef struct bin_range {
    double low;
    double high;
    const double *edges; /* or NULL */
} bin_range;

/* In float32 where the input is no wider, since a bin's edge such as 0.7 is then an element. */
static void find_even_bins(const c10i_counting *job, int64_t first, int64_t count, int64_t *bins) {
    const bin_range range = *(const bin_range *)job->context;
    const double size = (double)job->size;
    const double width = range.high - range.low;
    const bool in_float32 = job->input->dtype != C10L_FLOAT64 && width * size < FLT_MAX / 2;
    double x[C10I_COUNTING_CHUNK];
    c10i_load_run(x, C10L_FLOAT64, job->input, first, count);
    for (int64_t i = 0; i < count; i++) {
        const double offset = x[i] - range.low;
        double place;
        if (in_float32)
            place = (float)offset * (float)size / (float)width;
        else if (width * size <= DBL_MAX)
            place = offset * size / width;
        else
            place = (x[i] / 2 - range.low / 2) / (range.high / 2 - range.low / 2) * size;
        const bool is_inside = x[i] >= range.low && x[i] <= range.high;
        bins[i] = !is_inside ? -1 : place < size ? (int64_t)place : job->size - 1;
    }
}

/* It guesses that the edges are even, and searches where that was wrong. */
static void find_bins_among_edges(const c10i_counting *job, int64_t first, int64_t count,
                                  int64_t *bins) {
    const bin_range range = *(const bin_range *)job->context;
    const double size = (double)job->size;
    const double scale = size / (range.high - range.low);
    double x[C10I_COUNTING_CHUNK];
    int32_t misses[C10I_COUNTING_CHUNK];
    int64_t found[C10I_COUNTING_CHUNK];
    int32_t missed = 0;
    c10i_load_run(x, C10L_FLOAT64, job->input, first, count);
    for (int32_t i = 0; i < count; i++) {
        const double value = x[i];
        bins[i] = -1;
        if (!(value >= range.low && value <= range.high))
            continue;
        const double place = (value - range.low) * scale;
        const int64_t guess = bins[i] = place < size ? (int64_t)place : job->size - 1;
        x[missed] = value;
        misses[missed] = i;
        missed += (value < range.edges[guess]) | (value >= range.edges[guess + 1]);
    }
    /* Among the inner edges, so that the last bin has both of its own. */
    c10i_search_f64(found, range.edges + 1, job->size - 1, x, missed, true);
    for (int32_t i = 0; i < missed; i++)
        bins[misses[i]] = found[i];
}

c10l_status c10i_cpu_count_in_range(const c10l_plan *plan, const c10l_count_in_range_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    const bin_range range = {args->low, args->high};
    const c10i_counting job = {args->self, C10L_NONE, args->bins, find_even_bins, &range};
    return c10i_count_into(plan->outputs[0], job);
}

c10l_status c10i_cpu_count_between_edges(const c10l_plan *plan,
                                         const c10l_count_between_edges_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self, args->edges));
    C10I_STAGING(staging);
    const c10l_tensor *staged = c10i_stage_input(&staging, args->edges, C10L_FLOAT64);
    C10I_TRY(staging.status);
    const double *edges = (const double *)staged->data;
    const int64_t size = staged->numel - 1;
    const bin_range range = {edges[0], edges[size], edges};
    const c10i_counting job = {args->self, args->weight, size, find_bins_among_edges, &range};
    return c10i_count_into(plan->outputs[0], job);
}
