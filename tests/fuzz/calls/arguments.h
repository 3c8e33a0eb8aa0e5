/* Arguments for any op, chosen so that most calls are valid. */
#pragma once

#include "calls/operands.h"

enum { LETTER_COUNT = 26, MAX_LISTED = 4 };

/* What the arguments of a call have in common. */
typedef struct theme {
    choices *from;
    operands made;
    c10l_dtype dtype;
    shape common;
    int64_t sizes[LETTER_COUNT]; /* -1 until first used */
    int32_t list_length;         /* of the lists of tensors and numbers; -1 until first used */
} theme;

/* What a boxed value borrows. */
typedef union argument_memory {
    shape integers;
    c10l_tensor *tensors[MAX_LISTED];
    c10l_scalar scalars[MAX_RANK];
    double reals[MAX_RANK];
    char string[64];
} argument_memory;

theme choose_theme(choices *from);

/* Ends the program if it does not know the type. */
c10l_value choose_argument(theme *shared, const c10l_schema *schema, int32_t index,
                           argument_memory *memory);

bool is_out_param(const c10l_param *param);
