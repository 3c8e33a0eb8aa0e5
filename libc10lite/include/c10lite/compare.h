/* c10l_equal and c10l_allclose, which are ops like any other. */
#ifndef C10LITE_COMPARE_H
#define C10LITE_COMPARE_H

#include <c10lite/ops.h>

#endif
