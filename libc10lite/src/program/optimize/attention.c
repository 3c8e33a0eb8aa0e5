/* Gives attention to the kernel for inference, which reads its operands where they lie: with any
 * strides, with fewer heads of keys than of queries, and only as far as the mask lets it. */
#include "program/optimize/optimizer.h"

enum { BATCH, HEADS, LENGTH, WIDTH, NDIM };

static c10i_operand before_copies(const c10i_optimizer *self, c10i_operand operand) {
    for (const c10i_step *copy; (copy = c10i_producer_of(self, &operand));
         operand = copy->operands[0]) {
        if (!c10i_calls(copy, "contiguous") && !c10i_calls(copy, "contiguous.in_format") &&
            !c10i_calls(copy, "clone.in_format"))
            break;
    }
    return operand;
}

/* The keys or values before each head was repeated for its group of queries. */
static c10i_operand before_repeats(const c10i_optimizer *self, c10i_operand operand) {
    operand = before_copies(self, operand);
    const c10i_step *step = c10i_producer_of(self, &operand);
    c10i_match match;
    if (!c10i_matches(self, step, "reshape(expand(unsqueeze(x, 2), _), _)", &match) &&
        !c10i_matches(self, step, "reshape(clone.in_format(expand(unsqueeze(x, 2), _), _), _)",
                      &match) &&
        !c10i_matches(self, step, "repeat_interleave(x, _, 1, _)", &match))
        return operand;
    const c10i_slot *few = c10i_shape_of(self, c10i_letter(&match, 'x'));
    const c10i_slot *many = c10i_shape_of(self, &operand);
    const c10i_slot *expanded = c10i_shape_of(self, step->operands);
    if (!few || !many || !expanded || few->ndim != NDIM || many->ndim != NDIM ||
        expanded->ndim < NDIM)
        return operand;
    /* Only the new dimension may have been expanded. */
    const bool only_repeats =
        few->sizes[BATCH] == many->sizes[BATCH] && few->sizes[HEADS] == expanded->sizes[HEADS] &&
        few->sizes[LENGTH] == many->sizes[LENGTH] && few->sizes[WIDTH] == many->sizes[WIDTH] &&
        few->sizes[BATCH] == expanded->sizes[BATCH] &&
        few->sizes[LENGTH] == expanded->sizes[expanded->ndim - 2] &&
        few->sizes[WIDTH] == expanded->sizes[expanded->ndim - 1];
    return only_repeats ? before_copies(self, *c10i_letter(&match, 'x')) : operand;
}

static bool fits_kernel(const c10i_slot *shape, const c10i_slot *query) {
    return shape && shape->ndim == NDIM && shape->dtype == C10L_FLOAT32 &&
           shape->sizes[BATCH] == query->sizes[BATCH] && shape->sizes[HEADS] > 0 &&
           query->sizes[HEADS] > 0 && query->sizes[HEADS] % shape->sizes[HEADS] == 0;
}

static bool fuse(c10i_optimizer *self, const c10i_step *step, const c10i_match *match) {
    const c10i_operand operands[] = {before_copies(self, *c10i_letter(match, 'q')),
                                     before_repeats(self, *c10i_letter(match, 'k')),
                                     before_repeats(self, *c10i_letter(match, 'v')),
                                     *c10i_letter(match, 'm'),
                                     *c10i_letter(match, 'c'),
                                     *c10i_letter(match, 's')};
    const c10i_slot *query = c10i_shape_of(self, &operands[0]);
    const c10i_slot *key = c10i_shape_of(self, &operands[1]);
    const c10i_slot *value = c10i_shape_of(self, &operands[2]);
    /* One head of queries may be broadcast over the repeats of the keys. */
    const c10i_slot *result = c10i_result_shape(self, step);
    if (!fits_kernel(query, query) || !fits_kernel(result, query) || !fits_kernel(key, query) ||
        !fits_kernel(value, query) || key->sizes[HEADS] != value->sizes[HEADS])
        return false;
    c10i_emit_call(self, step, "fused_attention", operands, C10I_COUNT_OF(operands));
    return true;
}

bool c10i_fuse_attention(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    return self->strides_are_free &&
           c10i_matches(self, step, "scaled_dot_product_attention(q, k, v, m, 0, c, s, _)",
                        &match) &&
           fuse(self, step, &match);
}
