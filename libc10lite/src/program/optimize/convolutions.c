/* Packs the weights of convolutions once, and moves what follows each into its epilogue:
 *
 *     activation(convolution + bias + residual)
 *
 * Their results have the channels last in memory, which the ops between them keep. */
#include "program/optimize/optimizer.h"
#include "tensor/tensor.h"

/* The operands of packed_convolution. */
enum {
    INPUT,
    WEIGHT,
    WEIGHT_SIZE,
    BIAS,
    STRIDE,
    PADDING,
    DILATION,
    GROUPS,
    RESIDUAL,
    ACTIVATION,
    OPERAND_COUNT
};

static bool is_constant_list(const c10i_operand *operand) {
    return operand->source == C10I_FROM_CONSTANT && operand->value.tag == C10L_TAG_INT_LIST;
}

static bool pack(c10i_optimizer *self, const c10i_step *step) {
    const c10i_slot *shape = c10i_result_shape(self, step);
    c10i_convolution given;
    if (!shape || shape->ndim < 3 || shape->ndim > 4 || !c10i_convolution_of(step, &given))
        return false;
    c10l_tensor *weight = c10i_float_constant(self, &given.weight, shape->ndim);
    if (!weight || !is_constant_list(&given.stride) || !is_constant_list(&given.dilation) ||
        given.groups.value.tag != C10L_TAG_INT)
        return false;
    const c10i_operand to_pack[] = {given.weight, given.stride, given.dilation, given.groups};
    const c10i_operand packed =
        c10i_emit_call(self, NULL, "pack_convolution", to_pack, C10I_COUNT_OF(to_pack));
    const c10i_operand operands[] = {
        given.input,    packed,       c10i_ints_operand(self, weight->sizes, weight->ndim),
        given.bias,     given.stride, given.padding,
        given.dilation, given.groups};
    c10i_emit_call(self, step, "packed_convolution", operands, C10I_COUNT_OF(operands));
    return true;
}

/* Puts `part` in the epilogue of the convolution that only `result` reads, if it is free from there
 * on. */
static bool extend(c10i_optimizer *self, const c10i_step *step, const c10i_operand *result,
                   int place, c10i_operand part) {
    const c10i_step *convolution = c10i_sole_producer_of(self, result);
    if (!c10i_calls(convolution, "packed_convolution") ||
        convolution->operands[ACTIVATION].value.integer != C10I_ACTIVATION_NONE ||
        (place == RESIDUAL && !c10i_is_none(&convolution->operands[RESIDUAL])))
        return false;
    c10i_operand operands[OPERAND_COUNT];
    memcpy(operands, convolution->operands, sizeof operands);
    operands[place] = part;
    c10i_emit_call(self, step, "packed_convolution", operands, OPERAND_COUNT);
    return true;
}

bool c10i_fuse_convolution(c10i_optimizer *self, const c10i_step *step) {
    if (!self->strides_are_free)
        return false;
    const c10i_activation activation = c10i_activation_of(self, step);
    if (activation != C10I_ACTIVATION_NONE)
        return extend(self, step, step->operands, ACTIVATION,
                      c10i_constant_operand(c10i_int_value(activation)));
    c10i_match match;
    if (!c10i_matches(self, step, "add(a, b)", &match))
        return pack(self, step);
    const c10i_operand *a = c10i_letter(&match, 'a');
    const c10i_operand *b = c10i_letter(&match, 'b');
    return c10i_are_alike(c10i_shape_of(self, a), c10i_shape_of(self, b)) &&
           (extend(self, step, a, RESIDUAL, *b) || extend(self, step, b, RESIDUAL, *a));
}
