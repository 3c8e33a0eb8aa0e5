/* Type promotion among operands. Tensors with dimensions outrank 0-d tensors, which outrank plain
 * numbers; a lower rank decides only when it is of a higher kind. */
#include "tensor/tensor.h"

enum { RANK_DIMENSIONED, RANK_ZERO_DIM, RANK_NUMBER, RANK_COUNT, UNSEEN = C10L_DTYPE_AUTO };

static c10l_dtype dtype_as_operand(const c10l_tensor *tensor) {
    const c10l_dtype dtype = C10I_RELAXED_LOAD(tensor->dtype);
    if (!tensor->is_number || c10i_kind_of(dtype) < C10I_KIND_FLOAT)
        return dtype;
    const c10l_dtype real = c10l_get_default_dtype();
    return c10i_kind_of(dtype) == C10I_KIND_FLOAT ? real : c10i_complex_dtype(real);
}

static c10l_dtype combine_ranks(c10l_dtype higher, c10l_dtype lower) {
    if (higher == UNSEEN || lower == UNSEEN)
        return higher == UNSEEN ? lower : higher;
    if (c10i_kind_of(lower) <= c10i_kind_of(higher))
        return higher;
    if (c10i_is_float8(higher))
        return c10i_fail_promotion(higher, lower);
    return c10i_kind_of(higher) == C10I_KIND_FLOAT ? c10i_complex_dtype(higher) : lower;
}

c10l_dtype c10l_result_type(c10l_tensor *const *tensors, int64_t count) {
    if (count < 1) {
        c10l_fail(C10L_ERROR_VALUE, "result_type: expected at least one tensor");
        return C10L_DTYPE_INVALID;
    }
    c10l_dtype by_rank[RANK_COUNT] = {UNSEEN, UNSEEN, UNSEEN};
    for (int64_t i = 0; i < count; i++) {
        if (!tensors || !c10i_is_object(tensors[i])) {
            c10i_null_argument("result_type", "tensors");
            return C10L_DTYPE_INVALID;
        }
        const c10l_dtype dtype = dtype_as_operand(tensors[i]);
        const int zero_dim_rank = tensors[i]->is_number ? RANK_NUMBER : RANK_ZERO_DIM;
        const bool has_dims = C10I_RELAXED_LOAD(tensors[i]->ndim) > 0;
        c10l_dtype *seen = &by_rank[has_dims ? RANK_DIMENSIONED : zero_dim_rank];
        *seen = *seen == UNSEEN || *seen == dtype ? dtype : c10l_promote_types(*seen, dtype);
        if (*seen == C10L_DTYPE_INVALID)
            return C10L_DTYPE_INVALID;
    }
    const c10l_dtype lower = combine_ranks(by_rank[RANK_ZERO_DIM], by_rank[RANK_NUMBER]);
    return lower == C10L_DTYPE_INVALID ? lower : combine_ranks(by_rank[RANK_DIMENSIONED], lower);
}
