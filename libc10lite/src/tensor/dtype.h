/* What the library needs to know about each dtype. */
#pragma once

#include "base/common.h"

#include <c10lite/dtype.h>

enum { C10I_MAX_ITEM_SIZE = 16 };

/* In the order of promotion. */
typedef enum c10i_kind {
    C10I_KIND_BOOL,
    C10I_KIND_INT,
    C10I_KIND_FLOAT,
    C10I_KIND_COMPLEX,
} c10i_kind;

typedef struct c10i_dtype_info {
    const char *name;
    uint8_t size;
    uint8_t kind;
    bool is_signed;
} c10i_dtype_info;

extern const c10i_dtype_info c10i_dtypes[C10L_KNOWN_DTYPE_COUNT];

static inline bool c10i_is_dtype(int64_t number) {
    return number >= 0 && number < C10L_KNOWN_DTYPE_COUNT;
}

/* Fails for a number that is no dtype, keeping the pending error for C10L_DTYPE_INVALID. */
c10l_status c10i_check_dtype(const char *function, c10l_dtype dtype);

/* The functions below take only a valid dtype. */
static inline int64_t c10i_item_size(c10l_dtype dtype) {
    return c10i_dtypes[dtype].size;
}

static inline c10i_kind c10i_kind_of(c10l_dtype dtype) {
    return c10i_dtypes[dtype].kind;
}

static inline bool c10i_is_half(c10l_dtype dtype) {
    return dtype == C10L_FLOAT16 || dtype == C10L_BFLOAT16;
}

static inline bool c10i_is_float8(c10l_dtype dtype) {
    return dtype >= C10L_FLOAT8_E4M3FN && dtype <= C10L_FLOAT8_E8M0FNU;
}

/* What an element's address must be a multiple of. */
static inline int64_t c10i_item_alignment(c10l_dtype dtype) {
    return c10i_item_size(dtype) / (c10i_kind_of(dtype) == C10I_KIND_COMPLEX ? 2 : 1);
}

/* The complex dtype that holds a floating-point one, and the dtype of a complex one's parts. */
c10l_dtype c10i_complex_dtype(c10l_dtype real);
c10l_dtype c10i_real_dtype(c10l_dtype complex);

/* The default dtype for bool and integers, as true division needs; any other is unchanged. */
c10l_dtype c10i_floating_dtype(c10l_dtype dtype);

/* The largest finite number of a floating-point dtype, or of a complex one's parts. */
double c10i_largest_finite(c10l_dtype dtype);

/* Sets the error for two dtypes that cannot be promoted, and returns C10L_DTYPE_INVALID. */
c10l_dtype c10i_fail_promotion(c10l_dtype a, c10l_dtype b) C10I_COLD;

/* The error for an op that has no kernel for a dtype. */
c10l_status c10i_fail_dtype(c10l_dtype dtype) C10I_COLD;
