/* Distances of any order from the differences themselves, in float32 or float64. Some points of x2
 * are transposed into a panel, so that they lie side by side in the lanes of vectors. */
#include "cpu/linalg/cdist_direct.h"

#include "cpu/driver/long_sums.h"

#include <c10lite/vec.h>
#include <float.h>
#include <math.h>

enum {
    PANEL_VECTORS = 4, /* independent sums, whose additions overlap */
    PANEL_WIDTH = PANEL_VECTORS * VEC_LANES,
    PANEL_DEPTH = 64, /* terms that are summed one by one; a panel of floats takes 16 KiB */
    PANEL_ROWS = 128, /* points of x1 in a task, which share the cost of transposing */
    SPAN = PANEL_DEPTH * C10I_LONGEST_CHAIN, /* coordinates between two carries */
};

/* x to a power, for x >= 0. The exponent stays finite and above 0, so that 0 and infinity map to
 * themselves. */
static vec_f32 power_f32(vec_f32 x, double exponent) {
    const double bounded = exponent < FLT_MIN ? FLT_MIN : exponent > FLT_MAX ? FLT_MAX : exponent;
    return vec_exp2(vec_mul(vec_log2(x), vec_splat((float)bounded)));
}

C10I_INLINE vec_f32 take_f32(norm kind, double p, vec_f32 total, vec_f32 gap) {
    switch (kind) {
    case NORM_0:
        return vec_add(total, vec_select(vec_lt(vec_zero(), vec_abs(gap)), vec_splat(1), gap));
    case NORM_1:
        return vec_add(total, vec_abs(gap));
    case NORM_2:
        return vec_fma(gap, gap, total);
    case NORM_INFINITY:
        return vec_select(vec_eq(gap, gap), vec_greater_or_second(vec_abs(gap), total), gap);
    default:
        return vec_add(total, power_f32(vec_abs(gap), p));
    }
}

/* Adds to `totals` what `depth` coordinates give, for one point and the first vectors of a
 * panel. */
C10I_INLINE void fold_f32(norm kind, double p, float *totals, const float *point,
                          const float *panel, int64_t depth, int vectors) {
    vec_f32 sums[PANEL_VECTORS];
    for (int v = 0; v < vectors; v++)
        sums[v] = kind == NORM_INFINITY ? vec_load(totals + v * VEC_LANES) : vec_zero();
    for (int64_t k = 0; k < depth; k++, panel += PANEL_WIDTH) {
        const vec_f32 x = vec_splat(point[k]);
        VEC_UNROLL
        for (int v = 0; v < vectors; v++)
            sums[v] = take_f32(kind, p, sums[v], vec_sub(x, vec_load(panel + v * VEC_LANES)));
    }
    for (int v = 0; v < vectors; v++, totals += VEC_LANES)
        vec_store(totals, kind == NORM_INFINITY ? sums[v] : vec_add(vec_load(totals), sums[v]));
}

static void fold_panel_f32(const distances *job, float *totals, const float *point,
                           const float *panel, int64_t depth, int64_t width) {
    switch (job->kind) {
    case NORM_0:
        fold_f32(NORM_0, 0, totals, point, panel, depth, PANEL_VECTORS);
        break;
    case NORM_1:
        fold_f32(NORM_1, 0, totals, point, panel, depth, PANEL_VECTORS);
        break;
    case NORM_2:
        fold_f32(NORM_2, 0, totals, point, panel, depth, PANEL_VECTORS);
        break;
    case NORM_INFINITY:
        fold_f32(NORM_INFINITY, 0, totals, point, panel, depth, PANEL_VECTORS);
        break;
    default:
        for (int64_t i = 0; i < width; i += VEC_LANES)
            fold_f32(NORM_P, job->p, totals + i, point, panel + i, depth, 1);
    }
}

C10I_INLINE double take_f64(norm kind, double p, double total, double gap) {
    switch (kind) {
    case NORM_0:
        return total + (gap > 0 ? 1 : gap);
    case NORM_1:
        return total + gap;
    case NORM_2:
        return total + gap * gap;
    case NORM_INFINITY:
        return gap > total || isnan(gap) ? gap : total;
    default:
        return total + pow(gap, p);
    }
}

C10I_INLINE void fold_f64(norm kind, double p, double *restrict totals, const double *point,
                          const double *panel, int64_t depth, int64_t width) {
    double sums[PANEL_WIDTH] = {0};
    for (int64_t k = 0; k < depth; k++, panel += PANEL_WIDTH) {
        for (int64_t i = 0; i < width; i++)
            sums[i] = take_f64(kind, p, sums[i], fabs(point[k] - panel[i]));
    }
    for (int64_t i = 0; i < width; i++)
        totals[i] = take_f64(kind == NORM_INFINITY ? kind : NORM_1, p, totals[i], sums[i]);
}

static void fold_panel_f64(const distances *job, double *totals, const double *point,
                           const double *panel, int64_t depth, int64_t width) {
    if (job->kind == NORM_1)
        fold_f64(NORM_1, 0, totals, point, panel, depth, width);
    else if (job->kind == NORM_2)
        fold_f64(NORM_2, 0, totals, point, panel, depth, width);
    else
        fold_f64(job->kind, job->p, totals, point, panel, depth, width);
}

static void take_roots(const distances *job, void *totals, int64_t width) {
    const bool is_square = job->kind == NORM_2;
    if (job->a->dtype == C10L_FLOAT64) {
        for (double *x = totals; x < (double *)totals + width; x++)
            *x = is_square ? sqrt(*x) : pow(*x, 1 / job->p);
        return;
    }
    for (float *x = totals; x < (float *)totals + width; x += VEC_LANES)
        vec_store(x, is_square ? vec_sqrt(vec_load(x)) : power_f32(vec_load(x), 1 / job->p));
}

/* The scratch space has a row of totals for each point of x1, then the panel, and then what long
 * sums are carried into. */
static void measure_differences(const void *context, int64_t task, void *scratch) {
    const distances *job = context;
    const block here = block_of_task(job, task);
    if (here.rows <= 0)
        return;
    const c10l_dtype dtype = job->a->dtype;
    const int64_t step = PANEL_WIDTH * c10i_item_size(dtype);
    char *totals = scratch;
    void *panel = totals + here.rows * step;
    const int64_t unused_lanes = here.columns < PANEL_WIDTH ? c10i_min(PANEL_DEPTH, job->depth) : 0;
    memset(totals, 0, (size_t)((here.rows + unused_lanes) * step));
    c10i_long_sums sums = {
        .running = totals,
        .dtype = dtype,
        .rows = here.rows,
        .columns = here.columns,
        .stride = PANEL_WIDTH,
        .totals = (char *)panel + c10i_min(PANEL_DEPTH, job->depth) * step,
        .span = SPAN,
    };
    for (int64_t k = 0; k < job->depth; k += PANEL_DEPTH) {
        const int64_t depth = c10i_min(PANEL_DEPTH, job->depth - k);
        if (job->kind != NORM_INFINITY)
            c10i_admit_terms(&sums, depth);
        c10i_load_matrix(panel, dtype, PANEL_WIDTH, c10i_transposed(c10i_matrix_at(here.b, 0, k)),
                         depth, here.columns);
        for (int64_t row = 0; row < here.rows; row++) {
            const void *point = c10i_matrix_at(here.a, row, k).data;
            void *row_totals = totals + row * step;
            if (dtype == C10L_FLOAT64)
                fold_panel_f64(job, row_totals, point, panel, depth, here.columns);
            else
                fold_panel_f32(job, row_totals, point, panel, depth, here.columns);
        }
    }
    c10i_finish_sums(&sums);
    for (int64_t row = 0; row < here.rows; row++) {
        if (job->kind == NORM_2 || job->kind == NORM_P)
            take_roots(job, totals + row * step, here.columns);
        store_row(job, &here, row, totals + row * step);
    }
}

c10i_tasks c10i_difference_tasks(distances *job) {
    C10I_ASSERT(job->depth > 0 && job->a->contiguous && job->b->contiguous);
    job->block_rows = c10i_min(job->rows, PANEL_ROWS);
    job->block_columns = PANEL_WIDTH;
    const int64_t scratch_rows = job->block_rows + c10i_min(job->depth, PANEL_DEPTH);
    const c10l_dtype dtype = job->a->dtype;
    const int64_t bytes = scratch_rows * PANEL_WIDTH * c10i_item_size(dtype) +
                          c10i_totals_bytes(dtype, job->block_rows * PANEL_WIDTH, job->depth, SPAN);
    return (c10i_tasks){measure_differences, job, count_blocks(job), bytes};
}
