/* The casts that the pointwise kernels do for shape/copy.cuh. */
#pragma once

#include <c10lite/c10lite.h>

/* Runs the plan of copy_on_device_ between two dtypes that one set of formulas reads in packets.
 * It declines any other pair. */
c10l_status cast_vectorized(const c10l_plan *plan);
