/* Comparisons of whole tensors. They give a bool, where an op gives tensors. A call that fails
 * leaves `result` as it was. */
#ifndef C10LITE_COMPARE_H
#define C10LITE_COMPARE_H

#include <c10lite/tensor.h>

/* Whether the two have the same shape and the same values. NaN equals nothing. */
C10L_API c10l_status c10l_equal(c10l_tensor *self, c10l_tensor *other, bool *result);

/* Whether c10l_isclose_within holds for every pair of elements. */
C10L_API c10l_status c10l_allclose(c10l_tensor *self, c10l_tensor *other, double rtol, double atol,
                                   bool equal_nan, bool *result);

#endif
