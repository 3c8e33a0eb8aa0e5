#pragma once

#include <c10lite/c10lite.h>

/* The plan of copy_on_device_, between two dtypes that one family of formulas has. It declines any
 * other pair. */
c10l_status cast_in_family(const c10l_plan *plan);
