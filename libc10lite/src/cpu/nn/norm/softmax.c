/* softmax and log_softmax. Each line takes three passes: its largest element, the exponentials and
 * their sum, and the result. softmax stores the exponentials and scales them; log_softmax reads the
 * input again. */
#include "cpu/nn/norm/softmax.h"
#include "cpu/driver/exp_sum.h"
#include "cpu/driver/staging.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

/* Short rows go in batches of up to a vector of rows, or as many elements as stay in the
 * first-level cache between passes. */
enum { BATCH_ROWS = VEC_LANES, BATCH_ELEMENTS = 1024 };
enum { STRIP = C10I_SOFTMAX_STRIP };

typedef struct softmax_job {
    const c10l_tensor *input; /* both are contiguous, and float32 or float64 */
    const c10l_tensor *output;
    c10i_softmax_lines lines;
    bool takes_log;
} softmax_job;

/* What the last pass needs of each lane's sum. */
VEC_INLINE vec_f32 normalizer(bool takes_log, vec_f32 sum) {
    return takes_log ? vec_log(sum) : vec_div(vec_splat(1), sum);
}

/* The logarithm is not added to the largest element first, which might swallow it. */
VEC_INLINE void finish(bool takes_log, float *out, const float *in, int64_t count, vec_f32 largest,
                       vec_f32 by) {
    const vec_f32 result = takes_log ? vec_sub(vec_sub(c10i_load_up_to(in, count), largest), by)
                                     : vec_mul(c10i_load_up_to(out, count), by);
    c10i_store_up_to(out, result, count);
}

/* A pass has to wait for the one before it, so short rows go through each pass together. */
static void softmax_rows_f32(bool takes_log, float *out, const float *in, int64_t length,
                             int64_t count) {
    float largest[BATCH_ROWS];
    float sums[BATCH_ROWS] = {0};
    float normalizers[BATCH_ROWS];
    for (int64_t row = 0; row < count; row++)
        largest[row] = c10i_largest_number_f32(in + row * length, length);
    for (int64_t row = 0, at = 0; row < count; row++, at += length)
        sums[row] =
            (float)c10i_sum_exp_f32(takes_log ? NULL : out + at, in + at, length, largest[row]);
    vec_store(normalizers, normalizer(takes_log, vec_load(sums)));
    for (int64_t row = 0; row < count; row++, in += length, out += length) {
        const vec_f32 peak = vec_splat(largest[row]);
        const vec_f32 by = vec_splat(normalizers[row]);
        for (int64_t i = 0; i < length; i += VEC_LANES)
            finish(takes_log, out + i, in + i, length - i, peak, by);
    }
}

/* The running values of 16 neighbouring lines, whose sums are by Kahan summation. */
typedef struct line_group {
    vec_f32 largest;
    vec_f32 sum;
    vec_f32 compensation; /* what rounding has added to the sum, to be taken off the next term */
} line_group;

static void softmax_strip_f32(bool takes_log, float *out, const float *in, int64_t length,
                              int64_t step, int64_t width) {
    line_group groups[STRIP / VEC_LANES];
    const int64_t count = c10i_ceil_div(width, VEC_LANES);
    for (int64_t g = 0; g < count; g++)
        groups[g] = (line_group){vec_splat(-INFINITY), vec_zero(), vec_zero()};
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES)
            groups[g].largest = c10i_larger_number(groups[g].largest,
                                                   c10i_load_up_to(in + k * step + i, width - i));
    }
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES) {
            line_group *group = &groups[g];
            const vec_f32 x = c10i_load_up_to(in + k * step + i, width - i);
            const vec_f32 power = vec_exp(vec_sub(x, group->largest));
            const vec_f32 term = vec_sub(power, group->compensation);
            const vec_f32 sum = vec_add(group->sum, term);
            group->compensation = vec_sub(vec_sub(sum, group->sum), term);
            group->sum = sum;
            if (!takes_log)
                c10i_store_up_to(out + k * step + i, power, width - i);
        }
    }
    vec_f32 normalizers[STRIP / VEC_LANES];
    for (int64_t g = 0; g < count; g++)
        normalizers[g] = normalizer(takes_log, groups[g].sum);
    for (int64_t k = 0; k < length; k++) {
        for (int64_t g = 0, i = 0; g < count; g++, i += VEC_LANES)
            finish(takes_log, out + k * step + i, in + k * step + i, width - i, groups[g].largest,
                   normalizers[g]);
    }
}

static void softmax_line_f64(bool takes_log, double *out, const double *in, int64_t length,
                             int64_t step) {
    const double largest = c10i_largest_number_f64(in, length, step);
    const double sum = c10i_sum_exp_f64(takes_log ? NULL : out, in, length, step, largest);
    const double log_sum = takes_log ? log(sum) : 0;
    for (int64_t i = 0; i < length * step; i += step)
        out[i] = takes_log ? in[i] - largest - log_sum : out[i] / sum;
}

static c10l_status softmax_batches(void *context, int64_t begin, int64_t end) {
    const softmax_job *job = context;
    const int64_t batch = c10i_min(c10i_ceil_div(BATCH_ELEMENTS, job->lines.length), BATCH_ROWS);
    for (int64_t row = begin; row < end; row += batch)
        softmax_rows_f32(job->takes_log, (float *)job->output->data + row * job->lines.length,
                         (const float *)job->input->data + row * job->lines.length,
                         job->lines.length, c10i_min(batch, end - row));
    return C10L_OK;
}

static c10l_status softmax_strips(void *context, int64_t begin, int64_t end) {
    const softmax_job *job = context;
    const c10l_tensor *input = job->input;
    const c10l_tensor *output = job->output;
    for (int64_t strip = begin; strip < end; strip++) {
        const int64_t outer = job->lines.strips == 1 ? strip : strip / job->lines.strips;
        const int64_t first = (strip - outer * job->lines.strips) * STRIP;
        const int64_t width = c10i_min(STRIP, job->lines.inner - first);
        const int64_t offset = outer * job->lines.length * job->lines.inner + first;
        if (input->dtype == C10L_FLOAT64) {
            for (int64_t i = offset; i < offset + width; i++)
                softmax_line_f64(job->takes_log, (double *)output->data + i,
                                 (const double *)input->data + i, job->lines.length,
                                 job->lines.inner);
        } else {
            softmax_strip_f32(job->takes_log, (float *)output->data + offset,
                              (const float *)input->data + offset, job->lines.length,
                              job->lines.inner, width);
        }
    }
    return C10L_OK;
}

static c10l_status run(const c10l_plan *plan, c10l_tensor *self, int64_t dim, bool takes_log) {
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_FLOATS));
    const c10l_dtype dtype = c10i_loop_dtype(plan->dtype);
    C10I_STAGING(staging);
    /* The input is rounded to the op's dtype before it is widened. */
    c10l_tensor *rounded = c10i_stage_input(&staging, self, plan->dtype);
    C10I_TRY(staging.status);
    softmax_job job = {
        .input = c10i_stage_input(&staging, rounded, dtype),
        .output = c10i_stage_output(&staging, plan->outputs[0], dtype),
        .lines = c10i_softmax_lines_of(self, dim),
        .takes_log = takes_log,
    };
    C10I_TRY(staging.status);
    const bool has_rows = job.lines.inner == 1 && dtype == C10L_FLOAT32;
    C10I_TRY(c10l_parallel_for(0, job.lines.count, job.lines.grain,
                               has_rows ? softmax_batches : softmax_strips, &job));
    return c10i_write_back(&staging);
}

c10l_status c10i_cpu_softmax(const c10l_plan *plan, const c10l_softmax_args *args) {
    return run(plan, args->self, args->dim, false);
}

c10l_status c10i_cpu_log_softmax(const c10l_plan *plan, const c10l_log_softmax_args *args) {
    return run(plan, args->self, args->dim, true);
}
