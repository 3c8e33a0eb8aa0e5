/* Gives attention to the kernel for inference, which reads its operands where they lie: with any
 * strides, with fewer heads of keys than of queries, and only as far as the mask lets it. */
#include "program/optimize/optimizer.h"

#include <math.h>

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
        expanded->ndim != NDIM + c10i_calls(step, "reshape"))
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

/* The operands of fused_attention. */
enum { QUERY, KEY, VALUE, MASK, IS_CAUSAL, SCALE, OPERANDS };

static bool fuse(c10i_optimizer *self, const c10i_step *step, c10i_operand operands[OPERANDS]) {
    operands[QUERY] = before_copies(self, operands[QUERY]);
    operands[KEY] = before_repeats(self, operands[KEY]);
    operands[VALUE] = before_repeats(self, operands[VALUE]);
    const c10i_slot *query = c10i_shape_of(self, &operands[QUERY]);
    const c10i_slot *key = c10i_shape_of(self, &operands[KEY]);
    const c10i_slot *value = c10i_shape_of(self, &operands[VALUE]);
    /* One head of queries may be broadcast over the repeats of the keys. */
    const c10i_slot *result = c10i_result_shape(self, step);
    if (!fits_kernel(query, query) || !fits_kernel(result, query) || !fits_kernel(key, query) ||
        !fits_kernel(value, query) || key->sizes[HEADS] != value->sizes[HEADS])
        return false;
    c10i_emit_call(self, step, "fused_attention", operands, OPERANDS);
    return true;
}

static bool fuse_whole(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step, "scaled_dot_product_attention(q, k, v, m, 0, c, s, _)", &match))
        return false;
    c10i_operand operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        operands[i] = *c10i_letter(&match, "qkvmcs"[i]);
    return fuse(self, step, operands);
}

static bool is_dim(const c10i_operand *operand, int dim) {
    double number;
    return c10i_number_of(operand, &number) && (number == dim || number == dim - NDIM);
}

/* Finds the query, the key and the scale of scores that nothing else reads. */
static bool match_scores(const c10i_optimizer *self, const c10i_operand *scores,
                         c10i_operand operands[OPERANDS]) {
    const c10i_step *step = c10i_sole_producer_of(self, scores);
    c10i_match match;
    double scale = 1;
    const bool divides = c10i_matches(self, step, "div(p, s)", &match);
    if (divides || c10i_matches(self, step, "mul(p, s)", &match)) {
        if (!c10i_number_of(c10i_letter(&match, 's'), &scale) || !isnormal((float)scale))
            return false;
        step = c10i_sole_producer_of(self, c10i_letter(&match, 'p'));
    }
    if (!c10i_matches(self, step, "matmul(q, transpose(k, a, b))", &match))
        return false;
    const c10i_operand *a = c10i_letter(&match, 'a');
    const c10i_operand *b = c10i_letter(&match, 'b');
    operands[QUERY] = *c10i_letter(&match, 'q');
    operands[KEY] = *c10i_letter(&match, 'k');
    operands[SCALE] = c10i_constant_operand(c10i_float_value(divides ? 1 / scale : scale));
    return (is_dim(a, LENGTH) && is_dim(b, WIDTH)) || (is_dim(a, WIDTH) && is_dim(b, LENGTH));
}

/* softmax(query @ key.mT * scale + mask) @ value, where the scale and the mask may be missing. */
static bool fuse_written_out(c10i_optimizer *self, const c10i_step *step) {
    c10i_match match;
    if (!c10i_matches(self, step, "matmul(softmax(x, d, _), v)", &match) ||
        !c10i_sole_producer_of(self, step->operands) || !is_dim(c10i_letter(&match, 'd'), WIDTH))
        return false;
    c10i_operand operands[OPERANDS] = {
        [VALUE] = *c10i_letter(&match, 'v'),
        [IS_CAUSAL] = c10i_constant_operand((c10l_value){.tag = C10L_TAG_BOOL}),
    };
    c10i_operand scores = *c10i_letter(&match, 'x');
    if (c10i_matches(self, c10i_sole_producer_of(self, &scores), "add(x, m)", &match)) {
        const c10i_slot *mask = c10i_shape_of(self, c10i_letter(&match, 'm'));
        if (!mask || mask->dtype != C10L_FLOAT32 || mask->ndim < 2 ||
            !c10i_are_alike(c10i_shape_of(self, &scores),
                            c10i_shape_of(self, c10i_letter(&match, 'x'))))
            return false;
        scores = *c10i_letter(&match, 'x');
        operands[MASK] = *c10i_letter(&match, 'm');
    }
    return match_scores(self, &scores, operands) && fuse(self, step, operands);
}

bool c10i_fuse_attention(c10i_optimizer *self, const c10i_step *step) {
    return self->strides_are_free && (fuse_whole(self, step) || fuse_written_out(self, step));
}
