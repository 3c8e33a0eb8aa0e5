/* Finds what a run may write to. A graph writes through views and through ops that may return their
 * argument, and its signature does not say so. Slots that may share memory form a set, as in
 * union-find, and a write to one counts for all. */
#include "program/graph.h"

static int32_t root_of(c10i_slot *slots, int32_t slot) {
    while (slots[slot].alias != slot)
        slot = slots[slot].alias = slots[slots[slot].alias].alias;
    return slot;
}

static void join_slots(c10i_slot *slots, int32_t a, int32_t b) {
    const int32_t root = root_of(slots, a);
    slots[root_of(slots, b)].alias = root;
}

static void join(c10i_slot *slots, const c10i_operand *operand, int32_t slot) {
    for (int32_t i = 0; operand->source == C10I_FROM_ITEMS && i < operand->value.count; i++)
        join(slots, &operand->items[i], slot);
    if (operand->source == C10I_FROM_SLOT)
        join_slots(slots, operand->slot, slot);
}

static void mark_written(c10i_slot *slots, const c10i_operand *operand, int32_t time) {
    for (int32_t i = 0; operand->source == C10I_FROM_ITEMS && i < operand->value.count; i++)
        mark_written(slots, &operand->items[i], time);
    if (operand->source == C10I_FROM_SLOT)
        slots[operand->slot].last_write = time;
}

static void visit_call(c10i_slot *slots, const c10i_step *step, int32_t time) {
    for (int32_t i = 0; i < step->operand_count; i++) {
        if (step->written >> i & 1)
            mark_written(slots, &step->operands[i], time);
        if (step->aliased >> i & 1 && step->result_count > 0)
            join(slots, &step->operands[i], step->results[0]);
    }
    for (int32_t i = 1; step->aliased && i < step->result_count; i++)
        join_slots(slots, step->results[0], step->results[i]);
}

static void visit_step(c10i_slot *slots, const c10i_step *step, int32_t time);

static void visit_region(c10i_slot *slots, const c10i_step *step, int32_t time) {
    for (int b = 0; b < C10I_COUNT_OF(step->blocks) && step->blocks[b]; b++) {
        const c10i_graph_block *block = step->blocks[b];
        const bool is_condition = step->kind == C10I_STEP_WHILE && b == 0;
        for (int32_t i = 0; i < block->step_count; i++)
            visit_step(slots, &block->steps[i], time);
        for (int32_t i = 0; i < block->input_count; i++)
            join(slots, &step->operands[1 + i], block->inputs[i]);
        for (int32_t i = 0; i < step->carried_count; i++)
            join_slots(slots, step->results[i], block->inputs[i]);
        for (int32_t i = 0; !is_condition && i < step->result_count; i++)
            join_slots(slots, step->results[i], c10i_last_step(block)->results[i]);
    }
}

/* `time` counts the steps of the main block from 1. */
static void visit_step(c10i_slot *slots, const c10i_step *step, int32_t time) {
    if (step->kind == C10I_STEP_CALL) {
        visit_call(slots, step, time);
    } else if (step->kind == C10I_STEP_WRITE_BACK) {
        mark_written(slots, step->operands, time);
    } else if (step->kind == C10I_STEP_FORWARD || step->kind == C10I_STEP_RESTRIDE) {
        for (int32_t i = 0; i < step->operand_count; i++)
            join(slots, &step->operands[i], step->results[i]);
    } else if (step->kind >= C10I_STEP_COND) {
        visit_region(slots, step, time);
    }
}

static void merge_flags(c10i_slot *to, const c10i_slot *from) {
    to->last_write = (int32_t)c10i_max(to->last_write, from->last_write);
    to->is_written = to->last_write > 0;
    to->is_returned |= from->is_returned;
    to->is_outer |= from->is_outer;
    to->keeps_order |= from->keeps_order;
}

void c10i_find_aliases(c10i_graph *graph) {
    c10i_slot *slots = graph->slots;
    for (int32_t slot = 0; slot < graph->slot_count; slot++) {
        slots[slot].alias = slot;
        slots[slot].last_write = 0;
        slots[slot].is_returned = slots[slot].is_outer = false;
    }
    for (int32_t i = 0; i < graph->input_count; i++)
        slots[graph->inputs[i].slot].is_outer = true;
    for (int32_t i = 0; i < graph->weight_count; i++) {
        const c10i_weight *weight = &graph->weights[i];
        slots[weight->slot].is_outer = true;
        if (weight->info.is_state) /* none is until the weights have been read */
            join_slots(slots, weight->slot, graph->weights[weight->shares_with].slot);
    }
    for (int32_t i = 0; i < graph->main->step_count; i++)
        visit_step(slots, &graph->main->steps[i], i + 1);
    const c10i_step *last = c10i_last_step(graph->main);
    for (int32_t i = 0; i < last->result_count; i++)
        slots[last->results[i]].is_returned = true;
    for (int32_t slot = 0; slot < graph->slot_count; slot++)
        merge_flags(&slots[root_of(slots, slot)], &slots[slot]);
    for (int32_t slot = 0; slot < graph->slot_count; slot++) {
        slots[slot].alias = root_of(slots, slot);
        merge_flags(&slots[slot], &slots[slots[slot].alias]);
    }
}

/* Whether the strides of an operand decide if the result shares its memory, or which part. */
static bool depends_on_strides(const c10i_step *step) {
    static const char names[][12] = {"as_strided_", "contiguous", "einsum",     "flatten",
                                     "ravel",       "reshape",    "reshape_as", "resize_",
                                     "to_format",   "view",       "view_as"};
    if (step->kind != C10I_STEP_CALL)
        return step->kind == C10I_STEP_RESTRIDE;
    for (int32_t i = 0; step->aliased && i < step->operand_count; i++) {
        const c10l_value *value = &step->operands[i].value;
        if (value->tag == C10L_TAG_MEMORY_FORMAT && value->integer != C10L_PRESERVE_FORMAT)
            return true;
    }
    for (int i = 0; step->aliased && i < C10I_COUNT_OF(names); i++) {
        if (strcmp(step->op->short_name, names[i]) == 0)
            return true;
    }
    return false;
}

bool c10i_relax_views(c10i_graph *graph, c10i_graph_block *block) {
    const c10l_op *view = c10l_op_find("view");
    const c10l_op *view_as = c10l_op_find("view_as");
    bool needs_strides = false;
    for (int32_t i = 0; i < block->step_count; i++) {
        c10i_step *step = &block->steps[i];
        if (step->result_count != 1 || !depends_on_strides(step))
            continue;
        /* A region may be a loop, so any write may come later than its steps. */
        c10i_slot *result = &graph->slots[step->results[0]];
        const bool is_written_later = result->last_write > (block == graph->main ? i : 0);
        needs_strides |= is_written_later && !result->is_outer;
        if (is_written_later || step->kind == C10I_STEP_RESTRIDE)
            graph->keeps_orders = graph->slots[result->alias].keeps_order = result->keeps_order =
                true;
        if (step->kind == C10I_STEP_RESTRIDE)
            step->must_share = is_written_later;
        else if (!is_written_later && (step->op == view || step->op == view_as))
            step->op = c10l_op_find(step->op == view ? "reshape" : "reshape_as");
    }
    return needs_strides;
}
