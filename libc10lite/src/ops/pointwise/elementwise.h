/* The rules that the shape functions of elementwise ops share. */
#pragma once

#include "ops/core/planner.h"

/* Sets of dtypes, a bit each. */
enum {
    C10I_BOOLS = 1 << C10L_BOOL,
    C10I_INTEGERS = 1 << C10L_UINT8 | 1 << C10L_INT8 | 1 << C10L_INT16 | 1 << C10L_INT32 |
        1 << C10L_INT64,
    C10I_FLOATS = 1 << C10L_FLOAT16 | 1 << C10L_BFLOAT16 | 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64,
    C10I_FLOAT8S = 1 << C10L_FLOAT8_E4M3FN | 1 << C10L_FLOAT8_E5M2 | 1 << C10L_FLOAT8_E4M3FNUZ |
        1 << C10L_FLOAT8_E5M2FNUZ | 1 << C10L_FLOAT8_E8M0FNU,
    C10I_NUMBERS = C10I_INTEGERS | C10I_FLOATS,
    C10I_REALS = C10I_BOOLS | C10I_NUMBERS,
    C10I_COMPLEXES = 1 << C10L_COMPLEX32 | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128,
    C10I_ALL_DTYPES = (1 << C10L_KNOWN_DTYPE_COUNT) - 1,
};

/* Fails unless `dtype` is in the set. C10L_DTYPE_INVALID keeps the pending error. */
c10l_status c10i_require_dtype(c10l_dtype dtype, uint32_t allowed);

/* The result has the inputs' common dtype, which must be in the set. */
c10l_status c10i_declare_promoted(c10i_planner *planner, c10l_tensor *const *inputs, int count,
                                  uint32_t allowed);

/* The result has the inputs' common dtype, or the default floating-point one for bools and
 * integers. */
c10l_status c10i_declare_floating(c10i_planner *planner, c10l_tensor *const *inputs, int count);

/* The same, for an op that also takes complex numbers. */
c10l_status c10i_declare_inexact(c10i_planner *planner, c10l_tensor *const *inputs, int count);

/* Checks a factor such as `alpha` against the dtype that it will be converted to. */
c10l_status c10i_check_factor(const char *name, const c10l_scalar *factor, c10l_dtype dtype);

/* Promotes `*dtype` with the bounds of a clamp, either of which may be absent, and checks them. */
c10l_status c10i_promote_for_bounds(c10l_dtype *dtype, const c10l_scalar *min,
                                    const c10l_scalar *max);
