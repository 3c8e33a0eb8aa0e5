/* The gradients of softmax and log_softmax. Each line takes two passes. With g for the gradient and
 * y for the op's result:
 *
 *   softmax       total = sum(g y)   y (g - total)
 *   log_softmax   total = sum(g)     g - exp(y) total */
#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/nn/norm/softmax.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

enum { STRIP = C10I_SOFTMAX_STRIP };

typedef struct backward_job {
    c10l_tensor *grad; /* all three are contiguous, and of one dtype */
    c10l_tensor *output;
    const c10l_tensor *result;
    c10i_softmax_lines lines;
    bool takes_log;
} backward_job;

/* Adjacent elements of both inputs as float32. */
typedef struct piece {
    const float *g;
    const float *y;
    float g_stage[C10I_STAGE_FLOATS];
    float y_stage[C10I_STAGE_FLOATS];
} piece;

C10I_INLINE void read_piece(piece *part, const backward_job *job, int64_t at, int64_t count,
                            bool needs_y) {
    part->g = c10i_read_floats(job->grad, at, count, part->g_stage);
    part->y = needs_y ? c10i_read_floats(job->output, at, count, part->y_stage) : NULL;
}

C10I_INLINE float term_of(const piece *part, int64_t i) {
    return part->y ? part->g[i] * part->y[i] : part->g[i];
}

/* Each vector of the piece takes the totals that lie `step` floats after the last one's. */
C10I_INLINE void finish_f32(const backward_job *job, int64_t at, int64_t count, const float *totals,
                            int64_t step) {
    piece part;
    read_piece(&part, job, at, count, true);
    float *out = c10i_room_for_floats(job->result, at, part.g_stage);
    const bool takes_log = job->takes_log;
    for (int64_t i = 0; i < count; i += VEC_LANES, totals += step) {
        const vec_f32 g = c10i_load_up_to(part.g + i, count - i);
        const vec_f32 y = c10i_load_up_to(part.y + i, count - i);
        const vec_f32 total = vec_load(totals);
        const vec_f32 value =
            takes_log ? vec_fma(vec_neg(vec_exp(y)), total, g) : vec_mul(y, vec_sub(g, total));
        c10i_store_up_to(out + i, value, count - i);
    }
    c10i_write_floats(job->result, at, count, out);
}

static float piece_total(const backward_job *job, int64_t at, int64_t count) {
    piece part;
    read_piece(&part, job, at, count, !job->takes_log);
    vec_f32 sum = vec_zero();
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const vec_f32 g = c10i_load_up_to(part.g + i, count - i);
        sum = part.y ? vec_fma(g, c10i_load_up_to(part.y + i, count - i), sum) : vec_add(sum, g);
    }
    return vec_sum(sum);
}

static void row_f32(const backward_job *job, int64_t first) {
    const int64_t end = first + job->lines.length;
    double total = 0;
    for (int64_t at = first; at < end; at += C10I_STAGE_FLOATS)
        total += piece_total(job, at, c10i_min(C10I_STAGE_FLOATS, end - at));
    float totals[VEC_LANES];
    vec_store(totals, vec_splat((float)total));
    for (int64_t at = first; at < end; at += C10I_STAGE_FLOATS)
        finish_f32(job, at, c10i_min(C10I_STAGE_FLOATS, end - at), totals, 0);
}

/* Rows that are shorter than a vector go a piece at a time, with a total for each element. */
static void short_rows_f32(const backward_job *job, int64_t at, int64_t count) {
    piece part;
    read_piece(&part, job, at, count, !job->takes_log);
    float totals[C10I_STAGE_FLOATS + VEC_LANES];
    for (int64_t first = 0; first < count; first += job->lines.length) {
        float total = 0;
        for (int64_t i = first; i < first + job->lines.length; i++)
            total += term_of(&part, i);
        vec_store(totals + first, vec_splat(total));
    }
    vec_store(totals + count, vec_zero());
    finish_f32(job, at, count, totals, VEC_LANES);
}

/* The rows of a narrow strip are adjacent, so that several make up a piece. */
static void strip_f32(const backward_job *job, int64_t first, int64_t width) {
    const int64_t rows = width == job->lines.inner ? c10i_min(STRIP / width, job->lines.length) : 1;
    const int64_t span = rows * width;
    const int64_t end = first + (job->lines.length - 1) * job->lines.inner + width;
    const int64_t padded = c10i_round_up(span, VEC_LANES);
    double sums[STRIP];
    memset(sums, 0, (size_t)padded * sizeof *sums);
    for (int64_t at = first; at < end; at += rows * job->lines.inner) {
        const int64_t count = c10i_min(span, end - at);
        piece part;
        read_piece(&part, job, at, count, !job->takes_log);
        for (int64_t i = 0; i < count; i++)
            sums[i] += term_of(&part, i);
    }
    for (int64_t i = span - 1; i >= width; i--)
        sums[i - width] += sums[i];
    for (int64_t i = width; i < span; i++)
        sums[i] = sums[i - width];
    float totals[STRIP];
    c10i_cast(totals, C10L_FLOAT32, sums, C10L_FLOAT64, padded);
    for (int64_t at = first; at < end; at += rows * job->lines.inner)
        finish_f32(job, at, c10i_min(span, end - at), totals, VEC_LANES);
}

C10I_INLINE void add_terms_f64(const backward_job *job, int64_t at, int64_t count,
                               double *restrict totals) {
    const double *g = (const double *)job->grad->data + at;
    const double *y = (const double *)job->output->data + at;
    const bool takes_log = job->takes_log;
    for (int64_t i = 0; i < count; i++)
        totals[i] += takes_log ? g[i] : g[i] * y[i];
}

C10I_INLINE void finish_f64(const backward_job *job, int64_t at, int64_t count,
                            const double *totals, int64_t step) {
    const double *g = (const double *)job->grad->data + at;
    const double *y = (const double *)job->output->data + at;
    double *out = (double *)job->result->data + at;
    const bool takes_log = job->takes_log;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        out[i] = takes_log ? g[i] - exp(y[i]) * totals[i * step] : y[i] * (g[i] - totals[i * step]);
}

static void row_f64(const backward_job *job, int64_t first) {
    double chains[VEC_LANES] = {0};
    for (int64_t i = 0; i < job->lines.length; i += VEC_LANES)
        add_terms_f64(job, first + i, c10i_min(VEC_LANES, job->lines.length - i), chains);
    double total = 0;
    for (int i = 0; i < VEC_LANES; i++)
        total += chains[i];
    finish_f64(job, first, job->lines.length, &total, 0);
}

static void strip_f64(const backward_job *job, int64_t first, int64_t width) {
    const int64_t end = first + job->lines.length * job->lines.inner;
    double totals[STRIP] = {0};
    for (int64_t at = first; at < end; at += job->lines.inner)
        add_terms_f64(job, at, width, totals);
    for (int64_t at = first; at < end; at += job->lines.inner)
        finish_f64(job, at, width, totals, 1);
}

static c10l_status run_rows(void *context, int64_t begin, int64_t end) {
    const backward_job *job = context;
    const int64_t length = job->lines.length;
    const bool is_double = job->result->dtype == C10L_FLOAT64;
    if (is_double || length >= VEC_LANES) {
        for (int64_t row = begin; row < end; row++)
            (is_double ? row_f64 : row_f32)(job, row * length);
    } else {
        const int64_t batch = C10I_STAGE_FLOATS / length;
        for (int64_t row = begin; row < end; row += batch)
            short_rows_f32(job, row * length, c10i_min(batch, end - row) * length);
    }
    return C10L_OK;
}

static c10l_status run_strips(void *context, int64_t begin, int64_t end) {
    const backward_job *job = context;
    for (int64_t strip = begin; strip < end; strip++) {
        const int64_t column = strip % job->lines.strips * STRIP;
        const int64_t first =
            strip / job->lines.strips * job->lines.length * job->lines.inner + column;
        const int64_t width = c10i_min(STRIP, job->lines.inner - column);
        (job->result->dtype == C10L_FLOAT64 ? strip_f64 : strip_f32)(job, first, width);
    }
    return C10L_OK;
}

static c10l_status run(const c10l_plan *plan, c10l_tensor *grad, c10l_tensor *output, int64_t dim,
                       bool takes_log) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, grad, output));
    C10I_TRY(c10i_stage_in_output(&grad, plan->outputs[0]));
    C10I_STAGING(staging);
    backward_job job = {
        .grad = grad,
        .output = c10i_stage_input(&staging, output, plan->dtype),
        .result = plan->outputs[0],
        .lines = c10i_softmax_lines_of(output, dim),
        .takes_log = takes_log,
    };
    C10I_TRY(staging.status);
    return c10l_parallel_for(0, job.lines.count, job.lines.grain,
                             job.lines.inner == 1 ? run_rows : run_strips, &job);
}

c10l_status c10i_cpu_softmax_backward_data(const c10l_plan *plan,
                                           const c10l_softmax_backward_data_args *args) {
    return run(plan, args->grad_output, args->output, args->dim, false);
}

c10l_status c10i_cpu_log_softmax_backward_data(const c10l_plan *plan,
                                               const c10l_log_softmax_backward_data_args *args) {
    return run(plan, args->grad_output, args->output, args->dim, true);
}
