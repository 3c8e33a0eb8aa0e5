/* Calls an op with its sizes as expressions over the program's symbols, for kernels that keep them.
 */
#include "program/run.h"

#include <c10lite/sym_int.h>

static c10l_sym_operator counterpart_of(c10i_operator operation) {
    static const int8_t counterparts[C10I_NO_OPERATOR] = {
        [C10I_ADD] = C10L_SYM_ADD, [C10I_SUB] = C10L_SYM_SUB,
        [C10I_MUL] = C10L_SYM_MUL, [C10I_FLOOR_DIV] = C10L_SYM_FLOOR_DIV,
        [C10I_MOD] = C10L_SYM_MOD, [C10I_MIN] = C10L_SYM_MIN,
        [C10I_MAX] = C10L_SYM_MAX,
    };
    return counterparts[operation];
}

/* Whether it is made of what a c10l_sym_int has, with every symbol bound. */
static bool is_expressible(const c10i_expression *expression, const c10i_bindings *bindings) {
    if (expression->term == C10I_TERM_OPERATION)
        return counterpart_of(expression->operation) != C10L_SYM_NUMBER &&
               is_expressible(expression->operands[0], bindings) &&
               is_expressible(expression->operands[1], bindings);
    const bool is_symbol = expression->term == C10I_TERM_SYMBOL;
    return (is_symbol ? bindings->symbols[expression->index] : expression->number).tag ==
           C10L_TAG_INT;
}

static c10l_sym_int *express(const c10i_expression *expression, const c10i_bindings *bindings) {
    if (expression->term == C10I_TERM_SYMBOL)
        return c10l_sym_int_named(expression->name, bindings->symbols[expression->index].integer);
    if (expression->term == C10I_TERM_NUMBER)
        return c10l_sym_int_number(expression->number.integer);
    c10l_sym_int *a = express(expression->operands[0], bindings);
    c10l_sym_int *b = express(expression->operands[1], bindings);
    c10l_sym_int *result = c10l_sym_int_apply(counterpart_of(expression->operation), a, b);
    c10l_release(a);
    c10l_release(b);
    return result;
}

/* The number has the last word. A size that depends on data has a symbol of its own, such as u0. */
static c10l_sym_int *size_of(const c10i_frame *frame, const c10i_operand *operand, int64_t number) {
    const c10i_expression *expression =
        operand->source == C10I_FROM_SLOT ? frame->graph->slots[operand->slot].expression : NULL;
    if (expression && expression->term == C10I_TERM_SYMBOL)
        return c10l_sym_int_named(expression->name, number);
    if (expression && is_expressible(expression, &frame->bindings)) {
        c10l_sym_int *size = express(expression, &frame->bindings);
        if (!size || c10l_sym_int_value(size) == number)
            return size;
        c10l_release(size);
    }
    return c10l_sym_int_number(number);
}

/* Makes `argument` symbolic. The arena owns what that borrows. */
static c10l_status add_symbols(const c10i_frame *frame, const c10i_operand *operand,
                               c10i_arena *arena, c10l_value *argument) {
    if (operand->source == C10I_FROM_SLOT && argument->tag == C10L_TAG_INT) {
        c10l_sym_int *size = c10i_arena_hold(arena, size_of(frame, operand, argument->integer));
        *argument = (c10l_value){C10L_TAG_SYM_INT, .sym_int = size};
        return c10i_status_of(size);
    }
    if (operand->source != C10I_FROM_ITEMS || argument->tag != C10L_TAG_INT_LIST)
        return C10L_OK;
    c10l_sym_int **sizes = c10i_arena_new(arena, (size_t)argument->count, sizeof(c10l_sym_int *));
    C10I_TRY(c10i_status_of(sizes));
    for (int32_t i = 0; i < argument->count; i++) {
        sizes[i] =
            c10i_arena_hold(arena, size_of(frame, &operand->items[i], argument->integers[i]));
        C10I_TRY(c10i_status_of(sizes[i]));
    }
    *argument = (c10l_value){C10L_TAG_SYM_INT_LIST, argument->count, .sym_ints = sizes};
    return C10L_OK;
}

c10l_status c10i_call_with_symbols(const c10i_frame *frame, const c10i_step *step,
                                   c10l_value *arguments, c10l_value *results) {
    c10i_arena arena = {0};
    c10l_status status = C10L_OK;
    for (int32_t i = 0; i < step->operand_count && status == C10L_OK; i++) {
        if (step->op->schema->params[i].flags & C10L_PARAM_SYMBOLIC)
            status = add_symbols(frame, &step->operands[i], &arena, &arguments[i]);
    }
    if (status == C10L_OK)
        status = c10l_op_call(step->op, arguments, step->operand_count, results);
    c10i_arena_free(&arena);
    for (int32_t i = 0; status == C10L_OK && i < step->op->schema->result_count; i++) {
        if (results[i].tag == C10L_TAG_SYM_INT) {
            const int64_t number = c10l_sym_int_value(results[i].sym_int);
            c10l_value_clear(&results[i]);
            results[i] = c10i_int_value(number);
        }
    }
    return status;
}
