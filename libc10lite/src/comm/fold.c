#include "comm/fold.h"

#include "dispatch/dispatch.h"
#include "op_table.h"
#include "ops/copy.h"

#include <c10lite/guard.h>

/* The wide unsigned types have no arithmetic, but wrap around as the signed ones do. */
static c10l_dtype computed_as(c10l_dtype dtype) {
    if (dtype == C10L_UINT16)
        return C10L_INT16;
    return dtype == C10L_UINT32 ? C10L_INT32 : dtype == C10L_UINT64 ? C10L_INT64 : dtype;
}

c10l_status c10i_check_reduction(c10l_reduce_op op, c10l_dtype dtype) {
    if (op < C10L_REDUCE_SUM || op > C10L_REDUCE_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a reduction", op);
    const bool compares = op == C10L_REDUCE_MIN || op == C10L_REDUCE_MAX;
    if (dtype == C10L_COMPLEX32 ||
        (op == C10L_REDUCE_AVG && c10i_kind_of(dtype) < C10I_KIND_FLOAT) ||
        (compares && c10l_dtype_is_complex(dtype)))
        return c10l_fail(C10L_ERROR_RUNTIME, "this reduction does not take %s",
                         c10l_dtype_name(dtype));
    return C10L_OK;
}

c10l_tensor *c10i_vector_over(const char *data, int64_t count, c10l_dtype dtype) {
    return c10l_defer(
        c10l_tensor_from_blob((char *)data, &count, NULL, 1, dtype, false, C10L_NONE));
}

/* Straight to the back end, so that no mode sees it. */
static c10l_status combine(c10l_reduce_op op, c10l_tensor *out, c10l_tensor *a, c10l_tensor *b) {
    switch (op) {
    case C10L_REDUCE_PRODUCT:
        return c10i_call_backend(&c10i_ops[C10I_OP_mul_out], &(c10l_mul_args){a, b, out});
    case C10L_REDUCE_MIN:
        return c10i_call_backend(&c10i_ops[C10I_OP_minimum_out], &(c10l_minimum_args){a, b, out});
    case C10L_REDUCE_MAX:
        return c10i_call_backend(&c10i_ops[C10I_OP_maximum_out], &(c10l_maximum_args){a, b, out});
    default:
        return c10i_call_backend(&c10i_ops[C10I_OP_add_out],
                                 &(c10l_add_args){a, b, *C10L_INT(1), out});
    }
}

/* For the wide unsigned types, which no kernel compares. Their low bytes come first. */
static void pick_unsigned(bool takes_largest, size_t item, char *result, const char *const *terms,
                          int32_t term_count, int64_t count) {
    for (size_t at = 0; at < (size_t)count * item; at += item) {
        uint64_t best = takes_largest ? 0 : UINT64_MAX;
        for (int32_t i = 0; i < term_count; i++) {
            uint64_t value = 0;
            memcpy(&value, terms[i] + at, item);
            best = (value > best) == takes_largest ? value : best;
        }
        memcpy(result + at, &best, item);
    }
}

c10l_status c10i_fold(c10l_reduce_op op, c10l_dtype dtype, char *result, const char *const *terms,
                      int32_t term_count, int64_t count, int32_t divisor) {
    if (count == 0)
        return C10L_OK;
    if (computed_as(dtype) != dtype && (op == C10L_REDUCE_MIN || op == C10L_REDUCE_MAX)) {
        pick_unsigned(op == C10L_REDUCE_MAX, (size_t)c10i_item_size(dtype), result, terms,
                      term_count, count);
        return C10L_OK;
    }
    C10L_SCOPED(c10l_scope_begin());
    dtype = computed_as(dtype);
    c10l_tensor *output = c10i_vector_over(result, count, dtype);
    c10l_tensor *so_far = c10i_vector_over(terms[0], count, dtype);
    c10l_tensor *total = output;
    /* One operation on half types is computed in float32 anyway. */
    if (so_far && c10i_is_half(dtype) && (term_count > 2 || op == C10L_REDUCE_AVG))
        so_far = total = c10l_defer(c10i_copy_as(so_far, C10L_FLOAT32));
    for (int32_t i = 1; i < term_count; i++, so_far = total)
        C10I_TRY(combine(op, total, so_far, c10i_vector_over(terms[i], count, dtype)));
    if (op == C10L_REDUCE_AVG) {
        c10l_tensor *by = c10l_defer(c10l_tensor_from_number(C10L_INT(divisor)));
        return c10i_call_backend(&c10i_ops[C10I_OP_div_out],
                                 &(c10l_div_args){total, by, NULL, output});
    }
    if (total == output)
        return C10L_OK;
    return output ? c10i_copy(output, total) : c10i_pending_failure();
}
