/* Evaluating, solving and printing expressions. */
#include "program/expression.h"

#include "tensor/tensor.h"

#include <inttypes.h>

const c10i_infix c10i_infixes[] = {
    {"**", C10I_POW, 12},     {"*", C10I_MUL, 10},    {"//", C10I_FLOOR_DIV, 10},
    {"/", C10I_TRUE_DIV, 10}, {"%", C10I_MOD, 10},    {"+", C10I_ADD, 9},
    {"-", C10I_SUB, 9},       {"<<", C10I_LSHIFT, 8}, {">>", C10I_RSHIFT, 8},
    {"==", C10I_EQ, 4},       {"!=", C10I_NE, 4},     {"<=", C10I_LE, 4},
    {">=", C10I_GE, 4},       {"<", C10I_LT, 4},      {">", C10I_GT, 4},
    {"and", C10I_AND, 2},     {"or", C10I_OR, 1},     {"&", C10I_AND, 7},
    {"^", C10I_XOR, 6},       {"|", C10I_OR, 5},      {"", C10I_NO_OPERATOR, 0},
};

static c10l_status evaluate_operation(const c10i_expression *expression,
                                      const c10i_bindings *bindings, c10l_value *result) {
    c10l_value operands[C10I_MAX_ARITY];
    *result = (c10l_value){0};
    for (int i = 0; i < c10i_arity(expression->operation); i++) {
        C10I_TRY(c10i_evaluate(expression->operands[i], bindings, &operands[i]));
        if (operands[i].tag == C10L_TAG_NONE)
            return C10L_OK;
        /* The rest of a condition may be undefined where its first part decides. */
        if (operands[0].tag == C10L_TAG_BOOL &&
            expression->operation == (operands[0].integer ? C10I_OR : C10I_AND)) {
            *result = operands[0];
            return C10L_OK;
        }
    }
    return c10i_apply(expression->operation, operands, result);
}

c10l_status c10i_evaluate(const c10i_expression *expression, const c10i_bindings *bindings,
                          c10l_value *result) {
    const int32_t index = expression->index;
    switch (expression->term) {
    case C10I_TERM_NUMBER:
        *result = expression->number;
        return C10L_OK;
    case C10I_TERM_SYMBOL:
        *result = bindings->symbols[index];
        return C10L_OK;
    case C10I_TERM_INPUT:
        *result = bindings->inputs[index];
        return C10L_OK;
    case C10I_TERM_SIZE:
        *result = c10i_int_value(bindings->inputs[index].tensor->sizes[expression->dim]);
        return C10L_OK;
    case C10I_TERM_STRIDE:
        *result = c10i_int_value(bindings->inputs[index].tensor->strides[expression->dim]);
        return C10L_OK;
    default:
        return evaluate_operation(expression, bindings, result);
    }
}

/* Here a number alone counts too, with no symbol and a scale of 0. */
static bool find_linear_form(const c10i_expression *expression, c10i_linear *form) {
    *form = (c10i_linear){0};
    if (expression->term == C10I_TERM_SYMBOL) {
        *form = (c10i_linear){expression, 1, 0};
        return true;
    }
    if (expression->term != C10I_TERM_OPERATION) {
        form->offset = expression->number.integer;
        return expression->number.tag == C10L_TAG_INT;
    }
    c10i_linear a, b;
    if ((expression->operation != C10I_ADD && expression->operation != C10I_MUL) ||
        !find_linear_form(expression->operands[0], &a) ||
        !find_linear_form(expression->operands[1], &b) || (a.symbol && b.symbol))
        return false;
    *form = a.symbol ? a : b;
    const int64_t number = a.symbol ? b.offset : a.offset;
    if (expression->operation == C10I_ADD)
        return !__builtin_add_overflow(form->offset, number, &form->offset);
    return !__builtin_mul_overflow(form->scale, number, &form->scale) &&
           !__builtin_mul_overflow(form->offset, number, &form->offset);
}

c10i_linear c10i_linear_form(const c10i_expression *expression) {
    c10i_linear form;
    return find_linear_form(expression, &form) && form.scale > 0 ? form : (c10i_linear){0};
}

static void append_at_level(c10i_builder *text, const c10i_expression *expression, int level);

static void append_operation(c10i_builder *text, const c10i_expression *expression, int level) {
    const c10i_operator operation = expression->operation;
    const c10i_infix *infix = c10i_infixes;
    while (infix->text[0] && infix->operation != operation)
        infix++;
    if (infix->text[0]) {
        c10i_append(text, "%s", infix->level < level ? "(" : "");
        append_at_level(text, expression->operands[0], infix->level + (operation == C10I_POW));
        c10i_append(text, operation == C10I_MUL ? "%s" : " %s ", infix->text);
        append_at_level(text, expression->operands[1], infix->level + 1);
        c10i_append(text, "%s", infix->level < level ? ")" : "");
        return;
    }
    const char *name = c10i_operator_name(operation);
    c10i_append(text, "%.*s(", (int)strcspn(name, " "), name);
    for (int i = 0; i < c10i_arity(operation); i++) {
        c10i_append(text, "%s", i ? ", " : "");
        append_at_level(text, expression->operands[i], 0);
    }
    c10i_append(text, ")");
}

static void append_at_level(c10i_builder *text, const c10i_expression *expression, int level) {
    const c10i_term term = expression->term;
    if (term == C10I_TERM_OPERATION)
        append_operation(text, expression, level);
    else if (term == C10I_TERM_SIZE || term == C10I_TERM_STRIDE)
        c10i_append(text, "%s.%s(%d)", expression->name, term == C10I_TERM_SIZE ? "size" : "stride",
                    expression->dim);
    else if (term != C10I_TERM_NUMBER)
        c10i_append(text, "%s", expression->name);
    else if (expression->number.tag == C10L_TAG_FLOAT)
        c10i_append(text, "%g", expression->number.real);
    else
        c10i_append(text, "%" PRId64, expression->number.integer);
}

void c10i_append_expression(c10i_builder *text, const c10i_expression *expression) {
    append_at_level(text, expression, 0);
}
