#pragma once

#include "calls/arguments.h"

/* Runs backward from a result, and sometimes again from a gradient. */
void differentiate(theme *shared, c10l_tensor *result);
