/* The gradients of layer_norm and rms_norm. A block of rows is measured, and then differentiated
 * strip by strip while it is in the cache.
 *
 * The gradients of the parameters are summed over a block in the type of the loops, then over the
 * blocks of a part and over the parts in float64. The shape alone decides the blocks and parts. */
#include "cpu/driver/staging.h"
#include "cpu/nn/norm/gradient_sums.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

/* All of these bear on the order of summation. */
enum {
    GRAIN = 32768,   /* elements that are worth a thread */
    BLOCK_ROWS = 16, /* few enough to stay in the cache, and to be summed in float32 */
    MOST_PARTS = 64, /* enough for the threads of a large machine; each has sums of its own */
};
enum { STRIP = C10I_STAGE_FLOATS };
enum { FOR_WEIGHT, FOR_BIAS, PARAMETER_COUNT };

typedef struct row_job {
    const c10l_tensor *grad;
    const c10l_tensor *input;
    const c10l_tensor *mean; /* C10L_NONE for rows that are not centered */
    const c10l_tensor *rstd;
    const void *weight;            /* NULL if absent */
    const c10l_tensor *input_grad; /* NULL if not wanted */
    c10l_tensor *const *parameter_grads;
    double *part_sums; /* [parts, PARAMETER_COUNT, length], or NULL if not wanted */
    int64_t rows;
    int64_t length;
    int64_t part_rows;
    int64_t parts;
} row_job;

/* With standard = (x - center - shift) * rstd, the gradient of an input is
 * (grad * weight - level - standard * slope) * rstd. */
typedef struct row_terms {
    double center;
    double shift;
    double rstd;
    double level;
    double slope;
} row_terms;

typedef struct block {
    const row_job *job;
    int64_t first_row;
    int64_t rows;
    double *sums; /* those of its part, or NULL */
    row_terms terms[BLOCK_ROWS];
} block;

static c10l_status measure_rows(void *context, int64_t begin, int64_t end) {
    block *rows = context;
    const row_job *job = rows->job;
    const bool is_centered = job->mean != C10L_NONE;
    const double per_element = 1 / (double)job->length;
    for (int64_t i = begin; i < end; i++) {
        const int64_t row = rows->first_row + i;
        const double center = is_centered ? c10i_read_real(job->mean, row) : 0;
        const double rstd = c10i_read_real(job->rstd, row);
        const c10i_gradient_sums sums = c10i_gradient_sums_of_run(
            job->grad, job->input, row * job->length, job->length, job->weight, center);
        const double shift = is_centered ? sums.deviations * per_element : 0;
        const double level = is_centered ? sums.grads * per_element : 0;
        const double slope = (sums.products * per_element - shift * level) * rstd;
        rows->terms[i] = (row_terms){center, shift, rstd, level, slope};
    }
    return C10L_OK;
}

/* Differentiates one row of a strip. It adds to the sums for the parameters, unless `sums` is
 * NULL. */
static void differentiate_f32(bool for_input, float *out, float (*sums)[STRIP], const float *grad,
                              const float *in, const float *weight, int64_t count,
                              const row_terms *terms) {
    const vec_f32 center = vec_splat((float)terms->center);
    const vec_f32 shift = vec_splat((float)terms->shift);
    const vec_f32 rstd = vec_splat((float)terms->rstd);
    const vec_f32 level = vec_splat((float)terms->level);
    const vec_f32 minus_slope = vec_splat((float)-terms->slope);
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t left = count - i;
        const vec_f32 x = c10i_load_up_to(in + i, left);
        const vec_f32 standard = vec_mul(vec_sub(vec_sub(x, center), shift), rstd);
        vec_f32 g = c10i_load_up_to(grad + i, left);
        if (sums) {
            vec_store(sums[FOR_WEIGHT] + i, vec_fma(g, standard, vec_load(sums[FOR_WEIGHT] + i)));
            vec_store(sums[FOR_BIAS] + i, vec_add(g, vec_load(sums[FOR_BIAS] + i)));
        }
        if (weight)
            g = vec_mul(g, c10i_load_up_to(weight + i, left));
        if (for_input)
            c10i_store_up_to(
                out + i, vec_mul(vec_fma(standard, minus_slope, vec_sub(g, level)), rstd), left);
    }
}

static void differentiate_strip_f32(const block *rows, int64_t column, int64_t count) {
    const row_job *job = rows->job;
    const float *weight = job->weight ? (const float *)job->weight + column : NULL;
    const bool for_input = job->input_grad != NULL;
    _Alignas(C10I_CACHE_LINE) float sums[PARAMETER_COUNT][STRIP];
    _Alignas(C10I_CACHE_LINE) float stages[2][STRIP];
    for (int k = 0; k < PARAMETER_COUNT; k++)
        memset(sums[k], 0, (size_t)c10i_round_up(count, VEC_LANES) * sizeof(float));
    for (int64_t i = 0; i < rows->rows; i++) {
        const int64_t at = (rows->first_row + i) * job->length + column;
        float *out = for_input ? c10i_room_for_floats(job->input_grad, at, stages[0]) : NULL;
        differentiate_f32(for_input, out, rows->sums ? sums : NULL,
                          c10i_read_floats(job->grad, at, count, stages[0]),
                          c10i_read_floats(job->input, at, count, stages[1]), weight, count,
                          &rows->terms[i]);
        if (for_input)
            c10i_write_floats(job->input_grad, at, count, out);
    }
    for (int k = 0; rows->sums && k < PARAMETER_COUNT; k++) {
        double *total = rows->sums + k * job->length + column;
        for (int64_t i = 0; i < count; i++)
            total[i] += sums[k][i];
    }
}

static void differentiate_strip_f64(const block *rows, int64_t column, int64_t count) {
    const row_job *job = rows->job;
    const int64_t length = job->length;
    const double *weight = job->weight;
    const bool for_input = job->input_grad != NULL;
    double *sums = rows->sums;
    for (int64_t row = 0; row < rows->rows; row++) {
        const row_terms terms = rows->terms[row];
        const int64_t at = (rows->first_row + row) * length;
        const double *grad = (const double *)job->grad->data + at;
        const double *in = (const double *)job->input->data + at;
        double *out = for_input ? (double *)job->input_grad->data + at : NULL;
        C10I_INDEPENDENT
        for (int64_t i = column; i < column + count; i++) {
            const double standard = (in[i] - terms.center - terms.shift) * terms.rstd;
            const double weighted = weight ? grad[i] * weight[i] : grad[i];
            if (sums) {
                sums[FOR_WEIGHT * length + i] += grad[i] * standard;
                sums[FOR_BIAS * length + i] += grad[i];
            }
            if (for_input)
                out[i] = (weighted - terms.level - standard * terms.slope) * terms.rstd;
        }
    }
}

static c10l_status differentiate_columns(void *context, int64_t begin, int64_t end) {
    const block *rows = context;
    for (int64_t column = begin; column < end; column += STRIP) {
        if (rows->job->input->dtype == C10L_FLOAT64)
            differentiate_strip_f64(rows, column, c10i_min(STRIP, end - column));
        else
            differentiate_strip_f32(rows, column, c10i_min(STRIP, end - column));
    }
    return C10L_OK;
}

/* The loops within a block take the threads if there is only one part. */
static c10l_status differentiate_part(const row_job *job, int64_t part) {
    const int64_t length = job->length;
    const int64_t end = c10i_min((part + 1) * job->part_rows, job->rows);
    block rows = {.job = job};
    if (job->part_sums) {
        rows.sums = job->part_sums + part * PARAMETER_COUNT * length;
        memset(rows.sums, 0, (size_t)length * PARAMETER_COUNT * sizeof(double));
    }
    for (rows.first_row = part * job->part_rows; rows.first_row < end;
         rows.first_row += rows.rows) {
        rows.rows = c10i_min(BLOCK_ROWS, end - rows.first_row);
        C10I_TRY(c10l_parallel_for(0, rows.rows, GRAIN / length, measure_rows, &rows));
        C10I_TRY(c10l_parallel_for(0, length, GRAIN / rows.rows, differentiate_columns, &rows));
    }
    return C10L_OK;
}

static c10l_status differentiate_parts(void *context, int64_t begin, int64_t end) {
    for (int64_t part = begin; part < end; part++)
        C10I_TRY(differentiate_part(context, part));
    return C10L_OK;
}

static c10l_status join_parts(void *context, int64_t begin, int64_t end) {
    const row_job *job = context;
    for (int k = 0; k < PARAMETER_COUNT; k++) {
        double *total = job->part_sums + k * job->length;
        for (int64_t part = 1; part < job->parts; part++) {
            const double *more = total + part * PARAMETER_COUNT * job->length;
            C10I_INDEPENDENT
            for (int64_t i = begin; i < end; i++)
                total[i] += more[i];
        }
        c10i_store_run(job->parameter_grads[k], begin, end - begin, total + begin, C10L_FLOAT64);
    }
    return C10L_OK;
}

static c10l_status run(row_job *job) {
    C10I_TRY(c10l_parallel_for(0, job->parts, 1, differentiate_parts, job));
    return job->part_sums ? c10l_parallel_for(0, job->length, GRAIN / job->parts, join_parts, job)
                          : C10L_OK;
}

/* Very long rows keep the threads busy by themselves, and would make the parts' sums large. */
static int64_t rows_in_a_part(int64_t rows, int64_t length) {
    if (length >= 2 * (int64_t)GRAIN)
        return rows;
    return c10i_round_up(c10i_max(c10i_ceil_div(rows, MOST_PARTS), GRAIN / length), BLOCK_ROWS);
}

c10l_status c10i_cpu_native_layer_norm_backward(const c10l_plan *plan,
                                                const c10l_native_layer_norm_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad, args->input));
    if (args->input->numel == 0) {
        C10I_TRY(c10i_fill(plan->outputs[1], C10L_INT(0)));
        return c10i_fill(plan->outputs[2], C10L_INT(0));
    }
    const int64_t rows = args->rstd->numel;
    const int64_t length = args->input->numel / rows;
    const int64_t part_rows = rows_in_a_part(rows, length);
    const int64_t sum_sizes[] = {c10i_ceil_div(rows, part_rows), PARAMETER_COUNT, length};
    C10I_STAGING(staging);
    row_job job = {
        .grad = c10i_stage_contiguous(&staging, args->grad),
        .input = c10i_stage_contiguous(&staging, args->input),
        .mean = c10i_stage_contiguous(&staging, args->mean),
        .rstd = c10i_stage_contiguous(&staging, args->rstd),
        .input_grad = args->for_input ? plan->outputs[0] : NULL,
        .parameter_grads = &plan->outputs[1],
        .rows = rows,
        .length = length,
        .part_rows = part_rows,
        .parts = sum_sizes[0],
    };
    const c10l_tensor *weight = c10i_stage_input(&staging, args->weight, args->rstd->dtype);
    const c10l_tensor *sums =
        args->for_parameters ? c10i_stage_scratch(&staging, sum_sizes, 3, C10L_FLOAT64) : NULL;
    C10I_TRY(staging.status);
    job.weight = weight == C10L_NONE ? NULL : weight->data;
    job.part_sums = sums ? (double *)sums->data : NULL;
    return run(&job);
}
