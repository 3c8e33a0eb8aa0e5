/* Expressions over named sizes. */
#include "base/builder.h"
#include "base/error.h"

#include <c10lite/sym_int.h>
#include <inttypes.h>

/* Either both operands are NULL or neither is. `depth` bounds the recursion of a walk, and `terms`
 * its time. */
struct c10l_sym_int {
    c10i_object object;
    int64_t value;
    c10l_sym_int *operands[2];
    c10l_sym_operator operation;
    int32_t depth;
    int32_t terms;
    char name[];
};

enum { LIKE_A_SUM, LIKE_A_PRODUCT, LIKE_A_CALL };

/* How each operator is written, and how tightly that binds. */
static const struct {
    char sign[4];
    uint8_t binding;
} notations[] = {
    [C10L_SYM_NUMBER] = {"", LIKE_A_CALL},  [C10L_SYM_NAMED] = {"", LIKE_A_CALL},
    [C10L_SYM_ADD] = {" + ", LIKE_A_SUM},   [C10L_SYM_SUB] = {" - ", LIKE_A_SUM},
    [C10L_SYM_MUL] = {"*", LIKE_A_PRODUCT}, [C10L_SYM_FLOOR_DIV] = {"//", LIKE_A_PRODUCT},
    [C10L_SYM_MOD] = {"%", LIKE_A_PRODUCT}, [C10L_SYM_MIN] = {"min", LIKE_A_CALL},
    [C10L_SYM_MAX] = {"max", LIKE_A_CALL},
};

static void finalize_sym_int(void *object) {
    c10l_sym_int *size = object;
    c10l_release(size->operands[0]);
    c10l_release(size->operands[1]);
}

static c10l_sym_int *new_term(c10l_sym_operator operation, const char *name, int64_t value) {
    static const c10i_class sym_int_class = {.finalize = finalize_sym_int};
    const size_t name_bytes = strlen(name) + 1;
    c10l_sym_int *size = c10i_object_new_zeroed(&sym_int_class, sizeof *size + name_bytes);
    if (!size)
        return NULL;
    size->value = value;
    size->operation = operation;
    size->depth = size->terms = 1;
    memcpy(size->name, name, name_bytes);
    return size;
}

static bool is_given(const void *pointer, const char *function, const char *parameter) {
    if (!pointer)
        c10i_null_argument(function, parameter);
    return pointer != NULL;
}

c10l_sym_int *c10l_sym_int_number(int64_t value) {
    return new_term(C10L_SYM_NUMBER, "", value);
}

c10l_sym_int *c10l_sym_int_named(const char *name, int64_t value) {
    if (!is_given(name, "sym_int_named", "name"))
        return NULL;
    if (!*name || strlen(name) > C10L_SYM_MAX_NAME)
        return c10i_fail_null(C10L_ERROR_VALUE, "sym_int_named: a name has from 1 to %d bytes",
                              C10L_SYM_MAX_NAME);
    return new_term(C10L_SYM_NAMED, name, value);
}

/* False if the result does not fit. A divisor is not 0. */
static bool try_to_compute(c10l_sym_operator operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case C10L_SYM_ADD:
        return !__builtin_add_overflow(a, b, result);
    case C10L_SYM_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case C10L_SYM_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case C10L_SYM_FLOOR_DIV:
        if (b == -1) /* by which INT64_MIN traps */
            return !__builtin_mul_overflow(a, b, result);
        *result = a / b - (a % b != 0 && (a < 0) != (b < 0));
        return true;
    case C10L_SYM_MOD:
        *result = b == -1 ? 0 : a % b;
        *result += *result != 0 && (a < 0) != (b < 0) ? b : 0;
        return true;
    default:
        *result = (a < b) == (operation == C10L_SYM_MIN) ? a : b;
        return true;
    }
}

static c10l_status compute(c10l_sym_operator operation, int64_t a, int64_t b, int64_t *result) {
    const bool by_zero = b == 0 && (operation == C10L_SYM_FLOOR_DIV || operation == C10L_SYM_MOD);
    if (!by_zero && try_to_compute(operation, a, b, result))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "SymInt: %" PRId64 "%s%" PRId64 " %s", a,
                     notations[operation].sign, b,
                     by_zero ? "divides by zero" : "does not fit in 64 bits");
}

c10l_sym_int *c10l_sym_int_apply(c10l_sym_operator operation, c10l_sym_int *a, c10l_sym_int *b) {
    if (!is_given(a, "sym_int_apply", "a") || !is_given(b, "sym_int_apply", "b"))
        return NULL;
    if (operation < C10L_SYM_ADD || operation > C10L_SYM_MAX)
        return c10i_fail_null(C10L_ERROR_VALUE, "sym_int_apply: %d is no operator of two sizes",
                              operation);
    int64_t value = 0;
    if (compute(operation, a->value, b->value, &value) != C10L_OK)
        return NULL;
    if (a->operation == C10L_SYM_NUMBER && b->operation == C10L_SYM_NUMBER)
        return c10l_sym_int_number(value);
    const int32_t depth = 1 + (a->depth > b->depth ? a->depth : b->depth);
    const int32_t terms = 1 + a->terms + b->terms;
    if (depth > C10L_SYM_MAX_DEPTH || terms > C10L_SYM_MAX_TERMS)
        return c10i_fail_null(C10L_ERROR_VALUE,
                              "SymInt: an expression has at most %d levels and %d terms",
                              C10L_SYM_MAX_DEPTH, C10L_SYM_MAX_TERMS);
    c10l_sym_int *size = new_term(operation, "", value);
    if (!size)
        return NULL;
    size->operands[0] = c10l_retain(a);
    size->operands[1] = c10l_retain(b);
    size->depth = depth;
    size->terms = terms;
    return size;
}

c10l_sym_int *c10l_sym_int_from_value(const c10l_value *value, int32_t index) {
    if (!is_given(value, "sym_int_from_value", "value"))
        return NULL;
    const bool is_list = value->tag == C10L_TAG_INT_LIST || value->tag == C10L_TAG_SYM_INT_LIST;
    if (!is_list && value->tag != C10L_TAG_INT && value->tag != C10L_TAG_SYM_INT)
        return c10i_fail_null(C10L_ERROR_TYPE, "sym_int_from_value: the value holds no ints");
    if (index < 0 || index >= (!is_list ? 1 : value->integers ? value->count : 0))
        return c10i_fail_null(C10L_ERROR_INDEX, "sym_int_from_value: there is no item %d", index);
    if (value->tag == C10L_TAG_INT || value->tag == C10L_TAG_INT_LIST)
        return c10l_sym_int_number(is_list ? value->integers[index] : value->integer);
    c10l_sym_int *size = is_list ? value->sym_ints[index] : value->sym_int;
    return is_given(size, "sym_int_from_value", "value") ? c10l_retain(size) : NULL;
}

int64_t c10l_sym_int_value(const c10l_sym_int *size) {
    return is_given(size, "sym_int_value", "size") ? size->value : 0;
}

c10l_sym_operator c10l_sym_int_operator(const c10l_sym_int *size) {
    return is_given(size, "sym_int_operator", "size") ? size->operation : C10L_SYM_INVALID;
}

const char *c10l_sym_int_name(const c10l_sym_int *size) {
    return is_given(size, "sym_int_name", "size") ? size->name : NULL;
}

c10l_sym_int *c10l_sym_int_operand(const c10l_sym_int *size, int32_t index) {
    if (!is_given(size, "sym_int_operand", "size"))
        return NULL;
    if (index < 0 || index > 1 || !size->operands[index])
        return c10i_fail_null(C10L_ERROR_INDEX, "sym_int_operand: there is no operand %d", index);
    return c10l_retain(size->operands[index]);
}

/* In parentheses if it binds less tightly than its place needs. */
static void write_term(c10i_builder *text, const c10l_sym_int *size, int needed) {
    if (!size->operands[0]) {
        if (size->operation == C10L_SYM_NAMED)
            c10i_append(text, "%s", size->name);
        else
            c10i_append(text, "%" PRId64, size->value);
        return;
    }
    const char *sign = notations[size->operation].sign;
    const int binding = notations[size->operation].binding;
    const bool is_call = binding == LIKE_A_CALL;
    const bool is_enclosed = is_call || binding < needed;
    if (is_enclosed)
        c10i_append(text, "%s(", is_call ? sign : "");
    write_term(text, size->operands[0], is_call ? LIKE_A_SUM : binding);
    c10i_append(text, "%s", is_call ? ", " : sign);
    write_term(text, size->operands[1], is_call ? LIKE_A_SUM : binding + 1);
    if (is_enclosed)
        c10i_append(text, ")");
}

c10l_string *c10l_sym_int_to_string(const c10l_sym_int *size) {
    if (!is_given(size, "sym_int_to_string", "size"))
        return NULL;
    c10i_builder text = {0};
    write_term(&text, size, LIKE_A_SUM);
    return c10i_builder_finish(&text);
}

typedef struct bindings {
    const char *const *names;
    const int64_t *values;
    int32_t count;
} bindings;

static int64_t value_of_leaf(const c10l_sym_int *size, const bindings *bound) {
    for (int32_t i = 0; size->operation == C10L_SYM_NAMED && i < bound->count; i++) {
        if (strcmp(bound->names[i], size->name) == 0)
            return bound->values[i];
    }
    return size->value;
}

static c10l_status evaluate(const c10l_sym_int *size, const bindings *bound, int64_t *result) {
    if (!size->operands[0]) {
        *result = value_of_leaf(size, bound);
        return C10L_OK;
    }
    int64_t operands[2] = {0};
    for (int i = 0; i < 2; i++)
        C10I_TRY(evaluate(size->operands[i], bound, &operands[i]));
    return compute(size->operation, operands[0], operands[1], result);
}

c10l_status c10l_sym_int_evaluate(const c10l_sym_int *size, const char *const *names,
                                  const int64_t *values, int32_t count, int64_t *result) {
    if (!size || !result)
        return c10i_null_argument("sym_int_evaluate", size ? "result" : "size");
    if (count < 0)
        return c10l_fail(C10L_ERROR_VALUE, "sym_int_evaluate: there cannot be %d names", count);
    for (int32_t i = 0; i < count; i++) {
        if (!values || !names || !names[i])
            return c10i_null_argument("sym_int_evaluate", values ? "names" : "values");
    }
    int64_t value = 0;
    C10I_TRY(evaluate(size, &(bindings){names, values, count}, &value));
    *result = value;
    return C10L_OK;
}
