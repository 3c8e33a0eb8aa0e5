/* Runs once the steps that depend on no input, such as the transposing of a weight. */
#include "program/optimize/optimizer.h"
#include "program/run.h"

/* A result that is larger is kept only if it is no larger than an operand: memory is
 * worth more than the time to fill it. */
enum { MOST_NEW_ELEMENTS = 1 << 22 };

static bool are_constant(const c10i_optimizer *self, const c10i_operand *operands, int32_t count,
                         double *largest) {
    for (const c10i_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->source == C10I_FROM_ITEMS &&
            !are_constant(self, operand->items, operand->value.count, largest))
            return false;
        if (operand->source != C10I_FROM_SLOT)
            continue;
        const c10l_value *value = &self->constants[operand->slot];
        if (value->tag == C10L_TAG_NONE)
            return false;
        if (value->tag == C10L_TAG_TENSOR && (double)c10l_numel(value->tensor) > *largest)
            *largest = (double)c10l_numel(value->tensor);
    }
    return true;
}

static bool can_keep(const c10i_slot *slot, double most_elements) {
    double elements = 1;
    for (int32_t d = 0; slot->sizes && d < slot->ndim; d++)
        elements *= slot->sizes[d] < 0 ? MOST_NEW_ELEMENTS + 1.0 : (double)slot->sizes[d];
    return !slot->is_written && !slot->is_returned && elements <= most_elements;
}

bool c10i_fold_constant(c10i_optimizer *self, const c10i_step *step) {
    double most_elements = MOST_NEW_ELEMENTS;
    if (!c10i_is_pure(step) || step->kind == C10I_STEP_RESTRIDE ||
        !are_constant(self, step->operands, step->operand_count, &most_elements))
        return false;
    for (int32_t i = 0; i < step->result_count; i++) {
        if (!can_keep(&self->graph->slots[step->results[i]], most_elements))
            return false;
    }
    size_t item_count = 0;
    for (int32_t i = 0; i < step->operand_count; i++)
        item_count +=
            step->operands[i].source == C10I_FROM_ITEMS ? (size_t)step->operands[i].value.count : 0;
    c10i_frame frame = {self->graph, C10L_CPU, self->constants};
    frame.list_room = c10i_malloc(item_count * sizeof *frame.list_room);
    const c10l_status status =
        frame.list_room ? c10i_run_step(&frame, step) : c10i_pending_failure();
    free(frame.list_room);

    /* A step that cannot run stays, and fails in its turn. */
    if (status == C10L_ERROR_OUT_OF_MEMORY)
        self->status = status;
    for (int32_t i = 0; i < step->result_count; i++) {
        const c10l_tag tag = self->constants[step->results[i]].tag;
        if (status != C10L_OK || (tag != C10L_TAG_TENSOR && !c10i_is_number_tag(tag))) {
            for (int32_t r = 0; r < step->result_count; r++)
                c10l_value_clear(&self->constants[step->results[r]]);
            return false;
        }
    }
    return status == C10L_OK;
}
