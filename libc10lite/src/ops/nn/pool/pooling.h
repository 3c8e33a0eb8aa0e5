/* One description of any pooling, for its shape functions and its kernels. */
#pragma once

#include "ops/nn/window.h"

typedef struct c10i_pooling {
    c10l_tensor *input;
    c10i_window window;
    bool is_average;  /* or else a maximum */
    bool is_adaptive; /* of each axis, only `size` and `outputs` are set */
    bool counts_padding;
    int64_t divisor; /* of each sum, or 0 to divide by the count of its terms */
} c10i_pooling;

/* Each checks the arguments of its op, and describes it. */
c10l_status c10i_describe_max_pool_values(c10i_pooling *pooling,
                                          const c10l_max_pool_values_args *args);
c10l_status c10i_describe_max_pool_indices(c10i_pooling *pooling,
                                           const c10l_max_pool_indices_args *args);
c10l_status c10i_describe_avg_pool(c10i_pooling *pooling, const c10l_avg_pool_args *args);
c10l_status c10i_describe_adaptive_max_pool(c10i_pooling *pooling,
                                            const c10l_adaptive_max_pool_args *args);
c10l_status c10i_describe_adaptive_avg_pool(c10i_pooling *pooling,
                                            const c10l_adaptive_avg_pool_args *args);

/* These describe a backward op, whose output `grad_input` stands for the input. */
c10l_status c10i_describe_avg_pool_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                            const c10l_avg_pool_backward_args *args);
c10l_status c10i_describe_adaptive_pool_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                                 const c10l_tensor *grad_output, int64_t axes);

/* What one output reads along an axis: `count` inputs, `step` apart. */
typedef struct c10i_pooled {
    int64_t first;
    int64_t step;
    int64_t count;
    int64_t terms; /* what an average takes `count` to be */
} c10i_pooled;

static inline c10i_pooled c10i_pooled_along(const c10i_pooling *pooling, const c10i_axis *axis,
                                            int64_t output) {
    if (pooling->is_adaptive) {
        const int64_t first = output * axis->size / axis->outputs;
        const int64_t count = c10i_ceil_div((output + 1) * axis->size, axis->outputs) - first;
        return (c10i_pooled){first, 1, count, count};
    }
    const int64_t start = c10i_tap_position(axis, output, 0);
    const c10i_span taps = c10i_steps_inside(axis, start, axis->dilation, axis->kernel);
    const int64_t count = taps.end - taps.begin;
    const int64_t padded_count = c10i_min(axis->kernel, axis->size + axis->padding - start);
    return (c10i_pooled){start + taps.begin * axis->dilation, axis->dilation, count,
                         pooling->counts_padding ? padded_count : count};
}

/* What one output reads. */
typedef struct c10i_patch {
    c10i_pooled deep;
    c10i_pooled down;
    c10i_pooled across;
} c10i_patch;

/* The index in its plane of the first element of a patch, in one of its slices and rows. */
static inline int64_t c10i_patch_row(const c10i_window *window, const c10i_patch *patch,
                                     int64_t slice, int64_t row) {
    const int64_t depth = patch->deep.first + slice * patch->deep.step;
    const int64_t height = patch->down.first + row * patch->down.step;
    return (depth * window->down.size + height) * window->across.size + patch->across.first;
}

/* The index in its plane of the first element that an output reads, or -1 if it reads none. */
static inline int64_t c10i_first_pooled(const c10i_window *window, const c10i_patch *patch) {
    if (patch->deep.count == 0 || patch->down.count == 0 || patch->across.count == 0)
        return -1;
    return c10i_patch_row(window, patch, 0, 0);
}

static inline double c10i_pooling_divisor(const c10i_pooling *pooling, const c10i_patch *patch) {
    if (pooling->divisor)
        return (double)pooling->divisor;
    return (double)patch->deep.terms * (double)patch->down.terms * (double)patch->across.terms;
}
