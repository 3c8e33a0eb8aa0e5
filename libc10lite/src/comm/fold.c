/* The arithmetic of the collectives. It works on plain arrays: a small all-reduce would spend a
 * third of its time on making tensors. */
#include "comm/fold.h"

#include "base/error.h"
#include "cpu/driver/arrays.h"
#include "cpu/driver/dtypes.h"
#include "tensor/dtype.h"

#include <string.h>

/* Half types are summed in float32 and rounded once, in pieces that stay in the first-level
 * cache. */
enum { WIDE_PIECE = 4096 };

/* The wide unsigned types have no arithmetic, but wrap around as the signed ones do. */
static c10l_dtype computed_as(c10l_dtype dtype) {
    if (dtype == C10L_UINT16)
        return C10L_INT16;
    return dtype == C10L_UINT32 ? C10L_INT32 : dtype == C10L_UINT64 ? C10L_INT64 : dtype;
}

c10l_status c10i_check_reduction(c10l_reduce_op op, c10l_dtype dtype) {
    if (op < C10L_REDUCE_SUM || op > C10L_REDUCE_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a reduction", op);
    C10I_TRY(c10i_check_among(dtype, C10I_CPU_REALS | C10I_CPU_COMPLEX));
    const bool compares = op == C10L_REDUCE_MIN || op == C10L_REDUCE_MAX;
    if (dtype == C10L_COMPLEX32 ||
        (op == C10L_REDUCE_AVG && c10i_kind_of(dtype) < C10I_KIND_FLOAT) ||
        (compares && c10l_dtype_is_complex(dtype)))
        return c10l_fail(C10L_ERROR_RUNTIME, "this reduction does not take %s",
                         c10l_dtype_name(dtype));
    return C10L_OK;
}

/* How each reduction takes in one more term. */
static const c10i_array_op array_ops[] = {
    [C10L_REDUCE_SUM] = C10I_ARRAY_ADD,     [C10L_REDUCE_AVG] = C10I_ARRAY_ADD,
    [C10L_REDUCE_PRODUCT] = C10I_ARRAY_MUL, [C10L_REDUCE_MIN] = C10I_ARRAY_MINIMUM,
    [C10L_REDUCE_MAX] = C10I_ARRAY_MAXIMUM,
};

/* The maximum or minimum for the wide unsigned types, which no kernel compares. It relies on
 * little-endian bytes. */
static void extreme_of_unsigned(bool takes_largest, size_t item, char *result,
                                const char *const *terms, int32_t term_count, int64_t count) {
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
    C10I_ASSERT(term_count >= 2);
    C10I_ASSERT(op >= 0 && op < C10I_COUNT_OF(array_ops));
    if (count == 0)
        return C10L_OK;
    if (computed_as(dtype) != dtype && (op == C10L_REDUCE_MIN || op == C10L_REDUCE_MAX)) {
        extreme_of_unsigned(op == C10L_REDUCE_MAX, (size_t)c10i_item_size(dtype), result, terms,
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
        const c10i_array output = {result + offset, dtype};
        const c10i_array total = needs_wide ? (c10i_array){wide, C10L_FLOAT32} : output;
        c10i_array so_far = {terms[0] + offset, dtype};
        for (int32_t i = 1; i < term_count; i++, so_far = total) {
            const c10i_array to = i == term_count - 1 && !averages ? output : total;
            const c10i_array term = {terms[i] + offset, dtype};
            C10I_TRY(c10i_combine_arrays(array_ops[op], (c10i_array[]){to, so_far, term}, length));
        }
        if (averages) {
            const c10i_array by = {&divisor, C10L_INT32, .is_one_value = true};
            C10I_TRY(
                c10i_combine_arrays(C10I_ARRAY_DIV, (c10i_array[]){output, total, by}, length));
        }
    }
    return C10L_OK;
}
