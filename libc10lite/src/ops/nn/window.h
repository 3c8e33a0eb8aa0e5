/* The geometry of a window that slides over the planes of a tensor: its last one, two or three
 * dimensions. A plane is a stack of slices, and a slice has rows and columns. */
#pragma once

#include "ops/core/planner.h"

/* Tap k of output o reads the input at o * stride + k * dilation - padding. */
typedef struct c10i_axis {
    int64_t size;
    int64_t kernel;
    int64_t stride;
    int64_t padding;
    int64_t dilation;
    int64_t outputs;
} c10i_axis;

enum { C10I_MAX_AXES = 3 };

/* The tensors have dimensions for the last `axes` axes. Each of the others has one input, one tap
 * and one output, so kernels loop over all three. */
typedef struct c10i_window {
    union {
        struct {
            c10i_axis deep;
            c10i_axis down;
            c10i_axis across;
        };
        c10i_axis along[C10I_MAX_AXES];
    };
    int axes;
} c10i_window;

/* Each list has one value, or one for each axis. */
typedef struct c10i_window_options {
    c10l_ints kernel_size;
    c10l_ints stride;
    c10l_ints padding;
    c10l_ints dilation;
} c10i_window_options;

/* Fails unless the input has channels, then `axes` dimensions, and perhaps a batch in front. */
c10l_status c10i_check_planes(const c10l_tensor *input, int axes);

/* Checks the options for planes of these sizes, and fills in all but `outputs`. Afterwards, sums of
 * a few positions along an axis cannot overflow. */
c10l_status c10i_make_window(c10i_window *window, c10l_ints sizes,
                             const c10i_window_options *options);

/* c10i_check_planes, and then c10i_make_window for the input's planes. */
c10l_status c10i_read_window(c10i_window *window, const c10l_tensor *input, int axes,
                             const c10i_window_options *options);

/* Fills in `outputs`. With `ceil_mode`, the last window may reach past the padding. */
c10l_status c10i_count_windows(c10i_window *window, bool ceil_mode);

/* In place of c10i_count_windows: the sizes that were read become `outputs`, and `size` becomes the
 * least that gives so many, plus `output_padding`. */
c10l_status c10i_transpose_window(c10i_window *window, c10l_ints output_padding);

/* Whether a batch of planes with two or three axes has its channels innermost. */
bool c10i_has_channels_last(const c10l_tensor *tensor, int64_t axes);

/* Declares an output with the batch of `input` and these other sizes. */
c10l_status c10i_declare_planes(c10i_planner *planner, const c10l_tensor *input, int64_t channels,
                                const c10i_window *window, c10l_dtype dtype, bool channels_last);

/* For a backward op: declares the gradient of an operand of these sizes, which can then stand for
 * that operand in the checks of the forward op. */
c10l_status c10i_declare_gradient(c10i_planner *planner, c10l_ints sizes, c10l_dtype dtype,
                                  bool channels_last);

/* Fails unless `grad_output` has the shape that c10i_declare_planes gives. */
c10l_status c10i_check_grad_output(const c10l_tensor *grad_output, const c10l_tensor *input,
                                   int64_t channels, const c10i_window *window);

static inline int64_t c10i_channels_of(const c10l_tensor *planes, int axes) {
    return planes->sizes[planes->ndim - axes - 1];
}

/* From the first tap to the last. */
static inline int64_t c10i_reach(const c10i_axis *axis) {
    return (axis->kernel - 1) * axis->dilation;
}

static inline int64_t c10i_common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : c10i_common_divisor(b, a % b);
}

static inline int64_t c10i_tap_position(const c10i_axis *axis, int64_t output, int64_t tap) {
    return output * axis->stride + tap * axis->dilation - axis->padding;
}

static inline int64_t c10i_tap_count(const c10i_window *window) {
    return window->deep.kernel * window->down.kernel * window->across.kernel;
}

static inline int64_t c10i_inputs_per_plane(const c10i_window *window) {
    return window->deep.size * window->down.size * window->across.size;
}

static inline int64_t c10i_outputs_per_plane(const c10i_window *window) {
    return window->deep.outputs * window->down.outputs * window->across.outputs;
}

typedef struct c10i_span {
    int64_t begin;
    int64_t end; /* at least `begin` */
} c10i_span;

static inline int64_t c10i_steps_to_cover(int64_t distance, int64_t step) {
    if (distance <= 0)
        return 0;
    return step <= 2 ? (distance + step - 1) >> (step - 1) : c10i_ceil_div(distance, step);
}

/* Those i below `count` for which start + i * step is in the input, and not in its padding. */
static inline c10i_span c10i_steps_inside(const c10i_axis *axis, int64_t start, int64_t step,
                                          int64_t count) {
    const int64_t end = c10i_min(count, c10i_steps_to_cover(axis->size - start, step));
    return (c10i_span){c10i_min(end, c10i_steps_to_cover(-start, step)), end};
}
