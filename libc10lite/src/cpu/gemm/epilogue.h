/* The last steps of a fused product, on a block of float32 sums that is still in cache. */
#pragma once

#include "cpu/gemm/paths.h"
#include "ops/nn/activation_kind.h"

/* results = activation(sums + addend) * gate + residual, with the bits of those ops one after
 * another, but that the far tail of an activation is zero. An addend, gate or residual that has no
 * data is left out. A stride of 0 repeats a row. `results` may be the sums, and overlaps nothing
 * else. */
typedef struct c10i_epilogue {
    int64_t rows;
    int64_t columns;
    c10i_float_rows sums;
    c10i_float_rows addend;
    c10i_activation activation;
    c10i_float_rows gate;
    c10i_float_rows residual;
    float *results;
    int64_t results_stride;
} c10i_epilogue;

#define c10i_apply_epilogue C10I_FOR_THIS_ISA(c10i_apply_epilogue)
void c10i_apply_epilogue(const c10i_epilogue *epilogue);
