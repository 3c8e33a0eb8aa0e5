/* The kernels of linear layers with packed weights. A task keeps a block of the input's rows in
 * cache, and streams some panels of weights past it. Each group of panels goes through the whole
 * depth and the epilogue before the next begins, and prefetches what follows it. */
#include "base/cpu_features.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/epilogue.h"
#include "cpu/gemm/panel_product.h"
#include "cpu_kernels.h"

#include <math.h>

enum { ROWS_PER_LOAD = 8 /* what reading a weight from memory costs, in multiply-adds */ };

typedef struct packing {
    c10i_matrix weight;
    int64_t width;
    int64_t depth;
    float *panels;
} packing;

static void pack_part(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const packing *job = context;
    for (int64_t row = begin * VEC_LANES; row < end * VEC_LANES; row += VEC_LANES)
        c10i_rows_to_panel(job->panels + row * job->depth, c10i_matrix_at(job->weight, row, 0),
                           c10i_min(VEC_LANES, job->width - row), job->depth);
}

/* Each thread gets one long run of the result, so that they seldom fault on the same huge page. */
c10l_status c10i_cpu_pack_linear(const c10l_plan *plan, const c10l_pack_linear_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->weight));
    const c10l_tensor *packed = plan->outputs[0];
    C10I_ASSERT(packed->sizes[2] == VEC_LANES);
    const packing job = {c10i_matrix_of(args->weight), args->weight->sizes[0], packed->sizes[1],
                         (float *)packed->data};
    const int64_t threads = c10i_threads_for((double)packed->numel * 2 * ROWS_PER_LOAD);
    c10i_run_parts(pack_part, &job, packed->sizes[0], threads);
    return C10L_OK;
}

/* What is missing is NULL. */
typedef struct projection {
    const float *panels;
    const float *bias;
} projection;

typedef struct layer {
    int64_t rows;
    int64_t depth;
    int64_t width;
    const float *input;
    projection main;
    projection up;
    c10i_activation activation;
    const float *residual;
    float *output;

    int64_t step; /* of depth. It fixes the order of summation, so it follows from that alone. */
    int64_t block_rows;
    int64_t blocks_across;
} layer;

/* Some rows of the result, in the columns of up to C10I_MOST_PANELS panels. */
typedef struct group {
    int64_t row;
    int64_t rows;
    int64_t column;
    int64_t columns;
} group;

/* Leaves the products with one weight in the epilogue's sums. `following` is the weights to be read
 * next, or NULL. `totals` has as much room as the sums. */
static void project(const layer *job, const float *panels, group at, const c10i_epilogue *epilogue,
                    const float *following, float *totals) {
    float *sums = (float *)epilogue->sums.data;
    for (int64_t j = 0; j < at.columns && epilogue->addend.data; j += VEC_LANES)
        __builtin_prefetch(epilogue->addend.data + j);
    c10i_panel_product product = {
        .rows = at.rows,
        .panels = c10i_ceil_div(at.columns, VEC_LANES),
        .a_row_stride = job->depth,
        .a_depth_stride = 1,
        .b = {NULL, VEC_LANES, job->depth * VEC_LANES},
        .sums = {sums, C10I_PANEL_GROUP, VEC_LANES},
        .next_columns = at.columns,
    };
    c10i_long_sums long_sums = {
        .running = sums,
        .dtype = C10L_FLOAT32,
        .rows = at.rows,
        .columns = at.columns,
        .stride = C10I_PANEL_GROUP,
        .totals = totals,
        .span = DEEP_SPAN,
    };
    int64_t k = 0;
    do {
        product.depth = c10i_min(job->step, job->depth - k);
        product.a = job->input + at.row * job->depth + k;
        product.b.data = (float *)panels + at.column * job->depth + k * VEC_LANES;
        k += product.depth;
        product.next_b = k < job->depth ? product.b.data + product.depth * VEC_LANES : following;
        if (k == job->depth) {
            product.next_blocks[0] = (c10i_float_rows){epilogue->results, epilogue->results_stride};
            product.next_blocks[1] = epilogue->residual;
        }
        c10i_admit_terms(&long_sums, product.depth);
        c10i_multiply_panels(&product);
        product.start = product.sums;
    } while (k < job->depth);
    c10i_finish_sums(&long_sums);
}

/* An optional operand, from element `offset` on. */
static c10i_float_rows rows_from(const float *data, int64_t offset, int64_t stride) {
    return (c10i_float_rows){data ? data + offset : NULL, stride};
}

static void compute_group(const layer *job, group at, bool is_last, float *scratch) {
    float *gate = scratch + at.rows * C10I_PANEL_GROUP;
    float *totals = gate + at.rows * C10I_PANEL_GROUP;
    const int64_t offset = at.row * job->width + at.column;
    const c10i_epilogue of_up = {
        .rows = at.rows,
        .columns = at.columns,
        .sums = {gate, C10I_PANEL_GROUP},
        .addend = rows_from(job->up.bias, at.column, 0),
        .results = gate,
        .results_stride = C10I_PANEL_GROUP,
    };
    const c10i_epilogue of_main = {
        .rows = at.rows,
        .columns = at.columns,
        .sums = {scratch, C10I_PANEL_GROUP},
        .addend = rows_from(job->main.bias, at.column, 0),
        .activation = job->activation,
        .gate = {job->up.panels ? gate : NULL, C10I_PANEL_GROUP},
        .residual = rows_from(job->residual, offset, job->width),
        .results = job->output + offset,
        .results_stride = job->width,
    };
    const float *next = is_last ? NULL : job->main.panels + (at.column + at.columns) * job->depth;
    const float *up = job->up.panels ? job->up.panels + at.column * job->depth : NULL;
    project(job, job->main.panels, at, &of_main, up ? up : next, totals);
    if (up)
        project(job, job->up.panels, at, &of_up, next, totals);
    if (job->up.bias)
        c10i_apply_epilogue(&of_up);
    c10i_apply_epilogue(&of_main);
}

static void compute_block(const void *context, int64_t task, void *scratch) {
    const layer *job = context;
    const int64_t groups = c10i_ceil_div(job->width, C10I_PANEL_GROUP);
    const int64_t across = task % job->blocks_across;
    /* The wider blocks come first, so that the threads finish together. */
    const int64_t extra = groups % job->blocks_across;
    const int64_t first = across * (groups / job->blocks_across) + c10i_min(across, extra);
    const int64_t end = first + groups / job->blocks_across + (across < extra);
    group at = {.row = task / job->blocks_across * job->block_rows};
    at.rows = c10i_min(job->block_rows, job->rows - at.row);
    for (int64_t i = first; i < end; i++) {
        at.column = i * C10I_PANEL_GROUP;
        at.columns = c10i_min(C10I_PANEL_GROUP, job->width - at.column);
        compute_group(job, at, i + 1 == end, scratch);
    }
}

/* A block of rows takes up to half of the second-level cache. Returns the number of tasks. */
static int64_t choose_blocks(layer *job, int64_t threads, double cost) {
    enum {
        FEWEST_ROWS = 48,     /* to hide the time that the weights take to arrive */
        MOST_ROWS = 144,      /* more would hide it no better */
        TASK_COST = 1 << 22,  /* to repay a task's first weights, which nothing prefetches */
        TASKS_PER_THREAD = 8, /* to even out threads that run at different speeds */
    };
    const int64_t fitting =
        c10i_second_level_cache_bytes() / 2 / (int64_t)sizeof(float) / c10i_max(job->depth, 1);
    const int64_t groups = c10i_ceil_div(job->width, C10I_PANEL_GROUP);
    int64_t down = c10i_ceil_div(job->rows, c10i_min(c10i_max(fitting, FEWEST_ROWS), MOST_ROWS));
    down = c10i_max(down, c10i_ceil_div(threads, groups));
    job->block_rows = c10i_min(c10i_round_up(c10i_ceil_div(job->rows, down), 8), job->rows);
    down = c10i_ceil_div(job->rows, job->block_rows);
    const double each = fmin(fmax(cost / TASK_COST / (double)threads, 1), TASKS_PER_THREAD);
    const int64_t wanted = threads > 1 ? threads * (int64_t)each : 1;
    job->blocks_across = c10i_min(c10i_ceil_div(wanted, down), groups);
    return down * job->blocks_across;
}

/* A contiguous tensor's data, or NULL for none. */
static const float *staged_floats(c10i_staging *staging, c10l_tensor *tensor) {
    const c10l_tensor *staged = c10i_stage_contiguous(staging, tensor);
    return staged && staged != C10L_NONE ? (const float *)staged->data : NULL;
}

c10l_status c10i_cpu_packed_linear(const c10l_plan *plan, const c10l_packed_linear_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->input, args->weight));
    const c10l_tensor *output = plan->outputs[0];
    C10I_STAGING(staging);
    layer job = {
        .rows = output->numel / args->width,
        .depth = args->weight->sizes[1],
        .width = args->width,
        .input = staged_floats(&staging, args->input),
        .main = {staged_floats(&staging, args->weight), staged_floats(&staging, args->bias)},
        .up = {staged_floats(&staging, args->up_weight), staged_floats(&staging, args->up_bias)},
        .activation = (c10i_activation)args->activation,
        .residual = staged_floats(&staging, args->residual),
        .output = (float *)output->data,
    };
    C10I_TRY(staging.status);
    const bool is_gated = args->up_weight != C10L_NONE;
    if (job.depth == 0) {
        /* Empty tensors may have no address. Nothing is read from this one. */
        job.input = job.main.panels = job.output;
        job.up.panels = is_gated ? job.output : NULL;
    } else {
        job.step = c10i_ceil_div(job.depth, c10i_ceil_div(job.depth, C10I_LONGEST_CHAIN));
    }
    const double cost =
        (double)args->weight->numel * (is_gated ? 2 : 1) * ((double)job.rows + ROWS_PER_LOAD);
    const int64_t threads = c10i_threads_for(cost);
    c10i_tasks tasks = {compute_block, &job, choose_blocks(&job, threads, cost)};
    tasks.scratch_bytes = 3 * job.block_rows * C10I_PANEL_GROUP * (int64_t)sizeof(float);
    return c10i_run_tasks(&tasks, threads);
}
