/* arange, linspace and eye. Element i of a range is fma(step, i, start), then converted. arange
 * works in int64 for integers, in float32 for the half types and else in float64; linspace always
 * in float64. No element depends on another, so no error builds up. */
#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "tensor/scalar.h"
#include "tensor/tensor.h"

#include <c10lite/parallel.h>
#include <math.h>

enum {
    BLOCK = 512,   /* values that are computed at a time, in the first-level cache */
    GRAIN = 65536, /* elements that are worth a thread */
};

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
            values->floats[i] = fmaf((float)step, (float)((double)first + i), (float)start);
        return C10L_FLOAT32;
    }
    for (int32_t i = 0; i < count; i++)
        values->doubles[i] = fma(step, (double)first + i, start);
    return C10L_FLOAT64;
}

static c10l_status fill_range(void *context, int64_t begin, int64_t end) {
    const range_job *job = context;
    block_values values;
    for (int64_t first = begin; first < end; first += BLOCK) {
        const int32_t count = (int32_t)c10i_min(BLOCK, end - first);
        const c10l_dtype computed = compute_block(job, &values, first, count);
        c10i_store_run(job->result, first, count, &values, computed);
    }
    return C10L_OK;
}

c10l_status c10i_cpu_arange(const c10l_plan *plan, const c10l_arange_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS | C10I_CPU_WIDE_UNSIGNED, plan->outputs[0]));
    range_job job = {plan->outputs[0], args};
    return c10l_parallel_for(0, job.result->numel, GRAIN, fill_range, &job);
}

typedef struct linspace_job {
    const c10l_tensor *result;
    double start[2]; /* the real part, then the imaginary */
    double end[2];
} linspace_job;

/* The second half counts back from the end, so that both bounds are exact. */
static void interpolate(double *values, int64_t spacing, const linspace_job *job, int part,
                        int64_t first, int32_t count) {
    const int64_t steps = job->result->numel;
    const double start = job->start[part];
    const double end = job->end[part];
    const double step = steps > 1 ? (end - start) / (double)(steps - 1) : 0;
    const int32_t rising = (int32_t)c10i_min(c10i_max(steps / 2 - first, 0), count);
    for (int32_t i = 0; i < rising; i++)
        values[i * spacing] = fma(step, (double)first + i, start);
    for (int32_t i = rising; i < count; i++)
        values[i * spacing] = fma(-step, (double)(steps - 1 - first) - i, end);
}

static c10l_status fill_linspace(void *context, int64_t begin, int64_t end) {
    const linspace_job *job = context;
    const c10l_dtype dtype = job->result->dtype;
    const int parts = c10i_kind_of(dtype) == C10I_KIND_COMPLEX ? 2 : 1;
    double values[2 * BLOCK];
    for (int64_t first = begin; first < end; first += BLOCK) {
        const int32_t count = (int32_t)c10i_min(BLOCK, end - first);
        for (int part = 0; part < parts; part++)
            interpolate(values + part, parts, job, part, first, count);
        c10i_store_run(job->result, first, count, values,
                       parts == 2 ? C10L_COMPLEX128 : C10L_FLOAT64);
    }
    return C10L_OK;
}

c10l_status c10i_cpu_linspace(const c10l_plan *plan, const c10l_linspace_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, plan->outputs[0]));
    linspace_job job = {.result = plan->outputs[0]};
    c10i_scalar_store(job.start, C10L_COMPLEX128, &args->start);
    c10i_scalar_store(job.end, C10L_COMPLEX128, &args->end);
    return c10l_parallel_for(0, job.result->numel, GRAIN, fill_linspace, &job);
}

c10l_status c10i_cpu_eye(const c10l_plan *plan, const c10l_eye_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, plan->outputs[0]));
    c10l_tensor *result = plan->outputs[0];
    const int64_t columns = result->sizes[1];
    C10I_TRY(c10i_fill(result, C10L_INT(0)));
    for (int64_t i = 0; i < c10i_min(args->n, columns); i++)
        c10i_scalar_store(c10i_element_at(result, i * columns + i), result->dtype, C10L_INT(1));
    return C10L_OK;
}
