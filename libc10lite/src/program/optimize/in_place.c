/* Turns an in-place op on a temporary into its plain form, which later passes can fuse. */
#include "program/optimize/optimizer.h"

#include <stdio.h>

bool c10i_undo_in_place(c10i_optimizer *self, const c10i_step *step) {
    static const char names[][12] = {"add_",       "mul_",  "relu_", "relu6_",  "hardtanh_",
                                     "hardswish_", "silu_", "gelu_", "sigmoid_"};
    int found = 0;
    while (found < C10I_COUNT_OF(names) && !c10i_calls(step, names[found]))
        found++;
    if (found == C10I_COUNT_OF(names))
        return false;

    /* The target must have memory of its own, and no other reader. */
    const c10i_operand *target = step->operands;
    const c10i_slot_use *use = target->source == C10I_FROM_SLOT ? &self->uses[target->slot] : NULL;
    const c10i_step *producer = use && use->producer ? &self->steps[use->producer - 1] : NULL;
    if (!producer || use->count != 1 || producer->kind != C10I_STEP_CALL || producer->aliased ||
        !c10i_is_pure(producer))
        return false;

    /* Among operands of one floating-point dtype, the plain form promotes to the target's. */
    const c10i_slot *shape = c10i_shape_of(self, target);
    if (!shape || !c10l_dtype_is_floating_point(shape->dtype))
        return false;
    for (int32_t i = 1; i < step->operand_count; i++) {
        const c10i_slot *other = c10i_shape_of(self, &step->operands[i]);
        if (step->operands[i].source != C10I_FROM_CONSTANT &&
            (!other || other->dtype != shape->dtype))
            return false;
    }
    char plain[sizeof names[0]];
    (void)snprintf(plain, sizeof plain, "%.*s", (int)strlen(names[found]) - 1, names[found]);
    c10i_emit_call(self, step, plain, step->operands, step->operand_count);
    return true;
}
