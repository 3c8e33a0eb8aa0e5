/* Widens the operands of a formula's steps, and rounds its result. */
#include "ops/core/precision.h"

#include "dispatch/dispatch.h"
#include "ops/core/formula.h"

static bool is_inexact(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) && c10i_kind_of(dtype) >= C10I_KIND_FLOAT;
}

c10l_dtype c10i_dtype_of_operands(c10l_dtype chosen, c10l_tensor *const *tensors, int count) {
    c10l_tensor *given[C10L_MAX_PARAMS];
    int given_count = 0;
    for (int i = 0; i < count; i++) {
        if (tensors[i] != C10L_NONE)
            given[given_count++] = tensors[i];
    }
    if (chosen != C10L_DTYPE_AUTO || given_count == 0)
        return chosen;
    /* If they have no common dtype, the step in which they meet will say so. */
    const c10l_dtype dtype = c10l_result_type(given, given_count);
    if (!c10i_is_dtype(dtype))
        c10l_clear_error();
    return dtype;
}

void c10i_drop_wide_copies(c10i_precision *precision) {
    while (precision->count > 0) {
        precision->count--;
        c10l_release(precision->copies[precision->count].narrow);
        c10l_release(precision->copies[precision->count].wide);
    }
}

/* Owned. */
static c10l_tensor *wide_copy(c10i_precision *precision, c10l_tensor *narrow, c10l_dtype dtype) {
    for (int i = 0; i < precision->count; i++) {
        if (precision->copies[i].narrow == narrow && precision->copies[i].wide->dtype == dtype)
            return c10l_retain(precision->copies[i].wide);
    }
    c10l_tensor *wide = c10l_to(narrow, dtype);
    if (wide && precision->count < C10I_MAX_WIDE_COPIES) {
        precision->copies[precision->count].narrow = c10l_retain(narrow);
        precision->copies[precision->count++].wide = c10l_retain(wide);
    }
    return wide;
}

/* A plain 0-d tensor, which decides the dtype where no other operand is floating-point. */
static c10l_tensor *number_as(const c10l_tensor *number, c10l_dtype dtype) {
    const c10l_scalar value = c10i_scalar_load(number->data, number->dtype);
    return c10l_full_with(NULL, 0, &value, dtype, C10L_CPU);
}

/* `real` is the dtype to compute in. One that is complex, or wider already, stays so. */
static c10l_dtype at_least(c10l_dtype dtype, c10l_dtype real) {
    if (c10i_kind_of(dtype) == C10I_KIND_COMPLEX)
        return real == C10L_FLOAT64 ? C10L_COMPLEX128 : dtype;
    return dtype == C10L_FLOAT64 ? dtype : real;
}

/* The places of a step's tensors in its arguments. */
typedef struct operands {
    int count;
    bool has_tensor;  /* one that is no number */
    bool has_inexact; /* such a tensor, which is floating-point or complex once it is widened */
    c10l_tensor **places[C10L_MAX_PARAMS];
    bool is_widened[C10L_MAX_PARAMS];
} operands;

static void find_operands(const c10l_op *op, void *args, uint32_t promoted, operands *found) {
    found->count = 0;
    found->has_tensor = found->has_inexact = false;
    for (int32_t i = 0; i < op->schema->param_count; i++) {
        const c10l_param *param = &op->schema->params[i];
        c10l_tensor **place = (c10l_tensor **)((char *)args + op->offsets[i]);
        if (param->type != C10L_TYPE_TENSOR || param->flags & C10L_PARAM_LIST ||
            *place == C10L_NONE)
            continue;
        const bool is_widened = is_inexact((*place)->dtype) || promoted >> i & 1;
        found->has_tensor |= !(*place)->is_number;
        found->has_inexact |= !(*place)->is_number && is_widened;
        found->is_widened[found->count] = is_widened;
        found->places[found->count++] = place;
    }
}

/* The owned tensor to take the place of one, C10L_NONE if it can stay, or NULL. */
static c10l_tensor *widened(c10i_precision *precision, const operands *found, int position) {
    c10l_tensor *tensor = *found->places[position];
    if (!found->has_tensor)
        return tensor->dtype == C10L_BOOL && !found->is_widened[position]
                   ? C10L_NONE
                   : number_as(tensor, at_least(tensor->dtype, C10L_FLOAT64));
    const bool is_complex = c10i_kind_of(precision->dtype) == C10I_KIND_COMPLEX;
    const c10l_dtype real =
        c10i_widened_dtype(is_complex ? c10i_real_dtype(precision->dtype) : precision->dtype);
    if (!found->is_widened[position])
        return C10L_NONE;
    if (tensor->is_number) {
        const bool is_real = c10i_kind_of(tensor->dtype) < C10I_KIND_COMPLEX;
        const c10l_dtype dtype = is_real ? real : c10i_complex_dtype(real);
        return found->has_inexact ? C10L_NONE : number_as(tensor, dtype);
    }
    const c10l_dtype dtype = tensor->dtype == real ? real : at_least(tensor->dtype, real);
    return dtype == tensor->dtype ? C10L_NONE : wide_copy(precision, tensor, dtype);
}

c10l_status c10i_call_wide(c10i_precision *precision, c10l_value *slots, int op, void *args,
                           uint32_t promoted) {
    if (!precision || !is_inexact(precision->dtype))
        return c10i_call_into(slots, op, args);
    operands found;
    find_operands(&c10i_ops[op], args, promoted, &found);
    c10l_tensor *made[C10L_MAX_PARAMS];
    int made_count = 0;
    c10l_status status = C10L_OK;
    for (int i = 0; i < found.count && status == C10L_OK; i++) {
        c10l_tensor *wide = widened(precision, &found, i);
        status = c10i_status_of(wide);
        if (wide && wide != C10L_NONE)
            *found.places[i] = made[made_count++] = wide;
    }
    if (status == C10L_OK)
        status = c10i_call_into(slots, op, args);
    while (made_count > 0)
        c10l_release(made[--made_count]);
    if (status != C10L_OK || found.has_tensor)
        return status;
    c10l_scalar number;
    C10I_TRY(c10l_item(slots->tensor, &number));
    return c10i_hold_number(slots, number);
}

c10l_status c10i_round_result(const c10i_precision *precision, c10l_value *result) {
    if (!c10i_is_half(precision->dtype) || result->tag != C10L_TAG_TENSOR ||
        result->tensor->dtype != C10L_FLOAT32)
        return C10L_OK;
    c10l_tensor *rounded = c10l_to(result->tensor, precision->dtype);
    C10I_TRY(c10i_status_of(rounded));
    c10l_release(result->tensor);
    result->tensor = rounded;
    return C10L_OK;
}
