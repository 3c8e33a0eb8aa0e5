/* The shape family, compiled as one unit since nvcc spends seconds on the headers of each. */
#include "kernels/shape/copy.cuh"
#include "kernels/shape/join.cuh"
#include "kernels/shape/pad.cuh"
#include "kernels/shape/rearrange.cuh"
#include "kernels/shape/triangle.cuh"

c10l_status cuda_register_shape(void) {
    return register_each(
        {register_copy, register_join, register_pad, register_rearrange, register_triangle});
}
