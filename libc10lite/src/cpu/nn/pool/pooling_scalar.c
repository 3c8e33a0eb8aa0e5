/* Pooling one output at a time, for the dtypes and windows that vectors do not suit. A task is one
 * row of outputs. */
#include "cpu/driver/cast.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/pool/pooling.h"

#include <c10lite/convert.h>
#include <math.h>
#include <string.h>

typedef struct pooling_job {
    const c10i_pooling *pooling;
    const c10i_pooling_tensors *tensors;
} pooling_job;

/* The elements of one plane that make one output. */
typedef struct patch {
    const char *plane;
    int64_t width;
    c10i_pooled down;
    c10i_pooled across;
} patch;

static inline int64_t index_in_plane(const patch *at, int64_t i, int64_t j) {
    return (at->down.first + i * at->down.step) * at->width + at->across.first +
           j * at->across.step;
}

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

C10I_INLINE bool beats(const void *data, c10l_dtype dtype, int64_t index, int64_t winner) {
    if (dtype == C10L_INT64)
        return ((const int64_t *)data)[index] > ((const int64_t *)data)[winner];
    const double value = real_at(data, dtype, index);
    return value > real_at(data, dtype, winner) || isnan(value);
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

/* Stores the largest element of a patch, and returns its index. */
C10I_INLINE int64_t store_largest(void *result, c10l_dtype dtype, const c10i_pooling *pooling,
                                  const patch *at) {
    int64_t winner = c10i_first_pooled(pooling, at->down, at->across);
    if (winner < 0) {
        store_lowest(result, dtype);
        return winner;
    }
    for (int64_t i = 0; i < at->down.count; i++) {
        for (int64_t j = 0; j < at->across.count; j++) {
            const int64_t index = index_in_plane(at, i, j);
            winner = beats(at->plane, dtype, index, winner) ? index : winner;
        }
    }
    const int64_t size = c10i_item_size(dtype);
    memcpy(result, at->plane + winner * size, (size_t)size);
    return winner;
}

C10I_INLINE void store_average(void *result, c10l_dtype dtype, const c10i_pooling *pooling,
                               const patch *at) {
    double sum = 0;
    for (int64_t i = 0; i < at->down.count; i++) {
        double row_sum = 0;
        for (int64_t j = 0; j < at->across.count; j++)
            row_sum += real_at(at->plane, dtype, index_in_plane(at, i, j));
        sum += row_sum;
    }
    const double average = sum / c10i_pooling_divisor(pooling, at->down, at->across);
    if (dtype == C10L_FLOAT32)
        *(float *)result = (float)average;
    else
        c10i_cast(result, dtype, &average, C10L_FLOAT64, 1);
}

/* The average, rounded toward zero. Dividing by each count in turn equals dividing by their
 * product, which could overflow. */
static int64_t integer_average(const c10i_pooling *pooling, const patch *at) {
    int64_t sum = 0;
    for (int64_t i = 0; i < at->down.count; i++) {
        for (int64_t j = 0; j < at->across.count; j++)
            sum += ((const int64_t *)at->plane)[index_in_plane(at, i, j)];
    }
    if (pooling->divisor == 0)
        return sum / at->down.terms / at->across.terms;
    return pooling->divisor == -1 ? -sum : sum / pooling->divisor;
}

C10I_INLINE void pool_row_as(const pooling_job *job, int64_t row, c10l_dtype dtype) {
    const c10i_pooling *pooling = job->pooling;
    const c10i_window *window = &pooling->window;
    const c10l_tensor *indices = job->tensors->indices;
    const int64_t plane = row / window->down.outputs;
    patch at = {
        .plane = c10i_element_at(job->tensors->input, plane * c10i_inputs_per_plane(window)),
        .width = window->across.size,
        .down = c10i_pooled_along(pooling, &window->down, row % window->down.outputs),
    };
    for (int64_t column = 0; column < window->across.outputs; column++) {
        const int64_t output = row * window->across.outputs + column;
        void *result = c10i_element_at(job->tensors->values, output);
        at.across = c10i_pooled_along(pooling, &window->across, column);
        if (pooling->kind == C10I_POOL_MAX) {
            const int64_t winner = store_largest(result, dtype, pooling, &at);
            if (indices)
                ((int64_t *)indices->data)[output] = winner;
        } else if (dtype == C10L_INT64) {
            *(int64_t *)result = integer_average(pooling, &at);
        } else {
            store_average(result, dtype, pooling, &at);
        }
    }
}

static void pool_row(const void *context, int64_t row, void *scratch) {
    (void)scratch;
    const pooling_job *job = context;
    if (job->tensors->input->dtype == C10L_FLOAT32)
        pool_row_as(job, row, C10L_FLOAT32);
    else
        pool_row_as(job, row, job->tensors->input->dtype);
}

c10l_status c10i_pool_one_by_one(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors) {
    C10I_ASSERT(c10i_is_among(tensors->input->dtype, C10I_CPU_NUMBERS));
    enum { MULTIPLY_ADDS_PER_READ = 32 }; /* the cost of reading one element */
    const c10i_window *window = &pooling->window;
    const int64_t outputs = tensors->values->numel;
    const double reads = (double)tensors->input->numel + (double)outputs *
                                                             (double)window->down.kernel *
                                                             (double)window->across.kernel;
    const pooling_job job = {pooling, tensors};
    const c10i_tasks tasks = {pool_row, &job, outputs / window->across.outputs, 0};
    return c10i_run_tasks(&tasks, c10i_threads_for(reads * MULTIPLY_ADDS_PER_READ));
}
