#include "derivatives.h"

#include <math.h>

/* x / distances, but 0 at a distance of 0. It works in place, so it needs no mask, and serves only
 * a backward that is not recorded. */
c10l_tensor *c10i_over_distances_in_place(c10l_tensor *x, c10l_tensor *distances) {
    c10l_tensor *quotient = c10l_defer(c10l_reciprocal(distances));
    const double nan = NAN;
    const double zero = 0;
    if (c10l_nan_to_num_with_(quotient, &nan, &zero, NULL) || c10l_mul_(quotient, x))
        return NULL;
    return quotient;
}
