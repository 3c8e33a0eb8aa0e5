/* Packs the weights of linear layers once, and moves what follows each into its epilogue:
 *
 *     activation(input @ weight.T + bias) * (input @ up_weight.T + up_bias) + residual */
#include "program/linear_layer.h"
#include "program/optimize/optimizer.h"
#include "tensor/tensor.h"

#include <c10lite/ops.h>

typedef struct product {
    const char *op;
    c10i_operand operands[C10I_PRODUCT_OPERANDS];
} product;

static void emit(c10i_optimizer *self, const c10i_step *step, const product *fused) {
    c10i_emit_call(self, step, fused->op, fused->operands, C10I_PRODUCT_OPERANDS);
}

/* A weight that several layers share is packed once. */
static c10i_operand packed_form(c10i_optimizer *self, int32_t slot, bool is_transposed) {
    if (!is_transposed && self->uses[slot].packed)
        return c10i_slot_operand(self->uses[slot].packed - 1);
    const c10i_operand rows = is_transposed
                                  ? c10i_add_constant(self, c10l_t(self->constants[slot].tensor))
                                  : c10i_slot_operand(slot);
    const c10i_operand packed = c10i_emit_call(self, NULL, "pack_linear", &rows, 1);
    if (!is_transposed)
        self->uses[slot].packed = packed.slot + 1;
    return packed;
}

static bool pack(c10i_optimizer *self, const c10i_step *step) {
    c10i_linear_layer layer;
    if (!c10i_linear_layer_of(step, &layer))
        return false;
    const c10l_tensor *weight = c10i_float_constant(self, layer.weight, 2);
    const c10l_tensor *bias = c10i_float_constant(self, layer.bias, 1);
    const int64_t width = weight ? weight->sizes[layer.is_transposed] : 0;
    if (!weight || !(c10i_is_none(layer.bias) || (bias && bias->numel == width)))
        return false;
    const c10i_operand operands[] = {*layer.input,
                                     packed_form(self, layer.weight->slot, layer.is_transposed),
                                     c10i_constant_operand(c10i_int_value(width)), *layer.bias};
    c10i_emit_call(self, step, "packed_linear", operands, C10I_COUNT_OF(operands));
    return true;
}

/* The product that only this operand reads, if its epilogue is empty from the place `unused` on. */
static bool open_product(const c10i_optimizer *self, const c10i_operand *operand, int unused,
                         product *found) {
    const c10i_step *step = c10i_sole_producer_of(self, operand);
    if (!c10i_calls(step, "packed_linear") && !c10i_calls(step, "fused_quantized_linear"))
        return false;
    found->op = step->op->schema->name;
    memcpy(found->operands, step->operands, sizeof found->operands);
    for (const c10i_operand *part = found->operands + unused;
         part < found->operands + C10I_PRODUCT_OPERANDS; part++) {
        if (part->source != C10I_FROM_CONSTANT || part->value.integer != 0)
            return false;
    }
    return true;
}

static bool take_activation(c10i_optimizer *self, const c10i_step *step) {
    const c10i_activation activation = c10i_activation_of(self, step);
    product fused;
    if (activation == C10I_ACTIVATION_NONE ||
        !open_product(self, step->operands, C10I_PRODUCT_ACTIVATION, &fused))
        return false;
    fused.operands[C10I_PRODUCT_ACTIVATION] = c10i_constant_operand(c10i_int_value(activation));
    emit(self, step, &fused);
    return true;
}

static bool take_gate(c10i_optimizer *self, const c10i_step *step, const c10i_operand *gate,
                      const c10i_operand *other) {
    product fused, up;
    if (!open_product(self, gate, C10I_PRODUCT_UP_WEIGHT, &fused) ||
        !open_product(self, other, C10I_PRODUCT_ACTIVATION, &up) || fused.op != up.op ||
        fused.operands->source != C10I_FROM_SLOT || up.operands->source != C10I_FROM_SLOT ||
        fused.operands->slot != up.operands->slot)
        return false;
    fused.operands[C10I_PRODUCT_UP_WEIGHT] = up.operands[C10I_PRODUCT_WEIGHT];
    fused.operands[C10I_PRODUCT_UP_BIAS] = up.operands[C10I_PRODUCT_BIAS];
    emit(self, step, &fused);
    return true;
}

static bool take_residual(c10i_optimizer *self, const c10i_step *step, const c10i_operand *result,
                          const c10i_operand *residual) {
    product fused;
    if (!open_product(self, result, C10I_PRODUCT_RESIDUAL, &fused))
        return false;
    fused.operands[C10I_PRODUCT_RESIDUAL] = *residual;
    emit(self, step, &fused);
    return true;
}

bool c10i_fuse_product(c10i_optimizer *self, const c10i_step *step) {
    if (pack(self, step) || take_activation(self, step))
        return true;
    c10i_match match;
    const bool is_sum = c10i_matches(self, step, "add(a, b)", &match);
    if (!is_sum && !c10i_matches(self, step, "mul(a, b)", &match))
        return false;
    const c10i_operand *a = c10i_letter(&match, 'a');
    const c10i_operand *b = c10i_letter(&match, 'b');
    if (!c10i_are_alike(c10i_shape_of(self, a), c10i_shape_of(self, b)) || !self->strides_are_free)
        return false;
    if (is_sum)
        return take_residual(self, step, b, a) || take_residual(self, step, a, b);
    return take_gate(self, step, a, b) || take_gate(self, step, b, a);
}
