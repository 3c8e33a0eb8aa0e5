/* Removes the steps whose results nothing reads, such as a head that the export left in. */
#include "program/optimize/optimizer.h"

/* Most ops that draw take a generator. Those that do not say so by a name. */
static bool may_draw(const c10i_step *step) {
    const c10l_schema *schema = step->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        double rate = 1;
        if (strncmp(schema->params[i].name, "dropout", strlen("dropout")) == 0)
            return !c10i_number_of(&step->operands[i], &rate) || rate != 0;
        if (schema->params[i].type == C10L_TYPE_GENERATOR)
            return true;
    }
    return strstr(schema->name, "rand") || strstr(schema->name, "dropout") ||
           strstr(schema->name, "gumbel");
}

bool c10i_is_pure(const c10i_step *step) {
    if (step->kind != C10I_STEP_CALL)
        return step->kind <= C10I_STEP_RESTRIDE;
    const bool is_built_in = step->op->offsets != NULL;
    return is_built_in && !step->written && step->op->schema->result_count > 0 && !may_draw(step);
}

static void count_uses(c10i_slot_use *uses, const c10i_operand *operands, int32_t count) {
    for (const c10i_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->source == C10I_FROM_SLOT)
            uses[operand->slot].count++;
        else if (operand->source == C10I_FROM_ITEMS)
            count_uses(uses, operand->items, operand->value.count);
    }
}

void c10i_remove_dead_steps(c10i_optimizer *self) {
    c10i_slot_use *uses = self->uses;
    for (int32_t slot = 0; slot < self->graph->slot_count; slot++)
        uses[slot] = (c10i_slot_use){0};
    c10i_step *kept = self->steps + self->step_count;
    for (const c10i_step *step = kept; step-- > self->steps;) {
        bool is_read = false;
        for (int32_t i = 0; i < step->result_count; i++)
            is_read |= uses[step->results[i]].count > 0;
        if (is_read || !c10i_is_pure(step)) {
            count_uses(uses, step->operands, step->operand_count);
            *--kept = *step;
        }
    }
    self->step_count -= (size_t)(kept - self->steps);
    memmove(self->steps, kept, self->step_count * sizeof *kept);
    for (int32_t slot = 0; slot < self->graph->slot_count; slot++) {
        if (uses[slot].count == 0 && self->constants[slot].tag != C10L_TAG_NONE)
            c10l_value_clear(&self->constants[slot]);
    }
}
