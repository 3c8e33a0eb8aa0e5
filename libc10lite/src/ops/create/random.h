/* The check of a probability, which dropout and attention share with the random ops. */
#pragma once

#include <c10lite/error.h>

/* Fails, naming the argument, unless it is from 0 to 1. */
c10l_status c10i_check_probability(const char *name, double probability);
