/* One description of any pooling, for its shape functions and its kernels. */
#pragma once

#include "ops/nn/window.h"

typedef enum c10i_pooling_kind {
    C10I_POOL_MAX,
    C10I_POOL_AVERAGE,
    C10I_POOL_ADAPTIVE, /* of its window, only `size` and `outputs` are set */
} c10i_pooling_kind;

typedef struct c10i_pooling {
    c10i_pooling_kind kind;
    c10l_tensor *input;
    c10i_window window;
    bool counts_padding;
    int64_t divisor; /* of each sum, or 0 to divide by the count of its terms */
} c10i_pooling;

/* Each checks the arguments of its op, and describes it. */
c10l_status c10i_describe_max_pool2d_values(c10i_pooling *pooling,
                                            const c10l_max_pool2d_values_args *args);
c10l_status c10i_describe_max_pool2d_indices(c10i_pooling *pooling,
                                             const c10l_max_pool2d_indices_args *args);
c10l_status c10i_describe_avg_pool2d(c10i_pooling *pooling, const c10l_avg_pool2d_args *args);
c10l_status c10i_describe_adaptive_pool(c10i_pooling *pooling, c10l_tensor *input,
                                        c10l_ints output_size);

/* These describe a backward op, whose output `grad_input` stands for the input. */
c10l_status c10i_describe_avg_pool2d_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                              const c10l_avg_pool2d_backward_args *args);
c10l_status c10i_describe_adaptive_pool_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                                 const c10l_tensor *grad_output);

/* What one output reads along an axis: `count` inputs, `step` apart. */
typedef struct c10i_pooled {
    int64_t first;
    int64_t step;
    int64_t count;
    int64_t terms; /* what an average takes `count` to be */
} c10i_pooled;

static inline c10i_pooled c10i_pooled_along(const c10i_pooling *pooling, const c10i_axis *axis,
                                            int64_t output) {
    if (pooling->kind == C10I_POOL_ADAPTIVE) {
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

/* The index in its plane of the first element that an output reads, or -1 if it reads none. */
static inline int64_t c10i_first_pooled(const c10i_pooling *pooling, c10i_pooled down,
                                        c10i_pooled across) {
    if (down.count == 0 || across.count == 0)
        return -1;
    return down.first * pooling->window.across.size + across.first;
}

static inline double c10i_pooling_divisor(const c10i_pooling *pooling, c10i_pooled down,
                                          c10i_pooled across) {
    return pooling->divisor ? (double)pooling->divisor : (double)down.terms * (double)across.terms;
}
