/* Padding with a constant, and the shape functions of the other modes. */
#include "ops/shape/pad.h"

#include "ops/pointwise/elementwise.h"
#include "ops/shape/copy.h"
#include "tensor/scalar.h"

#include <c10lite/guard.h>
#include <inttypes.h>
#include <string.h>

static c10l_status check_count(c10l_ints pad, int64_t ndim) {
    if (pad.count % 2 == 0 && pad.count / 2 <= ndim)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "expected two widths each for at most %" PRId64 " dimensions, but pad is %s",
                     ndim, c10i_format_ints(pad.items, pad.count).chars);
}

static c10l_status add_widths(int64_t size, int64_t before, int64_t after, int64_t *sum) {
    if (__builtin_add_overflow(size, c10i_min(before, after), sum) ||
        __builtin_add_overflow(*sum, c10i_max(before, after), sum))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "size %" PRId64 " with pads of %" PRId64 " and %" PRId64 " overflows",
                         size, before, after);
    return C10L_OK;
}

typedef struct padding {
    c10i_layout kept;              /* what cropping leaves of the input */
    int64_t before[C10L_MAX_DIMS]; /* where that begins in the result */
    int64_t sizes[C10L_MAX_DIMS];  /* of the result */
} padding;

static c10l_status pad_dim(padding *padded, int32_t dim, int64_t before, int64_t after) {
    const int64_t size = padded->kept.sizes[dim];
    const int64_t rest = size + c10i_min(before, 0);
    if (rest < 0 || after < -rest)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "pads of %" PRId64 " and %" PRId64 " crop more than the size %" PRId64
                         " of dimension %d",
                         before, after, size, dim);
    padded->kept.offset += (size - rest) * padded->kept.strides[dim];
    padded->kept.sizes[dim] = rest + c10i_min(after, 0);
    padded->before[dim] = c10i_max(before, 0);
    return add_widths(size, before, after, &padded->sizes[dim]);
}

static c10l_status plan_padding(const c10l_tensor *self, c10l_ints pad, padding *padded) {
    C10I_TRY(check_count(pad, self->ndim));
    c10i_layout_of(self, &padded->kept);
    for (int32_t d = 0; d < self->ndim; d++) {
        const int64_t i = 2 * (int64_t)(self->ndim - 1 - d);
        const bool is_listed = i < pad.count;
        C10I_TRY(
            pad_dim(padded, d, is_listed ? pad.items[i] : 0, is_listed ? pad.items[i + 1] : 0));
    }
    return C10L_OK;
}

static c10l_status fill_part(c10l_tensor *tensor, int32_t dim, int64_t start, int64_t end,
                             const c10l_scalar *value) {
    if (start == end)
        return C10L_OK;
    c10l_tensor *part = c10l_narrow(tensor, dim, start, end - start);
    const c10l_status status = part ? c10i_fill(part, value) : c10i_pending_failure();
    c10l_release(part);
    return status;
}

/* Works inwards, one dimension at a time, so that each element is written once. */
static c10l_status write_padded(c10l_tensor *result, const c10l_tensor *self, const padding *padded,
                                const c10l_scalar *value) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *inside = result;
    for (int32_t d = 0; d < self->ndim; d++) {
        const int64_t start = padded->before[d];
        const int64_t length = padded->kept.sizes[d];
        if (length == result->sizes[d])
            continue;
        C10I_TRY(fill_part(inside, d, 0, start, value));
        C10I_TRY(fill_part(inside, d, start + length, result->sizes[d], value));
        inside = c10l_defer(c10l_narrow(inside, d, start, length));
        C10I_TRY(c10i_status_of(inside));
    }
    c10l_tensor *kept = c10l_defer(c10i_tensor_view(self, &padded->kept));
    return kept ? c10i_copy(inside, kept) : c10i_pending_failure();
}

c10l_tensor *c10i_constant_pad_nd_composite(c10l_constant_pad_nd_args *args) {
    const c10l_tensor *self = args->self;
    padding padded;
    if (plan_padding(self, args->pad, &padded) || c10i_check_fits(&args->value, self->dtype))
        return NULL;
    c10l_tensor *result = c10i_tensor_new(padded.sizes, self->ndim, self->dtype, self->device);
    return result ? c10i_keep_if_ok(result, write_padded(result, self, &padded, &args->value))
                  : NULL;
}

static c10l_status parse_mode(const char *name, c10i_pad_mode *mode) {
    static const char *const names[] = {
        [C10I_REFLECT] = "reflect", [C10I_REPLICATE] = "replicate", [C10I_CIRCULAR] = "circular"};
    for (int i = 0; i < C10I_COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *mode = (c10i_pad_mode)i;
            return C10L_OK;
        }
    }
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                     "mode must be 'constant', 'reflect', 'replicate' or 'circular', not '%s'",
                     name);
}

/* As in PyTorch, a circular border repeats what cropping leaves, and the others are made first. */
static c10l_status describe_axis(c10i_pad_axis *axis, c10i_pad_mode mode, int64_t size,
                                 int64_t before, int64_t after) {
    *axis = (c10i_pad_axis){.size = size, .before = before, .first = 0, .last = size - 1};
    C10I_TRY(add_widths(size, before, after, &axis->padded_size));
    const int64_t widest = mode == C10I_REFLECT ? size - 1 : size;
    if (mode != C10I_REPLICATE && c10i_max(before, after) > widest)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "pads of %" PRId64 " and %" PRId64 " are too wide for size %" PRId64
                         ", which can %s at most %" PRId64,
                         before, after, size, mode == C10I_REFLECT ? "reflect" : "wrap around",
                         c10i_max(widest, 0));
    const bool may_be_empty = mode == C10I_CIRCULAR && axis->padded_size == 0;
    if (mode == C10I_CIRCULAR && axis->padded_size > 0) {
        axis->first -= c10i_min(before, 0);
        axis->last += c10i_min(after, 0);
    }
    if (!may_be_empty && (axis->padded_size <= 0 || axis->first > axis->last))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "pads of %" PRId64 " and %" PRId64 " leave nothing of size %" PRId64,
                         before, after, size);
    /* Beyond these bounds a replicated border only repeats one end, and positions could overflow.
     */
    if (mode == C10I_REPLICATE)
        axis->before = c10i_min(c10i_max(before, -size), axis->padded_size);
    return C10L_OK;
}

c10l_status c10i_describe_border(c10i_border *border, c10l_ints sizes, c10l_ints pad,
                                 const char *mode) {
    C10I_TRY(parse_mode(mode, &border->mode));
    C10I_TRY(check_count(pad, sizes.count));
    border->padded.ndim = (int32_t)sizes.count;
    border->planes = 1;
    border->channels = 1;
    for (int k = 0; k < C10I_PAD_AXES; k++)
        border->axes[k] = (c10i_pad_axis){.size = 1, .padded_size = 1};
    int axis_count = 0;
    for (int64_t d = sizes.count - 1, i = 0; d >= 0; d--, i += 2) {
        const int64_t size = sizes.items[d];
        border->padded.sizes[d] = size;
        if (i >= pad.count) {
            border->planes *= size;
        } else if (axis_count == 0 && pad.items[i] == 0 && pad.items[i + 1] == 0) {
            border->channels *= size;
        } else if (axis_count < C10I_PAD_AXES) {
            c10i_pad_axis *axis = &border->axes[axis_count++];
            C10I_TRY(describe_axis(axis, border->mode, size, pad.items[i], pad.items[i + 1]));
            border->padded.sizes[d] = axis->padded_size;
        } else {
            return c10l_fail(C10L_ERROR_RUNTIME, "pad %s is for more than three dimensions",
                             c10i_format_ints(pad.items, pad.count).chars);
        }
    }
    return C10L_OK;
}

c10l_status c10i_pad_from_inside_shape(c10i_planner *planner, c10l_pad_from_inside_args *args) {
    const c10l_tensor *self = args->self;
    c10i_border border;
    C10I_TRY(
        c10i_describe_border(&border, (c10l_ints){self->sizes, self->ndim}, args->pad, args->mode));
    return c10i_declare_uncast_output(planner, border.padded.sizes, self->ndim, self->dtype);
}

c10l_status c10i_pad_from_inside_backward_shape(c10i_planner *planner,
                                                c10l_pad_from_inside_backward_args *args) {
    const c10l_tensor *grad = args->grad_output;
    C10I_TRY(c10i_require_dtype(grad->dtype, C10I_FLOATS));
    C10I_TRY(c10i_check_sizes(args->size.items, args->size.count, grad->dtype));
    c10i_border border;
    C10I_TRY(c10i_describe_border(&border, args->size, args->pad, args->mode));
    if (!c10i_has_shape(grad, border.padded.sizes, border.padded.ndim))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "grad_output has shape %s, but the result has shape %s",
                         c10i_format_shape(grad).chars,
                         c10i_format_ints(border.padded.sizes, border.padded.ndim).chars);
    return c10i_declare_output(planner, args->size.items, args->size.count, grad->dtype);
}
