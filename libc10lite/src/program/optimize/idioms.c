/* Recognizes the layers that models write out in small ops, and calls one op for each. */
#include "program/optimize/optimizer.h"

/* x, if it is float32 and the step's result is like it. */
static const c10i_slot *elementwise_input(const c10i_optimizer *self, const c10i_step *step,
                                          const c10i_match *match) {
    const c10i_slot *x = c10i_shape_of(self, c10i_letter(match, 'x'));
    return c10i_are_alike(x, c10i_result_shape(self, step)) && x->dtype == C10L_FLOAT32 ? x : NULL;
}

static bool is_last_dim(const c10i_operand *dim, const c10i_slot *shape) {
    double number;
    return shape->ndim > 0 && c10i_number_of(dim, &number) &&
           (number == -1 || number == shape->ndim - 1);
}

static bool recognize_rms_norm(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step, "mul(rsqrt(add(mean(pow(x, 2), [d], 1), e)), x)", &match) &&
        !c10i_matches(self, step, "mul(rsqrt(add(mean(square(x), [d], 1), e)), x)", &match) &&
        !c10i_matches(self, step, "div(x, sqrt(add(mean(pow(x, 2), [d], 1), e)))", &match))
        return false;
    const c10i_slot *x = elementwise_input(self, step, &match);
    double eps;
    if (!x || !is_last_dim(c10i_letter(&match, 'd'), x) || x->sizes[x->ndim - 1] <= 0 ||
        !c10i_number_of(c10i_letter(&match, 'e'), &eps))
        return false;
    const c10i_operand operands[] = {*c10i_letter(&match, 'x'),
                                     c10i_ints_operand(self, &x->sizes[x->ndim - 1], 1),
                                     {0},
                                     c10i_constant_operand(c10i_float_value(eps))};
    c10i_emit_call(self, step, "rms_norm", operands, C10I_COUNT_OF(operands));
    return true;
}

static bool recognize_norm_weight(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step, "mul(rms_norm(x, [n], o, e), w)", &match) ||
        !c10i_is_none(c10i_letter(&match, 'o')))
        return false;
    const c10i_slot *x = elementwise_input(self, step, &match);
    const c10i_slot *weight = c10i_shape_of(self, c10i_letter(&match, 'w'));
    if (!x || !weight || weight->dtype != x->dtype || weight->ndim != 1 || x->ndim == 0 ||
        weight->sizes[0] != x->sizes[x->ndim - 1] || weight->sizes[0] <= 0)
        return false;
    const c10i_operand operands[] = {*c10i_letter(&match, 'x'),
                                     c10i_ints_operand(self, weight->sizes, 1),
                                     *c10i_letter(&match, 'w'), *c10i_letter(&match, 'e')};
    c10i_emit_call(self, step, "rms_norm", operands, C10I_COUNT_OF(operands));
    return true;
}

static bool is_float(const c10i_optimizer *self, const c10i_operand *operand) {
    const c10i_slot *shape = c10i_shape_of(self, operand);
    return shape && shape->dtype == C10L_FLOAT32;
}

static bool recognize_rotary(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step,
                      "add(mul(cat([neg(slice.Tensor(x, d, h, e)), slice.Tensor(x, d, 0, h)], a), "
                      "s), mul(x, c))",
                      &match))
        return false;
    const c10i_slot *x = elementwise_input(self, step, &match);
    double half, end;
    if (!x || !is_last_dim(c10i_letter(&match, 'd'), x) ||
        !is_last_dim(c10i_letter(&match, 'a'), x) ||
        !c10i_number_of(c10i_letter(&match, 'h'), &half) ||
        !c10i_number_of(c10i_letter(&match, 'e'), &end) || half <= 0 ||
        2 * half != (double)x->sizes[x->ndim - 1] || end < 2 * half ||
        !is_float(self, c10i_letter(&match, 'c')) || !is_float(self, c10i_letter(&match, 's')))
        return false;
    const c10i_operand operands[] = {*c10i_letter(&match, 'x'), *c10i_letter(&match, 'c'),
                                     *c10i_letter(&match, 's')};
    c10i_emit_call(self, step, "rotary_embedding", operands, C10I_COUNT_OF(operands));
    return true;
}

static bool recognize_activation(c10i_optimizer *self, const c10i_step *step) {
    static const struct {
        const char *pattern, *op, *approximation;
    } spellings[] = {
        {"mul(mul(x, 0.5), add(tanh(mul(add(x, mul(pow(x, 3), 0.044715)), 0.7978846)), 1))", "gelu",
         "tanh"},
        {"mul(mul(x, 0.5), add(tanh(mul(mul(x, 0.7978846), add(mul(mul(x, 0.044715), x), 1))), 1))",
         "gelu", "tanh"},
        {"mul(mul(x, 0.5), add(erf(div(x, 1.4142136)), 1))", "gelu", "none"},
        {"mul(sigmoid(x), x)", "silu", NULL},
    };
    c10i_match match;
    for (int i = 0; i < C10I_COUNT_OF(spellings); i++) {
        if (!c10i_matches(self, step, spellings[i].pattern, &match) ||
            !elementwise_input(self, step, &match))
            continue;
        const c10l_value approximation = {C10L_TAG_STRING, .string = spellings[i].approximation};
        const c10i_operand operands[] = {*c10i_letter(&match, 'x'),
                                         c10i_constant_operand(approximation)};
        c10i_emit_call(self, step, spellings[i].op, operands, approximation.string ? 2 : 1);
        return true;
    }
    return false;
}

bool c10i_recognize_idiom(c10i_optimizer *self, const c10i_step *step) {
    return self->strides_are_free &&
           (recognize_rms_norm(self, step) || recognize_norm_weight(self, step) ||
            recognize_rotary(self, step) || recognize_activation(self, step));
}
