/* Makes the list of steps for runs that record no gradient.
 *
 * A pass is one sweep over the main block. It looks at a step, and back at those that gave its
 * operands, and may put other steps in its place. What that leaves unused is then removed. A pass
 * trusts the file for dtypes and shapes, but the ops that it calls check theirs again.
 *
 * After a failure every function does nothing, and `status` is checked once. */
#pragma once

#include "ops/nn/activation_kind.h"
#include "program/graph.h"

typedef struct c10i_slot_use {
    int32_t count;    /* of the operands that read it, when the sweep began */
    int32_t producer; /* one more than its step's place in `steps`, or 0 */
    int32_t writer; /* likewise for the latest step that wrote to the slots whose `alias` this is */
    int32_t packed; /* one more than the slot of its packed form, or 0 */
    int32_t bucket; /* of repeats.c's hash table, which has as many: one more than a slot, or 0 */
    const c10i_operand *replacement;
} c10i_slot_use;

/* The three arrays have an item for each of the graph's slots, and may move when one is added. */
typedef struct c10i_optimizer {
    c10l_status status;
    c10i_graph *graph;
    c10l_value *constants; /* owning; None for a slot that a run must compute */
    c10i_slot_use *uses;
    size_t slot_capacity;

    c10i_step *steps; /* what this sweep has put out so far; they move when one is added */
    size_t step_count, step_capacity;
    int32_t last_region;   /* counted as a producer is; it may write to anything */
    bool strides_are_free; /* those of temporaries do not decide what any write reaches */

    c10l_tensor *slab; /* the block that packed weights go to next, or NULL */
    int64_t slab_bytes_used, packed_bytes;
} c10i_optimizer;

/* A graph for these weights, which must not change while it is used. It retains `plain`. Unless it
 * `keeps_packed` weights, its steps pack each just before its use. */
c10i_graph *c10i_optimize(c10i_graph *plain, c10l_tensor *const *weights, c10l_passes skipped,
                          bool keeps_packed);

/* Each pass says whether it has dealt with the step. If not, that is put out as it is. */
bool c10i_undo_in_place(c10i_optimizer *self, const c10i_step *step);
bool c10i_drop_no_op(c10i_optimizer *self, const c10i_step *step);
bool c10i_fold_constant(c10i_optimizer *self, const c10i_step *step);
bool c10i_drop_repeat(c10i_optimizer *self, const c10i_step *step);
bool c10i_fold_batch_norm(c10i_optimizer *self, const c10i_step *step);
bool c10i_recognize_idiom(c10i_optimizer *self, const c10i_step *step);
bool c10i_hoist_selection(c10i_optimizer *self, const c10i_step *step);
bool c10i_fuse_attention(c10i_optimizer *self, const c10i_step *step);
bool c10i_fuse_product(c10i_optimizer *self, const c10i_step *step);
bool c10i_fuse_convolution(c10i_optimizer *self, const c10i_step *step);
bool c10i_keep_packed(c10i_optimizer *self, const c10i_step *step);

/* Drops the steps whose results nothing reads, and counts the uses of the rest. */
void c10i_remove_dead_steps(c10i_optimizer *self);

/* Whether the step does nothing but give results that follow from its operands. */
bool c10i_is_pure(const c10i_step *step);

/* --- Putting out --- */

void c10i_emit(c10i_optimizer *self, const c10i_step *step);

/* Puts out a call of a built-in op, whose other arguments take their defaults. It sets the first
 * result of `replaced`, or with NULL a new slot. Returns that. */
c10i_operand c10i_emit_call(c10i_optimizer *self, const c10i_step *replaced, const char *op,
                            const c10i_operand *operands, int32_t count);

/* Later steps read `operand` in place of the slot. */
void c10i_replace(c10i_optimizer *self, int32_t slot, c10i_operand operand);

/* A new slot for a tensor, whose reference it takes. NULL is a failure. */
c10i_operand c10i_add_constant(c10i_optimizer *self, c10l_tensor *tensor);

/* A constant list with a copy of the numbers. */
c10i_operand c10i_ints_operand(c10i_optimizer *self, const int64_t *items, int32_t count);

/* --- Looking back: match.c --- */

/* What the file says of the operand's tensor, or NULL. */
const c10i_slot *c10i_shape_of(const c10i_optimizer *self, const c10i_operand *operand);
const c10i_slot *c10i_result_shape(const c10i_optimizer *self, const c10i_step *step);

/* False if either is NULL. */
bool c10i_are_alike(const c10i_slot *a, const c10i_slot *b);

/* NULL unless the operand is a constant tensor of float32, with that many dimensions. */
c10l_tensor *c10i_float_constant(const c10i_optimizer *self, const c10i_operand *operand,
                                 int32_t ndim);

static inline bool c10i_is_none(const c10i_operand *operand) {
    return operand->source == C10I_FROM_CONSTANT && operand->value.tag == C10L_TAG_NONE;
}

bool c10i_is_same(const c10i_operand *a, const c10i_operand *b);

/* Whether it is a constant number, also one that stands for a tensor. */
bool c10i_number_of(const c10i_operand *operand, double *number);

/* The call whose first result the operand is, if running that again here would give the same. */
const c10i_step *c10i_producer_of(const c10i_optimizer *self, const c10i_operand *operand);

/* The same, where nothing else reads that result. */
const c10i_step *c10i_sole_producer_of(const c10i_optimizer *self, const c10i_operand *operand);

/* What a pattern's letters stand for. */
typedef struct c10i_match {
    c10i_operand letters['z' - 'a' + 1];
    uint32_t bound;
} c10i_match;

static inline const c10i_operand *c10i_letter(const c10i_match *match, char letter) {
    return &match->letters[letter - 'a'];
}

/* Holds a step, and the producers of its operands, against a pattern such as "mul(x, sigmoid(x))".
 * A letter is the same operand wherever it stands, and `_` is any. A number is a constant that is
 * equal to six digits. Brackets hold a list. Arguments that are left out must have their defaults,
 * and those of `add` and `mul` may come in either order. */
bool c10i_matches(const c10i_optimizer *self, const c10i_step *step, const char *pattern,
                  c10i_match *match);

/* C10I_ACTIVATION_NONE for a step that is none of them. */
c10i_activation c10i_activation_of(const c10i_optimizer *self, const c10i_step *step);

/* The operands of packed_linear and of fused_quantized_linear. */
enum {
    C10I_PRODUCT_INPUT,
    C10I_PRODUCT_WEIGHT,
    C10I_PRODUCT_WIDTH,
    C10I_PRODUCT_BIAS,
    C10I_PRODUCT_ACTIVATION,
    C10I_PRODUCT_UP_WEIGHT,
    C10I_PRODUCT_UP_BIAS,
    C10I_PRODUCT_RESIDUAL,
    C10I_PRODUCT_OPERANDS,
};

/* A forward convolution of any spelling, over one or two axes. */
typedef struct c10i_convolution {
    c10i_operand input, weight, bias, stride, padding, dilation, groups;
} c10i_convolution;

bool c10i_convolution_of(const c10i_step *step, c10i_convolution *convolution);
