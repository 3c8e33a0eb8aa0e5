/* The create family, compiled as one unit since nvcc spends seconds on the headers of each. */
#include "kernels/create/random.cuh"
#include "kernels/create/random_indices.cuh"
#include "kernels/create/range.cuh"

c10l_status cuda_register_create(void) {
    return register_each({register_random, register_random_indices, register_range});
}
