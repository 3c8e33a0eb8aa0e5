/* Finds the last use of each slot, after which a run releases its value. */
#include "program/graph.h"

typedef struct planner {
    bool *is_needed; /* by a later step, or borrowed */
    int32_t *released;
    int32_t count;
} planner;

static void visit_slot(planner *self, int32_t slot) {
    if (!self->is_needed[slot])
        self->released[self->count++] = slot;
    self->is_needed[slot] = true;
}

static void visit_operands(planner *self, const c10i_operand *operands, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (operands[i].source == C10I_FROM_SLOT)
            visit_slot(self, operands[i].slot);
        else if (operands[i].source == C10I_FROM_ITEMS)
            visit_operands(self, operands[i].items, operands[i].value.count);
    }
}

static void plan_block(planner *self, c10i_graph_block *block) {
    for (c10i_step *step = block->steps + block->step_count; step-- > block->steps;) {
        const int32_t first = self->count;
        visit_operands(self, step->operands, step->operand_count);
        for (int32_t i = 0; step != c10i_last_step(block) && i < step->result_count; i++)
            visit_slot(self, step->results[i]);
        step->releases = self->released + first;
        step->release_count = self->count - first;
    }
}

c10l_status c10i_plan_releases(c10i_graph *graph, const c10i_graph_block *end) {
    const size_t count = (size_t)graph->slot_count;
    planner self = {.released = c10i_arena_new(&graph->arena, count, sizeof(int32_t))};
    self.is_needed = self.released ? c10i_malloc(count) : NULL;
    if (!self.is_needed)
        return c10i_pending_failure();
    for (size_t slot = 0; slot < count; slot++)
        self.is_needed[slot] = graph->slots[slot].is_borrowed;
    for (c10i_graph_block *block = graph->main; block != end; block = block->next)
        plan_block(&self, block);
    free(self.is_needed);
    return C10L_OK;
}
