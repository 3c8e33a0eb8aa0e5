/* A first pass finds a center near the mean. A second sums the deviations from it, and their
 * squares. The mean is never formed as one number: the center and then the mean deviation are taken
 * off, so a mean that is large against the spread costs no accuracy. */
#include "cpu/fold.h"
#include "cpu/widened.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>

enum {
    BLOCK = 1024, /* elements that are summed before they join the total */
    GRAIN = 32768 /* in elements */
};

typedef struct layer_norm_job {
    c10i_widened tensors;
    const void *weight; /* NULL if absent, and so is the bias */
    const void *bias;
    int64_t length;
    double per_element; /* 1 / length */
    double eps;
} layer_norm_job;

typedef struct deviations {
    double sum;
    double squares;
} deviations;

static double inverse_spread(const layer_norm_job *job, deviations total) {
    const double shift = total.sum * job->per_element;
    const double variance = total.squares * job->per_element - shift * shift;
    return 1 / sqrt((variance < 0 ? 0 : variance) + job->eps);
}

static float center_f32(const layer_norm_job *job, const float *in) {
    const c10i_vector_fold sum = {0, vec_add, vec_add, vec_sum};
    double total = 0;
    for (int64_t i = 0; i < job->length; i += BLOCK)
        total += c10i_fold_floats(sum, in + i, c10i_min(BLOCK, job->length - i));
    return (float)(total * job->per_element);
}

static void add_deviations_f32(deviations *total, const float *in, int64_t count, vec_f32 center) {
    vec_f32 sum = vec_zero();
    vec_f32 squares = vec_zero();
    int64_t i = 0;
    /* Two vectors at a time halve the chain of additions that wait for each other. */
    for (; i + VEC_LANES + VEC_LANES <= count; i += VEC_LANES + VEC_LANES) {
        const vec_f32 a = vec_sub(vec_load(in + i), center);
        const vec_f32 b = vec_sub(vec_load(in + i + VEC_LANES), center);
        sum = vec_add(sum, vec_add(a, b));
        squares = vec_add(squares, vec_fma(a, a, vec_mul(b, b)));
    }
    for (; i < count; i += VEC_LANES) {
        const int64_t lanes = c10i_min(count - i, VEC_LANES);
        const vec_f32 x = vec_sub(vec_load_first(in + i, lanes), center);
        const vec_f32 a = vec_select(vec_first_lanes(lanes), x, vec_zero());
        sum = vec_add(sum, a);
        squares = vec_fma(a, a, squares);
    }
    total->sum += vec_sum(sum);
    total->squares += vec_sum(squares);
}

static void normalize_f32(const layer_norm_job *job, float *out, const float *in) {
    const int64_t length = job->length;
    const float *weight = job->weight;
    const float *bias = job->bias;
    const vec_f32 center = vec_splat(center_f32(job, in));
    deviations total = {0};
    for (int64_t i = 0; i < length; i += BLOCK)
        add_deviations_f32(&total, in + i, c10i_min(BLOCK, length - i), center);

    const vec_f32 shift = vec_splat((float)(total.sum / (double)length));
    const vec_f32 scale = vec_splat((float)inverse_spread(job, total));
    for (int64_t i = 0; i < length; i += VEC_LANES) {
        const int64_t left = length - i;
        vec_f32 x = vec_mul(vec_sub(vec_sub(c10i_load_up_to(in + i, left), center), shift), scale);
        if (weight)
            x = vec_mul(x, c10i_load_up_to(weight + i, left));
        if (bias)
            x = vec_add(x, c10i_load_up_to(bias + i, left));
        c10i_store_up_to(out + i, x, left);
    }
}

static deviations deviations_f64(const double *in, int64_t length, double center) {
    deviations total = {0};
    for (int64_t start = 0; start < length; start += BLOCK) {
        deviations block = {0};
        for (int64_t i = start; i < c10i_min(start + BLOCK, length); i++) {
            block.sum += in[i] - center;
            block.squares += (in[i] - center) * (in[i] - center);
        }
        total.sum += block.sum;
        total.squares += block.squares;
    }
    return total;
}

static void normalize_f64(const layer_norm_job *job, double *out, const double *in) {
    const int64_t length = job->length;
    const double *weight = job->weight;
    const double *bias = job->bias;
    const double center = deviations_f64(in, length, 0).sum * job->per_element;
    const deviations total = deviations_f64(in, length, center);
    const double shift = total.sum / (double)length;
    const double scale = inverse_spread(job, total);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < length; i++) {
        const double x = (in[i] - center - shift) * scale;
        const double weighted = weight ? x * weight[i] : x;
        out[i] = bias ? weighted + bias[i] : weighted;
    }
}

static c10l_status normalize_rows(void *context, int64_t begin, int64_t end) {
    const layer_norm_job *job = context;
    const c10l_tensor *input = job->tensors.input;
    char *output = job->tensors.output->data;
    for (int64_t at = begin * job->length; at < end * job->length; at += job->length) {
        if (input->dtype == C10L_FLOAT64)
            normalize_f64(job, (double *)output + at, (const double *)input->data + at);
        else
            normalize_f32(job, (float *)output + at, (const float *)input->data + at);
    }
    return C10L_OK;
}

static c10l_status run(const c10l_plan *plan, const c10l_layer_norm_args *args,
                       const c10l_tensor *weight, const c10l_tensor *bias) {
    const int64_t length = c10i_product(args->normalized_shape.items, args->normalized_shape.count);
    layer_norm_job job = {
        .weight = weight == C10L_NONE ? NULL : weight->data,
        .bias = bias == C10L_NONE ? NULL : bias->data,
        .length = length,
        .per_element = 1 / (double)length,
        .eps = args->eps,
    };
    c10l_status status = c10i_widened_begin(&job.tensors, plan, args->input);
    if (status == C10L_OK)
        status =
            c10l_parallel_for(0, args->input->numel / length, GRAIN / length, normalize_rows, &job);
    return c10i_widened_end(&job.tensors, plan, status);
}

c10l_status c10i_cpu_layer_norm(const c10l_plan *plan, const c10l_layer_norm_args *args) {
    c10l_tensor *weight = c10i_contiguous_as(args->weight, c10i_loop_dtype(plan));
    c10l_tensor *bias = c10i_contiguous_as(args->bias, c10i_loop_dtype(plan));
    const c10l_status status =
        weight && bias ? run(plan, args, weight, bias) : c10i_pending_failure();
    c10l_release(weight);
    c10l_release(bias);
    return status;
}
