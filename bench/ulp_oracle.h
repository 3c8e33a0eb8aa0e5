/* Quick estimates of a function of the C library at many evenly spaced points, each good to about
 * 0.001 ULP of float32. Most come from a few calls and some arithmetic. */
#pragma once

#include <math.h>

enum { RUN_LENGTH = 2048 };

typedef double (*reference_fn)(double);

typedef struct oracle {
    reference_fn reference;
    double step;
    double sines[RUN_LENGTH]; /* for sin, cos and tan: of each multiple of the step */
    double cosines[RUN_LENGTH];
} oracle;

void oracle_start(oracle *self, reference_fn reference, double step);

/* The values at first + i * step, for up to RUN_LENGTH points that share a sign and an exponent. */
void oracle_estimate(const oracle *self, double first, int count, double *values);

/* 2^128 stands for everything that overflows float32. */
static inline double within_range(double value) {
    return fabs(value) > 0x1p128 ? copysign(0x1p128, value) : value;
}
