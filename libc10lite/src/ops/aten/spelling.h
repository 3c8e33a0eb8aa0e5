/* Our ops under ATen's exact schemas, which is how exported programs call them. */
#pragma once

#include "dispatch/op.h"

/* A counted object: how a call in ATen's spelling becomes a call of an op of ours. The results are
 * the op's, in order. Where the op's parameter wants it, the caller converts a number to a tensor,
 * an int to a list of one, an int or a bool to a float, and None to the parameter's default. */
typedef struct c10i_spelling {
    c10i_object object;
    const c10l_schema *schema; /* ATen's, with its defaults and alias marks; a custom op's own */
    const c10l_op *op;

    /* For each of the op's parameters, the index of the one in `schema` that gives it, or else -1
     * and a constant, whose contents live forever. */
    int8_t sources[C10L_MAX_PARAMS];
    c10l_value constants[C10L_MAX_PARAMS];

    /* Bit i: a result may share memory with the schema's parameter i, also where no mark says so,
     * as in dropout and einsum. */
    uint32_t aliased;

    /* Where we lack the form that ATen has, the caller makes up for it. Bit i: the op's parameter i
     * gets a copy of its argument. And each result is then written to the schema's parameter in
     * `targets`, unless that is -1. */
    uint32_t copied;
    int8_t targets[C10L_MAX_RESULTS];

    c10l_op *parsed; /* private: what holds `schema`, or NULL if the op does */
} c10i_spelling;

/* `name` is "aten::add.Tensor", "aten::relu" or a custom op's "my::op". Gives
 * C10L_ERROR_NOT_IMPLEMENTED for one that we lack. */
c10i_spelling *c10i_spelling_find(const char *name);
