/* Drops the steps that give their input back, such as dropout in evaluation. */
#include "program/optimize/optimizer.h"

static bool matches_any(const c10i_optimizer *self, const c10i_step *step,
                        const char *const *patterns, c10i_match *match) {
    while (*patterns && !c10i_matches(self, step, *patterns, match))
        patterns++;
    return *patterns != NULL;
}

/* Every tensor of an optimized run is on the CPU, or else on the meta device. */
static bool keeps_place(const c10i_match *match) {
    const c10i_operand *device = c10i_letter(match, 'd');
    const c10i_operand *format = c10i_letter(match, 'f');
    return (!(match->bound >> ('d' - 'a') & 1) || device->source == C10I_FROM_DEVICE ||
            c10i_is_none(device)) &&
           (!(match->bound >> ('f' - 'a') & 1) || c10i_is_none(format) ||
            (format->source == C10I_FROM_CONSTANT &&
             format->value.integer == C10L_PRESERVE_FORMAT));
}

/* Each pattern is a no-op where its result has the dtype and the shape of x. */
static bool is_no_op(const c10i_optimizer *self, const c10i_step *step, c10i_match *match) {
    static const char *const same_objects[] = {"dropout(x, _, 0)", "dropout(x, 0, _)",
                                               "to.in_format(x, _, d, 0, f)", "to(x, _, d)", NULL};
    static const char *const views[] = {"reshape(x, _)",
                                        "expand(x, _)",
                                        "detach(x)",
                                        "movedim(x, [], [])",
                                        "slice.Tensor(x, _, 0, _, 1)",
                                        NULL};
    static const char *const copies[] = {"clone(x)", "clone.in_format(x, f)",
                                         "to.in_format(x, _, d, 1, f)", "mul(x, o)", NULL};
    if (matches_any(self, step, same_objects, match))
        return keeps_place(match);
    const c10i_slot *result = c10i_result_shape(self, step);
    if (!result || result->is_written)
        return false;
    if (matches_any(self, step, views, match))
        return !result->is_returned || !c10i_calls(step, "detach"); /* x may require grad */
    if (result->is_returned || result->keeps_order || !matches_any(self, step, copies, match) ||
        !keeps_place(match))
        return false;
    const c10i_slot *input = c10i_shape_of(self, c10i_letter(match, 'x'));
    double factor = 1;
    const bool scales = c10i_calls(step, "mul") &&
                        (!c10i_number_of(c10i_letter(match, 'o'), &factor) || factor != 1);
    return input && !input->is_written && !scales;
}

/* The inputs and the weights have the file's dtypes, so all else has. */
static bool asserts_what_is_known(const c10i_optimizer *self, const c10i_step *step) {
    enum { TENSOR, SIZE, STRIDE, DTYPE };
    if (step->kind != C10I_STEP_CALL ||
        strcmp(step->op->schema->name, "aten::_assert_tensor_metadata") != 0)
        return false;
    const c10i_slot *shape = c10i_shape_of(self, &step->operands[TENSOR]);
    const c10l_value *dtype = &step->operands[DTYPE].value;
    return shape && c10i_is_none(&step->operands[SIZE]) && dtype->tag == C10L_TAG_DTYPE &&
           dtype->integer == shape->dtype;
}

bool c10i_drop_no_op(c10i_optimizer *self, const c10i_step *step) {
    if (asserts_what_is_known(self, step))
        return true;
    c10i_match match;
    if (!is_no_op(self, step, &match) ||
        !c10i_are_alike(c10i_shape_of(self, c10i_letter(&match, 'x')),
                        c10i_result_shape(self, step)))
        return false;
    c10i_replace(self, step->results[0], *c10i_letter(&match, 'x'));
    return true;
}
