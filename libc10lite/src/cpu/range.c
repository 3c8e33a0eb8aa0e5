/* Element i is start + step * i, worked out in int64 for integers, in float32 for the half types
 * and else in float64, then converted. No element depends on another, so no error builds up. */
#include "cpu/cast.h"
#include "cpu_kernels.h"
#include "tensor/scalar.h"
#include "tensor/tensor.h"

#include <c10lite/parallel.h>

enum { BLOCK = 512, GRAIN = 65536 };

typedef struct range_job {
    const c10l_tensor *result;
    const c10l_arange_args *args;
} range_job;

typedef union block_values {
    int64_t integers[BLOCK];
    float floats[BLOCK];
    double doubles[BLOCK];
} block_values;

/* Returns the dtype of the values. An int32 counter converts to double in a vector register. */
static c10l_dtype compute_block(const range_job *job, block_values *values, int64_t first,
                                int32_t count) {
    const c10l_arange_args *args = job->args;
    if (c10i_kind_of(job->result->dtype) == C10I_KIND_INT) {
        const int64_t step = args->step.integer;
        int64_t value = args->start.integer + step * first;
        for (int32_t i = 0; i < count; i++, value += step)
            values->integers[i] = value;
        return C10L_INT64;
    }
    const double start = c10i_scalar_to_double(&args->start);
    const double step = c10i_scalar_to_double(&args->step);
    if (c10i_is_half(job->result->dtype)) {
        for (int32_t i = 0; i < count; i++)
            values->floats[i] = (float)start + (float)step * (float)((double)first + i);
        return C10L_FLOAT32;
    }
    for (int32_t i = 0; i < count; i++)
        values->doubles[i] = start + step * ((double)first + i);
    return C10L_FLOAT64;
}

static c10l_status fill_range(void *context, int64_t begin, int64_t end) {
    const range_job *job = context;
    const c10l_dtype dtype = job->result->dtype;
    block_values values;
    for (int64_t first = begin; first < end; first += BLOCK) {
        const int32_t count = (int32_t)c10i_min(BLOCK, end - first);
        const c10l_dtype computed = compute_block(job, &values, first, count);
        c10i_cast(job->result->data + first * c10i_item_size(dtype), dtype, &values, computed,
                  count);
    }
    return C10L_OK;
}

c10l_status c10i_cpu_arange(const c10l_plan *plan, const c10l_arange_args *args) {
    range_job job = {plan->outputs[0], args};
    return c10l_parallel_for(0, job.result->numel, GRAIN, fill_range, &job);
}
