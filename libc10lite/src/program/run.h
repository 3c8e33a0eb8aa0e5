/* One run of a graph. */
#pragma once

#include "program/graph.h"

typedef struct c10i_frame {
    const c10i_graph *graph;
    c10l_device device;
    c10l_value *slots;
    c10i_bindings bindings;
    c10l_scalar *list_room; /* for the lists of the step that is running */
    bool passes_symbols;    /* some kernel keeps them */
} c10i_frame;

/* Runs the graph on checked weights. The list has a tensor for each output. */
c10l_tensor_list *c10i_run_graph(const c10i_graph *graph, c10l_device device,
                                 c10l_tensor *const *weights, c10l_tensor *const *inputs);

/* Fails as a run would that refused these inputs. */
c10l_status c10i_check_inputs(const c10i_graph *graph, c10l_device device,
                              c10l_tensor *const *inputs);

/* Holds `tensors` against the ports and the guards. Fills `values` with them, as numbers where the
 * ports say so, and binds the symbols. */
c10l_status c10i_accept_inputs(const c10i_frame *frame, c10l_tensor *const *tensors,
                               c10l_value *values);

/* The block's inputs are set. On failure, slots may still own values. */
c10l_status c10i_run_block(c10i_frame *frame, const c10i_graph_block *block);

/* Both leave the releases to the caller. */
c10l_status c10i_run_step(c10i_frame *frame, const c10i_step *step);
c10l_status c10i_run_region(c10i_frame *frame, const c10i_step *step);

/* c10l_op_call on the step's arguments, which it spoils. */
c10l_status c10i_call_with_symbols(const c10i_frame *frame, const c10i_step *step,
                                   c10l_value *arguments, c10l_value *results);

/* Borrowed. A list is not put together. */
static inline c10l_value c10i_value_of(const c10i_frame *frame, const c10i_operand *operand) {
    if (operand->source == C10I_FROM_SLOT)
        return frame->slots[operand->slot];
    if (operand->source == C10I_FROM_DEVICE)
        return (c10l_value){.tag = C10L_TAG_DEVICE, .integer = frame->device};
    return operand->source == C10I_FROM_CONSTANT ? operand->value : (c10l_value){0};
}

static inline size_t c10i_list_item_size(c10l_tag tag) {
    return tag == C10L_TAG_SCALAR_LIST ? sizeof(c10l_scalar) : sizeof(int64_t);
}

/* Puts a list's items in `room`, which `list` then borrows. Constants need no frame. */
c10l_status c10i_assemble_list(const c10i_frame *frame, const c10i_operand *operand, void *room,
                               c10l_value *list);
