/* layer_norm and rms_norm: each row is measured, and then scaled while it is in the cache. */
#include "cpu/driver/dtypes.h"
#include "cpu/nn/norm/moments.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

enum { GRAIN = 32768 /* elements that are worth a thread */ };

typedef struct row_norm {
    c10l_tensor *input;
    c10l_tensor *output;
    const c10l_tensor *mean; /* NULL for rows that are not centered */
    const c10l_tensor *rstd;
    const void *weight; /* NULL if absent, and so is the bias */
    const void *bias;
    int64_t length;
    double eps;
} row_norm;

typedef struct row_terms {
    vec_f32 center;
    vec_f32 shift;
    vec_f32 rstd;
    const float *weight;
    const float *bias;
} row_terms;

VEC_INLINE void scale_vector(const row_terms *terms, float *out, const float *in, int64_t column,
                             int64_t lanes) {
    vec_f32 x = c10i_load_up_to(in, lanes);
    x = vec_mul(vec_sub(vec_sub(x, terms->center), terms->shift), terms->rstd);
    if (terms->weight)
        x = vec_mul(x, c10i_load_up_to(terms->weight + column, lanes));
    if (terms->bias)
        x = vec_add(x, c10i_load_up_to(terms->bias + column, lanes));
    c10i_store_up_to(out, x, lanes);
}

static void scale_row_f32(const row_norm *job, int64_t at, c10i_statistics statistics) {
    const row_terms terms = {vec_splat((float)statistics.center),
                             vec_splat((float)statistics.shift), vec_splat((float)statistics.rstd),
                             job->weight, job->bias};
    float stage[C10I_STAGE_FLOATS];
    for (int64_t done = 0; done < job->length; done += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, job->length - done);
        const float *in = c10i_read_floats(job->input, at + done, count, stage);
        float *out = c10i_room_for_floats(job->output, at + done, stage);
        int64_t i = 0;
        for (; i + VEC_LANES <= count; i += VEC_LANES)
            scale_vector(&terms, out + i, in + i, done + i, VEC_LANES);
        if (i < count)
            scale_vector(&terms, out + i, in + i, done + i, count - i);
        c10i_write_floats(job->output, at + done, count, out);
    }
}

static void scale_row_f64(const row_norm *job, int64_t at, c10i_statistics statistics) {
    const int64_t length = job->length;
    const double *weight = job->weight;
    const double *bias = job->bias;
    const double *in = (const double *)job->input->data;
    double *out = (double *)job->output->data;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < length; i++) {
        const double x = (in[at + i] - statistics.center - statistics.shift) * statistics.rstd;
        const double weighted = weight ? x * weight[i] : x;
        out[at + i] = bias ? weighted + bias[i] : weighted;
    }
}

static c10l_status normalize_rows(void *context, int64_t begin, int64_t end) {
    const row_norm *job = context;
    const c10l_dtype dtype = job->input->dtype;
    for (int64_t row = begin; row < end; row++) {
        const int64_t at = row * job->length;
        const c10i_moments moments =
            c10i_moments_of_run(job->input, at, job->length, job->mean != NULL);
        const c10i_statistics statistics = c10i_statistics_of(moments, job->eps, dtype);
        if (job->mean)
            c10i_write_real(job->mean, row, statistics.center);
        c10i_write_real(job->rstd, row, statistics.rstd);
        if (dtype == C10L_FLOAT64)
            scale_row_f64(job, at, statistics);
        else
            scale_row_f32(job, at, statistics);
    }
    return C10L_OK;
}

static c10l_status run(row_norm *job, c10l_tensor *given_weight, c10l_tensor *given_bias) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, job->input));
    const int64_t rows = job->rstd->numel;
    job->length = job->input->numel / rows;
    C10I_TRY(c10i_stage_in_output(&job->input, job->output));
    C10I_STAGING(staging);
    c10l_tensor *weight = c10i_stage_input(&staging, given_weight, job->rstd->dtype);
    c10l_tensor *bias = c10i_stage_input(&staging, given_bias, job->rstd->dtype);
    C10I_TRY(staging.status);
    job->weight = weight == C10L_NONE ? NULL : weight->data;
    job->bias = bias == C10L_NONE ? NULL : bias->data;
    return c10l_parallel_for(0, rows, GRAIN / c10i_max(job->length, 1), normalize_rows, job);
}

c10l_status c10i_cpu_native_layer_norm(const c10l_plan *plan,
                                       const c10l_native_layer_norm_args *args) {
    row_norm job = {
        .input = args->input,
        .output = plan->outputs[0],
        .mean = plan->outputs[1],
        .rstd = plan->outputs[2],
        .eps = args->eps,
    };
    return run(&job, args->weight, args->bias);
}

c10l_status c10i_cpu_native_rms_norm(const c10l_plan *plan, const c10l_native_rms_norm_args *args) {
    row_norm job = {
        .input = args->input,
        .output = plan->outputs[0],
        .rstd = plan->outputs[1],
        .eps = args->eps,
    };
    return run(&job, args->weight, C10L_NONE);
}
