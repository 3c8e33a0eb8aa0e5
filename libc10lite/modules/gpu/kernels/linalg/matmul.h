/* Matrix products for the kernels of other ops. */
#pragma once

#include "blas/gemm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Queues result = alpha * (a @ b), or adds that to the result, by the BLAS or else by our own
 * kernel. The dtype is a floating-point one, there is no bias, and any size may be 0. */
c10l_status cuda_multiply(const c10l_plan *plan, cuda_gemm gemm, bool accumulates);

#ifdef __cplusplus
}
#endif
