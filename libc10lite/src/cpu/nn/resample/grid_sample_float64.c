/* The loops of sampling at a grid in float64, which all instruction sets share. */
#include <stdint.h>

typedef double real;

/* Not fused, which in portable code would be a call. */
static inline double multiply_add(double a, double b, double c) {
    return a * b + c;
}

static inline void add_gathered(double *sums, const double *factors, const double *plane,
                                const int32_t *offsets) {
    for (int i = 0; i < 16; i++)
        sums[i] += factors[i] * (offsets[i] < 0 ? 0 : plane[offsets[i]]);
}

#include "cpu/nn/resample/grid_sample_loops.h"

void c10i_run_float64_grid_task(const void *job, int64_t task, void *scratch) {
    run_grid_task(job, task, scratch);
}
