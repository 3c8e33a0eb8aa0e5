/* Complex products, which matmul and addmm hand on. */
#pragma once

#include "cpu_kernels.h"

#define c10i_complex_matmul C10I_FOR_THIS_ISA(c10i_complex_matmul)
c10l_status c10i_complex_matmul(const c10l_plan *plan, c10l_tensor *a, c10l_tensor *b);

#define c10i_complex_addmm C10I_FOR_THIS_ISA(c10i_complex_addmm)
c10l_status c10i_complex_addmm(const c10l_plan *plan, const c10l_addmm_args *args);
