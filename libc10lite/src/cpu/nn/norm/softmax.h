/* How softmax and its gradient see a contiguous tensor: as [outer, length, inner], with a line
 * along the middle dimension. If `inner` is above 1, neighbouring lines lie side by side in memory,
 * and are taken in strips. */
#pragma once

#include "tensor/shape.h"

/* Lines in a strip. A wider one reads longer runs, and a narrower one keeps its running values
 * nearer. */
enum { C10I_SOFTMAX_STRIP = 256 };

typedef struct c10i_softmax_lines {
    int64_t length;
    int64_t inner;
    int64_t strips; /* for each outer index */
    int64_t count;  /* of all strips */
    int64_t grain;  /* strips that are worth a thread */
} c10i_softmax_lines;

static inline c10i_softmax_lines c10i_softmax_lines_of(const c10l_tensor *tensor, int64_t dim) {
    enum { GRAIN = 16384 /* in elements */ };
    C10I_ASSERT(tensor->numel > 0);
    c10i_softmax_lines lines = {.length = 1, .inner = 1};
    if (tensor->ndim > 0) {
        lines.length = tensor->sizes[dim];
        lines.inner = c10i_product(tensor->sizes + dim + 1, tensor->ndim - dim - 1);
    }
    lines.strips = c10i_ceil_div(lines.inner, C10I_SOFTMAX_STRIP);
    lines.count = c10i_product(tensor->sizes, dim) * lines.strips;
    lines.grain = GRAIN / (lines.length * c10i_min(lines.inner, C10I_SOFTMAX_STRIP));
    return lines;
}
