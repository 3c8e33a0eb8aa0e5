/* A border that is made of a tensor's own elements, as shape functions and kernels both see it. */
#pragma once

#include "tensor/shape.h"

#include <c10lite/plan.h>

typedef enum c10i_pad_mode { C10I_REFLECT, C10I_REPLICATE, C10I_CIRCULAR } c10i_pad_mode;

/* Position p of the result stands at p - before in the input. If that is outside [first, last], the
 * mode leads it back in. */
typedef struct c10i_pad_axis {
    int64_t size;
    int64_t padded_size;
    int64_t before;
    int64_t first;
    int64_t last;
} c10i_pad_axis;

enum { C10I_PAD_AXES = 3 };

/* The input, seen as [planes, axes[2].size, axes[1].size, axes[0].size, channels]. */
typedef struct c10i_border {
    c10i_pad_mode mode;
    int64_t planes;
    int64_t channels;
    c10i_pad_axis axes[C10I_PAD_AXES];
    c10i_shape padded; /* the shape of the result */
} c10i_border;

/* Checks the arguments, but for the sizes of the input. */
c10l_status c10i_describe_border(c10i_border *border, c10l_ints sizes, c10l_ints pad,
                                 const char *mode);
