/* The run-time side of the formula language: slots, lists, and Python's rules for ints. */
#include "ops/core/formula.h"

#include "dispatch/dispatch.h"

c10l_status c10i_call_into(c10l_value *slots, int op, void *args) {
    c10i_values_clear(slots, c10i_ops[op].schema->result_count);
    return c10i_call_typed(&c10i_ops[op], args, slots);
}

/* Takes over `value`. */
static void store(c10l_value *slot, c10l_value value) {
    c10i_values_clear(slot, 1);
    *slot = value;
}

c10l_status c10i_hold_number(c10l_value *slot, c10l_scalar number) {
    store(slot, c10i_tensor_value(c10l_tensor_from_number(&number)));
    return c10i_status_of(slot->tensor);
}

c10l_status c10i_hold_bool(c10l_value *slot, bool number) {
    return c10i_hold_number(slot, *C10L_TRUTH(number));
}

c10l_status c10i_hold_int(c10l_value *slot, int64_t number) {
    return c10i_hold_number(slot, *C10L_INT(number));
}

c10l_status c10i_hold_float(c10l_value *slot, double number) {
    return c10i_hold_number(slot, *C10L_FLOAT(number));
}

c10l_status c10i_hold_copy(c10l_value *slot, c10l_value borrowed) {
    c10l_value copy = {0};
    const bool is_absent = borrowed.tag == C10L_TAG_TENSOR && borrowed.tensor == C10L_NONE;
    if (!is_absent)
        C10I_TRY(c10l_value_copy(&copy, &borrowed));
    store(slot, copy);
    return C10L_OK;
}

static size_t item_size(c10l_tag list_tag) {
    return list_tag == C10L_TAG_SCALAR_LIST ? sizeof(c10l_scalar) : sizeof(int64_t);
}

c10l_status c10i_hold_list(c10l_value *slot, c10l_tag tag, int64_t capacity) {
    C10I_ASSERT(capacity >= 0);
    if (capacity > INT32_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME, "a list holds at most %d items, not %" PRId64,
                         INT32_MAX, capacity);
    c10l_value list = {.tag = tag};
    if (tag == C10L_TAG_TENSOR_LIST) {
        c10l_tensor_list *tensors = c10i_tensor_list_new(capacity);
        C10I_TRY(c10i_status_of(tensors));
        tensors->count = 0;
        list.tensors = tensors->items;
    } else {
        list.integers = c10i_malloc((size_t)capacity * item_size(tag));
        C10I_TRY(c10i_status_of(list.integers));
    }
    store(slot, list);
    return C10L_OK;
}

void c10i_append_item(c10l_value *list, const void *item) {
    if (list->tag == C10L_TAG_TENSOR_LIST) {
        c10l_tensor_list *tensors = c10i_tensor_list_of(list->tensors);
        tensors->items[tensors->count++] = c10l_retain(*(c10l_tensor *const *)item);
    } else {
        const size_t size = item_size(list->tag);
        memcpy((char *)list->integers + (size_t)list->count * size, item, size);
    }
    list->count++;
}

/* `divisor` is neither 0 nor -1, which C may trap on. */
static int64_t floored(int64_t dividend, char sign, int64_t divisor) {
    const int64_t remainder = dividend % divisor;
    const bool was_rounded_up = remainder != 0 && (remainder < 0) != (divisor < 0);
    return sign == '/' ? dividend / divisor - was_rounded_up
                       : remainder + (was_rounded_up ? divisor : 0);
}

c10l_status c10i_int_arithmetic(int64_t *result, int64_t left, char sign, int64_t right) {
    bool overflows = false;
    if (sign == '+')
        overflows = __builtin_add_overflow(left, right, result);
    else if (sign == '-')
        overflows = __builtin_sub_overflow(left, right, result);
    else if (sign == '*' || (sign == '/' && right == -1))
        overflows = __builtin_mul_overflow(left, right, result);
    else if (right == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " cannot be divided by zero", left);
    else
        *result = right == -1 ? 0 : floored(left, sign, right);
    if (overflows)
        return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " %c %" PRId64 " overflows", left, sign,
                         right);
    return C10L_OK;
}

static bool is_int64(c10l_scalar number) {
    return number.kind == C10L_SCALAR_BOOL || number.kind == C10L_SCALAR_INT;
}

c10l_status c10i_scalar_arithmetic(c10l_scalar *result, c10l_scalar left, char sign,
                                   c10l_scalar right) {
    if (is_int64(left) && is_int64(right)) {
        *result = *C10L_INT(0);
        return c10i_int_arithmetic(&result->integer, left.integer, sign, right.integer);
    }
    double x = 0, y = 0;
    C10I_TRY(c10i_builtin_real(&x, left));
    C10I_TRY(c10i_builtin_real(&y, right));
    *result = *C10L_FLOAT(sign == '*' ? x * y : x + (sign == '+' ? y : -y));
    return C10L_OK;
}

c10l_status c10i_wrap_position(int64_t *position, int64_t count) {
    if (*position < -count || *position >= count)
        return c10l_fail(C10L_ERROR_INDEX, "index %" PRId64 " is outside a list of %" PRId64,
                         *position, count);
    *position += *position < 0 ? count : 0;
    return C10L_OK;
}

c10l_status c10i_range_length(int64_t *length, int64_t start, int64_t stop, int64_t step) {
    if (step == 0)
        return c10l_fail(C10L_ERROR_VALUE, "the step of a range cannot be 0");
    /* The ceiling of (stop - start) / step is minus the floor of (start - stop) / step. */
    C10I_TRY(c10i_int_arithmetic(length, start, '-', stop));
    C10I_TRY(c10i_int_arithmetic(length, *length, '/', step));
    return c10i_int_arithmetic(length, 0, '-', c10i_min(*length, 0));
}

c10l_status c10i_fail_absent(const char *expression) {
    return c10l_fail(C10L_ERROR_TYPE, "%s must not be None here", expression);
}

c10l_status c10i_builtin_real(double *result, c10l_scalar number) {
    if (number.kind == C10L_SCALAR_COMPLEX)
        return c10l_fail(C10L_ERROR_TYPE, "expected a real number, not %s",
                         c10i_format_scalar(&number).chars);
    *result = c10i_scalar_to_double(&number);
    return C10L_OK;
}

c10l_status c10i_builtin_as_factor(c10l_scalar *result, c10l_scalar number, c10l_dtype dtype) {
    _Alignas(double) char element[C10I_MAX_ITEM_SIZE];
    dtype = c10i_kind_of(dtype) == C10I_KIND_FLOAT ? C10L_FLOAT64 : dtype;
    C10I_TRY(c10i_check_fits(&number, dtype));
    c10i_scalar_store(element, dtype, &number);
    *result = c10i_scalar_load(element, dtype);
    return C10L_OK;
}

c10l_status c10i_builtin_wrap_dim(int64_t *result, int64_t dim, int64_t ndim) {
    *result = dim;
    return c10i_wrap_dim(result, ndim);
}

c10l_status c10i_builtin_item(c10l_scalar *result, const c10l_tensor *tensor) {
    return c10l_item(tensor, result);
}

c10l_status c10i_builtin_int(int64_t *result, const c10l_tensor *tensor) {
    return c10l_item_int64(tensor, result);
}

c10l_status c10i_builtin_truncate(int64_t *result, double value) {
    if (!(value >= -0x1p63 && value < 0x1p63))
        return c10l_fail(C10L_ERROR_RUNTIME, "%g does not fit an int of 64 bits", value);
    *result = (int64_t)value;
    return C10L_OK;
}

c10l_status c10i_builtin_bool(bool *result, const c10l_tensor *tensor) {
    c10l_scalar number;
    C10I_TRY(c10l_item(tensor, &number));
    c10i_scalar_store(result, C10L_BOOL, &number);
    return C10L_OK;
}

c10l_status c10i_builtin_prod(int64_t *result, c10l_ints factors) {
    *result = 1;
    for (int64_t i = 0; i < factors.count; i++)
        C10I_TRY(c10i_int_arithmetic(result, *result, '*', factors.items[i]));
    return C10L_OK;
}

c10l_status c10i_builtin_result_type(c10l_dtype *result, c10l_tensors operands) {
    *result = c10l_result_type(operands.items, operands.count);
    return c10i_is_dtype(*result) ? C10L_OK : c10i_pending_failure();
}

c10l_status c10i_builtin_broadcast(c10l_value *slot, c10l_ints a, c10l_ints b) {
    C10I_TRY(c10i_check_ndim(c10i_max(a.count, b.count)));
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(c10i_broadcast(&shape, a.items, (int32_t)a.count));
    C10I_TRY(c10i_broadcast(&shape, b.items, (int32_t)b.count));
    return c10i_hold_copy(
        slot, (c10l_value){.tag = C10L_TAG_INT_LIST, .count = shape.ndim, .integers = shape.sizes});
}
