/* A product with a quantized weight. The input is rotated and rounded to 8 bits span by span, once.
 * Then each task multiplies a slab of its rows by some panels, and finishes each panel while it is
 * in cache.
 */
#include "cpu/driver/choose_isa.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/epilogue.h"
#include "cpu/nn/quantized/blocks.h"
#include "cpu/nn/quantized/panel.h"
#include "cpu_kernels.h"

enum {
    /* Enough to pay for reading the weights, while the slab stays in the second-level cache. */
    MOST_SLAB_ROWS = 128,

    /* More tasks even out the threads, but each starts with nothing prefetched, and ends by
     * prefetching another's weights. So each should last some tens of microseconds. */
    MOST_TASKS_PER_THREAD = 8,
    LEAST_COST_OF_A_TASK = 1 << 21,

    /* In multiply-adds of floats. */
    COST_OF_ROUNDING = 8,
    COST_OF_READING_A_WEIGHT = 6,
};

/* A weight and its bias. */
typedef struct layer {
    const c10l_tensor *blocks; /* C10L_NONE for an absent gate */
    const float *bias;
} layer;

typedef struct product {
    c10i_rounded_input input;
    int64_t rows, width;
    layer main, up;
    c10i_activation activation;
    const float *residual;
    float *output;
    c10i_panel_kernel *multiply;
    int64_t slab_rows, task_columns, tasks_per_slab;
} product;

/* Multiplies by one layer, and gives the epilogue that adds its bias in place. */
static c10i_epilogue multiply_layer(const product *job, const layer *factor, int64_t row,
                                    int64_t column, int64_t end, float *sums) {
    const int64_t rows = c10i_min(job->slab_rows, job->rows - row);
    const int64_t columns = c10i_min(C10I_PANEL_COLUMNS, end - column);
    job->multiply(&(c10i_panel){
        .inputs = job->input.spans + c10i_input_span_index(row, 0, job->input.span_count),
        .rows = rows,
        .span_count = job->input.span_count,
        .weights = c10i_group_at(factor->blocks, column / C10I_GROUP_ROWS),
        .groups = c10i_ceil_div(columns, C10I_GROUP_ROWS),
        .bits = c10i_bits_of(factor->blocks),
        .results = (float (*)[C10I_PANEL_COLUMNS])sums,
    });
    return (c10i_epilogue){
        .rows = rows,
        .columns = columns,
        .sums = {sums, C10I_PANEL_COLUMNS},
        .addend = {factor->bias ? factor->bias + column : NULL, 0},
        .results = sums,
        .results_stride = C10I_PANEL_COLUMNS,
    };
}

static void run_task(const void *context, int64_t task, void *scratch) {
    const product *job = context;
    const int64_t row = task / job->tasks_per_slab * job->slab_rows;
    const int64_t first = task % job->tasks_per_slab * job->task_columns;
    const int64_t end = c10i_min(first + job->task_columns, job->width);
    float *sums = scratch;
    for (int64_t column = first; column < end; column += C10I_PANEL_COLUMNS) {
        c10i_epilogue last = multiply_layer(job, &job->main, row, column, end, sums);
        if (job->up.blocks != C10L_NONE) {
            float *up_sums = sums + job->slab_rows * C10I_PANEL_COLUMNS;
            const c10i_epilogue up = multiply_layer(job, &job->up, row, column, end, up_sums);
            if (job->up.bias)
                c10i_apply_epilogue(&up);
            last.gate = up.sums;
        }
        const int64_t corner = row * job->width + column;
        last.activation = job->activation;
        last.residual =
            (c10i_float_rows){job->residual ? job->residual + corner : NULL, job->width};
        last.results = job->output + corner;
        last.results_stride = job->width;
        c10i_apply_epilogue(&last);
    }
}

static c10l_status multiply(product *job) {
    const int64_t layers = job->up.blocks == C10L_NONE ? 1 : 2;
    const double weights = (double)layers * (double)job->width * (double)job->input.depth;
    const double cost = weights * (COST_OF_READING_A_WEIGHT + (double)job->rows / 2);
    const int64_t threads = c10i_threads_for(cost);
    const double worthwhile = cost / (double)threads / LEAST_COST_OF_A_TASK;
    const int64_t tasks_per_thread = worthwhile < MOST_TASKS_PER_THREAD
                                         ? c10i_max((int64_t)worthwhile, 1)
                                         : MOST_TASKS_PER_THREAD;
    const int64_t slabs = c10i_ceil_div(job->rows, MOST_SLAB_ROWS);
    const int64_t band_rows = c10i_round_up(c10i_ceil_div(job->rows, slabs), C10I_BAND_ROWS);
    const int64_t cuts = threads == 1 ? 1 : c10i_ceil_div(threads * tasks_per_thread, slabs);
    job->slab_rows = c10i_min(band_rows, job->rows);
    job->task_columns = c10i_round_up(c10i_ceil_div(job->width, cuts), C10I_TILE_COLUMNS);
    job->tasks_per_slab = c10i_ceil_div(job->width, job->task_columns);
    const c10i_tasks tasks = {
        run_task, job, c10i_ceil_div(job->rows, job->slab_rows) * job->tasks_per_slab,
        .scratch_bytes = layers * job->slab_rows * C10I_PANEL_COLUMNS * (int64_t)sizeof(float)};
    return c10i_run_tasks(&tasks, threads);
}

static const float *stage_floats(c10i_staging *staging, c10l_tensor *tensor) {
    const c10l_tensor *staged = c10i_stage_input(staging, tensor, C10L_FLOAT32);
    return staged && staged != C10L_NONE ? (const float *)staged->data : NULL;
}

c10l_status c10i_cpu_fused_quantized_linear(const c10l_plan *plan,
                                            const c10l_fused_quantized_linear_args *args) {
    C10I_TRY(
        C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input, args->bias, args->up_bias, args->residual));
    const bool has_dot = c10i_multiply_panel_by_dot && c10i_cpu_uses_dot_products();
    C10I_STAGING(staging);
    product job = {
        .input.values = stage_floats(&staging, args->input),
        .rows = plan->outputs[0]->numel / args->width,
        .input.depth = args->input->sizes[args->input->ndim - 1],
        .width = args->width,
        .input.span_count = args->weight->sizes[1] * C10I_BLOCK_SPANS,
        .activation = (c10i_activation)args->activation,
        .multiply = has_dot ? c10i_multiply_panel_by_dot : c10i_multiply_panel,
    };
    job.main.blocks = c10i_stage_blocks(&staging, args->weight);
    job.main.bias = stage_floats(&staging, args->bias);
    job.up.blocks = c10i_stage_blocks(&staging, args->up_weight);
    job.up.bias = stage_floats(&staging, args->up_bias);
    job.residual = stage_floats(&staging, args->residual);
    const int64_t sizes[] = {c10i_round_up(job.rows, C10I_BAND_ROWS), job.input.span_count,
                             sizeof(c10i_input_span)};
    const c10l_tensor *spans = c10i_stage_scratch(&staging, sizes, 3, C10L_UINT8);
    const c10l_tensor *output = c10i_stage_output(&staging, plan->outputs[0], C10L_FLOAT32);
    C10I_TRY(staging.status);
    job.input.spans = (c10i_input_span *)spans->data;
    job.output = (float *)output->data;
    c10i_run_parts(
        c10i_round_input, &job.input, job.rows,
        c10i_min(job.rows, c10i_threads_for(COST_OF_ROUNDING * (double)args->input->numel)));
    C10I_TRY(multiply(&job));
    return c10i_write_back(&staging);
}
