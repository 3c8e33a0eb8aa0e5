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

static void mark_written(c10i_slot *slots, const c10i_operand *operand) {
    for (int32_t i = 0; operand->source == C10I_FROM_ITEMS && i < operand->value.count; i++)
        mark_written(slots, &operand->items[i]);
    if (operand->source == C10I_FROM_SLOT)
        slots[operand->slot].is_written = true;
}

static void visit_call(c10i_slot *slots, const c10i_step *step) {
    for (int32_t i = 0; i < step->operand_count; i++) {
        if (step->written >> i & 1)
            mark_written(slots, &step->operands[i]);
        if (step->aliased >> i & 1 && step->result_count > 0)
            join(slots, &step->operands[i], step->results[0]);
    }
    for (int32_t i = 1; step->aliased && i < step->result_count; i++)
        join_slots(slots, step->results[0], step->results[i]);
}

static void visit_block(c10i_slot *slots, const c10i_block *block);

static void visit_region(c10i_slot *slots, const c10i_step *step) {
    for (int b = 0; b < C10I_COUNT_OF(step->blocks) && step->blocks[b]; b++) {
        const c10i_block *block = step->blocks[b];
        const bool is_condition = step->kind == C10I_STEP_WHILE && b == 0;
        visit_block(slots, block);
        for (int32_t i = 0; i < block->input_count; i++)
            join(slots, &step->operands[1 + i], block->inputs[i]);
        for (int32_t i = 0; i < step->carried_count; i++)
            join_slots(slots, step->results[i], block->inputs[i]);
        for (int32_t i = 0; !is_condition && i < step->result_count; i++)
            join_slots(slots, step->results[i], c10i_last_step(block)->results[i]);
    }
}

static void visit_block(c10i_slot *slots, const c10i_block *block) {
    for (const c10i_step *step = block->steps; step < block->steps + block->step_count; step++) {
        if (step->kind == C10I_STEP_CALL) {
            visit_call(slots, step);
        } else if (step->kind == C10I_STEP_WRITE_BACK) {
            mark_written(slots, step->operands);
        } else if (step->kind == C10I_STEP_FORWARD || step->kind == C10I_STEP_RESTRIDE) {
            for (int32_t i = 0; i < step->operand_count; i++)
                join(slots, &step->operands[i], step->results[i]);
        } else if (step->kind >= C10I_STEP_COND) {
            visit_region(slots, step);
        }
    }
}

static void merge_flags(c10i_slot *to, const c10i_slot *from) {
    to->is_written |= from->is_written;
    to->is_returned |= from->is_returned;
}

void c10i_find_aliases(c10i_graph *graph) {
    c10i_slot *slots = graph->slots;
    for (int32_t slot = 0; slot < graph->slot_count; slot++) {
        slots[slot].alias = slot;
        slots[slot].is_written = slots[slot].is_returned = false;
    }
    visit_block(slots, graph->main);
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

bool c10i_relax_views(const c10i_graph *graph, c10i_block *block) {
    const c10l_op *view = c10l_op_find("view");
    const c10l_op *reshape = c10l_op_find("reshape");
    bool is_any_left = false;
    for (c10i_step *step = block->steps; step < block->steps + block->step_count; step++) {
        if (step->kind != C10I_STEP_CALL || step->op != view || step->result_count != 1)
            continue;
        if (graph->slots[step->results[0]].is_written)
            is_any_left = true;
        else
            step->op = reshape;
    }
    return is_any_left;
}
