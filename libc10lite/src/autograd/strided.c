/* The derivatives of views and of writes through them, found from strides alone. */
#include "autograd/strided.h"

#include "autograd/history.h"
#include "tensor/overlap.h"

#include <c10lite/guard.h>
#include <c10lite/ops.h>

/* The part of a storage that two layouts cover, in elements. */
typedef struct span {
    int64_t start;
    int64_t length;
} span;

static int64_t end_of(const c10l_tensor *layout) {
    return layout->offset + c10i_span_of(layout);
}

/* Both have elements. */
static span span_of(const c10l_tensor *a, const c10l_tensor *b) {
    const int64_t start = c10i_min(a->offset, b->offset);
    return (span){start, c10i_max(end_of(a), end_of(b)) - start};
}

/* `flat` stands for the span. */
static c10l_tensor *seen_as(c10l_tensor *flat, span whole, const c10l_tensor *layout) {
    const int64_t offset = layout->offset - whole.start;
    return c10l_defer(
        c10l_as_strided(flat, layout->sizes, layout->ndim, layout->strides, layout->ndim, &offset));
}

/* The span, with each value added at its place in the layout. */
static c10l_tensor *spread(c10l_tensor *values, span whole, const c10l_tensor *layout) {
    c10l_tensor *flat = c10l_defer(c10l_new_zeros(values, &whole.length, 1));
    if (!flat)
        return NULL;
    if (!c10i_may_overlap_itself(layout))
        return c10l_copy_(seen_as(flat, whole, layout), values) == C10L_OK ? flat : NULL;
    c10l_tensor *places = c10l_defer(c10l_arange_with(C10L_INT(0), C10L_INT(whole.length),
                                                      C10L_INT(1), C10L_INT64, flat->device));
    places = c10l_defer(c10l_flatten(seen_as(places, whole, layout)));
    values = c10l_defer(c10l_flatten(values));
    if (!c10l_dtype_is_complex(flat->dtype))
        return c10l_defer(c10l_index_add(flat, 0, places, values));
    c10l_tensor *parts = c10l_defer(c10l_view_as_real(flat));
    parts = c10l_defer(c10l_index_add(parts, 0, places, c10l_defer(c10l_view_as_real(values))));
    return c10l_defer(c10l_view_as_complex(parts));
}

c10l_tensor *c10i_strided_backward(c10l_tensor *grad, const c10l_tensor *source,
                                   const c10l_tensor *view) {
    if (source->numel == 0 || view->numel == 0)
        return c10l_defer(c10l_new_zeros(grad, source->sizes, source->ndim));
    const span whole = span_of(source, view);
    c10l_tensor *result = seen_as(spread(grad, whole, view), whole, source);
    if (!result || !c10i_may_overlap_itself(source))
        return result;
    /* The elements of the source that share an address share its gradient. */
    c10l_tensor *ones = c10l_defer(c10l_ones_like(result));
    return c10l_defer(c10l_div(result, seen_as(spread(ones, whole, source), whole, source)));
}

/* The state of both nodes is the layout of the tensor that is not their output. */
static c10l_status apply_view(void *base, const c10i_backward_step *step) {
    step->input_grads[0] = c10i_strided_backward(step->grads[0], base, step->node->outputs[0].like);
    return C10L_OK;
}

/* The inputs are the base as it was and the new values. */
static c10l_status apply_write(void *state, const c10i_backward_step *step) {
    const c10l_tensor *view = state;
    const c10l_tensor *base = step->node->outputs[0].like;
    if (base->numel == 0 || view->numel == 0) {
        step->input_grads[0] = step->grads[0];
        return C10L_OK;
    }
    const span whole = span_of(base, view);
    c10l_tensor *flat = spread(step->grads[0], whole, base);
    c10l_tensor *region = seen_as(flat, whole, view);
    if (step->wanted[1])
        step->input_grads[1] = c10l_defer(c10l_clone(region));
    if (step->wanted[0]) {
        C10I_TRY(c10l_zero_(region));
        step->input_grads[0] = seen_as(flat, whole, base);
    }
    return C10L_OK;
}

/* Input 0 is the base. Strides say nothing about a view of another dtype. */
static c10l_node *new_node(const char *name, c10i_apply apply, c10l_tensor *output,
                           c10l_tensor *other, c10l_tensor *base, const c10i_edge *second_input) {
    c10l_tensor *layout = c10i_layout_only(other);
    c10l_node *node =
        layout ? c10i_node_new(name, output->dtype == other->dtype ? apply : c10i_apply_missing,
                               layout, second_input ? 2 : 1)
               : NULL;
    if (node && second_input)
        node->inputs[1] = (c10i_edge){c10l_retain(second_input->node), second_input->output};
    if (node && (c10i_edge_of(base, &node->inputs[0]) || c10i_node_finish(node, &output, 1))) {
        c10l_release(node);
        return NULL;
    }
    return node;
}

c10l_node *c10i_view_node(c10l_tensor *view, c10l_tensor *base) {
    return new_node("AsStridedBackward0", apply_view, view, base, base, NULL);
}

c10l_node *c10i_view_write_node(c10l_tensor *view, c10l_tensor *base, c10i_edge written) {
    if (!c10i_is_differentiable(base))
        return c10i_fail_null(C10L_ERROR_RUNTIME, "a view of a %s tensor cannot have a gradient",
                              c10l_dtype_name(base->dtype));
    return new_node("CopySlices", apply_write, base, view, base, &written);
}
