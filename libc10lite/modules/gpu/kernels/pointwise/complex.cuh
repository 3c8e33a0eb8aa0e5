/* The conjugate of a real tensor, which is a copy. Complex dtypes have no formulas, and fall back.
 */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

c10l_status register_complex() {
    return register_kernels({
        {"conj_physical", plain<Identity>},
    });
}

} // namespace
