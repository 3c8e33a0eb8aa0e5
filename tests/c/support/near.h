#pragma once

#include "support/test.h"

#include <math.h>

static inline void check_near(double actual, double expected, double allowed) {
    if (!(fabs(actual - expected) <= allowed))
        FAIL("got %.17g, expected %.17g", actual, expected);
}
