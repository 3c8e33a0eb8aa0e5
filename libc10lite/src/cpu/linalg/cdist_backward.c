/* The gradient of cdist for x1. A task is one point of x1. It adds up the slopes of that point's
 * distances, which it gets from the differences themselves. A distance or a difference of 0 has the
 * slope 0. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/linalg/cdist_direct.h"
#include "cpu_kernels.h"

typedef struct slopes {
    const c10l_cdist_backward_args *args;
    c10l_tensor *a; /* both are contiguous, and of the dtype that is computed in */
    c10l_tensor *b;
    const c10l_tensor *output;
    norm kind;
    int64_t depth;
} slopes;

/* So few that the processor overlaps one chain of additions with the next. */
enum { PAIRS_AT_ONCE = 16 };

/* Two points, their distance, and its gradient. */
typedef struct pair {
    const void *a;
    const void *b;
    double distance;
    double grad;
} pair;

/* The size of the slope in a coordinate in which the points are `gap` apart. */
VEC_INLINE vec_f32 steepness_f32(norm kind, vec_f32 gap, vec_f32 distance, vec_f32 exponent) {
    if (kind == NORM_1)
        return vec_splat(1);
    if (kind == NORM_INFINITY)
        return vec_select(vec_eq(gap, distance), vec_splat(1), vec_zero());
    const vec_f32 share = vec_div(gap, distance);
    return vec_exp2(vec_mul(vec_log2(share), exponent));
}

static void add_slopes_f32(const slopes *job, float *sums, pair with) {
    const vec_f32 distance = vec_splat((float)with.distance);
    const vec_f32 grad = vec_splat((float)with.grad);
    const vec_f32 exponent = vec_splat((float)(job->args->p - 1));
    const int64_t depth = job->depth;
    const norm kind = job->kind;
    for (int64_t k = 0; k < depth; k += VEC_LANES) {
        const vec_f32 gap = vec_sub(c10i_load_up_to((const float *)with.a + k, depth - k),
                                    c10i_load_up_to((const float *)with.b + k, depth - k));
        const vec_f32 size = steepness_f32(kind, vec_abs(gap), distance, exponent);
        const vec_mask has_sign = vec_lt(vec_zero(), vec_abs(gap));
        const vec_f32 slope = vec_select(has_sign, vec_times_sign(size, gap), gap);
        vec_store(sums + k, vec_fma(slope, grad, vec_load(sums + k)));
    }
}

/* Euclidean slopes in float32 are the differences times one weight for each pair, so the sums of
 * many pairs can stay in registers. */
static void add_weighted_gaps(float *sums, const float *point, const float *others,
                              const float *weights, int64_t count, int64_t depth) {
    for (int64_t k = 0; k < depth; k += VEC_LANES) {
        const vec_f32 own = c10i_load_up_to(point + k, depth - k);
        vec_f32 sum = vec_zero();
        C10I_KEEP_LOOP
        for (int64_t i = 0; i < count; i++) {
            const vec_f32 gap = vec_sub(own, c10i_load_up_to(others + i * depth + k, depth - k));
            sum = vec_fma(gap, vec_splat(weights[i]), sum);
        }
        vec_store(sums + k, vec_add(vec_load(sums + k), sum));
    }
}

C10I_INLINE double steepness_f64(norm kind, double gap, double distance, double exponent) {
    if (kind == NORM_1)
        return 1;
    if (kind == NORM_INFINITY)
        return gap == distance;
    return kind == NORM_2 ? gap / distance : pow(gap / distance, exponent);
}

static void add_slopes_f64(const slopes *job, double *restrict sums, pair with) {
    const double exponent = job->args->p - 1;
    const int64_t depth = job->depth;
    const norm kind = job->kind;
    for (int64_t k = 0; k < depth; k++) {
        const double gap = ((const double *)with.a)[k] - ((const double *)with.b)[k];
        const double size = steepness_f64(kind, fabs(gap), with.distance, exponent);
        sums[k] += with.grad * (fabs(gap) > 0 ? copysign(size, gap) : gap);
    }
}

static float largest_gap(const float *a, const float *b, int64_t depth) {
    float largest = 0;
    for (int64_t k = 0; k < depth; k++)
        largest = fmaxf(largest, fabsf(a[k] - b[k]));
    return largest;
}

/* The offset in elements of a row of the tensor's matrix, for one entry of the output's batch. */
static int64_t row_offset(const slopes *job, const c10l_tensor *tensor, int64_t entry,
                          int64_t row) {
    const int64_t bytes =
        c10i_batch_offset(tensor, job->output->sizes, job->output->ndim - 2, entry);
    return bytes / c10i_item_size(tensor->dtype) + row * tensor->strides[tensor->ndim - 2];
}

static void sum_slopes(const void *context, int64_t task, void *sums) {
    const slopes *job = context;
    const c10l_tensor *grad = job->args->grad;
    const c10l_tensor *cdist = job->args->cdist;
    const int32_t last = grad->ndim - 1;
    const int64_t entry = task / grad->sizes[last - 1];
    const int64_t row = task % grad->sizes[last - 1];
    const int64_t item_size = c10i_item_size(job->a->dtype);
    const char *point = job->a->data + row_offset(job, job->a, entry, row) * item_size;
    const char *others = job->b->data + row_offset(job, job->b, entry, 0) * item_size;
    const int64_t grads = row_offset(job, grad, entry, row);
    const int64_t lengths = row_offset(job, cdist, entry, row);

    const int64_t bytes = c10i_round_up(job->depth, VEC_LANES) * item_size;
    memset(sums, 0, (size_t)bytes);
    c10i_long_sums long_sums = {
        .running = sums,
        .dtype = job->a->dtype,
        .rows = 1,
        .columns = job->depth,
        .totals = (char *)sums + bytes,
        .span = C10I_LONGEST_CHAIN,
    };
    const int64_t count = grad->sizes[last];
    const bool has_weights = job->kind == NORM_2 && job->a->dtype == C10L_FLOAT32;
    for (int64_t first = 0; has_weights && first < count; first += PAIRS_AT_ONCE) {
        float weights[PAIRS_AT_ONCE];
        const int64_t pairs = c10i_min(PAIRS_AT_ONCE, count - first);
        for (int64_t i = first; i < first + pairs; i++) {
            const float distance = (float)c10i_read_real(cdist, lengths + i * cdist->strides[last]);
            const float scale = (float)c10i_read_real(grad, grads + i * grad->strides[last]);
            weights[i - first] = distance == 0 ? 0 : scale / distance;
        }
        c10i_admit_terms(&long_sums, pairs);
        add_weighted_gaps(sums, (const float *)point, (const float *)others + first * job->depth,
                          weights, pairs, job->depth);
    }
    for (int64_t i = 0; !has_weights && i < count; i++) {
        pair with = {point, others + i * job->depth * item_size,
                     c10i_read_real(cdist, lengths + i * cdist->strides[last]),
                     c10i_read_real(grad, grads + i * grad->strides[last])};
        /* A distance that was rounded to a half type would equal no difference. */
        if (job->kind == NORM_INFINITY && c10i_is_half(cdist->dtype))
            with.distance = largest_gap(with.a, with.b, job->depth);
        if (with.distance == 0)
            continue;
        c10i_admit_terms(&long_sums, 1);
        if (job->a->dtype == C10L_FLOAT64)
            add_slopes_f64(job, sums, with);
        else
            add_slopes_f32(job, sums, with);
    }
    c10i_finish_sums(&long_sums);
    c10i_store_run(job->output, task * job->depth, job->depth, sums, job->a->dtype);
}

static c10l_status run(const slopes *job) {
    enum { PLAIN_COST = 8, POWER_COST = 64 }; /* of a term, in multiply-adds */
    const int64_t padded = c10i_round_up(job->depth, VEC_LANES);
    const int64_t others = job->b->sizes[job->b->ndim - 2];
    const int64_t bytes = padded * c10i_item_size(job->a->dtype) +
                          c10i_totals_bytes(job->a->dtype, job->depth, others, C10I_LONGEST_CHAIN);
    const c10i_tasks tasks = {sum_slopes, job, job->output->numel / job->depth, bytes};
    const double terms = (double)job->args->grad->numel * (double)padded;
    return c10i_run_tasks(
        &tasks, c10i_threads_for(terms * (job->kind == NORM_P ? POWER_COST : PLAIN_COST)));
}

c10l_status c10i_cpu_cdist_backward(const c10l_plan *plan, const c10l_cdist_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad, args->x1, args->x2, args->cdist));
    if (args->p == 0 || args->grad->numel == 0)
        return c10i_fill(plan->outputs[0], C10L_INT(0));
    const c10l_dtype dtype = c10i_gemm_sum_dtype(plan->dtype);
    C10I_STAGING(staging);
    const slopes job = {
        .args = args,
        .a = c10i_stage_input(&staging, args->x1, dtype),
        .b = c10i_stage_input(&staging, args->x2, dtype),
        .output = plan->outputs[0],
        .kind = norm_of_order(args->p),
        .depth = args->x1->sizes[args->x1->ndim - 1],
    };
    C10I_TRY(staging.status);
    return run(&job);
}
