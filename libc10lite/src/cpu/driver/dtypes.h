/* The dtypes that the CPU's loops were written for, and the check that refuses all others.
 *
 * A shape function says what an op means for a dtype; these sets say what has loops. Each member is
 * named, so a dtype that is added to the library is in none of them until its loops exist. Every
 * kernel checks its tensors against a set before it writes, itself or through its driver. Past that
 * check, a loop may tell the members apart by elimination. */
#pragma once

#include "tensor/tensor.h"

/* Sets of dtypes, a bit each. */
enum {
    C10I_CPU_BOOL = 1 << C10L_BOOL,
    C10I_CPU_INDICES = 1 << C10L_INT32 | 1 << C10L_INT64,
    C10I_CPU_INTEGERS = C10I_CPU_INDICES | 1 << C10L_UINT8 | 1 << C10L_INT8 | 1 << C10L_INT16,
    C10I_CPU_WIDE_UNSIGNED = 1 << C10L_UINT16 | 1 << C10L_UINT32 | 1 << C10L_UINT64,
    C10I_CPU_HALVES = 1 << C10L_FLOAT16 | 1 << C10L_BFLOAT16,
    C10I_CPU_FLOATS = C10I_CPU_HALVES | 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64,
    C10I_CPU_FLOAT8S = 1 << C10L_FLOAT8_E4M3FN | 1 << C10L_FLOAT8_E5M2 | 1 << C10L_FLOAT8_E4M3FNUZ |
        1 << C10L_FLOAT8_E5M2FNUZ | 1 << C10L_FLOAT8_E8M0FNU,
    C10I_CPU_COMPLEX = 1 << C10L_COMPLEX32 | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128,
    C10I_CPU_NUMBERS = C10I_CPU_INTEGERS | C10I_CPU_FLOATS,
    C10I_CPU_REALS = C10I_CPU_BOOL | C10I_CPU_NUMBERS | C10I_CPU_WIDE_UNSIGNED,

    /* What c10i_cast converts and c10i_copy_block moves. */
    C10I_CPU_STORABLE = C10I_CPU_REALS | C10I_CPU_FLOAT8S | C10I_CPU_COMPLEX,
};

static inline bool c10i_is_among(c10l_dtype dtype, uint32_t set) {
    return (uint32_t)dtype < 32 && (set >> dtype & 1);
}

/* Fails with C10L_ERROR_NOT_IMPLEMENTED unless the dtype is in the set. */
static inline c10l_status c10i_check_among(c10l_dtype dtype, uint32_t set) {
    return c10i_is_among(dtype, set) ? C10L_OK : c10i_fail_dtype(dtype);
}

C10I_INLINE c10l_status c10i_check_dtypes(uint32_t set, const c10l_tensor *const *tensors,
                                          int count) {
    for (int i = 0; i < count; i++) {
        if (tensors[i] != C10L_NONE)
            C10I_TRY(c10i_check_among(tensors[i]->dtype, set));
    }
    return C10L_OK;
}

/* Checks the dtype of each tensor against the set. C10L_NONE passes. */
#define C10I_CHECK_DTYPES(set, ...)                                                                \
    c10i_check_dtypes(set, (const c10l_tensor *const[]){__VA_ARGS__},                              \
                      C10I_COUNT_OF(((const c10l_tensor *const[]){__VA_ARGS__})))

/* What the values of a floating-point dtype, or the parts of a complex one, are computed in. */
static inline c10l_dtype c10i_loop_dtype(c10l_dtype dtype) {
    C10I_ASSERT(c10i_is_among(dtype, C10I_CPU_FLOATS | C10I_CPU_COMPLEX));
    return dtype == C10L_FLOAT64 || dtype == C10L_COMPLEX128 ? C10L_FLOAT64 : C10L_FLOAT32;
}
