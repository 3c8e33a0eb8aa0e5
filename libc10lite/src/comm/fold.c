#include "comm/fold.h"

#include "base/error.h"
#include "op_table.h"
#include "ops/core/builtin.h"
#include "tensor/dtype.h"

#include <string.h>

enum { WIDE_PIECE = 4096 }; /* half types are combined through so many floats */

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

typedef struct array {
    const void *data;
    c10l_dtype dtype;
    bool is_one_value;
} array;

/* Straight to the kernel, which needs no tensors. A small all-reduce would spend a third of its
 * time on them. */
static c10l_status combine(c10l_reduce_op op, const array operands[3], int64_t count) {
    const c10l_dtype dtype = c10i_is_half(operands[0].dtype) ? C10L_FLOAT32 : operands[0].dtype;
    c10l_plan plan; /* not zeroed, since the iterator in it is large */
    plan.dtype = plan.result_dtype = dtype;
    plan.zero_dim_operands = 0;
    plan.iter.ndim = 1;
    plan.iter.operand_count = 3;
    plan.iter.numel = plan.iter.sizes[0] = count;
    for (int k = 0; k < 3; k++) {
        plan.iter.data[k] = (char *)operands[k].data;
        plan.iter.dtypes[k] = operands[k].dtype;
        plan.iter.strides[0][k] = operands[k].is_one_value ? 0 : c10i_item_size(operands[k].dtype);
    }
    switch (op) {
    case C10L_REDUCE_AVG:
        return c10i_cpu_kernel(C10I_KERNEL_div)(&plan, &(c10l_div_args){0});
    case C10L_REDUCE_PRODUCT:
        return c10i_cpu_kernel(C10I_KERNEL_mul)(&plan, &(c10l_mul_args){0});
    case C10L_REDUCE_MIN:
        return c10i_cpu_kernel(C10I_KERNEL_minimum)(&plan, &(c10l_minimum_args){0});
    case C10L_REDUCE_MAX:
        return c10i_cpu_kernel(C10I_KERNEL_maximum)(&plan, &(c10l_maximum_args){0});
    default:
        return c10i_cpu_kernel(C10I_KERNEL_add)(&plan, &(c10l_add_args){.alpha = *C10L_INT(1)});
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
    dtype = computed_as(dtype);
    float wide[WIDE_PIECE];
    const bool averages = op == C10L_REDUCE_AVG;
    const bool needs_wide = c10i_is_half(dtype) && (term_count > 2 || averages);
    const int64_t piece = needs_wide ? WIDE_PIECE : count;
    for (int64_t done = 0; done < count; done += piece) {
        const int64_t offset = done * c10i_item_size(dtype);
        const int64_t length = c10i_min(piece, count - done);
        const array output = {result + offset, dtype};
        const array total = needs_wide ? (array){wide, C10L_FLOAT32} : output;
        array so_far = {terms[0] + offset, dtype};
        for (int32_t i = 1; i < term_count; i++, so_far = total) {
            const array to = i == term_count - 1 && !averages ? output : total;
            C10I_TRY(combine(averages ? C10L_REDUCE_SUM : op,
                             (array[]){to, so_far, {terms[i] + offset, dtype}}, length));
        }
        if (averages)
            C10I_TRY(combine(op, (array[]){output, total, {&divisor, C10L_INT32, true}}, length));
    }
    return C10L_OK;
}
