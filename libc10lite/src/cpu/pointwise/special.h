/* The float64 forms of the special functions that have vectorized kernels. */
#pragma once

#include <stdbool.h>

double c10i_log_gamma(double x);

/* The modified Bessel function of order 0 or 1. If it is scaled, that is by exp(-|x|). */
double c10i_bessel(double x, int order, bool is_scaled);
