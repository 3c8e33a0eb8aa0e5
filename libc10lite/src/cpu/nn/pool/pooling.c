/* The pooling kernels. Small windows over float32 and the half types are read from planes that
 * im2col.h has packed, a vector of outputs at a time. A task takes one block through several
 * planes. */
#include "cpu/nn/pool/pooling.h"

#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/gemm.h"
#include "cpu/nn/im2col.h"
#include "cpu_kernels.h"
#include "ops/nn/pool/pooling_2d.h"

/* Vectors suit a plane with enough outputs to repay packing. The choice fixes the order of
 * summation. */
enum { MOST_TAPS = C10I_MOST_VECTOR_TAPS, LEAST_OUTPUTS = 4 };

enum {
    /* A block's packed plane and its three arrays of results stay in the first-level cache. */
    MOST_OUTPUTS = 768,
    PACKED_ELEMENTS = 3 << 10,

    OUTPUTS_PER_TASK = 8 << 10, /* over all its planes, which share one set of divisors */
};

typedef struct pooling_job {
    const c10i_pooling *pooling;
    const c10i_pooling_tensors *tensors;
    c10i_im2col im2col;
    int64_t planes;
    int64_t planes_per_task;
    int64_t taps;
    int64_t tap_offsets[MOST_TAPS];   /* in a packed plane */
    int64_t tap_distances[MOST_TAPS]; /* in a plane, from the first tap */
} pooling_job;

static void find_divisors(float *divisors, const c10i_pooling *pooling,
                          const c10i_output_block *block) {
    const c10i_window *window = &pooling->window;
    const int64_t columns = c10i_min(block->count, window->across.outputs);
    c10i_patch patch = {c10i_pooled_along(pooling, &window->deep, block->slice)};
    for (int64_t i = 0, row = block->row; i < block->count; row++) {
        const int64_t terms_above = patch.down.terms;
        patch.down = c10i_pooled_along(pooling, &window->down, row);
        if (i > 0 && patch.down.terms == terms_above) {
            memcpy(divisors + i, divisors + i - columns, (size_t)columns * sizeof(float));
            i += columns;
            continue;
        }
        for (int64_t j = 0; j < columns; j++) {
            patch.across = c10i_pooled_along(pooling, &window->across, block->column + j);
            divisors[i++] = (float)c10i_pooling_divisor(pooling, &patch);
        }
    }
}

static void average(float *results, const pooling_job *job, const float *packed,
                    const float *divisors, int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        vec_f32 sum = vec_zero();
        for (int64_t tap = 0; tap < job->taps; tap++)
            sum = vec_add(sum, vec_load(packed + job->tap_offsets[tap] + i));
        c10i_store_up_to(results + i, vec_div(sum, c10i_load_up_to(divisors + i, count - i)),
                         count - i);
    }
}

/* `winners`, if set, gets the tap of each result, or -1 where nothing is above -inf. */
VEC_INLINE void find_largest(float *results, float *winners, const pooling_job *job,
                             const float *packed, int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        vec_f32 largest = vec_splat(-INFINITY);
        vec_f32 winner = vec_splat(-1);
        for (int64_t tap = 0; tap < job->taps; tap++) {
            const vec_f32 value = vec_load(packed + job->tap_offsets[tap] + i);
            const vec_mask is_number = vec_eq(value, value);
            if (winners) {
                const vec_f32 here = vec_splat((float)tap);
                winner = vec_select(vec_lt(largest, value), here, winner);
                winner = vec_select(is_number, winner, here);
            }
            largest = vec_select(is_number, vec_greater_or_second(value, largest), value);
        }
        c10i_store_up_to(results + i, largest, count - i);
        if (winners)
            vec_store(winners + i, winner);
    }
}

static int64_t first_read(const c10i_pooling *pooling, int64_t slice, int64_t row, int64_t column) {
    const c10i_window *window = &pooling->window;
    const c10i_patch patch = {c10i_pooled_along(pooling, &window->deep, slice),
                              c10i_pooled_along(pooling, &window->down, row),
                              c10i_pooled_along(pooling, &window->across, column)};
    return c10i_first_pooled(window, &patch);
}

static void store_indices(int64_t *indices, const float *winners, const pooling_job *job,
                          const c10i_output_block *block) {
    const c10i_pooling *pooling = job->pooling;
    const c10i_window window = pooling->window;
    const int64_t end = block->column + c10i_min(block->count, window.across.outputs);
    const int64_t rows_before = c10i_tap_position(&window.deep, block->slice, 0) * window.down.size;
    const int64_t row_step = window.axes > 1; /* with one axis, each row is a plane of its own */
    for (int64_t i = 0, row = block->row * row_step; i < block->count; row += row_step) {
        const int64_t row_start =
            (rows_before + c10i_tap_position(&window.down, row, 0)) * window.across.size;
        for (int64_t column = block->column; column < end; column++, i++) {
            if (winners[i] >= 0)
                indices[i] = row_start + c10i_tap_position(&window.across, column, 0) +
                             job->tap_distances[(int)winners[i]];
            else
                indices[i] = first_read(pooling, block->slice, row, column);
        }
    }
}

static void pool_block(const void *context, int64_t task, void *packed) {
    const pooling_job *job = context;
    const c10i_im2col *im2col = &job->im2col;
    const c10l_tensor *values = job->tensors->values;
    const c10l_tensor *indices = job->tensors->indices;
    const c10i_output_block block = c10i_output_block_at(im2col, task % c10i_block_count(im2col));
    const int64_t first_plane = task / c10i_block_count(im2col) * job->planes_per_task;
    const int64_t end_plane = c10i_min(first_plane + job->planes_per_task, job->planes);
    const bool is_average = job->pooling->is_average;

    float divisors[MOST_OUTPUTS];
    float winners[MOST_OUTPUTS];
    float unrounded[MOST_OUTPUTS];
    if (is_average)
        find_divisors(divisors, job->pooling, &block);
    for (int64_t plane = first_plane; plane < end_plane; plane++) {
        const int64_t first_input = plane * c10i_inputs_per_plane(&im2col->window);
        const int64_t first_output = plane * c10i_outputs_per_plane(&im2col->window) + block.first;
        void *destination = c10i_element_at(values, first_output);
        float *results = values->dtype == C10L_FLOAT32 ? destination : unrounded;
        c10i_pack_planes(packed, im2col, &block, c10i_element_at(job->tensors->input, first_input),
                         1);
        if (is_average) {
            average(results, job, packed, divisors, block.count);
        } else if (indices) {
            find_largest(results, winners, job, packed, block.count);
            store_indices((int64_t *)indices->data + first_output, winners, job, &block);
        } else {
            find_largest(results, NULL, job, packed, block.count);
        }
        if (results == unrounded)
            c10i_cast(destination, values->dtype, unrounded, C10L_FLOAT32, block.count);
    }
}

static c10l_status pool_vectors(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors) {
    enum { MULTIPLY_ADDS_PER_TAP = 8 }; /* the cost of one tap of one output */
    const c10i_window *window = &pooling->window;
    const int64_t planes = tensors->input->numel / c10i_inputs_per_plane(window);
    const int64_t outputs = planes * c10i_outputs_per_plane(window);
    pooling_job job = {
        .pooling = pooling,
        .tensors = tensors,
        .im2col = {*window, tensors->input->dtype, pooling->is_average ? 0 : -INFINITY},
        .planes = planes,
        .taps = c10i_tap_count(window),
    };
    C10I_ASSERT(job.taps <= MOST_TAPS);
    c10i_plan_im2col(&job.im2col, MOST_OUTPUTS, PACKED_ELEMENTS);
    c10i_tap_offsets(job.tap_offsets, &job.im2col, 1);
    for (int64_t k = 0, tap = 0; k < window->deep.kernel; k++) {
        for (int64_t i = 0; i < window->down.kernel; i++) {
            const int64_t row =
                k * window->deep.dilation * window->down.size + i * window->down.dilation;
            for (int64_t j = 0; j < window->across.kernel; j++)
                job.tap_distances[tap++] = row * window->across.size + j * window->across.dilation;
        }
    }
    job.planes_per_task = OUTPUTS_PER_TASK / c10i_block_size(&job.im2col);
    const int64_t count =
        c10i_ceil_div(job.planes, job.planes_per_task) * c10i_block_count(&job.im2col);
    const c10i_tasks tasks = {pool_block, &job, count, c10i_packed_bytes(&job.im2col, 1)};
    return c10i_run_tasks(
        &tasks, c10i_threads_for((double)outputs * (double)job.taps * MULTIPLY_ADDS_PER_TAP));
}

/* Short planes of one axis become the rows of one plane, so that a block has many outputs. */
static c10i_pooling with_channels_as_rows(c10i_pooling pooling) {
    enum { SHORT_ROW = 8 * VEC_LANES }; /* longer ones repay the packing of a plane alone */
    if (pooling.window.axes == 1 && pooling.window.across.outputs < SHORT_ROW)
        pooling.window.down.size = pooling.window.down.outputs = c10i_channels_of(pooling.input, 1);
    return pooling;
}

static bool suits_vectors(const c10i_pooling *pooling) {
    const c10i_window *window = &pooling->window;
    return !pooling->is_adaptive && c10i_gemm_sum_dtype(pooling->input->dtype) == C10L_FLOAT32 &&
           window->deep.kernel <= MOST_TAPS / window->across.kernel / window->down.kernel &&
           c10i_outputs_per_plane(window) >= LEAST_OUTPUTS;
}

static c10l_status pool(const c10l_plan *plan, const c10i_pooling *pooling) {
    const c10i_pooling_tensors given = {pooling->input, plan->outputs[0],
                                        plan->output_count > 1 ? plan->outputs[1] : NULL};
    if (c10i_can_pool_pixels(pooling, &given))
        return c10i_pool_pixels(pooling, &given);
    C10I_STAGING(staging);
    const c10i_pooling_tensors tensors = {
        .input = c10i_stage_contiguous(&staging, pooling->input),
        .values = c10i_stage_output(&staging, plan->outputs[0], pooling->input->dtype),
        .indices = plan->output_count > 1
                       ? c10i_stage_output(&staging, plan->outputs[1], C10L_INT64)
                       : NULL,
    };
    C10I_TRY(staging.status);
    const c10i_pooling in_rows = with_channels_as_rows(*pooling);
    C10I_TRY(suits_vectors(&in_rows) ? pool_vectors(&in_rows, &tensors)
                                     : c10i_pool_one_by_one(pooling, &tensors));
    return c10i_write_back(&staging);
}

c10l_status c10i_cpu_max_pool_values(const c10l_plan *plan, const c10l_max_pool_values_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, args->self));
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_max_pool_values(&pooling, args));
    return pool(plan, &pooling);
}

c10l_status c10i_cpu_max_pool_indices(const c10l_plan *plan,
                                      const c10l_max_pool_indices_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, args->self));
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_max_pool_indices(&pooling, args));
    return pool(plan, &pooling);
}

c10l_status c10i_cpu_avg_pool(const c10l_plan *plan, const c10l_avg_pool_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | 1 << C10L_INT64, args->self));
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_avg_pool(&pooling, args));
    return pool(plan, &pooling);
}

c10l_status c10i_cpu_adaptive_max_pool(const c10l_plan *plan,
                                       const c10l_adaptive_max_pool_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_adaptive_max_pool(&pooling, args));
    return pool(plan, &pooling);
}

c10l_status c10i_cpu_adaptive_avg_pool(const c10l_plan *plan,
                                       const c10l_adaptive_avg_pool_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_adaptive_avg_pool(&pooling, args));
    return pool(plan, &pooling);
}

c10l_status c10i_cpu_max_pool2d_values(const c10l_plan *plan,
                                       const c10l_max_pool2d_values_args *args) {
    const c10l_max_pool_values_args general = c10i_as_max_pool_values(args);
    return c10i_cpu_max_pool_values(plan, &general);
}

c10l_status c10i_cpu_max_pool2d_indices(const c10l_plan *plan,
                                        const c10l_max_pool2d_indices_args *args) {
    const c10l_max_pool_indices_args general = c10i_as_max_pool_indices(args);
    return c10i_cpu_max_pool_indices(plan, &general);
}

c10l_status c10i_cpu_avg_pool2d(const c10l_plan *plan, const c10l_avg_pool2d_args *args) {
    const c10l_avg_pool_args general = c10i_as_avg_pool(args);
    return c10i_cpu_avg_pool(plan, &general);
}

c10l_status c10i_cpu_adaptive_avg_pool2d_uneven(const c10l_plan *plan,
                                                const c10l_adaptive_avg_pool2d_uneven_args *args) {
    const c10l_adaptive_avg_pool_args general = c10i_as_adaptive_avg_pool(args);
    return c10i_cpu_adaptive_avg_pool(plan, &general);
}
