/* bincount, as a privatized histogram: each block of the input gets bins of its own, in int64 or
 * double, and those are then added up. */
#include "cpu/reduce/bincount.h"

#include "cpu/driver/staging.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>
#include <inttypes.h>
#include <string.h>

enum {
    GRAIN = 65536,         /* the fewest elements in a block; it fixes the order of summation */
    ELEMENTS_PER_BIN = 16, /* in a block, so that adding up its bins is a small share */
    MOST_COPIED_BINS = 1 << 22, /* 32 MiB for each copy; with more, one thread does it all */
};

static c10l_status count_block(void *context, int64_t begin, int64_t end, void *bins) {
    const c10i_counting job = *(const c10i_counting *)context;
    const bool has_weights = job.weights != C10L_NONE;
    int64_t numbers[C10I_COUNTING_CHUNK];
    double weights[C10I_COUNTING_CHUNK];
    for (int64_t first = begin; first < end; first += C10I_COUNTING_CHUNK) {
        const int64_t count = c10i_min(C10I_COUNTING_CHUNK, end - first);
        if (job.find_bins)
            job.find_bins(&job, first, count, numbers);
        else
            c10i_load_run(numbers, C10L_INT64, job.input, first, count);
        if (has_weights)
            c10i_load_run(weights, C10L_FLOAT64, job.weights, first, count);
        for (int64_t i = 0; i < count; i++) {
            if ((uint64_t)numbers[i] >= (uint64_t)job.size) {
                if (job.find_bins)
                    continue;
                return c10l_fail(C10L_ERROR_RUNTIME,
                                 "element %" PRId64 " is %" PRId64 ", which is %s", first + i,
                                 numbers[i], numbers[i] < 0 ? "negative" : "past the last bin");
            }
            if (has_weights)
                ((double *)bins)[numbers[i]] += weights[i];
            else
                ((int64_t *)bins)[numbers[i]]++;
        }
    }
    return C10L_OK;
}

static c10l_status add_bins(void *context, void *bins, const void *others) {
    const c10i_counting job = *(const c10i_counting *)context;
    for (int64_t i = 0; i < job.size; i++) {
        if (job.weights != C10L_NONE)
            ((double *)bins)[i] += ((const double *)others)[i];
        else
            ((int64_t *)bins)[i] += ((const int64_t *)others)[i];
    }
    return C10L_OK;
}

static c10l_status fill_bins(c10i_counting *job, const c10l_tensor *bins) {
    const size_t bytes = (size_t)(job->size * c10i_item_size(bins->dtype));
    const int64_t count = job->input->numel;
    memset(bins->data, 0, bytes);
    if (job->size > MOST_COPIED_BINS || count <= c10i_max(GRAIN, job->size * ELEMENTS_PER_BIN))
        return count_block(job, 0, count, bins->data);
    return c10l_parallel_reduce(0, count, c10i_max(GRAIN, job->size * ELEMENTS_PER_BIN), bins->data,
                                bytes, count_block, add_bins, job);
}

c10l_status c10i_count_into(c10l_tensor *output, c10i_counting job) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, job.weights));
    C10I_STAGING(staging);
    job.input = c10i_stage_contiguous(&staging, job.input);
    job.weights = c10i_stage_contiguous(&staging, job.weights);
    const c10l_tensor *bins =
        c10i_stage_output(&staging, output, job.weights == C10L_NONE ? C10L_INT64 : C10L_FLOAT64);
    C10I_TRY(staging.status);
    C10I_TRY(fill_bins(&job, bins));
    return c10i_write_back(&staging);
}

c10l_status c10i_cpu_bincount_sized(const c10l_plan *plan, const c10l_bincount_sized_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_INTEGERS, args->self));
    return c10i_count_into(plan->outputs[0],
                           (c10i_counting){args->self, args->weights, args->size});
}
