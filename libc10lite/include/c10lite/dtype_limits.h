/* The range and precision of each dtype. */
#ifndef C10LITE_DTYPE_LIMITS_H
#define C10LITE_DTYPE_LIMITS_H

#include <c10lite/dtype.h>

typedef struct c10l_float_limits {
    double min, max;        /* the finite ones */
    double eps;             /* from 1 to the next number */
    double smallest_normal; /* above 0 */
    double resolution;      /* 10 to the minus the number of decimal digits that are kept */
    c10l_dtype dtype;       /* the one described: for a complex dtype, that of its parts */
} c10l_float_limits;

typedef struct c10l_int_limits {
    int64_t min;
    uint64_t max;
} c10l_int_limits;

/* The first takes a floating-point or complex dtype, and the second an integer one, not bool. */
C10L_API c10l_status c10l_finfo(c10l_dtype dtype, c10l_float_limits *limits);
C10L_API c10l_status c10l_iinfo(c10l_dtype dtype, c10l_int_limits *limits);

#endif
