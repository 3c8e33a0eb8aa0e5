/* Selects rows before a linear layer instead of after it. A decoder then computes only the logits
 * of its last token. */
#include "program/optimize/optimizer.h"

bool c10i_hoist_selection(c10i_optimizer *self, const c10i_step *step) {
    const bool is_select = c10i_calls(step, "select");
    if ((!is_select && !c10i_calls(step, "slice.Tensor")) || !self->strides_are_free)
        return false;
    const c10i_step *producer = c10i_sole_producer_of(self, step->operands);
    const bool is_quantized = c10i_calls(producer, "fused_quantized_linear") &&
                              c10i_is_none(&producer->operands[C10I_PRODUCT_RESIDUAL]);
    if (!is_quantized && !c10i_calls(producer, "linear"))
        return false;
    const c10i_slot *input = c10i_shape_of(self, producer->operands);
    const c10i_slot *output = c10i_shape_of(self, step->operands);
    const bool has_row_bias = is_quantized || c10i_is_none(&producer->operands[2]) ||
                              c10i_float_constant(self, &producer->operands[2], 1);
    double dim;
    if (!input || !output || input->ndim != output->ndim || output->keeps_order || !has_row_bias ||
        !c10i_number_of(&step->operands[1], &dim) || dim == -1 || dim == output->ndim - 1)
        return false;

    const c10i_step product = *producer;
    c10i_operand operands[C10L_MAX_PARAMS];
    memcpy(operands, step->operands, (size_t)step->operand_count * sizeof *operands);
    operands[0] = product.operands[0];
    const c10i_operand rows =
        c10i_emit_call(self, NULL, step->op->schema->name, operands, step->operand_count);
    memcpy(operands, product.operands, (size_t)product.operand_count * sizeof *operands);
    operands[0] = rows;
    c10i_emit_call(self, step, product.op->schema->name, operands, product.operand_count);
    return true;
}
