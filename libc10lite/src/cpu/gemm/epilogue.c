/* One pass over a block of sums, in whole vectors and then the rest of each row. */
#include "cpu/gemm/epilogue.h"

#include "cpu/driver/lanes.h"
#include "cpu/pointwise/activation.h"

/* Below these inputs an activation is under 1e-22, and soon denormal. Trained models do go there,
 * and each denormal in the next product costs an Intel core over a hundred cycles. */
static const float GELU_TAIL = -10.0F;
static const float GELU_TANH_TAIL = -8.5F;
static const float SILU_TAIL = -55.0F;

VEC_INLINE vec_f32 without_tail(vec_f32 x, float tail) {
    return vec_select(vec_lt(x, vec_splat(tail)), vec_splat(-0.0F), x);
}

/* The choice is the same for a whole block, so the processor predicts it. */
VEC_INLINE vec_f32 activated(c10i_activation activation, vec_f32 x) {
    switch (activation) {
    case C10I_ACTIVATION_RELU:
        return vec_greater_or_second(vec_zero(), x);
    case C10I_ACTIVATION_RELU6:
        return vec_less_or_second(vec_splat(6), vec_greater_or_second(vec_zero(), x));
    case C10I_ACTIVATION_GELU:
        return c10i_vec_gelu(without_tail(x, GELU_TAIL));
    case C10I_ACTIVATION_GELU_TANH:
        return c10i_vec_gelu_tanh(without_tail(x, GELU_TANH_TAIL));
    case C10I_ACTIVATION_SILU:
        return c10i_vec_near_silu(without_tail(x, SILU_TAIL));
    case C10I_ACTIVATION_HARDSWISH:
        return vec_mul(x, c10i_vec_hardsigmoid(x));
    default:
        return x;
    }
}

VEC_INLINE vec_f32 load_at(c10i_float_rows from, int64_t row, int64_t column, int64_t count) {
    return c10i_load_up_to(from.data + row * from.stride + column, count);
}

VEC_INLINE void finish_vector(const c10i_epilogue *block, int64_t row, int64_t column,
                              int64_t count) {
    vec_f32 x = load_at(block->sums, row, column, count);
    if (block->addend.data)
        x = vec_add(x, load_at(block->addend, row, column, count));
    x = activated(block->activation, x);
    if (block->gate.data)
        x = vec_mul(x, load_at(block->gate, row, column, count));
    if (block->residual.data)
        x = vec_add(x, load_at(block->residual, row, column, count));
    c10i_store_up_to(block->results + row * block->results_stride + column, x, count);
}

void c10i_apply_epilogue(const c10i_epilogue *epilogue) {
    const c10i_epilogue block = *epilogue; /* which the stores cannot change */
    const int64_t rest = block.columns % VEC_LANES;
    const int64_t whole = block.columns - rest;
    for (int64_t row = 0; row < block.rows; row++) {
        for (int64_t column = 0; column < whole; column += VEC_LANES)
            finish_vector(&block, row, column, VEC_LANES);
    }
    for (int64_t row = 0; row < block.rows && rest > 0; row++)
        finish_vector(&block, row, whole, rest);
}
