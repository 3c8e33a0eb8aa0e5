/* The state of the online softmax: a sum of exponentials, rescaled to the largest element so far,
 * which cannot overflow. */
#pragma once

#include "device/launch.cuh"

struct ExpSum {
    float largest;
    float sum; /* of exp(x - largest), through which a NaN spreads */
};

/* The largest element counts as exp(0) even if it is infinite. */
__device__ inline ExpSum combine_exp_sums(ExpSum a, ExpSum b) {
    const ExpSum high = a.largest > b.largest ? a : b;
    const ExpSum low = a.largest > b.largest ? b : a;
    const float gap = low.largest == high.largest ? 0 : low.largest - high.largest;
    return {high.largest, fmaf(low.sum, expf(gap), high.sum)};
}
