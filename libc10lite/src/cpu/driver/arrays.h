/* Arithmetic on plain arrays in host memory, by the loops of the elementwise kernels. It is for
 * callers outside cpu/ that have no tensors, and too little work to pay for making some. */
#pragma once

#include <c10lite/dtype.h>

/* Adjacent elements, or one element that stands for all. */
typedef struct c10i_array {
    const void *data;
    c10l_dtype dtype;
    bool is_one_value;
} c10i_array;

typedef enum c10i_array_op {
    C10I_ARRAY_ADD,
    C10I_ARRAY_MUL,
    C10I_ARRAY_DIV,
    C10I_ARRAY_MINIMUM,
    C10I_ARRAY_MAXIMUM,
} c10i_array_op;

/* Sets arrays[0] to `op` of arrays[1] and arrays[2], for `length` > 0 elements. The result may be
 * one of the inputs. It is computed in its own dtype, or in float32 if that is a half type. */
typedef c10l_status c10i_array_kernel(c10i_array_op op, const c10i_array arrays[3], int64_t length);

/* Runs the kernel of the selected instruction set, which is one of the others. */
c10i_array_kernel c10i_combine_arrays;
c10i_array_kernel c10i_combine_arrays_default;
c10i_array_kernel c10i_combine_arrays_avx2;
c10i_array_kernel c10i_combine_arrays_avx512;
c10i_array_kernel c10i_combine_arrays_neon;
