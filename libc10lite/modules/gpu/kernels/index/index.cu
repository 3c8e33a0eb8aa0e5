/* The index family, compiled as one unit since nvcc spends seconds on the headers of each. */
#include "kernels/index/bincount.cuh"
#include "kernels/index/embedding.cuh"
#include "kernels/index/gather.cuh"
#include "kernels/index/masked.cuh"
#include "kernels/index/scatter.cuh"

c10l_status cuda_register_index(void) {
    return register_each({register_bincount, register_embedding, register_gather, register_masked,
                          register_scatter});
}
