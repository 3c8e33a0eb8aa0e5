/* The kernel of convolution. A task computes one block of outputs for some of a group's filters, as
 * a matrix product of filters by taps by outputs. For float32 and the half types that is an
 * indirect convolution over packed planes. */
#include "cpu/nn/conv/convolution.h"

#include "base/memory.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu/nn/conv/complex_parts.h"
#include "cpu/nn/conv/linear.h"
#include "cpu/nn/im2col.h"
#include "cpu_kernels.h"

/* The sizes that fit the work to caches. */
enum {
    MOST_OUTPUTS = 16 * C10I_GEMM_COLUMN_MULTIPLE, /* in a block; a filter's sums take 3 KiB */
    MOST_FILTERS = 264, /* in a task: the first count from 256 up that is whole tiles everywhere */

    /* With few filters each input is used only a few times, so the packed planes should stay in the
     * first-level cache. Else the second will do. */
    FEW_FILTERS = 2,
    L1_PACKED_ELEMENTS = 6 << 10,
    L2_PACKED_ELEMENTS = 64 << 10,
};

typedef enum method {
    POINTWISE, /* a window of one tap that takes in every input: the planes are a matrix already */
    IM2COL,    /* float64 and integers: the packed planes are a matrix of patches */
    INDIRECT,  /* the micro-kernel finds each tap in the packed planes by a table of offsets */
} method;

typedef struct convolution {
    const c10l_tensor *input; /* all four are contiguous */
    const c10l_tensor *output;
    const c10l_tensor *weight;
    const c10l_tensor *bias; /* in the dtype of the sums, or C10L_NONE */
    c10i_im2col im2col;
    bool is_transposed;
    method method;
    c10i_gemm_path path;
    int64_t *tap_offsets; /* for `channels_at_once` packed planes */
    int64_t groups;
    int64_t channels; /* of one group */
    int64_t filters;  /* of one group */
    int64_t channels_at_once;
    int64_t filters_per_task;
    int64_t filter_parts;
    int64_t packed_offset; /* in the scratch space, after what the products need */
    int64_t totals_offset;
    int64_t sums_offset;
} convolution;

static c10i_matrix biases_from(const convolution *job, int64_t filter) {
    static const c10i_gemm_factor zero = {.i64 = 0};
    if (job->bias == C10L_NONE)
        return (c10i_matrix){(const char *)&zero, job->im2col.dtype, 0, 0};
    return (c10i_matrix){c10i_element_at(job->bias, filter), job->im2col.dtype, 1, 0};
}

/* Adds a product over packed planes, in pieces, since one plane may have any number of taps. */
static void add_indirectly(const convolution *job, c10i_gemm gemm, c10i_matrix biases,
                           c10i_long_sums *sums, char *scratch) {
    const c10i_gemm whole = gemm;
    for (int64_t k = 0; k < whole.depth; k += DEEP_SPAN) {
        gemm.depth = c10i_min(DEEP_SPAN, whole.depth - k);
        gemm.a = c10i_matrix_at(whole.a, 0, k);
        c10i_admit_terms(sums, gemm.depth);
        c10i_gemm_indirect(&gemm, job->tap_offsets + k, k == 0 ? biases : (c10i_matrix){0},
                           scratch);
    }
}

/* `gemm` has the filters' weights and their sums, and `planes` are the channels of their group. */
static void sum_block(const convolution *job, c10i_gemm gemm, c10i_matrix biases,
                      c10i_matrix planes, const c10i_output_block *block, char *scratch) {
    const c10i_im2col *im2col = &job->im2col;
    const int64_t taps = c10i_tap_count(&im2col->window);
    const c10i_matrix weights = gemm.a;
    if (job->method != INDIRECT)
        c10i_load_matrix(gemm.sums, im2col->dtype, gemm.sums_stride, biases, gemm.rows,
                         gemm.columns);
    c10i_long_sums sums = {
        .running = gemm.sums,
        .dtype = im2col->dtype,
        .rows = gemm.rows,
        .columns = gemm.columns,
        .stride = gemm.sums_stride,
        .totals = scratch + job->totals_offset,
        .span = DEEP_SPAN,
    };
    for (int64_t channel = 0; channel < job->channels; channel += job->channels_at_once) {
        const int64_t count = c10i_min(job->channels_at_once, job->channels - channel);
        gemm.depth = count * taps;
        gemm.a = c10i_matrix_at(weights, 0, channel * taps);
        if (job->method == POINTWISE) {
            gemm.b = c10i_matrix_at(planes, channel, block->first);
        } else {
            char *loaded = scratch + job->packed_offset;
            c10i_pack_planes(loaded, im2col, block, c10i_matrix_at(planes, channel, 0).data, count);
            gemm.b = (c10i_matrix){loaded, im2col->dtype, im2col->phase_size, 1};
        }
        if (job->method == INDIRECT) {
            add_indirectly(job, gemm, channel == 0 ? biases : (c10i_matrix){0}, &sums, scratch);
            continue;
        }
        if (im2col->dtype != C10L_INT64)
            c10i_admit_terms(&sums, gemm.depth);
        c10i_gemm_run(job->path, &gemm, scratch);
    }
    c10i_finish_sums(&sums);
}

static void convolve_block(const void *context, int64_t task, void *scratch) {
    const convolution *job = context;
    const c10l_tensor *input = job->input;
    const c10l_tensor *output = job->output;
    const c10i_im2col *im2col = &job->im2col;
    const c10l_dtype dtype = im2col->dtype;
    const int64_t inputs = c10i_inputs_per_plane(&im2col->window);
    const int64_t outputs = c10i_outputs_per_plane(&im2col->window);
    const int64_t depth = job->channels * c10i_tap_count(&im2col->window);

    const int64_t first_filter = task % job->filter_parts * job->filters_per_task;
    const int64_t block_index = task / job->filter_parts;
    const int64_t group = block_index / c10i_block_count(im2col); /* counted over all images */
    const c10i_output_block block =
        c10i_output_block_at(im2col, block_index % c10i_block_count(im2col));
    const int64_t filter = group % job->groups * job->filters + first_filter;
    const int64_t first_output = (group * job->filters + first_filter) * outputs + block.first;

    const bool sums_in_place = output->dtype == dtype;
    const c10i_gemm gemm = {
        .rows = c10i_min(job->filters_per_task, job->filters - first_filter),
        .columns = block.count,
        .a = {c10i_element_at(job->weight, filter * depth), input->dtype, depth, 1},
        .alpha = c10i_factor_of(1, dtype),
        .sums = sums_in_place ? c10i_element_at(output, first_output)
                              : (char *)scratch + job->sums_offset,
        .sums_stride = sums_in_place ? outputs : block.count,
    };
    const c10i_matrix planes = {c10i_element_at(input, group * job->channels * inputs),
                                input->dtype, inputs, 1};
    sum_block(job, gemm, biases_from(job, filter), planes, &block, scratch);
    for (int64_t i = 0; i < gemm.rows && !sums_in_place; i++)
        c10i_store_run(output, first_output + i * outputs, block.count,
                       (char *)gemm.sums + i * block.count * c10i_item_size(dtype), dtype);
}

/* PyTorch sums a transposed convolution tap by tap, with half the error of one chain of additions.
 * A chain for each channel does as well, and is cheap where a volume's window makes it long. */
static bool sums_each_channel_apart(const convolution *job) {
    enum { LEAST_TAPS = 27 };
    const c10i_window *window = &job->im2col.window;
    const bool is_one_chain = job->channels_at_once == job->channels;
    return job->is_transposed && is_one_chain && window->deep.kernel > 1 &&
           c10i_tap_count(window) >= LEAST_TAPS;
}

/* Chooses the method and the blocks by shapes and dtypes alone, since they fix the order of
 * summation. */
static void choose_method(convolution *job) {
    c10i_im2col *im2col = &job->im2col;
    c10i_window *window = &im2col->window;
    const bool has_few_filters = job->filters <= FEW_FILTERS;
    job->method = c10i_gemm_sum_dtype(im2col->input_dtype) == C10L_FLOAT32 ? INDIRECT : IM2COL;
    im2col->as_patches = job->method == IM2COL;
    job->channels_at_once =
        c10i_min(c10i_max(INDIRECT_DEPTH / c10i_tap_count(window), 1), job->channels);
    if (sums_each_channel_apart(job))
        job->channels_at_once = 1;
    int64_t budget = L2_PACKED_ELEMENTS / job->channels_at_once;
    if (has_few_filters)
        budget = c10i_min(budget, L1_PACKED_ELEMENTS);
    if (c10i_is_pointwise(window) && !has_few_filters) {
        window->across.size = window->across.outputs = c10i_inputs_per_plane(window);
        window->down.size = window->down.outputs = 1;
        window->deep.size = window->deep.outputs = 1;
        job->method = POINTWISE;
        job->channels_at_once = job->channels;
        budget = MOST_OUTPUTS / 2;
    }
    c10i_plan_im2col(im2col, has_few_filters ? 2 * MOST_OUTPUTS : MOST_OUTPUTS, budget);
    job->path = c10i_gemm_choose(&(c10i_gemm){
        .rows = job->filters,
        .depth = job->channels * c10i_tap_count(window),
        .columns = c10i_outputs_per_plane(window),
        .b = {NULL, im2col->input_dtype, c10i_outputs_per_plane(window), 1},
    });
}

/* Each part of the filters packs its own planes, so they are split no more than need be. */
static void split_filters(convolution *job, int64_t blocks, int64_t threads) {
    enum {
        TASKS_PER_THREAD = 4, /* so that a last task leaves the other threads idle only briefly */
        LEAST_FILTERS = 32,   /* in a part, to repay its packing */
    };
    int64_t parts = c10i_ceil_div(job->filters, MOST_FILTERS);
    if (threads > 1 && blocks * parts % threads != 0)
        parts = c10i_max(parts, c10i_min(c10i_ceil_div(threads * TASKS_PER_THREAD, blocks),
                                         job->filters / LEAST_FILTERS));
    job->filters_per_task =
        c10i_min(c10i_round_up(c10i_ceil_div(job->filters, parts), TILE_ROWS), job->filters);
    job->filter_parts = c10i_ceil_div(job->filters, job->filters_per_task);
}

/* Returns the size of a task's scratch space. */
static int64_t lay_out_scratch(convolution *job) {
    const c10i_im2col *im2col = &job->im2col;
    const int64_t depth = job->channels_at_once * c10i_tap_count(&im2col->window);
    const int64_t columns = c10i_block_size(im2col);
    job->packed_offset =
        job->method == INDIRECT
            ? TILE_ROWS * c10i_round_up(c10i_min(depth, INDIRECT_DEPTH), VEC_LANES) *
                  (int64_t)sizeof(float)
            : c10i_gemm_scratch_bytes(im2col->dtype, job->filters_per_task, depth, columns);
    job->sums_offset = job->totals_offset = job->packed_offset;
    if (job->method != POINTWISE) {
        const int64_t terms = job->channels * c10i_tap_count(&im2col->window);
        job->totals_offset += c10i_packed_bytes(im2col, job->channels_at_once);
        job->sums_offset =
            job->totals_offset +
            c10i_totals_bytes(im2col->dtype, job->filters_per_task * columns, terms, DEEP_SPAN);
    }
    if (im2col->input_dtype == im2col->dtype)
        return job->sums_offset;
    return job->sums_offset + job->filters_per_task * columns * c10i_item_size(im2col->dtype);
}

static c10l_status convolve(convolution *job) {
    enum { FILTERS_PER_LOAD = 8 }; /* as many multiply-adds take as long as loading an input */
    const c10i_im2col *im2col = &job->im2col;
    choose_method(job);
    const int64_t taps = c10i_tap_count(&im2col->window);
    if (job->method == INDIRECT) {
        job->tap_offsets = c10i_malloc((size_t)(job->channels_at_once * taps) * sizeof(int64_t));
        C10I_TRY(c10i_status_of(job->tap_offsets));
        c10i_tap_offsets(job->tap_offsets, im2col, job->channels_at_once);
    }

    const int64_t outputs_per_filter = job->output->numel / job->filters;
    const int64_t blocks =
        outputs_per_filter / c10i_outputs_per_plane(&im2col->window) * c10i_block_count(im2col);
    const int64_t threads =
        c10i_threads_for((double)outputs_per_filter * (double)(job->channels * taps) *
                         (double)(job->filters + FILTERS_PER_LOAD));
    split_filters(job, blocks, threads);
    const int64_t scratch_bytes = lay_out_scratch(job);
    const c10i_tasks tasks = {convolve_block, job, blocks * job->filter_parts, scratch_bytes};
    return c10i_run_tasks(&tasks, threads);
}

c10l_status c10i_correlate(c10l_tensor *output, const c10i_correlation *of) {
    C10I_ASSERT(of->input->dtype == output->dtype && of->weight->dtype == output->dtype);
    C10I_ASSERT(of->input->numel > 0 && of->weight->numel > 0 && output->numel > 0);
    const int64_t depth = of->weight->numel / of->weight->sizes[0];
    if (c10i_is_linear_layer(&of->window, of->groups, output->dtype))
        return c10i_multiply_flattened(output, (c10i_flattened){of->input, depth},
                                       (c10i_flattened){of->weight, depth, true}, of->bias);
    if (c10i_repays_packing(of))
        return c10i_pack_and_correlate(output, of);
    C10I_STAGING(staging);
    convolution job = {
        .input = c10i_stage_contiguous(&staging, of->input),
        .output = c10i_stage_output(&staging, output, output->dtype),
        .weight = c10i_stage_contiguous(&staging, of->weight),
        .bias = c10i_stage_input(&staging, of->bias, c10i_gemm_sum_dtype(output->dtype)),
        .im2col = {.window = of->window, .input_dtype = output->dtype},
        .is_transposed = of->is_phase,
        .groups = of->groups,
        .channels = of->weight->sizes[1],
        .filters = of->weight->sizes[0] / of->groups,
    };
    C10I_TRY(staging.status);
    const c10l_status status = convolve(&job);
    free(job.tap_offsets);
    return status == C10L_OK ? c10i_write_back(&staging) : status;
}

static c10l_status convolve_parts(const c10l_plan *plan, const c10i_factors *parts,
                                  const void *context) {
    c10l_convolution_args args = *(const c10l_convolution_args *)context;
    args.input = parts->first;
    args.weight = parts->second;
    args.bias = parts->bias;
    return c10i_cpu_convolution(plan, &args);
}

c10l_status c10i_cpu_convolution(const c10l_plan *plan, const c10l_convolution_args *args) {
    if (c10l_dtype_is_complex(plan->dtype))
        return c10i_multiply_by_parts(plan, &(c10i_factors){args->input, args->weight, args->bias},
                                      convolve_parts, args);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, args->input, args->weight));
    c10i_correlation correlation = {args->input, args->weight, args->bias, args->groups};
    C10I_TRY(c10i_convolution_window(&correlation.window, args, args->weight->ndim - 2));
    return args->transposed ? c10i_correlate_transposed(plan->outputs[0], &correlation)
                            : c10i_correlate(plan->outputs[0], &correlation);
}

c10l_status c10i_cpu_conv2d(const c10l_plan *plan, const c10l_conv2d_args *args) {
    const c10l_convolution_args general = c10i_conv2d_as_convolution(args);
    return c10i_cpu_convolution(plan, &general);
}
