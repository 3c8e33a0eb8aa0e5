/* What a schema does not say about valid arguments. */
#pragma once

#include <c10lite/dispatch.h>

typedef struct role {
    const char *op;     /* part of the op's name; NULL in the role of a parameter that has no row */
    const char *params; /* names, each with a space on both sides */

    /* A tensor's shape, a list, an int, a bool or, with '|' between them, the strings to choose
     * from.
     *
     * A digit is itself. A letter is a size that all of a call's arguments share, and in upper case
     * that size times `g`. '*' is their common shape, '#' a dimension of it and '^' all of those.
     * '+' is any small int from 1, and '?' any from 0. For an int[N], a single item stands for N of
     * them. "(4h)" is one size, four times `h`, and "(16)" is 16. Commas part the shapes of a list
     * of tensors. */
    const char *pattern;

    enum {
        HOLDS_DATA,
        HOLDS_INDICES,
        HOLDS_COUNTS, /* int64 from 1 */
        HOLDS_PIVOTS, /* int32 from 1 */
        HOLDS_TRUTHS,
        HOLDS_INTEGERS,
        HOLDS_COMPLEX,
        HOLDS_BYTES,
    } holds;
} role;

const role *find_role(const c10l_schema *schema, const c10l_param *param);
