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

/* A guess, on which only speed depends: that the ops since a convolution have kept its layout. */
static bool has_channels_last(const c10i_optimizer *self, const c10i_operand *operand) {
    enum { MOST_STEPS_BACK = 8 }; /* more than a norm, an activation and a resize take */
    for (int i = 0; i < MOST_STEPS_BACK; i++) {
        const c10i_step *step = c10i_producer_of(self, operand);
        if (c10i_calls(step, "packed_convolution"))
            return true;
        if (!step || step->operand_count == 0 || c10i_calls(step, "permute"))
            return false;
        operand = step->operands;
    }
    return false;
}

/* The result of cat is contiguous, so it is given views whose last dimension is the channels. */
static bool join_pixels(c10i_optimizer *self, const c10i_step *step) {
    enum { NDIM = 4 };
    static const int64_t to_pixels[NDIM] = {0, 2, 3, 1}, to_planes[NDIM] = {0, 3, 1, 2};
    const c10i_operand list = step->operands[0];
    const c10i_slot *result = c10i_result_shape(self, step);
    double dim;
    if (!result || result->keeps_order || list.source != C10I_FROM_ITEMS ||
        !c10i_number_of(&step->operands[1], &dim) || (dim != 1 && dim != 1 - NDIM))
        return false;
    bool gains = false;
    for (int32_t i = 0; i < list.value.count; i++) {
        const c10i_slot *shape = c10i_shape_of(self, &list.items[i]);
        if (!shape || shape->ndim != NDIM)
            return false;
        gains |= has_channels_last(self, &list.items[i]);
    }
    if (!gains)
        return false;
    const c10i_operand order = c10i_ints_operand(self, to_pixels, NDIM);
    for (int32_t i = 0; i < list.value.count; i++)
        list.items[i] =
            c10i_emit_call(self, NULL, "permute", (c10i_operand[]){list.items[i], order}, 2);
    const c10i_operand to_join[] = {list, c10i_constant_operand(c10i_int_value(NDIM - 1))};
    const c10i_operand back[] = {c10i_emit_call(self, NULL, "cat", to_join, 2),
                                 c10i_ints_operand(self, to_planes, NDIM)};
    c10i_emit_call(self, step, "permute", back, 2);
    return true;
}

bool c10i_fuse_convolution(c10i_optimizer *self, const c10i_step *step) {
    if (!self->strides_are_free)
        return false;
    if (c10i_calls(step, "cat"))
        return join_pixels(self, step);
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
