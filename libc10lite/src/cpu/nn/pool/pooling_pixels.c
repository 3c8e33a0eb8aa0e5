/* Pooling of float32 with channels last, a vector of channels at a time. A task is one row of
 * outputs. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/pool/pooling.h"

#include <stdlib.h>

typedef struct pooling_job {
    const c10i_pooling *pooling;
    const c10i_pooling_tensors *tensors;
    c10i_pooled *columns;
    int64_t channels;
} pooling_job;

/* The pixels that one output reads, by their indices in the plane. */
typedef struct taps {
    int64_t count;
    int32_t indices[C10I_MOST_VECTOR_TAPS];
} taps;

static void list_taps(taps *list, const c10i_window *window, const c10i_patch *patch) {
    int64_t count = 0;
    for (int64_t k = 0; k < patch->deep.count; k++) {
        for (int64_t i = 0; i < patch->down.count; i++) {
            const int64_t first = c10i_patch_row(window, patch, k, i);
            C10I_KEEP_LOOP
            for (int64_t j = 0; j < patch->across.count; j++)
                list->indices[count++] = (int32_t)(first + j * patch->across.step);
        }
    }
    list->count = count;
}

static void average(float *results, const float *image, const taps *list, int64_t channels,
                    float divisor) {
    for (int64_t i = 0; i < channels; i += VEC_LANES) {
        vec_f32 sum = vec_zero();
        for (int64_t tap = 0; tap < list->count; tap++)
            sum = vec_add(sum,
                          c10i_load_up_to(image + list->indices[tap] * channels + i, channels - i));
        c10i_store_up_to(results + i, vec_div(sum, vec_splat(divisor)), channels - i);
    }
}

VEC_INLINE vec_f32 splat_index(int32_t index) {
    return vec_from_bits(vec_splat_u32((uint32_t)index));
}

/* `winners`, if set, gets the index of the first largest element or of the last NaN. */
VEC_INLINE void find_largest(float *results, int64_t *winners, const float *image, const taps *list,
                             int64_t channels) {
    for (int64_t i = 0; i < channels; i += VEC_LANES) {
        vec_f32 largest = vec_splat(-INFINITY);
        vec_f32 winner = splat_index(list->count > 0 ? list->indices[0] : -1);
        for (int64_t tap = 0; tap < list->count; tap++) {
            const vec_f32 value =
                c10i_load_up_to(image + list->indices[tap] * channels + i, channels - i);
            const vec_mask is_number = vec_eq(value, value);
            if (winners) {
                const vec_f32 here = splat_index(list->indices[tap]);
                winner =
                    vec_select(is_number, vec_select(vec_lt(largest, value), here, winner), here);
            }
            largest = vec_select(is_number, vec_greater_or_second(value, largest), value);
        }
        c10i_store_up_to(results + i, largest, channels - i);
        if (!winners)
            continue;
        int32_t lanes[VEC_LANES];
        memcpy(lanes, &winner, sizeof(lanes));
        for (int64_t lane = 0; lane < c10i_min(VEC_LANES, channels - i); lane++)
            winners[i + lane] = lanes[lane];
    }
}

static void pool_row(const void *context, int64_t row, void *scratch) {
    (void)scratch;
    const pooling_job *job = context;
    const c10i_pooling *pooling = job->pooling;
    const c10i_window *window = &pooling->window;
    const c10i_pooling_tensors *tensors = job->tensors;
    const int64_t channels = job->channels;
    const int64_t slice = row / window->down.outputs;
    const float *image = (const float *)tensors->input->data +
                         slice / window->deep.outputs * c10i_inputs_per_plane(window) * channels;
    c10i_patch patch = {c10i_pooled_along(pooling, &window->deep, slice % window->deep.outputs),
                        c10i_pooled_along(pooling, &window->down, row % window->down.outputs)};
    taps list;
    for (int64_t column = 0; column < window->across.outputs; column++) {
        const int64_t first = (row * window->across.outputs + column) * channels;
        float *results = (float *)tensors->values->data + first;
        patch.across = job->columns[column];
        list_taps(&list, window, &patch);
        if (pooling->is_average)
            average(results, image, &list, channels, (float)c10i_pooling_divisor(pooling, &patch));
        else if (tensors->indices)
            find_largest(results, (int64_t *)tensors->indices->data + first, image, &list,
                         channels);
        else
            find_largest(results, NULL, image, &list, channels);
    }
}

/* No output reads more inputs. */
static double most_taps(const c10i_pooling *pooling) {
    if (!pooling->is_adaptive)
        return c10i_pooling_taps(pooling);
    double count = 1;
    for (int i = 0; i < C10I_MAX_AXES; i++) {
        const c10i_axis *axis = &pooling->window.along[i];
        count *= (double)c10i_min(c10i_ceil_div(axis->size, axis->outputs) + 1, axis->size);
    }
    return count;
}

bool c10i_can_pool_pixels(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors) {
    const int axes = pooling->window.axes;
    return c10i_suits_pixels(tensors->input, axes) && c10i_has_pixels(tensors->values, axes) &&
           (!tensors->indices || c10i_has_pixels(tensors->indices, axes)) &&
           most_taps(pooling) <= C10I_MOST_VECTOR_TAPS &&
           c10i_inputs_per_plane(&pooling->window) <= INT32_MAX;
}

c10l_status c10i_pool_pixels(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors) {
    enum { MULTIPLY_ADDS_PER_TAP = 4 }; /* the cost of one tap of one output */
    const int64_t outputs = tensors->values->numel;
    const pooling_job job = {pooling, tensors, c10i_pooled_columns(pooling),
                             c10i_channels_of(tensors->input, pooling->window.axes)};
    C10I_TRY(c10i_status_of(job.columns));
    const c10i_tasks tasks = {pool_row, &job,
                              outputs / job.channels / pooling->window.across.outputs};
    const c10l_status status = c10i_run_tasks(
        &tasks, c10i_threads_for((double)outputs * most_taps(pooling) * MULTIPLY_ADDS_PER_TAP));
    free(job.columns);
    return status;
}
