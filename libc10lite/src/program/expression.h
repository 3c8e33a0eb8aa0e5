/* Expressions over the sizes of a run: what a dimension must be, and the rules among them. */
#pragma once

#include "base/builder.h"
#include "program/arena.h"
#include "program/arithmetic.h"

typedef enum c10i_term {
    C10I_TERM_NUMBER,
    C10I_TERM_SYMBOL, /* a named size, which a run binds */
    C10I_TERM_INPUT,  /* an input that is a number */
    C10I_TERM_SIZE,   /* of an input's dimension */
    C10I_TERM_STRIDE,
    C10I_TERM_OPERATION,
} c10i_term;

/* Immutable, in an arena, and at most C10I_MAX_EXPRESSION_DEPTH deep. */
typedef struct c10i_expression {
    c10i_term term;
    c10i_operator operation;
    int32_t depth;
    int32_t index; /* of the symbol or the input */
    int32_t dim;
    const char *name; /* of the same */
    c10l_value number;
    const struct c10i_expression *operands[C10I_MAX_ARITY];
} c10i_expression;

/* What the leaves stand for in one run. The inputs have the ranks that their ports say. */
typedef struct c10i_bindings {
    c10l_value *symbols; /* an int, or None while it is unbound */
    const c10l_value *inputs;
} c10i_bindings;

/* The result is None if it depends on an unbound symbol. */
c10l_status c10i_evaluate(const c10i_expression *expression, const c10i_bindings *bindings,
                          c10l_value *result);

/* The expression as scale * symbol + offset, with scale > 0. */
typedef struct c10i_linear {
    const c10i_expression *symbol; /* NULL if it has no such form */
    int64_t scale, offset;
} c10i_linear;

c10i_linear c10i_linear_form(const c10i_expression *expression);

/* In Python's notation. */
void c10i_append_expression(c10i_builder *text, const c10i_expression *expression);

/* An operator that is written between its operands. The higher `level` binds tighter. */
typedef struct c10i_infix {
    char text[4];
    uint8_t operation;
    uint8_t level;
} c10i_infix;

enum { C10I_LEVEL_NOT = 3, C10I_LEVEL_SIGN = 11 };

/* Ends with an empty text. One that begins another comes after that. */
extern const c10i_infix c10i_infixes[];
