/* The input is seen as [outer, length, inner], with the softmax taken along the middle. Each line
 * takes three passes: its largest element, the exponentials and their sum, and the scaling. A NaN
 * may get lost in the first, but then spreads through the sum. */
#include "cpu/fold.h"
#include "cpu/widened.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>

enum {
    BLOCK = 512,  /* elements that are summed in float32 */
    STRIP = 256,  /* lines that are taken side by side */
    GRAIN = 16384 /* in elements */
};

typedef struct softmax_job {
    c10i_widened tensors;
    int64_t length;
    int64_t inner;
    int64_t strips; /* for each outer index */
} softmax_job;

VEC_INLINE vec_f32 larger_number(vec_f32 largest, vec_f32 x) {
    return vec_greater_or_second(x, largest);
}

static void softmax_row_f32(float *out, const float *in, int64_t length) {
    const c10i_vector_fold find = {-INFINITY, larger_number, larger_number, c10i_largest_lane};
    const vec_f32 largest = vec_splat(c10i_fold_floats(find, in, length));
    const int64_t tail = length % VEC_LANES;
    const int64_t whole = length - tail;

    vec_f32 last = vec_zero();
    if (tail > 0) {
        const vec_f32 shifted = vec_sub(vec_load_first(in + whole, tail), largest);
        last = vec_exp(vec_select(vec_first_lanes(tail), shifted, vec_splat(-INFINITY)));
    }
    double total = 0;
    vec_f32 sum = last;
    for (int64_t i = 0; i < whole; i += VEC_LANES) {
        const vec_f32 power = vec_exp(vec_sub(vec_load(in + i), largest));
        vec_store(out + i, power);
        sum = vec_add(sum, power);
        if ((i + VEC_LANES) % BLOCK == 0) {
            total += vec_sum(sum);
            sum = vec_zero();
        }
    }

    const vec_f32 scale = vec_splat((float)(1 / (total + vec_sum(sum))));
    for (int64_t i = 0; i < whole; i += VEC_LANES)
        vec_store(out + i, vec_mul(vec_load(out + i), scale));
    if (tail > 0)
        vec_store_first(out + whole, vec_mul(last, scale), tail);
}

/* What is known of 16 neighbouring lines. */
typedef struct line_group {
    vec_f32 largest;
    vec_f32 sum;
    vec_f32 excess; /* what rounding has added to the sum, to be taken off the next term */
} line_group;

static void softmax_strip_f32(float *out, const float *in, int64_t length, int64_t step,
                              int64_t width) {
    line_group groups[STRIP / VEC_LANES];
    const int64_t count = c10i_ceil_div(width, VEC_LANES);
    for (int64_t g = 0; g < count; g++)
        groups[g] = (line_group){vec_splat(-INFINITY), vec_zero(), vec_zero()};
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES)
            groups[g].largest =
                larger_number(groups[g].largest, c10i_load_up_to(in + k * step + i, width - i));
    }
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES) {
            line_group *group = &groups[g];
            const vec_f32 x = c10i_load_up_to(in + k * step + i, width - i);
            const vec_f32 power = vec_exp(vec_sub(x, group->largest));
            const vec_f32 term = vec_sub(power, group->excess);
            const vec_f32 sum = vec_add(group->sum, term);
            group->excess = vec_sub(vec_sub(sum, group->sum), term);
            group->sum = sum;
            c10i_store_up_to(out + k * step + i, power, width - i);
        }
    }
    vec_f32 scales[STRIP / VEC_LANES];
    for (int64_t g = 0; g < count; g++)
        scales[g] = vec_div(vec_splat(1), groups[g].sum);
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES) {
            float *at = out + k * step + i;
            c10i_store_up_to(at, vec_mul(c10i_load_up_to(at, width - i), scales[g]), width - i);
        }
    }
}

static void softmax_line_f64(double *out, const double *in, int64_t length, int64_t step) {
    double largest = -INFINITY;
    for (int64_t k = 0; k < length; k++)
        largest = in[k * step] > largest ? in[k * step] : largest;
    double sum = 0;
    double excess = 0;
    for (int64_t k = 0; k < length; k++) {
        out[k * step] = exp(in[k * step] - largest);
        const double term = out[k * step] - excess;
        excess = ((sum + term) - sum) - term;
        sum += term;
    }
    for (int64_t k = 0; k < length; k++)
        out[k * step] /= sum;
}

static c10l_status softmax_strips(void *context, int64_t begin, int64_t end) {
    const softmax_job *job = context;
    const c10l_tensor *input = job->tensors.input;
    const c10l_tensor *output = job->tensors.output;
    for (int64_t strip = begin; strip < end; strip++) {
        const int64_t outer = job->strips == 1 ? strip : strip / job->strips;
        const int64_t first = (strip - outer * job->strips) * STRIP;
        const int64_t width = c10i_min(STRIP, job->inner - first);
        const int64_t offset = outer * job->length * job->inner + first;
        if (input->dtype == C10L_FLOAT64) {
            for (int64_t i = offset; i < offset + width; i++)
                softmax_line_f64((double *)output->data + i, (const double *)input->data + i,
                                 job->length, job->inner);
        } else if (job->inner == 1) {
            softmax_row_f32((float *)output->data + offset, (const float *)input->data + offset,
                            job->length);
        } else {
            softmax_strip_f32((float *)output->data + offset, (const float *)input->data + offset,
                              job->length, job->inner, width);
        }
    }
    return C10L_OK;
}

c10l_status c10i_cpu_softmax(const c10l_plan *plan, const c10l_softmax_args *args) {
    const c10l_tensor *self = args->self;
    softmax_job job = {.length = 1, .inner = 1};
    if (self->ndim > 0) {
        job.length = self->sizes[args->dim];
        job.inner = c10i_product(self->sizes + args->dim + 1, self->ndim - args->dim - 1);
    }
    job.strips = c10i_ceil_div(job.inner, STRIP);
    const int64_t count = c10i_product(self->sizes, args->dim) * job.strips;
    const int64_t grain = GRAIN / (job.length * c10i_min(job.inner, STRIP));

    c10l_status status = c10i_widened_begin(&job.tensors, plan, args->self);
    if (status == C10L_OK)
        status = c10l_parallel_for(0, count, grain, softmax_strips, &job);
    return c10i_widened_end(&job.tensors, plan, status);
}
