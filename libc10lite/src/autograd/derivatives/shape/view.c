/* The gradient of permute. */
#include "derivatives.h"

c10l_tensor *c10i_unpermuted(c10l_tensor *grad, c10l_ints dims) {
    int64_t inverse[C10L_MAX_DIMS];
    for (int64_t i = 0; i < dims.count; i++)
        inverse[dims.items[i] < 0 ? dims.items[i] + dims.count : dims.items[i]] = i;
    return c10l_defer(c10l_permute(grad, inverse, dims.count));
}
