/* Pooling one output at a time, for the dtypes and windows that vectors do not suit. A task is one
 * row of outputs. */
#include "base/memory.h"
#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/pool/pooling.h"

#include <c10lite/convert.h>
#include <math.h>

typedef struct pooling_job {
    const c10i_pooling *pooling;
    const c10i_pooling_tensors *tensors;
    c10i_pooled *columns;
} pooling_job;

/* An element as a double, for a dtype of C10I_CPU_NUMBERS other than int64. */
C10I_INLINE double real_at(const void *data, c10l_dtype dtype, int64_t index) {
    switch (dtype) {
    case C10L_FLOAT32:
        return ((const float *)data)[index];
    case C10L_FLOAT64:
        return ((const double *)data)[index];
    case C10L_FLOAT16:
        return c10l_float16_to_float(((const uint16_t *)data)[index]);
    case C10L_BFLOAT16:
        return c10l_bfloat16_to_float(((const uint16_t *)data)[index]);
    case C10L_UINT8:
        return ((const uint8_t *)data)[index];
    case C10L_INT8:
        return ((const int8_t *)data)[index];
    case C10L_INT16:
        return ((const int16_t *)data)[index];
    default:
        return ((const int32_t *)data)[index];
    }
}

static void store_lowest(void *result, c10l_dtype dtype) {
    if (c10i_kind_of(dtype) == C10I_KIND_FLOAT) {
        c10i_cast(result, dtype, &(double){-INFINITY}, C10L_FLOAT64, 1);
        return;
    }
    const uint64_t sign_bits = UINT64_MAX << (8 * c10i_item_size(dtype) - 1);
    const int64_t lowest = dtype == C10L_UINT8 ? 0 : (int64_t)sign_bits;
    c10i_cast(result, dtype, &lowest, C10L_INT64, 1);
}

/* The index of the first largest element of a patch or of its last NaN, or -1 if it has none. */
C10I_INLINE int64_t find_largest(const void *plane, c10l_dtype dtype, const c10i_window *window,
                                 const c10i_patch *at) {
    int64_t winner = c10i_first_pooled(window, at);
    double largest = -INFINITY;
    for (int64_t k = 0; k < at->deep.count; k++) {
        for (int64_t i = 0; i < at->down.count; i++) {
            int64_t index = c10i_patch_row(window, at, k, i);
            for (int64_t j = 0; j < at->across.count; j++, index += at->across.step) {
                if (dtype == C10L_INT64) {
                    const int64_t *values = plane;
                    winner = values[index] > values[winner] ? index : winner;
                    continue;
                }
                /* Once a NaN has won, nothing is larger. */
                const double value = real_at(plane, dtype, index);
                winner = value > largest ? index : winner;
                largest = value > largest ? value : largest;
                if (__builtin_expect(isnan(value), false)) {
                    winner = index;
                    largest = INFINITY;
                }
            }
        }
    }
    return winner;
}

C10I_INLINE void store_average(void *result, const void *plane, c10l_dtype dtype,
                               const c10i_pooling *pooling, const c10i_patch *at) {
    double sum = 0;
    for (int64_t k = 0; k < at->deep.count; k++) {
        for (int64_t i = 0; i < at->down.count; i++) {
            const int64_t first = c10i_patch_row(&pooling->window, at, k, i);
            double row_sum = 0;
            for (int64_t j = 0; j < at->across.count; j++)
                row_sum += real_at(plane, dtype, first + j);
            sum += row_sum;
        }
    }
    const double average = sum / c10i_pooling_divisor(pooling, at);
    if (dtype == C10L_FLOAT32)
        *(float *)result = (float)average;
    else
        c10i_cast(result, dtype, &average, C10L_FLOAT64, 1);
}

/* The average, rounded toward zero. Dividing by each count in turn equals dividing by their
 * product, which could overflow. */
static int64_t integer_average(const int64_t *plane, const c10i_pooling *pooling,
                               const c10i_patch *at) {
    int64_t sum = 0;
    for (int64_t k = 0; k < at->deep.count; k++) {
        for (int64_t i = 0; i < at->down.count; i++) {
            const int64_t *row = plane + c10i_patch_row(&pooling->window, at, k, i);
            for (int64_t j = 0; j < at->across.count; j++)
                sum += row[j];
        }
    }
    if (pooling->divisor == 0)
        return sum / at->deep.terms / at->down.terms / at->across.terms;
    return pooling->divisor == -1 ? -sum : sum / pooling->divisor;
}

C10I_INLINE void pool_row_as(const pooling_job *job, c10l_dtype dtype, const char *plane,
                             c10i_patch at, int64_t first_output) {
    const c10i_pooling *pooling = job->pooling;
    const c10l_tensor *indices = job->tensors->indices;
    const int64_t size = c10i_item_size(dtype);
    for (int64_t column = 0; column < pooling->window.across.outputs; column++) {
        char *result = job->tensors->values->data + (first_output + column) * size;
        at.across = job->columns[column];
        if (!pooling->is_average) {
            const int64_t winner = find_largest(plane, dtype, &pooling->window, &at);
            if (winner < 0)
                store_lowest(result, dtype);
            else
                c10i_copy_element(result, plane + winner * size, size);
            if (indices)
                ((int64_t *)indices->data)[first_output + column] = winner;
        } else if (dtype == C10L_INT64) {
            *(int64_t *)result = integer_average((const int64_t *)plane, pooling, &at);
        } else {
            store_average(result, plane, dtype, pooling, &at);
        }
    }
}

static void pool_row(const void *context, int64_t row, void *scratch) {
    (void)scratch;
    const pooling_job *job = context;
    const c10i_pooling *pooling = job->pooling;
    const c10i_window *window = &pooling->window;
    const c10l_tensor *input = job->tensors->input;
    int64_t plane_index = row / window->down.outputs;
    c10i_patch at = {.deep = {.count = 1, .terms = 1}};
    at.down = c10i_pooled_along(pooling, &window->down, row % window->down.outputs);
    if (window->axes == 3) { /* else these divisions would only slow short rows */
        at.deep = c10i_pooled_along(pooling, &window->deep, plane_index % window->deep.outputs);
        plane_index /= window->deep.outputs;
    }
    const char *plane = c10i_element_at(input, plane_index * c10i_inputs_per_plane(window));
    if (input->dtype == C10L_FLOAT32)
        pool_row_as(job, C10L_FLOAT32, plane, at, row * window->across.outputs);
    else
        pool_row_as(job, input->dtype, plane, at, row * window->across.outputs);
}

c10i_pooled *c10i_pooled_columns(const c10i_pooling *pooling) {
    const c10i_axis *across = &pooling->window.across;
    c10i_pooled *columns = c10i_calloc((size_t)across->outputs, sizeof *columns);
    for (int64_t column = 0; columns && column < across->outputs; column++)
        columns[column] = c10i_pooled_along(pooling, across, column);
    return columns;
}

c10l_status c10i_pool_one_by_one(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors) {
    C10I_ASSERT(c10i_is_among(tensors->input->dtype, C10I_CPU_NUMBERS));
    enum { MULTIPLY_ADDS_PER_READ = 32 }; /* the cost of reading one element */
    const int64_t outputs = tensors->values->numel;
    const double reads =
        (double)tensors->input->numel + (double)outputs * c10i_pooling_taps(pooling);
    const pooling_job job = {pooling, tensors, c10i_pooled_columns(pooling)};
    if (!job.columns)
        return c10i_pending_failure();
    const c10i_tasks tasks = {pool_row, &job, outputs / pooling->window.across.outputs, 0};
    const c10l_status status =
        c10i_run_tasks(&tasks, c10i_threads_for(reads * MULTIPLY_ADDS_PER_READ));
    free(job.columns);
    return status;
}
