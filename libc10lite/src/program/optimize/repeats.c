/* Computes once what the graph computes again and again, as each layer does with its positions. */
#include "program/optimize/optimizer.h"

/* Of the op and its slots, by FNV-1a. */
static uint32_t hash_of(const c10i_step *step) {
    uint32_t hash = (uint32_t)((uintptr_t)step->op / sizeof *step->op);
    for (int32_t i = 0; i < step->operand_count; i++) {
        const c10i_operand *operand = &step->operands[i];
        hash =
            (hash ^ (uint32_t)(operand->source == C10I_FROM_SLOT ? operand->slot : 0)) * 16777619U;
    }
    return hash;
}

static bool is_same_call(const c10i_step *a, const c10i_step *b) {
    for (int32_t i = 0; a->op == b->op && i < a->operand_count; i++) {
        if (!c10i_is_same(&a->operands[i], &b->operands[i]))
            return false;
    }
    return a->op == b->op;
}

bool c10i_drop_repeat(c10i_optimizer *self, const c10i_step *step) {
    if (step->kind != C10I_STEP_CALL || step->result_count != 1 || !c10i_is_pure(step))
        return false;
    const c10i_slot *result = &self->graph->slots[step->results[0]];
    if (result->is_written || result->is_returned)
        return false;
    int32_t *latest = &self->uses[hash_of(step) % (uint32_t)self->graph->slot_count].bucket;
    const c10i_operand earlier = c10i_slot_operand(*latest - 1);
    const c10i_step *producer = *latest ? c10i_producer_of(self, &earlier) : NULL;
    if (producer && is_same_call(producer, step)) {
        c10i_replace(self, step->results[0], earlier);
        return true;
    }
    *latest = step->results[0] + 1;
    return false;
}
