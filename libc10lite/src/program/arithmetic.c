/* The operators on sizes, and their names. */
#include "program/arithmetic.h"

#include "dispatch/value.h"

#include <math.h>

/* Each entry lists Python's names, then SymPy's, with a space after each. */
static const char *const names[C10I_NO_OPERATOR] = {
    [C10I_NEG] = "neg ",
    [C10I_POS] = "pos Integer Identity ",
    [C10I_NOT] = "not not_ sym_not Not ",
    [C10I_ABS] = "abs Abs ",
    [C10I_TRUNC] = "int trunc sym_int TruncToInt ",
    [C10I_FLOOR] = "floor FloorToInt ",
    [C10I_CEIL] = "ceil ceiling CeilToInt ",
    [C10I_ROUND] = "round RoundToInt ",
    [C10I_TO_FLOAT] = "float sym_float Float ToFloat ",
    [C10I_SQRT] = "sqrt sym_sqrt _sym_sqrt OpaqueUnaryFn_sqrt ",
    [C10I_ADD] = "add Add ",
    [C10I_SUB] = "sub ",
    [C10I_MUL] = "mul Mul ",
    [C10I_TRUE_DIV] = "truediv IntTrueDiv FloatTrueDiv Rational ",
    [C10I_FLOOR_DIV] = "floordiv FloorDiv CleanDiv ",
    [C10I_MOD] = "mod Mod PythonMod ",
    [C10I_POW] = "pow Pow FloatPow PowByNatural ",
    [C10I_MIN] = "min sym_min Min ",
    [C10I_MAX] = "max sym_max Max ",
    [C10I_AND] = "and_ And ",
    [C10I_OR] = "or_ Or ",
    [C10I_XOR] = "xor ",
    [C10I_LSHIFT] = "lshift ",
    [C10I_RSHIFT] = "rshift ",
    [C10I_EQ] = "eq Eq Equality ",
    [C10I_NE] = "ne Ne Unequality ",
    [C10I_LT] = "lt StrictLessThan ",
    [C10I_LE] = "le LessThan ",
    [C10I_GT] = "gt StrictGreaterThan ",
    [C10I_GE] = "ge GreaterThan ",
    [C10I_IF_ELSE] = "sym_ite ",
};

c10i_operator c10i_operator_named(const char *name, size_t length) {
    const char *end = name + length;
    for (const char *next = name; next < end; next++) {
        if (*next == '.')
            name = next + 1;
    }
    length = (size_t)(end - name);
    for (c10i_operator operation = 0; operation < C10I_NO_OPERATOR; operation++) {
        for (const char *word = names[operation]; *word; word += strcspn(word, " ") + 1) {
            if (strcspn(word, " ") == length && strncmp(word, name, length) == 0)
                return operation;
        }
    }
    return C10I_NO_OPERATOR;
}

const char *c10i_operator_name(c10i_operator operation) {
    return names[operation];
}

static c10l_status fail_for(c10i_operator operation, const char *problem) {
    const char *name = names[operation];
    return c10l_fail(C10L_ERROR_VALUE, "%.*s of sizes: %s", (int)strcspn(name, " "), name, problem);
}

static bool power_overflows(int64_t base, int64_t exponent, int64_t *power) {
    bool overflows = false;
    for (*power = 1; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            overflows |= __builtin_mul_overflow(*power, base, power);
        if (exponent > 1)
            overflows |= __builtin_mul_overflow(base, base, &base);
    }
    return overflows;
}

/* Division rounds down, so a remainder has the divisor's sign. */
static int64_t remainder_of(int64_t a, int64_t b) {
    const int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static bool integer_overflows(c10i_operator operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case C10I_ABS:
    case C10I_NEG:
        return __builtin_mul_overflow(a, operation == C10I_NEG || a < 0 ? -1 : 1, result);
    case C10I_ADD:
        return __builtin_add_overflow(a, b, result);
    case C10I_SUB:
        return __builtin_sub_overflow(a, b, result);
    case C10I_MUL:
        return __builtin_mul_overflow(a, b, result);
    case C10I_POW:
        return power_overflows(a, b, result);
    case C10I_LSHIFT:
        return power_overflows(2, a ? b : 0, &b) || __builtin_mul_overflow(a, b, result);
    case C10I_FLOOR_DIV:
        if (b == -1)
            return __builtin_mul_overflow(a, b, result);
        *result = a / b - (a % b != remainder_of(a, b));
        return false;
    case C10I_MOD:
        *result = remainder_of(a, b);
        return false;
    case C10I_RSHIFT:
        *result = a >> c10i_min(b, 63);
        return false;
    case C10I_AND:
        *result = a & b;
        return false;
    case C10I_OR:
        *result = a | b;
        return false;
    case C10I_XOR:
        *result = a ^ b;
        return false;
    default: /* rounding */
        *result = a;
        return false;
    }
}

static double real_remainder_of(double a, double b) {
    const double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static double apply_to_reals(c10i_operator operation, double a, double b) {
    switch (operation) {
    case C10I_NEG:
        return -a;
    case C10I_ABS:
        return fabs(a);
    case C10I_TRUNC:
        return trunc(a);
    case C10I_FLOOR:
        return floor(a);
    case C10I_CEIL:
        return ceil(a);
    case C10I_ROUND:
        return nearbyint(a);
    case C10I_SQRT:
        return sqrt(a);
    case C10I_ADD:
        return a + b;
    case C10I_SUB:
        return a - b;
    case C10I_MUL:
        return a * b;
    case C10I_TRUE_DIV:
        return a / b;
    case C10I_FLOOR_DIV:
        return nearbyint((a - real_remainder_of(a, b)) / b);
    case C10I_MOD:
        return real_remainder_of(a, b);
    case C10I_POW:
        return pow(a, b);
    default:
        return a;
    }
}

static bool compare(c10i_operator operation, const c10l_value *a, const c10l_value *b) {
    const bool are_exact = a->tag != C10L_TAG_FLOAT && b->tag != C10L_TAG_FLOAT;
    const bool less = are_exact ? a->integer < b->integer : c10i_real_of(a) < c10i_real_of(b);
    const bool more = are_exact ? a->integer > b->integer : c10i_real_of(a) > c10i_real_of(b);
    const bool same = are_exact ? a->integer == b->integer : c10i_real_of(a) == c10i_real_of(b);
    const bool answers[] = {same, !same, less, less || same, more, more || same};
    return answers[operation - C10I_EQ];
}

static c10l_status compute(c10i_operator operation, const c10l_value *a, const c10l_value *b,
                           c10l_value *result) {
    const bool is_bitwise = operation >= C10I_AND;
    const bool has_float = a->tag == C10L_TAG_FLOAT || b->tag == C10L_TAG_FLOAT;
    if (operation >= C10I_TRUE_DIV && operation <= C10I_MOD && !c10i_is_true(b))
        return fail_for(operation, "division by zero");
    if (is_bitwise && (has_float || (operation >= C10I_LSHIFT && b->integer < 0)))
        return fail_for(operation, "an operand is a float, or a negative count");

    if (has_float || operation == C10I_TO_FLOAT || operation == C10I_SQRT ||
        operation == C10I_TRUE_DIV || (operation == C10I_POW && b->integer < 0)) {
        const double real = apply_to_reals(operation, c10i_real_of(a), c10i_real_of(b));
        const bool rounds = operation >= C10I_TRUNC && operation <= C10I_ROUND;
        if (rounds && !(fabs(real) < 0x1p63))
            return fail_for(operation, "the result does not fit 64 bits");
        *result = rounds ? c10i_int_value((int64_t)real) : c10i_float_value(real);
        return C10L_OK;
    }
    int64_t integer = 0;
    if (integer_overflows(operation, a->integer, b->integer, &integer))
        return fail_for(operation, "the result does not fit 64 bits");
    const bool is_logical =
        is_bitwise && operation <= C10I_XOR && a->tag == C10L_TAG_BOOL && b->tag == C10L_TAG_BOOL;
    *result = is_logical ? c10i_bool_value(integer) : c10i_int_value(integer);
    return C10L_OK;
}

c10l_status c10i_apply(c10i_operator operation, const c10l_value *operands, c10l_value *result) {
    const int arity = c10i_arity(operation);
    for (int i = 0; i < arity; i++) {
        if (!c10i_is_number_tag(operands[i].tag))
            return fail_for(operation, "an operand is no number");
    }
    const c10l_value *a = &operands[0];
    const c10l_value *b = &operands[arity > 1];
    if (operation == C10I_IF_ELSE) {
        *result = operands[c10i_is_true(a) ? 1 : 2];
    } else if (operation == C10I_NOT) {
        *result = c10i_bool_value(!c10i_is_true(a));
    } else if (operation >= C10I_EQ) {
        *result = c10i_bool_value(compare(operation, a, b));
    } else if (operation == C10I_MIN || operation == C10I_MAX) {
        const c10l_value *chosen = compare(operation == C10I_MIN ? C10I_GT : C10I_LT, a, b) ? b : a;
        *result = a->tag == b->tag ? *chosen : c10i_float_value(c10i_real_of(chosen));
    } else {
        return compute(operation, a, b, result);
    }
    return C10L_OK;
}
