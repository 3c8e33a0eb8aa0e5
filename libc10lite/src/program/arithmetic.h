/* Python's arithmetic on boxed bools, ints and floats, in which a graph computes its sizes. */
#pragma once

#include "base/error.h"

#include <c10lite/value.h>

typedef enum c10i_operator {
    /* of one operand */
    C10I_NEG,
    C10I_POS,
    C10I_NOT,
    C10I_ABS,
    C10I_TRUNC,
    C10I_FLOOR,
    C10I_CEIL,
    C10I_ROUND,
    C10I_TO_FLOAT,
    C10I_SQRT,
    /* of two */
    C10I_ADD,
    C10I_SUB,
    C10I_MUL,
    C10I_TRUE_DIV,
    C10I_FLOOR_DIV,
    C10I_MOD,
    C10I_POW,
    C10I_MIN,
    C10I_MAX,
    C10I_AND,
    C10I_OR,
    C10I_XOR,
    C10I_LSHIFT,
    C10I_RSHIFT,
    C10I_EQ,
    C10I_NE,
    C10I_LT,
    C10I_LE,
    C10I_GT,
    C10I_GE,
    /* of three */
    C10I_IF_ELSE,
    C10I_NO_OPERATOR,
} c10i_operator;

enum { C10I_MAX_ARITY = 3 };

static inline int c10i_arity(c10i_operator operation) {
    return 1 + (operation >= C10I_ADD) + (operation >= C10I_IF_ELSE);
}

static inline bool c10i_is_number_tag(c10l_tag tag) {
    return tag == C10L_TAG_BOOL || tag == C10L_TAG_INT || tag == C10L_TAG_FLOAT;
}

static inline c10l_value c10i_int_value(int64_t integer) {
    return (c10l_value){.tag = C10L_TAG_INT, .integer = integer};
}

static inline c10l_value c10i_bool_value(bool truth) {
    return (c10l_value){.tag = C10L_TAG_BOOL, .integer = truth};
}

static inline c10l_value c10i_float_value(double real) {
    return (c10l_value){.tag = C10L_TAG_FLOAT, .real = real};
}

/* These two take a number. */
static inline double c10i_real_of(const c10l_value *number) {
    return number->tag == C10L_TAG_FLOAT ? number->real : (double)number->integer;
}

static inline bool c10i_is_true(const c10l_value *number) {
    return c10i_real_of(number) != 0;
}

/* The operator that Python or SymPy calls so, such as "_operator.floordiv" or "FloorDiv". */
c10i_operator c10i_operator_named(const char *name, size_t length);

/* Its name in Python, which ends at the first space. */
const char *c10i_operator_name(c10i_operator operation);

/* Fails where Python raises, for an int past 64 bits, and for an operand that is no number. */
c10l_status c10i_apply(c10i_operator operation, const c10l_value *operands, c10l_value *result);
