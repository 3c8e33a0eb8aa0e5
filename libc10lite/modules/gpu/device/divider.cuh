/* Division by an invariant integer with a multiplication and a shift (Granlund and Montgomery),
 * since a GPU has no instruction for it. */
#pragma once

#include "device/launch.cuh"

struct Divider {
    uint32_t multiplier;
    uint32_t shift;

    /* A divisor above 2^31 gives the quotient 0. */
    static Divider by(int64_t divisor) {
        MODULE_ASSERT(divisor > 0);
        if (divisor > int64_t{1} << 31)
            return {0, 31};
        const auto low = static_cast<uint32_t>(divisor);
        const uint32_t shift = low > 1 ? 32 - __builtin_clz(low - 1) : 0;
        const uint64_t excess = (uint64_t{1} << shift) - low;
        return {static_cast<uint32_t>((excess << 32) / low + 1), shift};
    }

    /* For a number below 2^31, so that the sum cannot overflow. */
    __device__ uint32_t divide(uint32_t number) const {
        return (__umulhi(number, multiplier) + number) >> shift;
    }
};
