/* What cdist's shape function shares with its kernels. */
#pragma once

#include "op_table.h"

#include <string.h>

/* Whether Euclidean distances may come from a matrix product. */
static inline bool c10i_cdist_may_multiply(const c10l_cdist_args *args) {
    return strcmp(args->compute_mode, "donot_use_mm_for_euclid_dist") != 0;
}
