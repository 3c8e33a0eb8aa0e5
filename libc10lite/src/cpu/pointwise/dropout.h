/* The step of dropout that attention shares with the dropout kernel. */
#pragma once

#include "cpu/create/philox.h"

typedef struct c10i_dropout {
    uint32_t chances; /* that a value is dropped, as c10l_chances gives them */
    double scale;     /* of those that are kept */
} c10i_dropout;

static inline c10i_dropout c10i_dropout_of(double p) {
    return (c10i_dropout){c10l_chances(p), p < 1 ? 1 / (1 - p) : 0};
}

/* Drops or scales float32 or float64 values, each by its own random word. `out` may be `in`. */
#define c10i_drop C10I_FOR_THIS_ISA(c10i_drop)
void c10i_drop(void *out, const void *in, c10l_dtype dtype, const uint32_t *words,
               c10i_dropout dropout, int64_t count);
