/* Element types and their promotion, which follows PyTorch. */
#ifndef C10LITE_DTYPE_H
#define C10LITE_DTYPE_H

#include <c10lite/error.h>

typedef int32_t c10l_dtype;
enum {
    C10L_BOOL = 0,
    C10L_UINT8 = 1,
    C10L_INT8 = 2,
    C10L_INT16 = 3,
    C10L_INT32 = 4,
    C10L_INT64 = 5,
    C10L_FLOAT16 = 6,
    C10L_BFLOAT16 = 7,
    C10L_FLOAT32 = 8,
    C10L_FLOAT64 = 9,
    C10L_UINT16 = 10,
    C10L_UINT32 = 11,
    C10L_UINT64 = 12,
    C10L_COMPLEX32 = 13,
    C10L_COMPLEX64 = 14,
    C10L_COMPLEX128 = 15,
    C10L_DTYPE_COUNT = 16, /* of those above; it stays, since programs size tables by it */

    /* These can be stored, moved, cast and tested for equality, but have no arithmetic. */
    C10L_FLOAT8_E4M3FN = 16,
    C10L_FLOAT8_E5M2 = 17,
    C10L_FLOAT8_E4M3FNUZ = 18,
    C10L_FLOAT8_E5M2FNUZ = 19,
    C10L_FLOAT8_E8M0FNU = 20,
    C10L_KNOWN_DTYPE_COUNT = 21, /* of all dtypes; it grows with each new one */

    C10L_DTYPE_AUTO = -1,    /* an optional dtype that is absent: the op chooses */
    C10L_DTYPE_INVALID = -2, /* a failed result, which fails the call that it is passed to */
};

/* For a number that is no dtype these give "invalid", 0 and false. The name lives forever. */
C10L_API const char *c10l_dtype_name(c10l_dtype dtype);
C10L_API int64_t c10l_dtype_size(c10l_dtype dtype);
C10L_API bool c10l_dtype_is_floating_point(c10l_dtype dtype);
C10L_API bool c10l_dtype_is_complex(c10l_dtype dtype);
C10L_API bool c10l_dtype_is_signed(c10l_dtype dtype);

/* The smallest dtype that stands for both, or C10L_DTYPE_INVALID. */
C10L_API c10l_dtype c10l_promote_types(c10l_dtype a, c10l_dtype b);

/* Whether a result may be written to a tensor of dtype `to`: the kind (bool, integer, floating,
 * complex) may rise but not fall. */
C10L_API bool c10l_can_cast(c10l_dtype from, c10l_dtype to);

/* The process-wide dtype of new floating-point tensors, at first C10L_FLOAT32. */
C10L_API c10l_dtype c10l_get_default_dtype(void);
C10L_API c10l_status c10l_set_default_dtype(c10l_dtype dtype);

#endif
