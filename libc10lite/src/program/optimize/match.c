/* What a pass can learn of a step and of those before it. */
#include "base/os_number.h"
#include "program/optimize/optimizer.h"
#include "tensor/scalar.h"
#include "tensor/tensor.h"

#include <math.h>

const c10i_slot *c10i_shape_of(const c10i_optimizer *self, const c10i_operand *operand) {
    const bool is_known =
        operand->source == C10I_FROM_SLOT && self->graph->slots[operand->slot].sizes;
    return is_known ? &self->graph->slots[operand->slot] : NULL;
}

const c10i_slot *c10i_result_shape(const c10i_optimizer *self, const c10i_step *step) {
    const c10i_operand result =
        step->result_count ? c10i_slot_operand(step->results[0]) : (c10i_operand){0};
    return c10i_shape_of(self, &result);
}

bool c10i_are_alike(const c10i_slot *a, const c10i_slot *b) {
    return a && b && a->dtype == b->dtype && a->ndim == b->ndim &&
           memcmp(a->sizes, b->sizes, (size_t)a->ndim * sizeof *a->sizes) == 0;
}

c10l_tensor *c10i_float_constant(const c10i_optimizer *self, const c10i_operand *operand,
                                 int32_t ndim) {
    if (operand->source != C10I_FROM_SLOT || self->constants[operand->slot].tag != C10L_TAG_TENSOR)
        return NULL;
    c10l_tensor *tensor = self->constants[operand->slot].tensor;
    const bool fits = tensor->dtype == C10L_FLOAT32 && tensor->ndim == ndim && tensor->numel > 0 &&
                      tensor->device == C10L_CPU;
    return fits ? tensor : NULL;
}

bool c10i_number_of(const c10i_operand *operand, double *number) {
    const c10l_value *value = &operand->value;
    if (operand->source != C10I_FROM_CONSTANT)
        return false;
    if (value->tag == C10L_TAG_TENSOR && value->tensor->is_number) {
        const c10l_scalar scalar = c10i_scalar_load(value->tensor->data, value->tensor->dtype);
        *number = c10i_scalar_to_double(&scalar);
        return scalar.kind != C10L_SCALAR_COMPLEX;
    }
    *number = c10i_is_number_tag(value->tag) ? c10i_real_of(value) : 0;
    return c10i_is_number_tag(value->tag);
}

/* `since` counts steps as a producer does. */
static bool may_have_changed(const c10i_optimizer *self, const c10i_operand *operands,
                             int32_t count, int32_t since) {
    for (const c10i_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->source == C10I_FROM_ITEMS &&
            may_have_changed(self, operand->items, operand->value.count, since))
            return true;
        const c10i_slot *slot =
            operand->source == C10I_FROM_SLOT ? &self->graph->slots[operand->slot] : NULL;
        if (slot && slot->is_written &&
            c10i_max(self->uses[slot->alias].writer, self->last_region) > since)
            return true;
    }
    return false;
}

const c10i_step *c10i_producer_of(const c10i_optimizer *self, const c10i_operand *operand) {
    if (operand->source != C10I_FROM_SLOT || self->uses[operand->slot].producer == 0)
        return NULL;
    const c10i_slot_use *use = &self->uses[operand->slot];
    const c10i_step *step = &self->steps[use->producer - 1];
    if (step->kind != C10I_STEP_CALL || step->written || step->results[0] != operand->slot)
        return NULL;
    /* Far more items than any pattern has would make the passes take quadratic time. */
    enum { MOST_ITEMS = C10L_MAX_DIMS };
    for (int32_t i = 0; i < step->operand_count; i++) {
        if (step->operands[i].source == C10I_FROM_ITEMS &&
            step->operands[i].value.count > MOST_ITEMS)
            return NULL;
    }
    const bool is_stale =
        may_have_changed(self, operand, 1, use->producer) ||
        may_have_changed(self, step->operands, step->operand_count, use->producer);
    return is_stale ? NULL : step;
}

const c10i_step *c10i_sole_producer_of(const c10i_optimizer *self, const c10i_operand *operand) {
    const c10i_step *step = c10i_producer_of(self, operand);
    return step && self->uses[operand->slot].count == 1 ? step : NULL;
}

bool c10i_is_same(const c10i_operand *a, const c10i_operand *b) {
    const c10l_value *x = &a->value;
    const c10l_value *y = &b->value;
    if (a->source != b->source)
        return false;
    if (a->source == C10I_FROM_SLOT)
        return a->slot == b->slot;
    if (x->tag != y->tag || x->count != y->count)
        return false;
    for (int32_t i = 0; a->source == C10I_FROM_ITEMS && i < x->count; i++) {
        if (!c10i_is_same(&a->items[i], &b->items[i]))
            return false;
    }
    if (a->source != C10I_FROM_CONSTANT || x->integer == y->integer)
        return true;
    if (x->tag == C10L_TAG_INT_LIST)
        return x->count == 0 ||
               memcmp(x->integers, y->integers, (size_t)x->count * sizeof(int64_t)) == 0;
    return x->tag == C10L_TAG_STRING && strcmp(x->string, y->string) == 0;
}

/* The functions below return the end of the part of the pattern that matched, or NULL. */
static const char *match_operand(const c10i_optimizer *self, const c10i_operand *operand,
                                 const char *pattern, c10i_match *match);

static const char *after_separator(const char *pattern) {
    return pattern ? pattern + strspn(pattern, ", ") : NULL;
}

static const char *match_arguments(const c10i_optimizer *self, const c10i_step *step, bool swaps,
                                   const char *pattern, c10i_match *match) {
    for (int32_t i = 0; pattern && i < step->operand_count; i++) {
        const c10i_operand *operand = &step->operands[swaps && i < 2 ? 1 - i : i];
        const c10i_operand usual = c10i_constant_operand(step->op->schema->params[i].default_value);
        if (*pattern != ')')
            pattern = after_separator(match_operand(self, operand, pattern, match));
        else if (!c10i_is_same(operand, &usual))
            return NULL;
    }
    return pattern && *pattern == ')' ? pattern + 1 : NULL;
}

static const char *match_call(const c10i_optimizer *self, const c10i_step *step,
                              const char *pattern, c10i_match *match) {
    const size_t length = strcspn(pattern, "(");
    if (!c10i_calls_prefix(step, pattern, length))
        return NULL;
    const uint32_t bound = match->bound;
    const char *end = match_arguments(self, step, false, pattern + length + 1, match);
    if (end || !(c10i_calls(step, "add") || c10i_calls(step, "mul")))
        return end;
    match->bound = bound;
    return match_arguments(self, step, true, pattern + length + 1, match);
}

static const char *match_list(const c10i_optimizer *self, const c10i_operand *list,
                              const char *pattern, c10i_match *match) {
    if (list->source != C10I_FROM_ITEMS && list->value.tag != C10L_TAG_INT_LIST)
        return NULL;
    for (int32_t i = 0; pattern && i < list->value.count; i++) {
        const c10i_operand item =
            list->source == C10I_FROM_ITEMS
                ? list->items[i]
                : c10i_constant_operand(c10i_int_value(list->value.integers[i]));
        pattern =
            *pattern == ']' ? NULL : after_separator(match_operand(self, &item, pattern, match));
    }
    return pattern && *pattern == ']' ? pattern + 1 : NULL;
}

static const char *match_operand(const c10i_optimizer *self, const c10i_operand *operand,
                                 const char *pattern, c10i_match *match) {
    const char *end = pattern + strcspn(pattern, "(),]");
    if (*pattern == '[')
        return match_list(self, operand, pattern + 1, match);
    if (*end == '(')
        return match_call(self, c10i_producer_of(self, operand), pattern, match);
    if (*pattern == '_')
        return end;
    if (*pattern < 'a') {
        const double wanted = c10i_parse_double(pattern, &end);
        double number;
        return c10i_number_of(operand, &number) && fabs(number - wanted) <= 1e-6 * fabs(wanted)
                   ? end
                   : NULL;
    }
    const int letter = *pattern - 'a';
    if (match->bound >> letter & 1)
        return c10i_is_same(operand, &match->letters[letter]) ? end : NULL;
    match->bound |= 1U << letter;
    match->letters[letter] = *operand;
    return end;
}

bool c10i_matches(const c10i_optimizer *self, const c10i_step *step, const char *pattern,
                  c10i_match *match) {
    match->bound = 0;
    return match_call(self, step, pattern, match) != NULL;
}

c10i_activation c10i_activation_of(const c10i_optimizer *self, const c10i_step *step) {
    static const char *const patterns[C10I_ACTIVATION_COUNT] = {
        [C10I_ACTIVATION_RELU] = "relu(_)", [C10I_ACTIVATION_RELU6] = "relu6(_)",
        [C10I_ACTIVATION_GELU] = "gelu(_)", [C10I_ACTIVATION_GELU_TANH] = "gelu(_, a)",
        [C10I_ACTIVATION_SILU] = "silu(_)", [C10I_ACTIVATION_HARDSWISH] = "hardswish(_)",
    };
    const c10i_operand tanh =
        c10i_constant_operand((c10l_value){C10L_TAG_STRING, .string = "tanh"});
    c10i_match match;
    for (c10i_activation kind = C10I_ACTIVATION_RELU; kind < C10I_ACTIVATION_COUNT; kind++) {
        if (c10i_matches(self, step, patterns[kind], &match) &&
            (!match.bound || c10i_is_same(c10i_letter(&match, 'a'), &tanh)))
            return kind;
    }
    return c10i_matches(self, step, "hardtanh(_, 0, 6)", &match) ? C10I_ACTIVATION_RELU6
                                                                 : C10I_ACTIVATION_NONE;
}

bool c10i_convolution_of(const c10i_step *step, c10i_convolution *convolution) {
    enum { TRANSPOSED = 6, GROUPS = 8 }; /* among the operands of `convolution` */
    double transposed = 1;
    const bool is_general = c10i_calls(step, "convolution") &&
                            c10i_number_of(&step->operands[TRANSPOSED], &transposed) &&
                            transposed == 0;
    if (!is_general && !c10i_calls(step, "conv1d") && !c10i_calls(step, "conv2d"))
        return false;
    const c10i_operand *given = step->operands;
    *convolution = (c10i_convolution){
        given[0], given[1], given[2], given[3], given[4], given[5], given[is_general ? GROUPS : 6]};
    return true;
}
