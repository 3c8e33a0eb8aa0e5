/* A sum of exponentials that cannot overflow, for logsumexp and softmax. */
#pragma once

#include "device/launch.cuh"

namespace {

struct Mass {
    float largest;
    float sum; /* of exp(x - largest), through which a NaN spreads */
};

/* The largest element weighs 1 even if it is infinite. */
__device__ inline Mass join_masses(Mass a, Mass b) {
    const Mass high = a.largest > b.largest ? a : b;
    const Mass low = a.largest > b.largest ? b : a;
    const float gap = low.largest == high.largest ? 0 : low.largest - high.largest;
    return {high.largest, fmaf(low.sum, expf(gap), high.sum)};
}

} // namespace
