/* The interpreter: runs a block's steps in turn, and releases each value after its last use. */
#include "program/run.h"

#include "dispatch/boxing.h"
#include "dispatch/symbols.h"
#include "tensor/reassign.h"
#include "tensor/scalar.h"

#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

static c10l_status store_item(c10l_tag tag, const c10l_value *item, void *room, int32_t i) {
    const bool is_number = c10i_is_number_tag(item->tag);
    if (tag == C10L_TAG_TENSOR_LIST && (item->tag == C10L_TAG_TENSOR || item->tag == C10L_TAG_NONE))
        ((c10l_tensor **)room)[i] = item->tag == C10L_TAG_TENSOR ? item->tensor : C10L_NONE;
    else if (tag == C10L_TAG_SCALAR_LIST && (is_number || item->tag == C10L_TAG_SCALAR))
        ((c10l_scalar *)room)[i] = c10i_scalar_of(item);
    else if (tag == C10L_TAG_FLOAT_LIST && is_number)
        ((double *)room)[i] = c10i_real_of(item);
    else if ((tag == C10L_TAG_INT_LIST || tag == C10L_TAG_BOOL_LIST) && is_number &&
             item->tag != C10L_TAG_FLOAT)
        ((int64_t *)room)[i] = item->integer;
    else
        return c10l_fail(C10L_ERROR_TYPE, "item %d of a %s is a %s", i, c10i_tag_name(tag),
                         c10i_tag_name(item->tag));
    return C10L_OK;
}

c10l_status c10i_assemble_list(const c10i_frame *frame, const c10i_operand *operand, void *room,
                               c10l_value *list) {
    *list = operand->value;
    list->integers = room;
    for (int32_t i = 0; i < list->count; i++) {
        const c10l_value item =
            frame ? c10i_value_of(frame, &operand->items[i]) : operand->items[i].value;
        C10I_TRY(store_item(list->tag, &item, room, i));
    }
    return C10L_OK;
}

/* An op may box a Scalar result whole. Sizes are computed on plain numbers. */
static c10l_value as_plain(c10l_value result) {
    if (result.tag != C10L_TAG_SCALAR)
        return result;
    const c10l_value plain = c10i_box_scalar(result.scalar);
    if (plain.tag != C10L_TAG_SCALAR)
        c10l_value_clear(&result);
    return plain;
}

/* Moves an op's results to the step's slots. A node may leave out all of them, or None for none. */
static c10l_status store_results(c10i_frame *frame, const c10i_step *step, c10l_value *results) {
    const int32_t result_count = step->op->schema->result_count;
    int32_t total = 0;
    for (int32_t i = 0; i < result_count; i++)
        total += results[i].tag == C10L_TAG_TENSOR_LIST ? results[i].count : 1;
    const bool fits = total == step->result_count;
    const int32_t *slot = step->results;
    for (int32_t i = 0; i < result_count; i++) {
        const bool is_list = results[i].tag == C10L_TAG_TENSOR_LIST;
        for (int32_t item = 0; fits && is_list && item < results[i].count; item++)
            frame->slots[*slot++] = c10i_tensor_value(c10l_retain(results[i].tensors[item]));
        if (fits && !is_list)
            frame->slots[*slot++] = as_plain(results[i]);
        else
            c10l_value_clear(&results[i]);
    }
    if (fits || step->result_count == 0 || result_count == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s gave %d results, but the graph expects %d",
                     step->op->short_name, total, step->result_count);
}

static bool lies_in_order(const c10l_tensor *tensor, const int64_t *order) {
    int64_t outer_stride = INT64_MAX;
    for (const int64_t *dim = order; dim < order + tensor->ndim; dim++) {
        if (tensor->sizes[*dim] <= 1)
            continue;
        if (tensor->strides[*dim] > outer_stride)
            return false;
        outer_stride = tensor->strides[*dim];
    }
    return true;
}

/* Lays a new tensor out as PyTorch did, if a later step can tell the difference. */
static c10l_status restore_order(c10i_frame *frame, int32_t index) {
    const c10i_slot *slot = &frame->graph->slots[index];
    c10l_value *value = &frame->slots[index];
    if (!frame->graph->slots[slot->alias].keeps_order || !slot->order ||
        value->tag != C10L_TAG_TENSOR || value->tensor->ndim != slot->ndim ||
        lies_in_order(value->tensor, slot->order))
        return C10L_OK;
    int64_t places[C10L_MAX_DIMS];
    for (int32_t place = 0; place < slot->ndim; place++)
        places[slot->order[place]] = place;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *ordered = c10l_defer(c10l_permute(value->tensor, slot->order, slot->ndim));
    c10l_tensor *copy = c10l_permute(c10l_defer(c10l_contiguous(ordered)), places, slot->ndim);
    C10I_TRY(c10i_status_of(copy));
    c10l_release(value->tensor);
    value->tensor = copy;
    return C10L_OK;
}

static c10l_status run_call(c10i_frame *frame, const c10i_step *step) {
    c10l_value arguments[C10L_MAX_PARAMS];
    c10l_scalar *room = frame->list_room;
    for (int32_t i = 0; i < step->operand_count; i++) {
        const c10i_operand *operand = &step->operands[i];
        arguments[i] = c10i_value_of(frame, operand);
        if (operand->source == C10I_FROM_ITEMS) {
            C10I_TRY(c10i_assemble_list(frame, operand, room, &arguments[i]));
            room += operand->value.count;
        }
    }
    c10l_value results[C10L_MAX_RESULTS];
    C10I_TRY(frame->passes_symbols
                 ? c10i_call_with_symbols(frame, step, arguments, results)
                 : c10l_op_call(step->op, arguments, step->operand_count, results));
    C10I_TRY(store_results(frame, step, results));
    for (int32_t i = 0; frame->graph->keeps_orders && !step->aliased && i < step->result_count; i++)
        C10I_TRY(restore_order(frame, step->results[i]));
    return C10L_OK;
}

static c10l_status store_tensor(c10i_frame *frame, const c10i_step *step, c10l_tensor *tensor) {
    frame->slots[step->results[0]] = c10i_tensor_value(tensor);
    return c10i_status_of(tensor);
}

static c10l_tensor *tensor_operand(const c10i_frame *frame, const c10i_step *step, int32_t index) {
    const c10l_value value = c10i_value_of(frame, &step->operands[index]);
    if (value.tag == C10L_TAG_TENSOR)
        return value.tensor;
    return c10i_fail_null(C10L_ERROR_TYPE, "expected a Tensor, not %s", c10i_tag_name(value.tag));
}

/* Strides that depend on data are not known here, and the tensor then passes as it is. */
static c10l_tensor *restrided(const c10i_frame *frame, const c10i_step *step, c10l_tensor *tensor) {
    C10I_USE(tensor);
    if (!tensor || tensor->ndim != step->ndim || tensor->numel == 0)
        return c10l_retain(tensor);
    int64_t strides[C10L_MAX_DIMS + 1];
    bool differs = false;
    int64_t span = 1;
    for (int32_t d = 0; d <= step->ndim; d++) {
        c10l_value value;
        if (c10i_evaluate(step->strides[d], &frame->bindings, &value) != C10L_OK)
            return NULL;
        if (value.tag != C10L_TAG_INT)
            return c10l_retain(tensor);
        strides[d] = value.integer;
        const int64_t steps = d < step->ndim ? tensor->sizes[d] - 1 : 1;
        differs |= d < step->ndim ? steps > 0 && strides[d] != tensor->strides[d]
                                  : !step->must_share && strides[d] != tensor->offset;
        int64_t reach;
        if (__builtin_mul_overflow(steps, strides[d], &reach) ||
            __builtin_add_overflow(span, reach, &span))
            return c10i_fail_null(C10L_ERROR_VALUE, "the recorded strides overflow");
    }
    if (!differs)
        return c10l_retain(tensor);
    if (step->must_share)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "it shares memory that is written to, so its operand must have the "
                              "strides that it was exported with");
    c10l_tensor *memory = c10l_zeros_with(&span, 1, tensor->dtype, tensor->device);
    c10l_tensor *copy = c10l_as_strided(memory, tensor->sizes, step->ndim, strides, step->ndim,
                                        &strides[step->ndim]);
    c10l_release(memory);
    if (c10l_copy_(copy, tensor) == C10L_OK)
        return copy;
    c10l_release(copy);
    return NULL;
}

static c10l_status write_back(const c10i_frame *frame, const c10i_step *step) {
    const c10l_guard guard = c10l_no_grad_begin();
    if (!guard)
        return c10i_pending_failure();
    const c10l_status status =
        c10l_copy_(tensor_operand(frame, step, 0), tensor_operand(frame, step, 1));
    c10l_guard_end(guard);
    return status;
}

c10l_status c10i_run_step(c10i_frame *frame, const c10i_step *step) {
    c10l_value values[C10I_MAX_ARITY];
    switch (step->kind) {
    case C10I_STEP_CALL:
        return run_call(frame, step);
    case C10I_STEP_ARITHMETIC:
        for (int32_t i = 0; i < step->operand_count; i++)
            values[i] = c10i_value_of(frame, &step->operands[i]);
        return c10i_apply(step->operation, values, &frame->slots[step->results[0]]);
    case C10I_STEP_WRAP: {
        values[0] = c10i_value_of(frame, step->operands);
        const c10l_scalar number = c10i_scalar_of(values);
        return store_tensor(frame, step, c10l_tensor_from_number(&number));
    }
    case C10I_STEP_RESTRIDE:
        return store_tensor(frame, step, restrided(frame, step, tensor_operand(frame, step, 0)));
    case C10I_STEP_FORWARD:
        for (int32_t i = 0; i < step->operand_count; i++) {
            values[0] = c10i_value_of(frame, &step->operands[i]);
            C10I_TRY(c10l_value_copy(&frame->slots[step->results[i]], values));
        }
        return C10L_OK;
    case C10I_STEP_WRITE_BACK:
        return write_back(frame, step);
    default:
        return c10i_run_region(frame, step);
    }
}

/* A model's weights sweep its steps out of the caches between one run and the next. Each link from
 * a step to its constant tensors is asked for one step before it is followed. */
static void prefetch_after(const c10i_graph_block *block, const c10i_step *step) {
    if (c10i_last_step(block) - step < 3)
        return;
    __builtin_prefetch(&step[3]);
    __builtin_prefetch(step[2].results);
    for (int32_t i = 0; i < step[2].operand_count; i++)
        __builtin_prefetch(&step[2].operands[i]);
    for (int32_t i = 0; i < step[1].operand_count; i++) {
        if (step[1].operands[i].value.tag == C10L_TAG_TENSOR)
            __builtin_prefetch(step[1].operands[i].value.tensor);
    }
}

c10l_status c10i_run_block(c10i_frame *frame, const c10i_graph_block *block) {
    for (const c10i_step *step = block->steps; step < block->steps + block->step_count; step++) {
        prefetch_after(block, step);
        if (c10i_run_step(frame, step) != C10L_OK) {
            c10i_text place = {""};
            c10i_text_append(&place, "node '%.80s'", step->name);
            c10i_error_add_context(place.chars);
            return c10i_pending_failure();
        }
        for (int32_t i = 0; i < step->release_count; i++)
            c10l_value_clear(&frame->slots[step->releases[i]]);
    }
    return C10L_OK;
}

static c10l_tensor *as_output(const c10l_value *value, const c10l_port *port) {
    if (value->tag == C10L_TAG_TENSOR)
        return c10l_retain(value->tensor);
    if (!c10i_is_number_tag(value->tag))
        return c10i_fail_null(C10L_ERROR_TYPE, "output '%s' is %s", port->name,
                              c10i_tag_name(value->tag));
    const c10l_scalar number = c10i_scalar_of(value);
    c10l_tensor *tensor = c10i_tensor_new(NULL, 0, port->dtype, C10L_CPU);
    if (tensor)
        c10i_scalar_store(tensor->data, tensor->dtype, &number);
    return tensor;
}

static c10l_status run_main(c10i_frame *frame, c10l_tensor *const *weights,
                            c10l_tensor_list *outputs) {
    const c10i_graph *graph = frame->graph;
    for (int32_t i = 0; i < graph->input_count; i++)
        frame->slots[graph->inputs[i].slot] = frame->bindings.inputs[i];
    for (int32_t i = 0; i < graph->weight_count; i++)
        frame->slots[graph->weights[i].slot] = c10i_tensor_value(weights[i]);
    C10I_TRY(c10i_run_block(frame, graph->main));
    for (int32_t i = 0; i < graph->output_count; i++) {
        c10l_value *value = &frame->slots[c10i_last_step(graph->main)->results[i]];
        outputs->items[i] = as_output(value, &graph->outputs[i]);
        C10I_TRY(c10i_status_of(outputs->items[i]));
        c10l_value_clear(value);
    }
    return C10L_OK;
}

c10l_status c10i_check_inputs(const c10i_graph *graph, c10l_device device,
                              c10l_tensor *const *inputs) {
    c10l_value *symbols =
        c10i_calloc((size_t)graph->symbol_count + (size_t)graph->input_count + 1, sizeof *symbols);
    C10I_TRY(c10i_status_of(symbols));
    c10l_value *accepted = symbols + graph->symbol_count;
    const c10i_frame frame = {graph, device, .bindings = {symbols, accepted}};
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, inputs, graph->input_count);
    const c10l_status status = c10i_accept_inputs(&frame, inputs, accepted);
    free(symbols);
    return status;
}

c10l_tensor_list *c10i_run_graph(const c10i_graph *graph, c10l_device device,
                                 c10l_tensor *const *weights, c10l_tensor *const *inputs) {
    const size_t value_count =
        (size_t)graph->slot_count + (size_t)graph->symbol_count + (size_t)graph->input_count;
    c10l_value *values = c10i_calloc(1, value_count * sizeof *values +
                                            (size_t)graph->most_items * sizeof(c10l_scalar));
    c10l_tensor_list *outputs = values ? c10i_tensor_list_new(graph->output_count) : NULL;
    if (!outputs) {
        free(values);
        return NULL;
    }
    c10l_value *symbols = values + graph->slot_count;
    c10l_value *accepted = symbols + graph->symbol_count;
    c10i_frame frame = {graph,
                        device,
                        values,
                        {symbols, accepted},
                        (c10l_scalar *)(values + value_count),
                        c10i_any_kernel_keeps_symbols()};

    /* No other thread may resize an input between its check and its use. */
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, inputs, graph->input_count);
    if (c10i_accept_inputs(&frame, inputs, accepted) != C10L_OK ||
        run_main(&frame, weights, outputs) != C10L_OK) {
        for (int32_t slot = 0; slot < graph->slot_count; slot++) {
            if (!graph->slots[slot].is_borrowed)
                c10l_value_clear(&values[slot]);
        }
        c10l_release(outputs);
        outputs = NULL;
    }
    free(values);
    return outputs;
}
