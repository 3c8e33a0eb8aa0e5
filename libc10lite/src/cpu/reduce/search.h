/* Binary search for many values at once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For each value, how many of the sorted numbers are below it, or if `right` not above it. */
void c10i_search_f64(int64_t *places, const void *sorted, int64_t length, const void *values,
                     int64_t count, bool right);
