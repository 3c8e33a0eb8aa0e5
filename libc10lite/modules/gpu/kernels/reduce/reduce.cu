/* The reduce family, compiled as one unit since nvcc spends seconds on the headers of each. */
#include "kernels/reduce/extremum.cuh"
#include "kernels/reduce/logsumexp.cuh"
#include "kernels/reduce/scan.cuh"
#include "kernels/reduce/sort.cuh"
#include "kernels/reduce/sum.cuh"
#include "kernels/reduce/variance.cuh"

c10l_status cuda_register_reduce(void) {
    return register_each({register_extremum, register_logsumexp, register_scan, register_sort,
                          register_sum, register_variance});
}
