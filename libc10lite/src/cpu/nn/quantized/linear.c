/* A product with a quantized weight. Each task rotates a slab of the input's rows and rounds it to
 * 8 bits, multiplies it by some panels, and finishes each band of results while it is in cache. So
 * threads hand nothing to one another. */
#include "cpu/driver/choose_isa.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/epilogue.h"
#include "cpu/nn/quantized/blocks.h"
#include "cpu/nn/quantized/panel.h"
#include "cpu_kernels.h"

enum {
    /* Enough to pay for reading the weights, while the slab stays in the second-level cache. */
    LEAST_SLAB_ROWS = 32,
    MOST_SLAB_ROWS = 128,

    /* More tasks even out the threads, but each starts with nothing prefetched, and ends by
     * prefetching another's weights. So each should last some tens of microseconds. */
    MOST_TASKS_PER_THREAD = 8,
    LEAST_COST_OF_A_TASK = 1 << 21,

    /* In multiply-adds of floats. */
    COST_OF_ROUNDING = 32,
    COST_OF_READING_A_WEIGHT = 6,

    /* The tasks of a slab each round it, which should take no more than this part of their time. */
    PARTS_PER_ROUNDING = 16,
};

/* A weight and its bias. */
typedef struct layer {
    const c10l_tensor *blocks; /* C10L_NONE for an absent gate */
    const float *bias;
} layer;

typedef struct product {
    const float *input;
    int64_t rows, width, depth, block_count;
    layer main, up;
    c10i_activation activation;
    const float *residual;
    float *output;
    c10i_panel_kernel *multiply;
    int64_t slab_rows, task_columns, tasks_per_slab;
} product;

/* The rows of a task, once they are rounded. */
typedef struct slab {
    const c10i_input_block *inputs;
    int64_t first_row, rows, bands;
} slab;

/* Multiplies by one layer, and gives the epilogue that adds its bias in place. The bands take
 * turns at prefetching the next panel. A lone one reads too fast for that, and streams instead. */
static c10i_epilogue multiply_layer(const product *job, const layer *factor, const slab *own,
                                    int64_t band, int64_t column, int64_t columns, float *sums) {
    const int bits = c10i_bits_of(factor->blocks);
    const int64_t share = c10i_block_bytes(bits) / own->bands;
    const int64_t next_panel =
        C10I_PANEL_COLUMNS / C10I_GROUP_ROWS * job->block_count * c10i_block_bytes(bits);
    const c10i_panel panel = {
        .inputs = own->inputs + band * job->block_count * C10I_BAND_ROWS,
        .rows = c10i_min(C10I_BAND_ROWS, own->rows - band * C10I_BAND_ROWS),
        .block_count = job->block_count,
        .weights = c10i_group_at(factor->blocks, column / C10I_GROUP_ROWS),
        .groups = c10i_ceil_div(columns, C10I_GROUP_ROWS),
        .bits = bits,
        .results = (float (*)[C10I_PANEL_COLUMNS])sums,
        .bytes_to_prefetch = share,
        .ahead = own->bands == 1 ? C10I_STREAM_AHEAD : next_panel + band * job->block_count * share,
    };
    job->multiply(&panel);
    return (c10i_epilogue){
        .rows = panel.rows,
        .columns = columns,
        .sums = {sums, C10I_PANEL_COLUMNS},
        .addend = {factor->bias ? factor->bias + column : NULL, 0},
        .results = sums,
        .results_stride = C10I_PANEL_COLUMNS,
    };
}

/* The processor foresees no runs as short as a panel's rows. */
static void prefetch_rows(const float *corner, int64_t rows, int64_t stride) {
    for (int64_t row = 0; corner && row < rows; row++)
        c10i_prefetch_bytes((uintptr_t)(corner + row * stride),
                            C10I_PANEL_COLUMNS * sizeof *corner);
}

static void run_band(const product *job, const slab *own, int64_t band, int64_t column,
                     int64_t columns) {
    _Alignas(C10I_CACHE_LINE) float sums[2][C10I_BAND_ROWS * C10I_PANEL_COLUMNS];
    const int64_t rows = c10i_min(C10I_BAND_ROWS, own->rows - band * C10I_BAND_ROWS);
    const int64_t corner = (own->first_row + band * C10I_BAND_ROWS) * job->width + column;
    const float *residual = job->residual ? job->residual + corner : NULL;
    prefetch_rows(job->output + corner, rows, job->width);
    prefetch_rows(residual, rows, job->width);
    c10i_epilogue last = multiply_layer(job, &job->main, own, band, column, columns, sums[0]);
    if (job->up.blocks != C10L_NONE) {
        const c10i_epilogue up = multiply_layer(job, &job->up, own, band, column, columns, sums[1]);
        if (job->up.bias)
            c10i_apply_epilogue(&up);
        last.gate = up.sums;
    }
    last.activation = job->activation;
    last.residual = (c10i_float_rows){residual, job->width};
    last.results = job->output + corner;
    last.results_stride = job->width;
    c10i_apply_epilogue(&last);
}

static void run_task(const void *context, int64_t task, void *scratch) {
    const product *job = context;
    const int64_t row = task / job->tasks_per_slab * job->slab_rows;
    const int64_t rows = c10i_min(job->slab_rows, job->rows - row);
    const int64_t first = task % job->tasks_per_slab * job->task_columns;
    const int64_t end = c10i_min(first + job->task_columns, job->width);
    const slab own = {scratch, row, rows, c10i_ceil_div(rows, C10I_BAND_ROWS)};
    c10i_round_input(scratch, job->input + row * job->depth, rows, job->depth);
    for (int64_t column = first; column < end; column += C10I_PANEL_COLUMNS) {
        for (int64_t band = 0; band < own.bands; band++)
            run_band(job, &own, band, column, c10i_min(C10I_PANEL_COLUMNS, end - column));
    }
}

/* The whole part of a quotient, but from 1 to `most`. */
static int64_t times_within(double whole, double part, int64_t most) {
    return whole < part * (double)most ? c10i_max((int64_t)(whole / part), 1) : most;
}

/* Cuts the columns as far as rounding again is cheap, then the rows as far as reading the weights
 * again is, and then the columns until all threads have the same count. Returns the threads. */
static int64_t cut_into_tasks(product *job) {
    const double rows = (double)job->rows, depth = (double)job->depth;
    const double weights = (job->up.blocks == C10L_NONE ? 1 : 2) * (double)job->width * depth;
    const double cost = weights * (COST_OF_READING_A_WEIGHT + rows / 2);
    const int64_t threads = c10i_threads_for(cost);
    const int64_t wanted =
        threads == 1 ? 1
                     : threads * times_within(cost, (double)threads * LEAST_COST_OF_A_TASK,
                                              MOST_TASKS_PER_THREAD);
    int64_t cuts = times_within(cost, PARTS_PER_ROUNDING * COST_OF_ROUNDING * rows * depth, wanted);
    int64_t slabs = times_within(rows, LEAST_SLAB_ROWS, c10i_ceil_div(wanted, cuts));
    slabs = c10i_max(slabs > threads ? slabs - slabs % threads : slabs,
                     c10i_ceil_div(job->rows, MOST_SLAB_ROWS));
    while (slabs * cuts < wanted && slabs * cuts % threads != 0)
        cuts++;
    job->slab_rows =
        c10i_min(c10i_round_up(c10i_ceil_div(job->rows, slabs), C10I_BAND_ROWS / 2), job->rows);
    job->task_columns = c10i_round_up(c10i_ceil_div(job->width, cuts), C10I_TILE_COLUMNS);
    job->tasks_per_slab = c10i_ceil_div(job->width, job->task_columns);
    return threads;
}

static c10l_status multiply(product *job) {
    const int64_t threads = cut_into_tasks(job);
    const int64_t bytes_per_row = job->block_count * (int64_t)sizeof(c10i_input_block);
    const c10i_tasks tasks = {
        run_task, job, c10i_ceil_div(job->rows, job->slab_rows) * job->tasks_per_slab,
        .scratch_bytes = c10i_round_up(job->slab_rows, C10I_BAND_ROWS) * bytes_per_row};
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
    const int64_t depth = args->input->sizes[args->input->ndim - 1];
    C10I_STAGING(staging);
    product job = {
        .input = stage_floats(&staging, args->input),
        .rows = plan->outputs[0]->numel / args->width,
        .depth = depth,
        .width = args->width,
        .block_count = c10i_ceil_div(depth, C10I_BLOCK_DEPTH),
        .activation = (c10i_activation)args->activation,
        .multiply = has_dot ? c10i_multiply_panel_by_dot : c10i_multiply_panel,
    };
    job.main.blocks = c10i_stage_blocks(&staging, args->weight);
    job.main.bias = stage_floats(&staging, args->bias);
    job.up.blocks = c10i_stage_blocks(&staging, args->up_weight);
    job.up.bias = stage_floats(&staging, args->up_bias);
    job.residual = stage_floats(&staging, args->residual);
    const c10l_tensor *output = c10i_stage_output(&staging, plan->outputs[0], C10L_FLOAT32);
    C10I_TRY(staging.status);
    job.output = (float *)output->data;
    C10I_TRY(multiply(&job));
    return c10i_write_back(&staging);
}
