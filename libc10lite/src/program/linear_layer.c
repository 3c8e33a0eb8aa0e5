/* Finds the operands of a linear layer. */
#include "program/linear_layer.h"

static bool is_one(const c10i_operand *operand) {
    return operand->source == C10I_FROM_CONSTANT && c10i_is_number_tag(operand->value.tag) &&
           c10i_real_of(&operand->value) == 1;
}

bool c10i_linear_layer_of(const c10i_step *step, c10i_linear_layer *layer) {
    static const c10i_operand none = {0};
    const c10i_operand *given = step->operands;
    if (c10i_calls(step, "linear"))
        *layer = (c10i_linear_layer){&given[0], &given[1], &given[2], false};
    else if (c10i_calls(step, "addmm") && is_one(&given[3]) && is_one(&given[4]))
        *layer = (c10i_linear_layer){&given[1], &given[2], &given[0], true};
    else if (c10i_calls(step, "mm") || c10i_calls(step, "matmul"))
        *layer = (c10i_linear_layer){&given[0], &given[1], &none, true};
    else
        return false;
    return true;
}
