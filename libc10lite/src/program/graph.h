/* What a program computes: blocks of steps over numbered slots, and its ports and weights. */
#pragma once

#include "dispatch/op.h"
#include "program/expression.h"

#include <c10lite/program.h>

/* A run has one value for each slot. A slot belongs to one block, and is set by one step or is an
 * input of the block. Inputs are borrowed; every other slot owns its value. */
typedef struct c10i_slot {
    c10l_tag tag; /* a tensor's or a number's, as the file says; a run may put anything there */

    /* What the file says of a tensor. `sizes` is NULL if it says nothing. A size that varies is a
     * negative hash of its expression, so that equal ones can be told. */
    c10l_dtype dtype;
    int32_t ndim;
    const int64_t *sizes;
    const int64_t *order; /* of the dimensions in memory, outermost first; NULL if not known */
    bool is_contiguous;   /* at the sizes of the export */

    /* These five are from c10i_find_aliases, and are the same for all slots that may share memory.
     * `alias` is one of those. */
    int32_t alias;
    int32_t last_write; /* one more than the place of that step in the main block, or 0 */
    bool is_written;
    bool is_returned;
    bool is_outer; /* an input's or a weight's memory, which outlives the run */

    bool keeps_order; /* ask the `alias`: some result depends on how this memory is laid out */
    bool is_defined;
    bool is_borrowed;
    const c10i_expression *expression; /* of an int over the symbols, or NULL */
} c10i_slot;

typedef enum c10i_source {
    C10I_FROM_CONSTANT,
    C10I_FROM_SLOT,
    C10I_FROM_ITEMS,  /* a list that is put together in each run */
    C10I_FROM_DEVICE, /* the program's */
} c10i_source;

/* Where one argument comes from. */
typedef struct c10i_operand {
    c10i_source source;
    int32_t slot;
    c10l_value value;           /* the constant; or the tag and the count of the list */
    struct c10i_operand *items; /* constants and slots */
} c10i_operand;

typedef enum c10i_step_kind {
    C10I_STEP_CALL,       /* of `op`, with an operand for each parameter */
    C10I_STEP_ARITHMETIC, /* by `operation` */
    C10I_STEP_WRAP,       /* a number as a tensor */
    C10I_STEP_RESTRIDE,   /* the first operand, with the strides in `strides` */
    C10I_STEP_FORWARD,    /* each operand as it is */
    C10I_STEP_WRITE_BACK, /* the second operand into the first, a weight, unseen by autograd */
    /* The operands of a region are the inputs of its blocks, after a first one that is its own. */
    C10I_STEP_COND,      /* the predicate. Blocks: if true, if false */
    C10I_STEP_GRAD_MODE, /* the flag */
    C10I_STEP_AUTOCAST,  /* whether it is on, for `device_type` and with `half_type` */
    C10I_STEP_WHILE,     /* None. Blocks: the condition, the body */
    C10I_STEP_SCAN,      /* how many operands after the carried ones are taken row by row */
} c10i_step_kind;

typedef struct c10i_step {
    c10i_step_kind kind;
    int32_t operand_count, result_count, release_count;
    c10i_operand *operands;
    int32_t *results;  /* slots; a list of tensors takes one for each item */
    int32_t *releases; /* the slots that no later step reads */
    const char *name;  /* of its node */
    union {
        struct {
            const c10l_op *op;
            uint32_t aliased, written; /* the operands that results may share, and that change */
        };
        c10i_operator operation;
        struct {
            const c10i_expression **strides; /* and then the offset */
            int32_t ndim;
            bool must_share; /* a copy would miss a later write */
        };
        struct {
            struct c10i_graph_block *blocks[2];
            int32_t carried_count; /* the first inputs, which the first outputs replace */
            int16_t device_type, half_type;
        };
    };
} c10i_step;

/* A call of one of our ops, with no operands yet, whose effects are those that its schema marks. */
c10i_step c10i_call_step(const c10l_op *op);

/* `op` is a built-in one's name with its overload, such as "slice.Tensor". */
bool c10i_calls(const c10i_step *step, const char *op);

/* The same, for the name in the first `length` characters of `op`. */
bool c10i_calls_prefix(const c10i_step *step, const char *op, size_t length);

/* Gives `all` an operand for each parameter: the `count` given ones, and then the defaults. */
void c10i_fill_defaults(const c10l_op *op, const c10i_operand *given, int32_t count,
                        c10i_operand *all);

static inline c10i_operand c10i_slot_operand(int32_t slot) {
    return (c10i_operand){.source = C10I_FROM_SLOT, .slot = slot};
}

static inline c10i_operand c10i_constant_operand(c10l_value value) {
    return (c10i_operand){.source = C10I_FROM_CONSTANT, .value = value};
}

/* Its last step forwards the outputs to slots of their own, from which the caller moves them. */
typedef struct c10i_graph_block {
    c10i_step *steps;
    int32_t *inputs;
    int32_t step_count, input_count;
    struct c10i_graph_block *next; /* in the graph's list of all */
} c10i_graph_block;

static inline const c10i_step *c10i_last_step(const c10i_graph_block *block) {
    return &block->steps[block->step_count - 1];
}

/* One dimension of an input, or its value if it is a number. */
typedef struct c10i_size_rule {
    const c10i_expression *expression; /* NULL if any will do */
    c10i_linear form;
    const c10l_port_size *size;
} c10i_size_rule;

typedef struct c10i_graph_input {
    c10l_port port;
    const c10i_size_rule *rules;
    int32_t rule_count;
    int32_t slot;
    bool is_on_cpu; /* wherever the program is */
} c10i_graph_input;

typedef struct c10i_weight {
    c10l_weight_info info;
    int32_t slot;
    int32_t tied_to;     /* the first weight that is the same tensor, which may be itself */
    int32_t shares_with; /* the first in the same storage */
} c10i_weight;

/* An entry of a table that is sorted by name. */
typedef struct c10i_name {
    const char *name;
    int32_t index;
} c10i_name;

void c10i_sort_names(c10i_name *names, int32_t count);

/* -1 if it is not there. */
int32_t c10i_index_named(const c10i_name *names, int32_t count, const char *name);

/* A counted object, immutable once it is read. All but `slots` lives in its arena. */
typedef struct c10i_graph {
    c10i_object object;
    c10i_arena arena;
    c10i_graph_block *main; /* also the head of the list */
    c10i_slot *slots;
    int32_t slot_count, symbol_count;
    int32_t most_items; /* in all the lists of one step */

    c10i_graph_input *inputs;
    c10l_port *outputs;
    const c10i_expression **guards; /* each must be true of the inputs */
    int32_t input_count, output_count, guard_count;
    c10l_nesting input_nesting, output_nesting;

    c10i_weight *weights;
    c10i_name *weight_names;
    int32_t weight_count;
    bool has_state;
    bool keeps_orders;         /* of some slots */
    bool has_views_in_regions; /* that had to stay views */
    bool enables_grad;         /* in some region, whatever its caller's mode is */
} c10i_graph;

c10i_graph *c10i_graph_new(void);

/* Follows what the main block writes and returns through all aliases, and marks the slots. */
void c10i_find_aliases(c10i_graph *graph);

/* Lets each view that no later step writes to be a copy, since our strides may not be PyTorch's.
 * The memory under the other views, and under `as_strided`, is marked to keep PyTorch's order.
 * Returns whether the strides of some temporary still decide what a write reaches. */
bool c10i_relax_views(c10i_graph *graph, c10i_graph_block *block);

/* Gives the steps their releases, in the blocks from the main one up to `end`. */
c10l_status c10i_plan_releases(c10i_graph *graph, const c10i_graph_block *end);
