/* An op's derivative. The generator makes those of the built-in ops from the tables in
 * derivatives/. */
#pragma once

#include "autograd/graph.h"
#include "op_table.h"

/* What a formula works with. A tensor that no wanted formula reads is C10L_NONE, or has only its
 * layout. */
typedef struct c10i_formula_call {
    const c10i_backward_step *step;
    const c10l_value *values;
    const void *args; /* the arguments as the op's struct, if it has one */
    c10l_tensor *const *results;
    const int32_t *first_input; /* for each parameter, the node's input that it is or starts at */
    void *owner;                /* see c10i_derivative */
} c10i_formula_call;

/* Bit p stands for parameter p, and bit C10L_MAX_PARAMS + r for result r. */
typedef struct c10i_reads {
    uint64_t data;
    uint64_t layout;
} c10i_reads;

typedef enum c10i_derivative_kind {
    C10I_DERIVATIVE_MISSING,   /* backward fails */
    C10I_DERIVATIVE_CONSTANT,  /* the results do not depend on the values of the inputs */
    C10I_DERIVATIVE_COMPOSITE, /* the public ops that it calls are recorded */
    C10I_DERIVATIVE_FORMULA,
} c10i_derivative_kind;

typedef struct c10i_derivative {
    c10i_derivative_kind kind;
    int plain_op;     /* the row's op, if the row has a form that works in place */
    const char *name; /* of the node; a composite makes none */
    c10l_status (*formula)(const c10i_formula_call *call);
    const c10i_reads *reads;   /* by the gradient of each parameter; NULL if all is read */
    uint32_t with_formula;     /* a bit for each parameter */
    uint32_t constant_params;  /* those whose values do not matter */
    uint32_t constant_results; /* those that have no gradient */
    void *owner;               /* for one that was registered, the object that holds all this */
} c10i_derivative;

/* The forms of a row share one, as do most composites. The positions are indexed by C10I_OP_*. */
extern const c10i_derivative c10i_derivatives[];
extern const uint16_t c10i_derivative_positions[];
