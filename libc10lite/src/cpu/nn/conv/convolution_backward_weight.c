/* The gradient of a convolution for its weight: for each block of outputs, a matrix product of taps
 * by outputs by filters, whose taps are read from packed planes. The sum over the batch is split
 * (split-K): its blocks are cut into slices, each with sums of its own. A task takes one slice for
 * some of a group's channels and filters. */
#include "base/memory.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu/nn/conv/complex_parts.h"
#include "cpu/nn/conv/convolution.h"
#include "cpu/nn/conv/linear.h"
#include "cpu/nn/im2col.h"
#include "cpu_kernels.h"
#include "ops/nn/conv/convolution.h"

#include <math.h>

/* All of these bear on the order of summation, so none depends on the machine or the threads. */
enum {
    FEW_FILTERS = 4, /* too few to fill the lanes of a register */

    /* A task's sums, at most 216 KiB of floats, stay in the second-level cache. */
    MOST_FILTERS = 192,
    MOST_TAPS = 288,

    PACKED_ELEMENTS = 64 << 10, /* of all a task's planes, also in the second level */
    PATCH_ELEMENTS = 6 << 10,   /* of one plane's patches, in the first */
    ENOUGH_TASKS = 64,          /* to keep the threads of a large machine busy */
    LEAST_TASK_WORK = 1 << 19,  /* multiply-adds that repay a slice's own sums */
    MOST_SLICED_SUMS = 1 << 20, /* bounds the memory of all slices, and the time to add them */
    SPAN = 64,                  /* blocks between two carries */
};

typedef struct weight_job {
    c10l_tensor *input; /* all three are contiguous */
    c10l_tensor *grad_output;
    c10l_tensor *sums; /* slices by groups by filters by taps, but filters last unless on patches */
    c10i_im2col im2col;
    c10i_gemm_path path;  /* on patches */
    int64_t *tap_offsets; /* for `channels_per_task` packed planes */
    int64_t groups;
    int64_t channels; /* of one group */
    int64_t filters;  /* of one group */
    int64_t blocks;   /* of one group, over all images */
    int64_t channels_per_task;
    int64_t filters_per_task;
    int64_t blocks_per_slice;
    int64_t totals_offset; /* in the scratch space, after what the products need */
} weight_job;

static int64_t taps_per_filter(const weight_job *job) {
    return job->channels * c10i_tap_count(&job->im2col.window);
}

static int64_t channel_parts(const weight_job *job) {
    return c10i_ceil_div(job->channels, job->channels_per_task);
}

static int64_t filter_parts(const weight_job *job) {
    return c10i_ceil_div(job->filters, job->filters_per_task);
}

/* One block's share of a task's sums. */
typedef struct product {
    int64_t taps;
    int64_t outputs;
    int64_t filters;
    const char *packed;
    c10i_matrix grads; /* filters by outputs */
    void *sums;
} product;

/* Adds one block's product. The lanes of a register are filters, so the taps can be read one number
 * at a time, where they lie in the packed planes. */
static void add_indirectly(const weight_job *job, const product *part, float *panel) {
    c10i_tile tile = {
        .depth = part->outputs,
        .a = {(const float *)part->packed},
        .b = {panel, TILE_COLUMNS},
        .alpha = 1,
        .sums_stride = job->filters,
        .ahead = (uintptr_t)panel,
    };
    for (int64_t filter = 0; filter < part->filters; filter += TILE_COLUMNS) {
        tile.columns = c10i_min(TILE_COLUMNS, part->filters - filter);
        c10i_pack_panels(panel, c10i_transposed(c10i_matrix_at(part->grads, filter, 0)), tile.depth,
                         tile.columns);
        for (int64_t tap = 0; tap < part->taps; tap += TILE_ROWS) {
            tile.rows = c10i_min(TILE_ROWS, part->taps - tap);
            tile.a_offsets = job->tap_offsets + tap;
            tile.sums = (float *)part->sums + tap * job->filters + filter;
            tile.start = (c10i_float_rows){tile.sums, tile.sums_stride};
            c10i_multiply_tile(&tile);
        }
    }
}

/* One block's product as a GEMM on patches: for float64, and for too few filters to fill a
 * register. */
static c10i_gemm product_of_patches(const weight_job *job, const product *part) {
    const c10l_dtype dtype = job->im2col.dtype;
    return (c10i_gemm){
        .rows = part->filters,
        .depth = part->outputs,
        .columns = part->taps,
        .a = part->grads,
        .b = {part->packed, dtype, 1, job->im2col.phase_size},
        .alpha = c10i_factor_of(1, dtype),
        .sums = part->sums,
        .sums_stride = taps_per_filter(job),
    };
}

static void sum_slice(const void *context, int64_t task, void *scratch) {
    const weight_job *job = context;
    const c10i_im2col *im2col = &job->im2col;
    const int64_t inputs = c10i_inputs_per_plane(&im2col->window);
    const int64_t outputs = c10i_outputs_per_plane(&im2col->window);
    const int64_t taps = c10i_tap_count(&im2col->window);
    const int64_t filter = task % filter_parts(job) * job->filters_per_task;
    const int64_t channel = task / filter_parts(job) % channel_parts(job) * job->channels_per_task;
    const int64_t matrix = task / filter_parts(job) / channel_parts(job); /* of the sums */
    const int64_t channels = c10i_min(job->channels_per_task, job->channels - channel);
    const int64_t corner = im2col->as_patches ? filter * taps_per_filter(job) + channel * taps
                                              : channel * taps * job->filters + filter;
    void *rest = (char *)scratch + c10i_packed_bytes(im2col, job->channels_per_task);
    product part = {
        .taps = channels * taps,
        .filters = c10i_min(job->filters_per_task, job->filters - filter),
        .packed = scratch,
        .grads = {NULL, im2col->input_dtype, outputs, 1},
        .sums = c10i_element_at(job->sums, matrix * job->filters * taps_per_filter(job) + corner),
    };
    c10i_long_sums sums = {
        .running = part.sums,
        .dtype = im2col->dtype,
        .rows = im2col->as_patches ? part.filters : part.taps,
        .columns = im2col->as_patches ? part.taps : part.filters,
        .stride = im2col->as_patches ? taps_per_filter(job) : job->filters,
        .totals = (char *)scratch + job->totals_offset,
        .span = SPAN,
    };
    const int64_t first = matrix / job->groups * job->blocks_per_slice;
    for (int64_t i = first; i < c10i_min(first + job->blocks_per_slice, job->blocks); i++) {
        const c10i_output_block block = c10i_output_block_at(im2col, i % c10i_block_count(im2col));
        const int64_t group = i / c10i_block_count(im2col) * job->groups + matrix % job->groups;
        c10i_pack_planes(scratch, im2col, &block,
                         c10i_element_at(job->input, (group * job->channels + channel) * inputs),
                         channels);
        part.outputs = block.count;
        part.grads.data = c10i_element_at(job->grad_output,
                                          (group * job->filters + filter) * outputs + block.first);
        c10i_admit_terms(&sums, 1);
        if (im2col->as_patches) {
            const c10i_gemm gemm = product_of_patches(job, &part);
            c10i_gemm_run(job->path, &gemm, rest);
        } else {
            add_indirectly(job, &part, rest);
        }
    }
    c10i_finish_sums(&sums);
}

static int64_t even_share(int64_t count, int64_t most) {
    return c10i_ceil_div(count, c10i_ceil_div(count, most));
}

/* Returns the scratch space that a task's products need. */
static int64_t plan_products(weight_job *job) {
    c10i_im2col *im2col = &job->im2col;
    const int64_t taps = c10i_tap_count(&im2col->window);
    im2col->as_patches = im2col->input_dtype == C10L_FLOAT64 || job->filters <= FEW_FILTERS;
    job->channels_per_task = even_share(job->channels, c10i_max(MOST_TAPS / taps, 1));
    job->filters_per_task =
        c10i_min(job->filters,
                 c10i_round_up(even_share(job->filters, MOST_FILTERS), C10I_GEMM_COLUMN_MULTIPLE));
    const int64_t budget = PACKED_ELEMENTS / job->channels_per_task;
    if (!im2col->as_patches) {
        c10i_plan_im2col(im2col, PACKED_DEPTH, budget);
        return c10i_packed_bytes(im2col, job->channels_per_task) +
               c10i_block_size(im2col) * TILE_COLUMNS * (int64_t)sizeof(float);
    }
    c10i_plan_im2col(im2col, DOT_DEPTH, c10i_min(budget, PATCH_ELEMENTS));
    const product whole = {job->channels_per_task * taps, c10i_block_size(im2col),
                           job->filters_per_task};
    const c10i_gemm gemm = product_of_patches(job, &whole);
    job->path = c10i_gemm_choose(&gemm);
    return c10i_packed_bytes(im2col, job->channels_per_task) +
           c10i_gemm_scratch_bytes(im2col->dtype, gemm.rows, gemm.depth, gemm.columns);
}

/* Adds the other slices to the first, in their order. */
static c10l_status add_slices(void *context, int64_t begin, int64_t end) {
    const c10l_tensor *sums = context;
    for (int64_t other = sums->strides[0]; other < sums->numel; other += sums->strides[0]) {
        if (sums->dtype == C10L_FLOAT32) {
            for (int64_t i = begin; i < end; i++)
                ((float *)sums->data)[i] += ((const float *)sums->data)[other + i];
        } else {
            for (int64_t i = begin; i < end; i++)
                ((double *)sums->data)[i] += ((const double *)sums->data)[other + i];
        }
    }
    return C10L_OK;
}

/* Copies the first slice, seeing both as groups by filters by taps. */
static c10l_status store_sums(c10l_tensor *contiguous, const weight_job *job) {
    c10i_layout layout;
    c10i_row_major_layout((const int64_t[]){job->groups, job->filters, taps_per_filter(job)}, 3,
                          &layout);
    c10l_tensor *to = c10i_tensor_view(contiguous, &layout);
    if (!job->im2col.as_patches) {
        layout.strides[1] = 1;
        layout.strides[2] = job->filters;
    }
    c10l_tensor *from = to ? c10i_tensor_view(job->sums, &layout) : NULL;
    const c10l_status status = from ? c10i_copy(to, from) : c10i_pending_failure();
    c10l_release(from);
    c10l_release(to);
    return status;
}

static c10l_status find_gradient(c10l_tensor *gradient, weight_job *job, c10i_staging *staging) {
    enum {
        FILTERS_PER_LOAD = 8,           /* the cost of loading an input, in multiply-adds */
        ADDITIONS_PER_CHUNK = 32 << 10, /* that are worth a thread */
    };
    const c10i_im2col *im2col = &job->im2col;
    job->totals_offset = plan_products(job);
    if (!im2col->as_patches) {
        const int64_t count = job->channels_per_task * c10i_tap_count(&im2col->window);
        job->tap_offsets = c10i_malloc((size_t)count * sizeof(int64_t));
        C10I_TRY(c10i_status_of(job->tap_offsets));
        c10i_tap_offsets(job->tap_offsets, im2col, job->channels_per_task);
    }

    const int64_t outputs_per_filter = job->grad_output->numel / job->filters;
    const double work = (double)outputs_per_filter * (double)taps_per_filter(job) *
                        (double)(job->filters + FILTERS_PER_LOAD);
    const int64_t parts = job->groups * channel_parts(job) * filter_parts(job);
    const int64_t wanted_tasks = (int64_t)fmin(work / LEAST_TASK_WORK, ENOUGH_TASKS);
    const int64_t most_slices =
        c10i_min(c10i_ceil_div(wanted_tasks, parts), MOST_SLICED_SUMS / gradient->numel);
    job->blocks = outputs_per_filter / job->groups / c10i_outputs_per_plane(&im2col->window) *
                  c10i_block_count(im2col);
    job->blocks_per_slice = c10i_ceil_div(job->blocks, c10i_max(most_slices, 1));
    const int64_t slices = c10i_ceil_div(job->blocks, job->blocks_per_slice);

    job->sums =
        c10i_stage_scratch(staging, (const int64_t[]){slices, gradient->numel}, 2, im2col->dtype);
    C10I_TRY(staging->status);
    C10I_TRY(c10i_fill(job->sums, C10L_INT(0)));
    const int64_t sums_per_task =
        job->filters_per_task * job->channels_per_task * c10i_tap_count(&im2col->window);
    const int64_t scratch_bytes =
        job->totals_offset +
        c10i_totals_bytes(im2col->dtype, sums_per_task, job->blocks_per_slice, SPAN);
    const c10i_tasks tasks = {sum_slice, job, slices * parts, scratch_bytes};
    C10I_TRY(c10i_run_tasks(&tasks, c10i_threads_for(work)));
    if (slices > 1)
        C10I_TRY(c10l_parallel_for(0, gradient->numel, ADDITIONS_PER_CHUNK / slices, add_slices,
                                   job->sums));
    return store_sums(gradient, job);
}

static c10l_status gradient_of_parts(const c10l_plan *plan, const c10i_factors *parts,
                                     const void *context) {
    c10l_convolution_backward_weight_args args =
        *(const c10l_convolution_backward_weight_args *)context;
    args.grad_output = parts->first;
    args.input = parts->second;
    return c10i_cpu_convolution_backward_weight(plan, &args);
}

c10l_status
c10i_cpu_convolution_backward_weight(const c10l_plan *plan,
                                     const c10l_convolution_backward_weight_args *args) {
    if (c10l_dtype_is_complex(plan->dtype))
        return c10i_multiply_by_parts(plan,
                                      &(c10i_factors){args->grad_output, args->input, C10L_NONE},
                                      gradient_of_parts, args);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output, args->input));
    if (args->grad_output->numel == 0)
        return c10i_fill(plan->outputs[0], C10L_INT(0));
    const c10l_convolution_args forward = c10i_forward_of_weight_gradient(plan, args);
    weight_job job = {
        .im2col = {.input_dtype = plan->dtype},
        .groups = args->groups,
        .channels = forward.weight->sizes[1],
        .filters = forward.weight->sizes[0] / args->groups,
    };
    C10I_TRY(c10i_convolution_window(&job.im2col.window, &forward, forward.weight->ndim - 2));
    if (c10i_is_linear_layer(&job.im2col.window, job.groups, plan->dtype))
        return c10i_multiply_flattened(
            plan->outputs[0], (c10i_flattened){args->grad_output, job.filters, true},
            (c10i_flattened){args->input, taps_per_filter(&job)}, C10L_NONE);
    const c10i_correlation plain = {args->input, plan->outputs[0], C10L_NONE, job.groups,
                                    job.im2col.window};
    if (job.channels == 1 && job.filters == 1 && c10i_repays_packing(&plain))
        return c10i_depthwise_backward_weight(&plain, args->grad_output);
    C10I_STAGING(staging);
    job.input = c10i_stage_contiguous(&staging, args->input);
    job.grad_output = c10i_stage_input(&staging, args->grad_output, plan->dtype);
    c10l_tensor *gradient = c10i_stage_output(&staging, plan->outputs[0], plan->dtype);
    C10I_TRY(staging.status);
    const c10l_status status = find_gradient(gradient, &job, &staging);
    free(job.tap_offsets);
    return status == C10L_OK ? c10i_write_back(&staging) : status;
}

c10l_status c10i_cpu_conv2d_backward_weight(const c10l_plan *plan,
                                            const c10l_conv2d_backward_weight_args *args) {
    const c10l_convolution_backward_weight_args general = c10i_as_weight_gradient(args);
    return c10i_cpu_convolution_backward_weight(plan, &general);
}
